import gzip
import itertools
import os
import resource
import ssl
import subprocess
import sys
import tracemalloc

import pytest

from benchmarks import websites
from tests.support.websites import Answer, article, redirect
from tshol.crawl.admin import sites
from tshol.crawl.admin.ip_ranges import records
from tshol.crawl.net.ip_filter import parse_range
from tshol.store.crawl import ranges
from tshol.store.crawl.ranges import Use


def register(operator, typed, use, name=None):
    ranges.add(operator.store, records([parse_range(typed)], name, use))


def test_the_user_agent_is_honest_and_names_the_operator(operator):
    site = operator.website({"/": article(0)})
    operator.configure(contact="library@example.org")
    operator.crawl(site)
    (agent,) = {request.headers["User-Agent"] for request in site.requests}
    assert agent.startswith("tshol/")
    assert "library@example.org" in agent


def test_a_gzip_bomb_stops_at_the_limit_in_bounded_memory(operator):
    bomb = gzip.compress(b" " * 10_000_000) * 20
    site = operator.website(
        {
            "/": article(0, ["/bomb", "/after"]),
            "/bomb": Answer(bomb, headers={"Content-Encoding": "gzip"}),
            "/after": Answer(
                gzip.compress(article(1).encode()), headers={"Content-Encoding": "gzip"}
            ),
        }
    )
    tracemalloc.start()
    try:
        operator.crawl(site)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80_000_000
    assert "larger than the limit of 25 MB" in operator.explain(site, "/bomb").reason
    assert set(operator.kept(site)) == {"/", "/after"}


def test_endless_dripping_and_torn_bodies_are_stopped_with_the_reason(operator):
    def drip():
        while not site.closed.wait(0.05):
            yield b"a"

    site = operator.website(
        {
            "/": article(0, ["/endless", "/drip", "/torn", "/after"]),
            "/endless": lambda request: Answer(itertools.repeat(b"a" * 65536, 2000)),
            "/drip": lambda request: Answer(drip()),
            "/torn": lambda request: Answer(
                iter([article(2).encode()[:-20]]), headers={"Content-Length": 9999}
            ),
            "/after": article(1),
        }
    )
    operator.configure(timeout=2, max_megabytes=1)
    operator.crawl(site)
    assert "larger than the limit" in operator.explain(site, "/endless").reason
    assert "time limit" in operator.explain(site, "/drip").reason
    assert "broke off" in operator.explain(site, "/torn").reason
    assert set(operator.kept(site)) == {"/", "/after"}


def test_odd_answers_each_get_an_outcome_of_their_own(operator):
    odd_headers = [
        {"Set-Cookie": b"=;;\xff; Expires=never; Max-Age=x; Domain=.."},
        {"Set-Cookie": b"a=\xd6\xd0"},
        {"ETag": b'"\xff\xfe"', "Last-Modified": "never"},
        {"Content-Type": b"text/html; charset=\xff"},
        {"Content-Type": ""},
        {"X-Robots-Tag": b"\xff:, :"},
        {"Refresh": "0;url=http://["},
        {"X-Long": "a" * 20_000},
    ]
    readable = [Answer(article(n), headers=headers) for n, headers in enumerate(odd_headers)]
    broken = [
        Answer("plain", headers={"Content-Encoding": "gzip"}),
        Answer("plain", headers={"Content-Length": "99", "Connection": "close"}),
        Answer(status=302),
        redirect("http://[nonsense"),
        redirect("/" + "a" * 5000),
        Answer(status=304),
        Answer(status=204),
        Answer("no", 999),
        Answer(status=418, headers={"Retry-After": "9" * 400}),
    ]
    site = operator.website({f"/{n}": answer for n, answer in enumerate(readable + broken)})
    site.pages["/"] = article("home", list(site.pages))
    for refresh in (False, True):
        operator.crawl(site, refresh=refresh)
        found = [operator.explain(site, path) for path in site.pages]
        assert len(operator.kept()) == len(readable) + 1
        assert not [e for e in found if e.outcome == "waiting" or "handle" in (e.last_error or "")]


