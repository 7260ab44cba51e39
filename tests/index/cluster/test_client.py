"""A cluster that is busy, failing or gone."""

import threading
from itertools import count

import pytest
import urllib3

from tests.support.cluster_proxy import Call, cluster_proxy
from tests.support.collections import remove, store_pages
from tests.support.opensearch import (
    ask_cluster,
    cluster_settings,
    found_numbers,
    numbered_pages,
    on_cluster,
)
from tshol.collection import Collection
from tshol.errors import DeadlineError, UnavailableError
from tshol.index.cluster import bulk, client
from tshol.index.cluster.prefix import recorded_prefix
from tshol.index.engine import Count
from tshol.index.plan import EVERYTHING, Phrase
from tshol.search.searcher import Searcher
from tshol.web.server.supervisor import serving

pytestmark = pytest.mark.slow

BUSY = {"type": "rejected_execution_exception", "reason": "queue is full"}
REFUSED = {"status": 503, "error": {"type": "no_shard_available_action_exception"}}
MALFORMED = {"type": "mapper_parsing_exception", "reason": "failed to parse"}


@pytest.fixture
def proxy():
    with cluster_proxy() as proxy:
        yield proxy


@pytest.fixture
def collection(proxy, tmp_path):
    """Pages 0 to 19 are published, and 20 to 39 are due."""
    with on_cluster(tmp_path), Collection(cluster_settings(tmp_path, proxy.url)) as collection:
        store_pages(collection.store, numbered_pages(range(20)))
        collection.publish()
        store_pages(collection.store, numbered_pages(range(20, 40)))
        proxy.calls.clear()
        yield collection


@pytest.fixture
def impatient(monkeypatch):
    """The first pause is already longer than anyone waits."""
    monkeypatch.setattr(client, "_FIRST_PAUSE", 1000)


def searchable(collection):
    return found_numbers(Searcher.from_settings(collection.settings))


def failing_items(fails, status, error):
    """A rule by which the chosen items never reach the cluster."""

    def rule(call):
        items = [(lines, fails(identity)) for identity, lines in call.bulk_items()]
        passed = b"".join(lines for lines, failed in items if not failed)
        results = iter(call.forward(passed)[1]["items"] if passed else [])
        failure = {"index": {"status": status, **({"error": error} if error else {})}}
        return 200, {"items": [failure if failed else next(results) for _, failed in items]}

    return rule


def altered(change, times=1000):
    """A rule that changes the cluster's first answers."""
    turns = count()

    def rule(call):
        status, answer = call.forward()
        if next(turns) < times:
            change(answer)
        return status, answer

    return rule


def test_a_small_update_sends_only_what_changed(collection, proxy):
    collection.publish()
    sent = {identity for call in proxy.sent("_bulk") for identity, _ in call.bulk_items()}
    assert {i for i in sent if i.isdigit()} == {str(number) for number in range(21, 41)}
    assert len([i for i in sent if not i.isdigit()]) == 2  # The description, and changed counts.
    assert searchable(collection) == list(range(40))


def test_requests_and_items_refused_with_429_are_sent_again(collection, proxy):
    requests, items = count(), count()
    some = failing_items(lambda identity: next(items) % 3 == 0, 429, BUSY)
    proxy.rules["_bulk"] = lambda call: some(call) if next(requests) % 3 else (429, {"error": BUSY})
    collection.publish(rebuild=True)
    assert [len(list(call.bulk_items())) for call in proxy.sent("_bulk")[:3]] == [40, 40, 14]
    assert searchable(collection) == list(range(40))


@pytest.mark.parametrize(
    ("part", "rule", "message"),
    [
        ("_bulk", failing_items("33".__eq__, 400, MALFORMED), "refused .*failed to parse"),
        ("_bulk", failing_items("33".__eq__, 429, BUSY), "overloaded .*queue is full"),
        ("_bulk", failing_items("33".__eq__, 201, None), "holds 39 of 40 pages"),
        ("_bulk", altered(lambda answer: answer["items"].pop()), "results are missing"),
        ("_bulk", lambda call: None, "cannot be reached"),
        ("_refresh", altered(lambda a: a["_shards"].update(failed=1, successful=0)), "0 of"),
    ],
    ids=["bad item", "always busy", "lost item", "short answer", "hangs up", "failed refresh"],
)
def test_a_failed_publish_leaves_the_live_generation(
    collection, proxy, impatient, part, rule, message
):
    proxy.rules[part] = rule
    with pytest.raises(UnavailableError, match=message):
        collection.publish()
    assert searchable(collection) == list(range(20))
    prefix = recorded_prefix(collection.settings.directory)
    assert len(ask_cluster("GET", f"/{prefix}-*/_alias")) == 2  # With the withheld list.


def test_updates_leave_few_segments(collection):
    live = f"/{recorded_prefix(collection.settings.directory)}-live"
    for number in range(40, 43):
        store_pages(collection.store, numbered_pages([number]))
        collection.publish()
    shards = ask_cluster("GET", live + "/_segments")["indices"].popitem()[1]["shards"]
    assert max(copies[0]["num_search_segments"] for copies in shards.values()) <= 3
    assert searchable(collection) == list(range(43))


def test_a_refused_merge_is_named_and_the_publish_goes_on(collection, proxy, caplog):
    proxy.rules["_forcemerge"] = lambda call: (504, b"")
    collection.publish()
    assert "was not merged" in caplog.text
    assert searchable(collection) == list(range(40))


