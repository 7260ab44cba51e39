from urllib.parse import quote, urljoin

import pytest

from tests.support.collections import build_collection
from tests.support.web import PAGES, link, parse, served
from tshol.web.addresses import checked_public_url, is_web_link


def own_addresses(page):
    found = (
        node.attrs.get("href") or node.attrs.get("src") or node.attrs["action"]
        for node in page.css("[href], [src], [action]")
    )
    return [address for address in found if ".example" not in address.partition("?")[0]]


def test_links_stay_under_a_prefix_that_the_server_does_not_know(site):
    for path in ("/", "/search?q=lha+sa", site.hit("ལྷ་ས")["snapshot"], "/console/", "/a/b/c"):
        for address in own_addresses(site.page(path)):
            seen_from = f"https://library.test/find{path}"
            assert urljoin(seen_from, address).startswith("https://library.test/find/"), path


def test_a_forwarded_prefix_reaches_the_api_and_the_description(site):
    headers = {
        "X-Forwarded-Prefix": "/find",
        "X-Forwarded-Host": "library.test",
        "X-Forwarded-Proto": "https",
    }
    hit = site.get("/api/search", headers, q="ལྷ་ས").json()["hits"][0]
    assert hit["snapshot"].startswith("/find/snapshot/")
    assert b"https://library.test/find/search?q=" in site.get("/opensearch.xml", headers).data


def test_a_forwarded_prefix_cannot_lead_to_another_host(site):
    response = site.get("/", {"X-Forwarded-Prefix": "//elsewhere.test"})
    assert b"elsewhere" not in response.data


@pytest.mark.parametrize("prefix", ["/find", "/search"])
def test_a_public_url_works_whether_or_not_the_proxy_strips_its_path(tmp_path, prefix):
    build_collection(tmp_path, PAGES)
    with served(tmp_path, public_url=f"https://library.test{prefix}/") as client:
        for passed_on in (prefix, ""):
            page = client.page(f"{passed_on}/search", q="ལྷ་ས")
            assert all(a.startswith((f"{prefix}/", "?", "#")) for a in own_addresses(page))
            copy = client.get(link(page, "Saved copy"))
            assert f"https://library.test{prefix}/snapshot/" in parse(copy).text()
        assert client.get(prefix).status == 200


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", " javascript://a/", "data:text/html,x", "//a.test", "http://[", ""],
)
def test_only_http_addresses_are_links(url):
    assert not is_web_link(url)
    assert is_web_link("HTTPS://a.test/བོད")


@pytest.mark.parametrize(
    "prefix", ["/བོད", "/%E0%BD%96%E0%BD%BC%E0%BD%91", "/%e0%bd%96%e0%bd%bc%e0%bd%91"]
)
def test_a_tibetan_prefix_may_be_written_in_any_way(site, prefix):
    header = {"X-Forwarded-Prefix": quote(prefix, safe="/%")}
    found = site.get("/%E0%BD%96%E0%BD%BC%E0%BD%91/api/search", header, q="ལྷ་ས").json()
    assert found["hits"][0]["snapshot"].lower().startswith("/%e0%bd%96%e0%bd%bc%e0%bd%91/snapshot/")
    public = checked_public_url(f"https://library.test{prefix}/")
    assert public.path.lower() == "/%e0%bd%96%e0%bd%bc%e0%bd%91"
