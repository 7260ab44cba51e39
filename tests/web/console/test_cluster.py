"""The console's generations, on a real cluster."""

import pytest

from tests.support.cluster_proxy import cluster_proxy
from tests.support.collections import store_pages
from tests.support.opensearch import cluster_settings, numbered_pages, on_cluster
from tests.support.web import PASSWORD, served, texts
from tshol.collection import Collection
from tshol.web.console.auth import Auth

pytestmark = pytest.mark.slow


def test_publishing_and_rolling_back(tmp_path):
    with on_cluster(tmp_path), cluster_proxy() as proxy:
        settings = cluster_settings(tmp_path, proxy.url, username="keeper", password="s3cret")
        with Collection(settings) as collection:
            store_pages(collection.store, numbered_pages(range(2)))
            collection.publish()
            store_pages(collection.store, numbered_pages([2]))
        Auth(tmp_path).set_password(PASSWORD)
        with served(settings) as console:
            console.sign_in()

            def after(action, **fields):
                page = console.submit("generations", action, **fields)
                assert "s3cret" not in page.html
                return texts(page, "tbody th"), console.get("/api/search", q="ལྷ་ས").json()["total"]

            assert after("publish") == (["2 live", "1"], 3)
            assert after("rollback", number="1") == (["2", "1 live"], 2)
            assert after("rollback", number="2") == (["2 live", "1"], 3)

            reason = "no permissions for [indices:admin/aliases] and User [name=keeper]"
            denied = {"error": {"type": "security_exception", "reason": reason}}
            proxy.rules["/_aliases"] = lambda call: (403, denied)
            page = console.submit("generations", "rollback", number="1")
            assert "indices:admin/aliases" in page.text()
            assert texts(page, "tbody th") == ["2 live", "1"]
