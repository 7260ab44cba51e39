"""The site and the console behind nginx, with TLS and a path prefix."""

from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import quote, urljoin

import feedparser
import pytest
import urllib3

from tests.support.collections import build_collection
from tests.support.nginx import free_ports, nginx, nginx_program
from tests.support.web import FESTIVAL, PAGES, PASSWORD, link, parse, served
from tshol.web.console.auth import Auth

pytestmark = pytest.mark.slow
# Few syllables for its length, so that it stays within the limit on terms.
LONG_QUERY = ("བསྒྲུབས་སོ" + "།" * 30 + " ") * 97


@contextmanager
def proxied(folder, prefix):
    nginx_program()
    https, http = free_ports(2)
    origin = f"https://127.0.0.1:{https}"
    build_collection(folder / "data", PAGES)
    Auth(folder / "data").set_password(PASSWORD)
    with (
        served(folder / "data", public_url=origin + quote(prefix)) as upstream,
        nginx(folder, upstream.url, prefix, https, http),
        urllib3.PoolManager(ca_certs=str(folder / "ca.pem"), retries=False, timeout=120) as pool,
    ):
        root = origin + quote(prefix)

        def send(path, method="GET", **options):
            headers = {"Accept-Language": "en", **options.pop("headers", {})}
            return pool.request(method, urljoin(root, path), headers=headers, **options)

        def logs():
            return "".join((folder / name).read_text() for name in ("access.log", "error.log"))

        plain = f"http://127.0.0.1:{http}{quote(prefix)}"
        yield SimpleNamespace(origin=origin, root=root, plain=plain, send=send, logs=logs)


@pytest.fixture(scope="module", params=["/tibetan/", "/བོད་ཡིག/"], ids=["latin", "tibetan"])
def proxy(request, tmp_path_factory):
    with proxied(tmp_path_factory.mktemp("nginx"), request.param) as proxy:
        yield proxy


def test_every_link_of_the_readers_path_opens(proxy):
    results = parse(proxy.send("search", fields={"q": "ཞོ་སྟོན"}))
    copy = parse(proxy.send(link(results, "Saved copy")))
    assert f"{proxy.root}snapshot/" in copy.text()
    for page in (parse(proxy.send("")), results, copy):
        for address in {n.attrs.get("href") or n.attrs["src"] for n in page.css("[href], [src]")}:
            if not address.startswith(("?", "#")) and ".example/" not in address:
                assert urljoin(proxy.root, address).startswith(proxy.root)
                assert proxy.send(address).status == 200, address


def test_a_feed_leads_back_through_the_proxy(proxy):
    feed = feedparser.parse(proxy.send("feed", fields={"q": "ཞོ་སྟོན"}).data)
    own = [each.href for each in (*feed.feed.links, feed.entries[0].links[1])]
    assert [(a.startswith(proxy.root), proxy.send(a).status) for a in own] == [(True, 200)] * 3


def test_robots_are_kept_from_all_but_the_home_page_and_the_help(proxy):
    copy = proxy.send("api/search", fields={"q": "ཞོ་སྟོན"}).json()["hits"][0]["snapshot"]
    assert proxy.send(f"{copy}?view=text").data.decode() == FESTIVAL
    for path in (copy, f"{copy}?view=text", "search?q=bod", "feed?q=bod", "api/search?q=bod"):
        assert proxy.send(path).headers["X-Robots-Tag"] == "noindex, nofollow"
    assert not any("X-Robots-Tag" in proxy.send(path).headers for path in ("", "help"))


def test_the_longest_query_is_answered_and_no_request_is_logged(proxy):
    assert 3900 < len(LONG_QUERY) <= 4000
    for path, status in (("search", 200), ("api/search", 200), (f"{proxy.plain}search", 301)):
        assert proxy.send(path, fields={"q": LONG_QUERY}).status == status
        assert proxy.send(path, fields={"q": LONG_QUERY * 2}).status == 414
    assert proxy.send(proxy.root.rstrip("/"), fields={"q": "secret"}).status == 301
    assert proxy.send("/elsewhere", fields={"q": "secret"}).status == 404
    assert proxy.send(proxy.root.replace("https:", "http:"), fields={"q": "secret"}).status == 400
    assert not any(trace in proxy.logs() for trace in ("127.0.0.1", "secret", "%E0"))


def test_a_query_is_not_logged_while_tshol_is_down(tmp_path):
    https, http, nothing = free_ports(3)
    with nginx(tmp_path, f"http://127.0.0.1:{nothing}", "/tibetan/", https, http):
        pool = urllib3.PoolManager(ca_certs=str(tmp_path / "ca.pem"))
        answer = pool.request("GET", f"https://127.0.0.1:{https}/tibetan/search?q=secret")
    assert answer.status == 502
    assert not any("secret" in log.read_text() for log in tmp_path.glob("*.log"))


def test_the_console_in_a_browser(proxy, open_tab, tmp_path):
    tab = open_tab(proxy.origin, f"{proxy.root}console/vocabulary", ignore_https_errors=True)
    tab.fill("[type=password]", PASSWORD)
    with tab.expect_navigation():
        tab.press("[type=password]", "Enter")
    assert tab.url == f"{proxy.root}console/vocabulary"
    (cookie,) = tab.context.cookies()
    assert (cookie["secure"], proxy.origin + cookie["path"]) == (True, f"{proxy.root}console")

    # Larger than nginx takes by default.
    (tmp_path / "terms.tsv").write_text("ཞོ་སྟོན\tyoghurtfest\n" + (" " * 999 + "\n") * 1100, "utf-8")
    tab.set_input_files("[type=file]", tmp_path / "terms.tsv")
    with tab.expect_navigation():
        tab.click("form:has([type=file]) button")
    assert "yoghurtfest" in tab.inner_text("main")
    assert tab.url.startswith(f"{proxy.root}console/vocabulary")
    assert "127.0.0.1" not in proxy.logs()
