import pytest

from tests.support.websites import Answer, article, chinese, html, tree
from tshol.crawl.admin import sites
from tshol.crawl.admin.ip_ranges import records
from tshol.crawl.net.ip_filter import parse_range
from tshol.errors import TsholError
from tshol.store.crawl import ranges
from tshol.store.crawl.ranges import Use
from tshol.store.crawl.sites import SiteOptions

PATHS = ["/bo/a", "/bo/tag/x", "/tag/y", "/news?p=1", "/%E0%BD%80/z"]


@pytest.mark.parametrize("everywhere", [False, True])
@pytest.mark.parametrize(
    ("options", "left_out"),
    [
        ({}, []),
        ({"prefixes": ("bo/", "/ཀ")}, ["/tag/y", "/news?p=1"]),
        ({"exclude": ("/tag/",)}, ["/tag/y"]),
        ({"exclude": ("TAG/", "ཀ")}, ["/tag/y", "/bo/tag/x", "/%E0%BD%80/z"]),
        ({"exclude": ("/*/tag/*",)}, ["/bo/tag/x"]),
        ({"skip_dynamic": True}, ["/news?p=1"]),
        ({"depth": 0}, PATHS),
    ],
)
def test_scope_for_one_site_or_for_all(operator, options, left_out, everywhere):
    site = operator.website({path: article(path, PATHS) for path in ["/", *PATHS]})
    operator.configure(**options if everywhere else {})
    operator.add(site, **{} if everywhere else options)
    operator.crawl()
    assert {path for path in PATHS if path not in site.paths} == set(left_out)


def test_a_wider_scope_takes_up_what_was_refused(operator):
    site = operator.website(tree(21))
    site.pages["/sitemap.xml"] = f"<urlset><url><loc>{site.origin}/n/20</loc></url></urlset>"
    operator.crawl(site, depth=1)
    assert len(operator.kept()) == 5
    operator.crawl()
    assert len(operator.kept()) == 21
    assert site.paths.count("/n/1") == 1


def test_page_caps_for_a_site_and_for_a_run(operator):
    capped, free = operator.website(tree(20)), operator.website(tree(20))
    operator.add(capped, max_pages=3)
    operator.crawl(free, max_pages=7)
    assert len(operator.kept()) == 7
    operator.crawl()
    assert (len(operator.kept(capped)), len(operator.kept(free))) == (3, 20)


def test_languages_and_charsets(operator):
    gbk = Answer(
        article(1).encode("gb18030"), headers={"Content-Type": "text/html; charset=gb2312"}
    )
    site = operator.website(
        {"/": article(0, ["/gbk", "/zh"]), "/gbk": gbk, "/zh": html(chinese(0))}
    )
    operator.add(site, charsets=("GBK",))
    operator.crawl()
    assert set(operator.kept(site)) == {"/gbk"}
    operator.add(site, languages=("Tibetan", "other"))
    operator.crawl()
    assert set(operator.kept(site)) == {"/", "/gbk", "/zh"}


def test_domain_suffixes_widen_and_narrow(operator):
    names = ["a.edu.example", "b.edu.example", "notedu.example"]
    site = operator.website()
    hosts = [f"http://{name}:{site.port}/" for name in names]
    site.pages["/"] = lambda request: article(request.headers["Host"], hosts)
    operator.names = {name: ["127.0.0.1"] for name in names}
    ranges.add(operator.store, records([parse_range("127.0.0.1")], None, Use.ALLOW))
    operator.configure(only_domains=("edu.example",))
    operator.add(hosts[0], follow_domains=("*.EDU.example",))
    operator.crawl(hosts[2])
    assert list(operator.kept()) == hosts[:2]
    assert sorted(operator.report().domains) == names[:2]


def test_a_site_kept_to_a_named_ip_range(operator):
    inside, outside = (operator.website(tree(1), address=a) for a in ("127.0.0.1", "127.0.0.2"))
    ranges.add(operator.store, records([parse_range("127.0.0.0/31")], "Campus", Use.NAMED))
    operator.configure(ranges=("campus",))
    operator.crawl(inside, outside)
    assert list(operator.kept()) == [inside.url]
    assert outside.requests == []


def test_two_sections_of_one_host_are_two_sites(operator):
    paths = ["/a/", "/a/1", "/b/", "/b/1", "/c/"]
    site = operator.website({path: article(path, paths) for path in paths})
    for section in ("/a/", "/b/"):
        operator.add(site.origin + section, prefixes=(section,))
        operator.crawl()
    assert set(operator.kept(site)) == set(paths[:4])


@pytest.mark.parametrize(
    "options",
    [
        {"priority": 9},
        {"delay": -1},
        {"delay": float("nan")},
        {"languages": ("fr",)},
        {"charsets": ("nonsense",)},
        {"ranges": ("nowhere",)},
        {"encoding": "nonsense"},
    ],
)
def test_a_bad_option_adds_nothing(operator, options):
    with pytest.raises(TsholError):
        sites.add_sites(
            operator.store, [("a.example", None), ("b.example", SiteOptions(**options))]
        )
    assert sites.list_sites(operator.store) == []
