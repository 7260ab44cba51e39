"""Three nodes of its own, a replica, two servers under load, and a node killed mid-publish."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest
import urllib3

from scripts.opensearch import local_cluster
from tests.support.collections import store_pages
from tests.support.opensearch import cluster_settings, cluster_url, found_numbers, numbered_pages
from tshol.collection import Collection
from tshol.index.cluster import bulk
from tshol.search.searcher import Searcher
from tshol.web.server.supervisor import serving

pytestmark = pytest.mark.slow

FIRST, SECOND, THIRD = 100, 700, 720
PATIENCE = 60.0  # The test is about answers, not about how busy the machine is.


def manager(nodes):
    listed = urllib3.request("GET", f"{nodes[0].url}/_cat/cluster_manager?format=json", timeout=200)
    return nodes[int(listed.json()[0]["node"].removeprefix("node-"))]


def total(site):
    response = urllib3.request("GET", f"{site}/api/search?q=lha+sa&collapse=false", retries=False)
    assert response.status == 200, response.data
    assert len(response.json()["hits"]) == 10
    return response.json()["total"]


def keep_searching(site, stop):
    totals = [total(site)]
    while not stop.wait(0.05):
        totals.append(total(site))
    return totals


def test_losing_a_node_loses_no_page_and_fails_no_request(tmp_path, monkeypatch):
    cluster_url()  # Where there is a cluster for tests, there is what it takes to start one.
    monkeypatch.setattr(bulk, "BATCH_BYTES", 20_000)
    with local_cluster(3, heap_megabytes=256) as nodes, ExitStack() as stack:
        url = ",".join(node.url for node in nodes)
        collection = stack.enter_context(Collection(cluster_settings(tmp_path, url, shards=3)))
        store_pages(collection.store, numbered_pages(range(FIRST)))
        collection.publish()

        remote = cluster_settings(
            tmp_path / "none", url, prefix=collection.engine.describe()["prefix"]
        )
        remote = replace(
            remote,
            search=replace(remote.search, deadline=PATIENCE),
            server=replace(remote.server, port=0, workers=1),
        )
        sites = [stack.enter_context(serving(remote)) for _ in range(2)]
        stop, readers = threading.Event(), stack.enter_context(ThreadPoolExecutor(2))
        stack.callback(stop.set)
        searches = [readers.submit(keep_searching, site, stop) for site in sites]

        # The manager, so that searches and publish have to outlast an election as well.
        victim = manager(nodes)
        store_pages(collection.store, numbered_pages(range(FIRST, SECOND)))
        collection.publish(progress=lambda done, _: done == 256 and victim.kill())
        assert victim.process.poll() is not None
        assert [total(site) for site in sites] == [SECOND, SECOND]

        store_pages(collection.store, numbered_pages(range(SECOND, THIRD)))
        collection.publish()
        assert [total(site) for site in sites] == [THIRD, THIRD]
        assert found_numbers(Searcher.from_settings(remote)) == list(range(THIRD))

        stop.set()
        for search in searches:
            assert set(search.result()) <= {FIRST, SECOND, THIRD}
            assert search.result() == sorted(search.result())
