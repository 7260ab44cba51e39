"""A cluster that limits requests, checks permissions, or spreads copies over zones."""

import hashlib
import random
import re
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path

import pytest

from scripts.opensearch import local_cluster
from tests.support.cluster_proxy import cluster_proxy
from tests.support.collections import remove, store_pages
from tests.support.opensearch import (
    ask_cluster,
    cluster_settings,
    cluster_url,
    found_numbers,
    numbered_pages,
    on_cluster,
)
from tshol.collection import Collection
from tshol.errors import UnavailableError
from tshol.index.cluster import large_pages
from tshol.index.cluster.prefix import recorded_prefix
from tshol.index.engine import Count, Top
from tshol.index.plan import EVERYTHING, Phrase, Term
from tshol.index.stored_fields import Record
from tshol.search.searcher import Searcher

pytestmark = pytest.mark.slow
BOOK = "https://books.example/long"


def book(seed, words=70_000):
    """No word comes twice. Its terms and its record each take more than 1 MiB."""
    rng = random.Random(seed)
    return " ".join(f"w{rng.getrandbits(48):012x}" for _ in range(words))


def denial(action):
    reason = f"no permissions for [{action}] and User [name=keeper, backend_roles=[]]"
    return {"type": "security_exception", "reason": reason}


@pytest.fixture
def proxy():
    with cluster_proxy() as proxy:
        proxy.largest_request = 2**20
        yield proxy


@pytest.fixture
def collection(proxy, tmp_path):
    with on_cluster(tmp_path), Collection(cluster_settings(tmp_path, proxy.url)) as collection:
        store_pages(collection.store, numbered_pages(range(3)))
        yield collection


def publish_book(collection, text):
    store_pages(collection.store, [{"url": BOOK, "text": text}])
    collection.publish()
    return Searcher.from_settings(collection.settings)


def test_a_page_over_the_limit_is_indexed_as_if_there_were_none(collection, proxy, caplog):
    text = book(1)
    proxy.rules["-0-"] = lambda call: call.forward() and call.forward()  # The staging index.
    searcher = publish_book(collection, text)
    assert proxy.sent("_reindex")
    assert not caplog.text
    (hit,) = searcher.search(f'"{text[-41:]}"', mode="exact").hits
    assert searcher.snapshot(hit.key).text == text

    terms = [f"_{word}" for word in text.split()]
    pairs = [f"{first}-{second}" for first, second in pairwise(terms)]
    # One phrase lies across each place where the terms were cut.
    step = large_pages._PIECE_BYTES // (len(pairs[0]) + 1) + 1
    phrases = [Phrase("pairs", tuple(pairs[n - 9 : n + 9])) for n in range(step, len(pairs), step)]
    asked = [Top(plan, 5) for plan in (*phrases, Term("words", terms[-1]))]
    in_pieces = collection.engine.reader().run(asked)
    assert [found.total for found in in_pieces] == [1] * len(asked)
    proxy.largest_request, proxy.rules = 10**8, {}
    collection.publish(rebuild=True)
    assert collection.engine.reader().run(asked) == in_pieces
    assert len(ask_cluster("GET", f"/{recorded_prefix(collection.settings.directory)}-*")) == 3


def test_a_long_earlier_version_is_kept_and_unused_parts_are_not(collection):
    old = book(1, 110_000)
    publish_book(collection, old)
    searcher = publish_book(collection, "ཐུང་ངུ།")
    key = searcher.search("ཐུང་ངུ").hits[0].key
    assert searcher.snapshot(key, version=hashlib.sha256(old.encode()).hexdigest()).text == old
    reader = collection.engine.reader()
    _, assets, _, records = reader._description
    assert [name.partition("-")[0] for name in records] == ["versions"]
    parts = set().union(*assets.values(), *records.values())
    held = ask_cluster("GET", f"/{recorded_prefix(collection.settings.directory)}-live/_count")
    assert held["count"] == len(parts) + 4 + 1 + 1  # With the pages, the chain and the description.