def test_counts_of_phrases_share_one_search(collection, proxy):
    requests = [Count(Phrase("pairs", ("a-b", f"b-{n}"))) for n in range(20)]
    assert collection.engine.reader().run(requests) == [0] * 20
    assert [call.body.count(b"\n") for call in proxy.sent("_msearch")] == [2]


def test_a_switch_whose_answer_is_lost_keeps_the_new_generation(collection, proxy):
    proxy.rules["_aliases"] = lambda call: call.forward() and None
    with pytest.raises(UnavailableError):
        collection.publish()
    assert searchable(collection) == list(range(40))


def test_every_step_of_a_publish_bears_being_sent_twice(collection, proxy):
    proxy.rules["/"] = lambda call: call.forward() and call.forward()
    remove(collection.settings, "https://site.example/0")
    collection.publish()
    assert searchable(collection) == list(range(1, 40))


def test_pages_are_drawn_no_faster_than_the_cluster_takes_them(collection, proxy, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_BYTES", 1)
    answered, leads, lock = [], [], threading.Lock()

    def rule(call):
        with lock:
            answered.append(call)
            return 200, {"items": [{"delete": {"status": 200}}]}

    def ids():
        for number in range(50):
            leads.append(number - len(answered))
            yield number

    draft = collection.engine.draft(2, None)
    proxy.rules["_bulk"] = rule
    draft.delete(ids())
    assert len(answered) == 50
    assert max(leads) <= collection.settings.opensearch.bulk_requests + 1


def lose_a_shard(batch):
    answer = batch["responses"][0]
    answer["_shards"]["total"] += 1
    answer["hits"]["total"]["value"] = 1


def fail_a_document(position):
    def change(answer):
        answer["docs"][position] = {"error": {"type": "no_shard_available_action_exception"}}

    return change


def test_a_partial_answer_is_asked_for_again(collection, proxy):
    proxy.rules["_msearch"] = altered(lose_a_shard, times=2)
    assert collection.engine.reader().run([Count(EVERYTHING)]) == [20]


@pytest.mark.parametrize(
    ("part", "change", "error"),
    [
        ("_msearch", lose_a_shard, UnavailableError),
        ("_msearch", lambda answer: answer["responses"][0].update(timed_out=True), DeadlineError),
        ("_msearch", lambda answer: answer["responses"].append(REFUSED), UnavailableError),
        ("_mget", fail_a_document(-1), UnavailableError),
    ],
    ids=["lost shard", "time-out", "one of a batch", "list of withheld pages"],
)
def test_a_partial_answer_is_never_passed_off_as_whole(
    collection, proxy, impatient, part, change, error
):
    proxy.rules[part] = altered(change)
    with pytest.raises(error):
        Searcher.from_settings(collection.settings).search("ལྷ་ས")


def test_a_connection_that_is_closed_is_opened_again(collection, proxy):
    turns = count()
    proxy.rules["_msearch"] = lambda call: call.forward() if next(turns) else None
    assert collection.engine.reader().run([Count(EVERYTHING)]) == [20]


def test_a_node_that_fails_is_passed_over(collection, proxy):
    with cluster_proxy() as broken:
        broken.rules["/"] = lambda call: None
        settings = cluster_settings(collection.settings.directory, f"{broken.url},{proxy.url}")
        searcher = Searcher.from_settings(settings)
        assert [searcher.search("ལྷ་ས").total for _ in range(10)] == [20] * 10
        assert 0 < len(broken.calls) < len(proxy.calls) / 2


def test_a_server_answers_503_while_the_cluster_is_down_and_then_recovers(collection, proxy):
    def statuses(site):
        paths = ("/api/search?q=lha+sa", "/search?q=lha+sa")
        return [urllib3.request("GET", site + path, retries=False).status for path in paths]

    proxy.rules["/"] = lambda call: None
    with serving(collection.settings) as site:
        assert statuses(site) == [503, 503]
        proxy.rules["/"] = Call.forward
        assert statuses(site) == [200, 200]
        proxy.rules["/"] = lambda call: None
        assert statuses(site) == [503, 503]


def test_the_error_for_a_search_does_not_quote_it(collection, proxy):
    error = {"type": "query_shard_exception", "reason": "failed to create query: words:_secret"}
    proxy.rules["_msearch"] = lambda call: (400, {"error": error})
    with pytest.raises(UnavailableError, match="query_shard_exception") as caught:
        Searcher.from_settings(collection.settings).search("ལྷ་ས OR secret")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    "query",
    [
        "ལྷ་ས",
        "lha sa page3",
        "Lhasa",
        "拉萨",
        "ལྷ་སི་གྲོང་ཁྱེར",
        "ལྷ་ས་ག་པར་ཡོད་ནམ site:site.example",
        "page7 ཉི་མ",
    ],
)
def test_a_default_search_takes_at_most_four_round_trips(collection, proxy, query):
    store_pages(collection.store, [{"url": "https://a.example/", "text": "ལྷ་ས་གྲོང་ཁྱེར། ཉི་མ།"}])
    collection.publish()
    searcher = Searcher.from_settings(collection.settings)
    searcher.search("page1")
    proxy.calls.clear()
    assert searcher.search(query, narrow=True).hits
    assert len(proxy.calls) <= 4
