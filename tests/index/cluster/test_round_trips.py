"""What a search asks of a cluster, when less than four round trips will do."""

import pytest

from tests.support.cluster_proxy import cluster_proxy
from tests.support.collections import store_pages
from tests.support.opensearch import cluster_settings, numbered_pages, on_cluster
from tshol.collection import Collection
from tshol.search.searcher import Searcher


@pytest.mark.slow
def test_exact_hits_come_with_their_records(tmp_path):
    with (
        cluster_proxy() as proxy,
        on_cluster(tmp_path),
        Collection(cluster_settings(tmp_path, proxy.url)) as collection,
    ):
        store_pages(collection.store, numbered_pages(range(20)))
        collection.publish()
        searcher = Searcher.from_settings(collection.settings)
        for mode in ("exact", "auto"):
            proxy.calls.clear()
            assert len(searcher.search("ལྷ་ས", mode=mode).hits) == 10
            assert len(proxy.sent("_msearch")) == 1