NODES = {"nodes": {"a": {"indexing_pressure": {"memory": {"limit_in_bytes": 2_000_000}}}}}


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        ("_reindex", (403, {"error": denial("indices:data/write/reindex")}), "write/reindex"),
        ("_nodes", (200, NODES), "nodes have 2 MB"),
    ],
)
def test_a_page_that_cannot_be_whole_is_named_and_fails_nothing(
    collection, proxy, caplog, part, answer, cause
):
    proxy.rules[part], text = lambda call: answer, book(1)
    searcher = publish_book(collection, text)
    assert re.search(rf"{BOOK}: Only the first \d+% can be searched.*{cause}", caplog.text)
    assert found_numbers(searcher) == [0, 1, 2]
    (hit,) = searcher.search(text[:27], mode="exact").hits
    assert searcher.snapshot(hit.key).text == text
    assert searcher.verify().pages == 4
    store_pages(collection.store, [{"url": f"{BOOK}/other", "text": "ཀ"}])
    collection.publish()
    assert cause in collection.explain(BOOK).partly_indexed
    assert collection.explain(f"{BOOK}/other").partly_indexed is None
    store_pages(collection.store, [{"url": BOOK, "text": "ཁ"}])
    collection.publish()
    assert collection.explain(BOOK).partly_indexed is None


def test_batches_of_pages_and_searches_are_halved(collection, proxy):
    store_pages(collection.store, [{"url": f"{BOOK}{n}", "text": book(n, 4000)} for n in range(9)])
    assert collection.publish().pages == 12
    reader = collection.engine.reader()
    proxy.largest_request = 1000
    assert reader.run([Count(EVERYTHING)] * 20) == [12] * 20
    assert Record(reader.run([Top(EVERYTHING, 1, with_records=True)])[0].records[0]).text()


def test_a_list_of_withheld_pages_over_the_limit(collection, proxy):
    collection.publish()
    rng = random.Random(1)
    collection.engine.withhold({page: rng.getrandbits(62) for page in range(2, 110_000)})
    assert collection.engine.reader().run([Count(EVERYTHING)]) == [1]
    collection.publish()
    assert collection.engine.reader().run([Count(EVERYTHING)]) == [3]


def test_a_limit_that_nothing_fits_is_named(collection, proxy):
    proxy.largest_request = 2000
    with pytest.raises(UnavailableError, match=r"too large \(HTTP 413\).*max_content_length"):
        collection.publish()


SHARD = "indices:data/read/search[phase/query]"
FAILED = {"total": 1, "successful": 0, "failed": 1, "failures": [{"reason": denial(SHARD)}]}


@pytest.mark.parametrize(
    ("part", "answer", "named"),
    [
        ("_msearch", (403, {"error": {"root_cause": [denial(SHARD)]}}), SHARD),
        ("_msearch", (200, {"responses": [{"status": 403, "error": denial(SHARD)}]}), SHARD),
        ("_msearch", (200, {"responses": [{"timed_out": False, "_shards": FAILED}]}), SHARD),
        (
            "_mget",
            (200, {"docs": [{"error": denial(f"indices:a, {SHARD}")}]}),
            f"indices:a, {SHARD}",
        ),
        ("_msearch", (403, {"error": denial("secret")}), "to do that"),
        (
            "_msearch",
            (
                403,
                {"Message": "User: keeper is not authorized to perform: es:ESHttpPost on secret"},
            ),
            "es:ESHttpPost",
        ),
    ],
)
def test_a_denial_names_the_permission_and_nothing_else(collection, proxy, part, answer, named):
    collection.publish()
    proxy.rules[part] = lambda call: answer
    with pytest.raises(
        UnavailableError, match=re.escape(f"the right {named} (HTTP 403)")
    ) as caught:
        Searcher.from_settings(collection.settings).search("ལྷ་ས secret")
    assert not re.search("secret|keeper", str(caught.value))


