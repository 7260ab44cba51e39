import random

import pytest

from tshol.urls.normalize import normalize_url

BASE = "http://bod.example/a/b.html?x=1"


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("HTTP://Bod.Example:80/./c/../d#top", "/d"),
        ("/བོད", "/%E0%BD%96%E0%BD%BC%E0%BD%91"),
        ("/%e0%bd%96%7e%41%2f", "/%E0%BD%96~A%2F"),
        ("?n=%D6%D0%26x", "/a/b.html?n=%D6%D0%26x"),
        ("c?utm_source=x&b=2&PHPSESSID=9&a=1&fbclid=z", "/a/c?b=2&a=1"),
        ("c;jsessionid=AB12?sid=7", "/a/c?sid=7"),
        ("c?t=1&sid=0123456789abcdef0123456789abcdef", "/a/c?t=1"),
        ("c?t=1&sid=1623456789012345678", "/a/c?t=1&sid=1623456789012345678"),
        ("/(X(1)S(lit3py55t21z5v55vlm25s55))/c?AspxAutoDetectCookieSupport=1", "/c"),
        ("/app/(lit3py55t21z5v55vlm25s55)/c", "/app/c"),
        ("/(A(b))/(draft)/c", "/(A(b))/(draft)/c"),
        (" \n..\\c d\t", "/c%20d"),
        ("//user:secret@bod.example", "/"),
        ("http:c", "/a/c"),
        ("", "/a/b.html?x=1"),
        ("/100%", "/100%"),
    ],
)
def test_one_url(link, path):
    assert normalize_url(link, BASE) == f"http://bod.example{path}"


@pytest.mark.parametrize(
    "link", ["javascript:go()", "mailto:a@b.example", "ftp://a.example/", "http://[", "/\ud800"]
)
def test_only_web_addresses_are_kept(link):
    assert normalize_url(link, BASE) is None


def test_a_relative_url_needs_a_base():
    assert normalize_url("bod.example/a") is None


def test_a_query_is_written_in_the_pages_charset_and_a_path_in_utf8():
    assert normalize_url("/中?n=中", BASE, "gbk") == "http://bod.example/%E4%B8%AD?n=%D6%D0"
    assert normalize_url("/?n=ཀ", BASE, "cp1252") == "http://bod.example/?n=%26%233904%3B"


def test_normalising_twice_changes_nothing():
    rng = random.Random(4)
    parts = [*"/?&=#%.; ཀa1", "%2e", "%41", "%e0", "..", "utm_a=", "%5F", ";jsessionid=1"]
    for _ in range(5000):
        link = "".join(rng.choices(parts, k=7))
        if url := normalize_url(link, BASE):
            assert normalize_url(url) == url, link