def test_a_certificate_is_verified(operator, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    subprocess.run(
        [*make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    site = operator.website({"/": article(0)}, tls=tls)
    (problem,) = operator.crawl(site).problems
    assert "TLS certificate is not valid" in problem.reason
    assert site.requests == []


def test_a_name_that_resolves_to_loopback_is_refused_until_its_range_is_allowed(operator):
    site = operator.website({"/": article(0)})
    operator.names = {"inside.example": ["127.0.0.1"]}
    url = f"http://inside.example:{site.port}/"
    (problem,) = operator.crawl(url).problems
    assert "127.0.0.1 is not a public address" in problem.reason
    assert site.requests == []

    register(operator, "127.0.0.0/30", Use.ALLOW)
    operator.crawl(url)
    assert list(operator.kept()) == [url]
    assert operator.report().addresses == ["127.0.0.1"]


def test_the_address_connected_to_is_checked_not_an_earlier_answer(operator):
    inside = operator.website({"/": article(0)}, address="127.0.0.2")
    register(operator, "127.0.0.1", Use.ALLOW)
    operator.names = {"turncoat.example": ["127.0.0.1", "127.0.0.2"]}
    (problem,) = operator.crawl(f"http://turncoat.example:{inside.port}/").problems
    assert "127.0.0.2 is not a public address" in problem.reason
    assert inside.requests == []


def test_giving_one_loopback_address_opens_no_other_on_any_hop(operator):
    inside = operator.website({"/": article(1)}, address="127.0.0.2")
    site = operator.website({"/": article(0, [inside.url, "/out"]), "/out": redirect(inside.url)})
    rules_elsewhere = operator.website({"/robots.txt": redirect(f"{inside.origin}/robots.txt")})
    operator.configure(discover=True)
    operator.crawl(site, rules_elsewhere)
    assert inside.requests == []
    assert list(operator.kept()) == [site.url]


def test_localhost_may_be_given_as_a_site(operator):
    site = operator.website({"/": article(0)})
    operator.names = {"localhost": ["127.0.0.1"]}
    operator.crawl(f"localhost:{site.port}")
    assert list(operator.kept()) == [f"http://localhost:{site.port}/"]


@pytest.mark.parametrize(("typed", "use"), [("127.0.0.1", Use.DENY), ("127.0.0.2", Use.ONLY)])
def test_the_registry_can_rule_out_even_a_given_site(operator, typed, use):
    site = operator.website({"/": article(0)})
    register(operator, typed, use)
    (problem,) = operator.crawl(site).problems
    assert "IP range" in problem.reason
    assert site.requests == []


def test_a_proxy_carries_only_targets_that_were_checked_first(operator):
    proxy = operator.website({"http://good.example/": article(0)}, address="127.0.0.3")
    operator.names = {"good.example": ["127.0.0.1"], "bad.example": ["127.0.0.2"]}
    register(operator, "127.0.0.1", Use.ALLOW)
    operator.configure(proxy=proxy.origin)
    (problem,) = operator.crawl("good.example", "bad.example").problems
    assert list(operator.kept()) == ["http://good.example/"]
    assert "not a public address" in problem.reason
    assert not any("bad.example" in path for path in proxy.paths)


def test_proxy_variables_are_ignored(operator, monkeypatch):
    site, proxy = operator.website({"/": article(0)}), operator.website()
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.origin)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    operator.crawl(site)
    assert "/" in operator.kept(site)
    assert proxy.requests == []


@pytest.mark.slow
def test_300_hosts_are_crawled_with_256_open_files(operator):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    def respond(host, origin, target):
        return ("text/html", article(host).encode()) if target == "/" else None

    with websites.hosts(300, respond) as origins:
        sites.add_sites(operator.store, [(origin, None) for origin in origins])
        command = [sys.executable, "-m", "tshol", "crawl", "--delay", "0"]
        environment = os.environ | {"TSHOL_DATA": str(operator.directory)}
        subprocess.run(command, env=environment, preexec_fn=limit_files, check=True)
    assert len(operator.kept()) == 300
