import io

import pytest

from tshol.crawl.admin import sites, sites_csv
from tshol.crawl.admin.ip_ranges import read_range_list
from tshol.errors import TsholError
from tshol.store.crawl.ranges import Use
from tshol.store.crawl.sites import SiteOptions, all_sites
from tshol.store.database import Store
from tshol.urls.typed import typed_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Example.ORG", "http://example.org/"),
        (" <https://example.org:443/bo#top> ", "https://example.org/bo"),
        ("example.org:8080/ཀ", "http://example.org:8080/%E0%BD%80"),
        ("ｈｔｔｐｓ：//example。org", "https://example.org/"),
        ("[::1]:80", "http://[::1]/"),
    ],
)
def test_an_address_as_people_type_it(typed, url):
    assert typed_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "sites",
        "2024",
        "1.5",
        "ftp://a.example",
        "me@example.org",
        "http://",
        "a b.org",
        "http://u:p@a.example/",
    ],
)
def test_what_is_not_an_address(typed):
    with pytest.raises(TsholError):
        typed_url(typed)


@pytest.mark.parametrize(
    "saved",
    [
        "a.example\r\n\r\nhttp://b.example/\r\n".encode("utf-16"),
        b"Our sites\n# a remark\na.example\nb.example",
        "名称,网址\n甲,a.example\n乙,b.example\n".encode("gbk"),
        b"a.example, b.example",
        b"a.example b.example",
        b"1;First;a.example\n2;Second;b.example\n",
    ],
)
def test_a_list_as_people_save_it(saved):
    assert [site.url for site in sites_csv.read_site_list(saved, []).sites] == [
        "http://a.example/",
        "http://b.example/",
    ]


def test_values_as_spreadsheets_write_them():
    saved = "URL;Delay;Max pages;Depth;Priority;Skip dynamic\na.example;1,5;10.000;2.0;−1;TRUE\n"
    (site,) = sites_csv.read_site_list(saved.encode(), []).sites
    assert site.options == SiteOptions(-1, 1.5, 2, 10_000, skip_dynamic=True)


@pytest.mark.parametrize(
    "saved",
    [
        b"a.example\nnonsense\n",
        b"Sites\nhtp://a.example\nb.example",
        b"url,depth\na.example,deep\n",
        b"url,priority\na.example,7\n",
    ],
)
def test_a_bad_line_is_named(saved):
    with pytest.raises(TsholError, match="line 2"):
        sites_csv.read_site_list(saved, [])


def test_export_and_import_give_the_same_sites(operator, tmp_path):
    odd = SiteOptions(
        -2, 0.5, 0, 1000, ("bo",), ("/a b", "/ཀ"), ("x,y", "it's", "a\\b"), note="=1+1"
    )
    sites.add_sites(operator.store, [("a.example", odd), ("https://b.example/bo/", None)])
    sites.set_paused(operator.store, "b.example", True)
    stream = io.BytesIO()
    sites_csv.write_site_list(stream, all_sites(operator.store))
    with Store(tmp_path / "other") as other:
        listed = sites_csv.read_site_list(stream.getvalue(), []).sites
        assert [sites_csv.import_sites(other, listed) for _ in range(2)] == [2, 0]
        ours, theirs = (
            [(s.url, s.options, s.paused) for s in all_sites(x)] for x in (operator.store, other)
        )
    assert ours == theirs


def test_the_starter_list_keeps_to_the_tibetan_sections_of_large_sites():
    listed = {site.url: site.options for site in sites_csv.starter_list()}
    assert len(listed) == 40
    assert listed["http://www.rfa.org/tibetan/"].prefixes == ("/tibetan",)


def test_a_site_is_the_same_under_https_and_www(operator):
    for address in ("a.example", "https://www.a.example/"):
        sites.add_site(operator.store, address)
    assert [site.url for site in all_sites(operator.store)] == ["https://www.a.example/"]


@pytest.mark.parametrize(
    "saved",
    [
        "Campus ranges\n192.0.2.0/24,Campus\n",
        "192.0.2.0\t192.0.2.255\tCampus\n",
        "Name;Start IP;End IP\nCampus;192.0.2.0;192.0.2.255\n",
    ],
)
def test_ranges_as_people_save_them(saved):
    assert read_range_list(saved.encode(), None, Use.DENY) == [
        ("Campus", "192.0.2.0", "192.0.2.255", "deny")
    ]
