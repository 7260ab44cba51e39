"""Generations, removal and prefixes on a real cluster."""

import json

import pytest

from tests.support.collections import build_collection, remove, run_tshol, store_pages
from tests.support.opensearch import (
    ask_cluster,
    cluster_settings,
    found_numbers,
    numbered_pages,
    on_cluster,
)
from tshol.collection import Collection
from tshol.errors import DamagedIndexError, NoIndexError, TsholError
from tshol.index.cluster.prefix import PREFIX_FILE, recorded_prefix
from tshol.index.factory import open_engine
from tshol.search.searcher import Searcher

pytestmark = pytest.mark.slow


@pytest.fixture
def collection(tmp_path):
    directory = tmp_path / "data"
    with on_cluster(directory) as url, Collection(cluster_settings(directory, url)) as collection:
        publish(collection, range(3))
        yield collection


@pytest.fixture
def elsewhere(collection, tmp_path):
    """The settings of another machine, which knows only the cluster and the prefix."""
    url, prefix = collection.settings.opensearch.url, collection.engine.describe()["prefix"]
    return cluster_settings(tmp_path / "elsewhere", url, prefix=prefix)


def publish(collection, numbers, **options):
    store_pages(collection.store, numbered_pages(numbers))
    return collection.publish(**options)


def indices(collection):
    return set(ask_cluster("GET", f"/{recorded_prefix(collection.settings.directory)}-*/_alias"))


def test_a_server_without_data_follows_every_switch_at_once(collection, elsewhere):
    server = Searcher.from_settings(elsewhere)
    for last in (3, 4, 5):
        assert found_numbers(server) == list(range(last))
        publish(collection, [last], rebuild=last == 4)
    assert [generation.number for generation in collection.engine.generations()] == [2, 3, 4]
    assert len(indices(collection)) == 4  # With the withheld list.

    collection.rollback(2)
    assert found_numbers(server) == [0, 1, 2, 3]
    assert publish(collection, [6]).number == 5
    assert found_numbers(server) == list(range(7))
    assert not elsewhere.directory.exists()


def test_the_reader_is_the_same_until_something_changes(collection, monkeypatch):
    monkeypatch.setattr("tshol.index.cluster.engine.LEASE_SECONDS", 0)
    reader = collection.engine.reader()
    assert collection.engine.reader() is reader
    remove(collection.settings, "https://site.example/1")
    assert collection.engine.reader() is not reader


def test_a_removed_page_is_gone_from_every_index(collection, elsewhere):
    server = Searcher.from_settings(elsewhere)
    publish(collection, [3])
    for removed, left in ((1, [0, 2, 3]), (2, [0, 3])):
        assert removed in found_numbers(server)
        remove(collection.settings, f"https://site.example/{removed}")
        assert found_numbers(server) == left
    assert server.search("ལྷ་ས", narrow=True).facets.site == {"site.example": 2}
    assert len(indices(collection)) == 2


def test_more_pages_can_be_withheld_than_a_stock_query_takes(collection):
    collection.engine.withhold(dict.fromkeys(range(2, 70_000), 10**9))
    assert found_numbers(Searcher.from_settings(collection.settings)) == [0]


def test_a_changed_page_replaces_its_old_version(collection):
    store_pages(collection.store, [{"url": "https://site.example/1", "text": "བོད་ཡིག"}])
    collection.publish()
    searcher = Searcher.from_settings(collection.settings)
    assert found_numbers(searcher) == [0, 2]
    assert searcher.search("བོད་ཡིག", mode="exact").total == 1


def test_the_draft_of_a_killed_publish_is_never_offered_and_is_cleared(collection):
    before = indices(collection)
    collection.engine.draft(2, collection.engine.live())
    (dead,) = indices(collection) - before
    assert [generation.number for generation in collection.engine.generations()] == [1]
    publish(collection, [3])
    assert dead not in indices(collection)


