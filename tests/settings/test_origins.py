import random

import pytest

from tshol.errors import TsholError
from tshol.settings import load_settings
from tshol.settings.origins import origins

ONE = ("https://example.org",)
TWO = (*ONE, "http://localhost:1313")
SITE = (*ONE, "http://example.org", "https://www.example.org", "http://www.example.org")


@pytest.fixture
def read(tmp_path):
    def read(value, name="allowed_origins"):
        (tmp_path / "tshol.toml").write_text(f"[server]\n{name} = {value}\n", "utf-8")
        return load_settings(tmp_path).server.allowed_origins

    return read


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[]", ()),
        ('""', ()),
        ('["https://example.org/", "HTTPS://Example.ORG:443/news/?p=1#top"]', ONE),
        ('"https://example.org"', ONE),
        ("https://example.org  # ours", ONE),
        ('["ｈｔｔｐｓ：//ｅｘａｍｐｌｅ。org"]', ONE),
        ('"https://example.org, http://localhost:1313/"', TWO),
        ('["https://example.org, http://localhost:1313"]', TWO),
        ("[“https://example.org”，“http://localhost:1313”]  # both", TWO),
        ("[https://example.org, http://localhost:1313]", TWO),
        ('["Example.org"]', SITE),
        ('["//www.example.org/bo/"]', SITE),
        ('["127.0.0.1:8080"]', ("https://127.0.0.1:8080", "http://127.0.0.1:8080")),
        ('["http://[::1]:80"]', ("http://[::1]",)),
        ('["https://བོད.example"]', (f"https://{'བོད'.encode('idna').decode()}.example",)),
    ],
)
def test_origins_are_read_as_people_type_them(read, typed, expected):
    assert read(typed) == expected


def test_the_manuals_dotted_name_works_under_its_heading(read):
    assert read('["https://example.org"]', "server.allowed_origins") == ONE


@pytest.mark.parametrize(
    "typed",
    [
        *("*", "https://*.example.org", "null", "example", "https//example.org", "https://"),
        *("ftp://example.org", "file:///site", "me@example.org", "https://https://example.org"),
    ],
)
def test_what_is_no_origin_is_named(read, typed):
    with pytest.raises(TsholError, match=r"allowed_origins in \[server\] must be a list") as caught:
        read(f'["https://{"long" * 15}.example", "{typed}"]')
    assert str(caught.value).endswith(f"not {typed!r}.")


def test_any_text_is_refused_or_gives_origins_that_stay_as_they_are():
    rng = random.Random(1)
    pieces = ["https://", "HTTP:", "/", "www.", "a", "B.org", "བོད", ".", ":", "80", "@", "%", "["]
    for _ in range(3000):
        try:
            found = origins(["".join(rng.choices(pieces, k=rng.randint(1, 5)))])
        except ValueError as error:
            assert error.args[0].startswith("a list")
        else:
            assert found and origins(found) == found
            assert all(o.isascii() and o.islower() and o.count("/") == 2 for o in found)
