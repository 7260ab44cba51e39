import random
import threading
from itertools import product

import pytest

from tests.support.collections import remove, store_pages
from tests.support.opensearch import found_numbers, numbered_pages
from tshol.collection import Collection
from tshol.errors import NoIndexError, TsholError, UnavailableError
from tshol.index import publishing
from tshol.index.building import documents, writer
from tshol.search.core.index_view import IndexView
from tshol.search.searcher import Searcher
from tshol.store import pages, saving
from tshol.store.outcomes import Outcome, Verdict
from tshol.urls.page_keys import page_key


@pytest.fixture
def collection(new_collection):
    with Collection(new_collection()) as opened:
        yield opened


def found(collection):
    return found_numbers(Searcher.from_settings(collection.settings))


def publish(collection, *numbers, **options):
    store_pages(collection.store, numbered_pages(numbers))
    return collection.publish(**options)


def test_a_missing_index_is_named(collection):
    with pytest.raises(NoIndexError):
        found(collection)


def test_three_generations_are_kept_and_no_change_makes_none(collection):
    for number in range(5):
        publish(collection, number)
    assert publish(collection, 4) is None
    assert [generation.number for generation in collection.engine.generations()] == [3, 4, 5]
    assert found(collection) == [0, 1, 2, 3, 4]


def test_only_changes_are_applied(collection, monkeypatch):
    publish(collection, 1, 2, 3)
    store_pages(collection.store, [{"url": "https://site.example/1", "text": "གཞན།"}])
    hidden = pages.find(collection.store, "https://site.example/2")
    saving.hide(collection.store, "https://site.example/2", Verdict(Outcome.GONE))
    analysed, make = [], documents.make_documents

    def watched(changed, *others):
        return make((analysed.append(page.url[-1]) or page for page in changed), *others)

    monkeypatch.setattr(writer, "make_documents", watched)
    assert publish(collection, 4).pages == 3
    assert analysed == ["1", "4"]
    assert found(collection) == [3, 4]
    store_pages(collection.store, [{"url": "https://site.example/2", "text": hidden.text}])
    collection.publish()
    assert found(collection) == [2, 3, 4]


def test_rollback_pauses_scheduled_publishing(collection):
    publish(collection, 1)
    publish(collection, 2)
    assert collection.rollback().number == 1
    assert publish(collection, 3, scheduled=True) is None
    assert found(collection) == [1]
    with pytest.raises(TsholError, match="before 1"):
        collection.rollback()
    with pytest.raises(TsholError, match="Kept: 1, 2"):
        collection.rollback(9)
    assert collection.publish().number == 3
    assert not collection.publishing_paused
    assert found(collection) == [1, 2, 3]


def test_a_failed_publish_leaves_the_live_generation(collection):
    def fail(done, total):
        raise KeyboardInterrupt

    publish(collection, 1)
    with pytest.raises(KeyboardInterrupt):
        publish(collection, 2, progress=fail)
    assert found(collection) == [1]
    assert collection.publish().number == 2
    assert found(collection) == [1, 2]


def test_a_failure_while_the_engine_finishes_leaves_the_live_generation(collection, monkeypatch):
    publish(collection, 1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(writer, "with_syllables", lambda *_: 1 / 0)
        publish(collection, 2)
    assert found(collection) == [1]
    collection.publish()
    assert found(collection) == [1, 2]


def test_an_index_of_another_analyser_is_refused_then_rebuilt(collection, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(writer, "ANALYSER_VERSION", 0)
        publish(collection, 1)
    with pytest.raises(UnavailableError, match="tshol index"):
        found(collection)
    collection.publish()
    assert found(collection) == [1]


def test_readers_always_see_a_whole_generation(collection):
    publish(collection, 0, 1)
    searcher, seen, done = Searcher.from_settings(collection.settings), [], threading.Event()

    def read():
        while not done.wait(0.002):
            try:
                seen.append(searcher.search("ལྷ་ས", mode="exact").total)
            except Exception as error:
                seen.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for number in range(2, 12, 2):
            publish(collection, number, number + 1, rebuild=number == 6)
    finally:
        done.set()
        reader.join()
    assert seen
    assert set(seen) <= {2, 4, 6, 8, 10, 12}


def erase(collection, number):
    """The first half of a removal, which waits for no publish."""
    with Collection(collection.settings) as other:
        other.erase([other.plan_removal(f"https://site.example/{number}")])
        publishing.withhold_erased(other.store, other.engine)


def test_an_erased_page_leaves_every_generation_at_once_and_the_next_publish_drops_them(collection):
    publish(collection, 1, 2)
    publish(collection, 3)
    running = Searcher.from_settings(collection.settings)
    assert found_numbers(running) == [1, 2, 3]
    erase(collection, 1)
    assert found_numbers(running) == [2, 3]
    assert running.snapshot(page_key("https://site.example/1")) is None
    collection.rollback(1)
    assert found(collection) == [2]
    assert publish(collection, 1, 4).replaced == 0
    assert found(collection) == [2, 3, 4]
    assert [generation.number for generation in collection.engine.generations()] == [3]


def test_a_removal_during_a_publish_is_honoured(collection):
    publish(collection, 1, 2, progress=lambda done, total: erase(collection, 1))
    assert found(collection) == [2]
    collection.purge()
    assert [generation.number for generation in collection.engine.generations()] == [2]


def test_a_removal_does_not_undo_a_rollback(collection):
    publish(collection, 1, 2)
    store_pages(collection.store, [{"url": "https://site.example/2", "text": "གཞན།"}])
    publish(collection, 3)
    collection.rollback()
    remove(collection.settings, "https://site.example/1")
    assert (found(collection), collection.publishing_paused) == ([2], True)
    assert len(collection.engine.generations()) == 1
    collection.publish()
    assert found(collection) == [3]


def test_term_counts_after_small_publishes_equal_a_rebuilds(collection):
    rng, syllables = random.Random(9), "ཀ ཁ ག ང ཅ ཆ".split()
    units = [*((first,) for first in syllables), *product(syllables, repeat=2)]

    def counts():
        index = IndexView(collection.engine.reader())
        return index.frequencies(units), index.usual_length, index.syllables

    store_pages(collection.store, [{"url": "https://a.example/0", "text": "ཇ་ཉ།"}])
    collection.publish()
    for _ in range(4):
        urls = [f"https://a.example/{n}" for n in (0, *rng.sample(range(1, 12), 5))]
        pages = [{"url": url, "text": "་".join(rng.choices(syllables, k=5))} for url in urls]
        store_pages(collection.store, pages)
        collection.publish()
    in_steps = counts()
    collection.publish(rebuild=True)
    assert counts() == in_steps
    assert max(in_steps[0]) > 3