def test_indices_that_others_made_are_left_alone(collection):
    prefix = recorded_prefix(collection.settings.directory)
    foreign = {f"{prefix}-2", f"{prefix}-2-0123abcd", f"{prefix}-notes"}
    for name in foreign:
        ask_cluster("PUT", f"/{name}", {"settings": {"number_of_replicas": 0}})
    for number in (3, 4, 5):
        publish(collection, [number])
    assert foreign < indices(collection)
    assert [ask_cluster("GET", f"/{name}/_count")["count"] for name in foreign] == [0, 0, 0]


def test_collections_share_a_cluster_even_if_one_prefix_starts_the_other(collection, tmp_path):
    prefix, other = recorded_prefix(collection.settings.directory), tmp_path / "other"
    settings = cluster_settings(other, collection.settings.opensearch.url, prefix=f"{prefix}-1")
    with Collection(settings) as neighbour:
        publish(neighbour, [9])
    assert recorded_prefix(other) == f"{prefix}-1"
    publish(collection, [3])
    assert found_numbers(Searcher.from_settings(settings)) == [9]
    assert found_numbers(Searcher.from_settings(collection.settings)) == [0, 1, 2, 3]


def test_a_prefix_is_taken_over_only_on_purpose(collection, elsewhere):
    with Collection(elsewhere) as intruder:
        with pytest.raises(TsholError, match="belongs to another data directory"):
            publish(intruder, [9])
        assert found_numbers(Searcher.from_settings(collection.settings)) == [0, 1, 2]
        as_notepad_saves_it = f"\ufeff{elsewhere.opensearch.prefix.upper()} \r\n"
        (elsewhere.directory / PREFIX_FILE).write_text(as_notepad_saves_it)
        intruder.publish()
    assert found_numbers(Searcher.from_settings(collection.settings)) == [9]


@pytest.mark.parametrize("prefix", ["*", "a,b", "_all", "a/b", "-a", "a b", "བོད", "a" * 101])
def test_a_prefix_cannot_name_other_indices(tmp_path, prefix):
    with pytest.raises(TsholError, match="prefix must start"):
        open_engine(cluster_settings(tmp_path, "http://127.0.0.1:9200", prefix=prefix))


@pytest.mark.parametrize(("prefix", "advice"), [("", "--prefix"), ("unused", "prefix unused")])
def test_with_nothing_published_the_error_says_what_to_do(tmp_path, prefix, advice):
    with on_cluster(tmp_path) as url:
        engine = open_engine(cluster_settings(tmp_path / "none", url, prefix=prefix))
        with pytest.raises(NoIndexError, match=advice):
            engine.reader()
        assert (engine.live(), engine.generations()) == (None, [])
    assert not list(tmp_path.iterdir())


def test_moving_to_a_cluster_from_the_command_line(tmp_path):
    directory = tmp_path / "data"
    build_collection(directory, numbered_pages(range(3)))
    with on_cluster(directory) as url:
        assert run_tshol("index", "--data", directory, "--opensearch", url).returncode == 0
        run_tshol("remove", "https://site.example/1", "--data", directory, "--opensearch", url)
        variables = {"TSHOL_OPENSEARCH": url, "TSHOL_OPENSEARCH_PREFIX": recorded_prefix(directory)}
        answer = run_tshol("search", "lha sa", "--json", env=variables)
    assert answer.stderr == ""
    assert json.loads(answer.stdout)["exact_total"] == 2


@pytest.mark.parametrize("lost", ["the withheld list", "a page", "the live alias"])
def test_damage_on_the_cluster_fails_closed_and_is_mended_by_a_publish(collection, elsewhere, lost):
    prefix, server = (
        recorded_prefix(collection.settings.directory),
        Searcher.from_settings(elsewhere),
    )
    assert server.verify().pages == 3
    (live,) = ask_cluster("GET", f"/{prefix}-live/_alias")
    if lost == "a page":
        ask_cluster("PUT", f"/{live}/_settings", {"blocks.write": False})
        ask_cluster("DELETE", f"/{live}/_doc/1?refresh=true")
    elif lost == "the live alias":
        ask_cluster("DELETE", f"/{live}/_alias/{prefix}-live")
    else:
        ask_cluster("DELETE", f"/{prefix}-withheld-list")
    with pytest.raises(DamagedIndexError):
        server.verify()
    collection.publish()
    assert found_numbers(server) == [0, 1, 2]