READ, WRITE, ADMIN = "indices:data/read/", "indices:data/write/", "indices:admin/"
INDEXING = [f"{WRITE}bulk[s]", f"{WRITE}index"]
# For each request, the cluster's and the indices' actions that the security plugin checks.
ACTIONS = {
    "GET /": (["cluster:monitor/main"], []),
    "POST /_mget": ([f"{READ}mget"], [f"{READ}mget[shard]"]),
    "POST /I/_msearch": ([f"{READ}msearch"], [f"{READ}search"]),
    "POST /I/_count": ([], [f"{READ}search"]),
    "GET /I/_alias": ([], [f"{ADMIN}aliases/get"]),
    "GET /_cluster/health/I": (["cluster:monitor/health"], []),
    "GET /_nodes/data:true/stats/indexing_pressure": (["cluster:monitor/nodes/stats"], []),
    "PUT /I": ([], [f"{ADMIN}create", f"{ADMIN}aliases"]),
    "PUT /I/_clone/I": ([], [f"{ADMIN}resize", "indices:monitor/stats"]),
    "DELETE /I": ([], [f"{ADMIN}delete"]),
    "POST /_aliases": ([], [f"{ADMIN}aliases"]),
    "PUT /I/_settings": ([], [f"{ADMIN}settings/update"]),
    "POST /I/_refresh": ([], [f"{ADMIN}refresh", f"{ADMIN}refresh[s]"]),
    "POST /I/_flush": ([], [f"{ADMIN}flush", f"{ADMIN}flush[s]"]),
    "POST /I/_forcemerge": ([], [f"{ADMIN}forcemerge", f"{ADMIN}forcemerge[n]"]),
    "GET /I/_search_shards": ([], [f"{ADMIN}shards/search_shards", f"{READ}search"]),
    "PUT /I/_doc/withheld": ([f"{WRITE}bulk"], INDEXING),
    "POST /I/_bulk": ([f"{WRITE}bulk"], [*INDEXING, f"{WRITE}delete", f"{WRITE}update"]),
    "POST /_reindex": ([f"{WRITE}reindex", f"{READ}scroll", f"{READ}scroll/clear"], INDEXING),
}


def check_roles(proxy, count):
    manual = (Path(__file__).parents[3] / "docs" / "opensearch.md").read_text("utf-8")
    roles = re.findall(r"cluster_permissions:(.*?)index_permissions:(.*?)\n[\n`]", manual, re.S)
    for call in proxy.calls:
        request = call.method + " " + re.sub("/tshol-[^/]+", "/I", call.path.partition("?")[0])
        for scope, needed in enumerate(ACTIONS[request]):
            given = re.findall('- "(.*?)"', "".join(role[scope] for role in roles[:count]))
            assert all(any(fnmatchcase(each, rule) for rule in given) for each in needed), request
    proxy.calls.clear()


def test_the_manuals_roles_cover_every_request(collection, proxy):
    collection.publish()
    publish_book(collection, book(1))
    collection.rollback(1)
    remove(collection.settings, "https://site.example/1")
    check_roles(proxy, 2)
    server = Searcher.from_settings(collection.settings)
    server.verify()
    server.snapshot(server.search("ལྷ་ས", narrow=True).hits[0].key, version="0" * 64)
    check_roles(proxy, 1)


def test_a_real_cluster_with_three_zones_and_a_limit(tmp_path):
    cluster_url()
    awareness = "cluster.routing.allocation.awareness"
    settings = {
        "http.max_content_length": "1mb",
        "node.attr.zone": "a",
        f"{awareness}.attributes": "zone",
        f"{awareness}.force.zone.values": "a,b,c",
        f"{awareness}.balance": "true",
    }
    with (
        local_cluster(settings=settings) as (node,),
        Collection(cluster_settings(tmp_path, node.url)) as collection,
    ):
        store_pages(collection.store, numbered_pages(range(3)))
        collection.publish()
        text = book(1)
        searcher = publish_book(collection, text)
        assert searcher.search(text[-27:], mode="exact").total == 1
        assert found_numbers(searcher) == [0, 1, 2]
