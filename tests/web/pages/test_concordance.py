import csv
import io

import pytest

from tests.support.collections import build_collection, run_tshol
from tests.support.web import MARKUP, parse, served

SECRET = "གསང་བ"
PAGES = [
    {"text": "ང་ཆོས་སྐུ། " * 60 + "བཀའ་ཆོས་ཨ། ཁ་ཆོས་ཀ།", "date": "1801-01-01"},
    {"text": f"{SECRET}་ཆོས།", "noarchive": True, "date": "2014-01-01"},
    {"text": f"ཉ། {'ཇ་' * 40_000}ཆོས་ཁ {MARKUP}", "title": "=1+1", "date": "2015-01-01"},
    *({"text": f"ཡིག་{n}", "date": f"{1990 + n * n // 7}-06-01"} for n in range(16)),
    {"text": "ཡིག"},
    {"text": "ཐ་" * 10_001},
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    build_collection(directory := tmp_path_factory.mktemp("concordance"), PAGES)
    return directory


@pytest.fixture(scope="module")
def client(data):
    with served(data) as client:
        yield client


def concordance(client, query="ཆོས", **options):
    return parse(client.get("/search", q=query, view="concordance", mode="exact", **options))


def texts(page, selector):
    return [node.text().strip() for node in page.css(selector)]


def test_lines_are_sorted_over_all_their_pages(client):
    first, second = (concordance(client, by="right", page=number) for number in (1, 2))
    assert texts(first, "h1 span") == ["63 lines"]
    assert texts(first, ".right")[0] == "་ཀ།"
    assert [text[:2] for text in texts(second, ".right")[-3:]] == ["་ས", "་ཁ", "་ཨ"]
    lefts = texts(concordance(client, by="left"), ".left")
    assert [text.split()[-1] for text in lefts[:3]] == ["བཀའ་", "ཁ་", "ང་"]
    assert not second.css(".lines img")


def test_a_line_opens_its_own_match(client):
    link = concordance(client, "ཆོས་ཁ").css_first(".keyword a").attrs["href"]
    address, anchor = link.split("#")
    assert parse(client.request("GET", address)).css_first(f"#{anchor}").text() == "ཆོས་ཁ"


def test_the_csv_is_the_commands_less_what_may_not_be_copied(client, data, tmp_path):
    page = concordance(client)
    assert "no saved copy: 1" in page.text()
    assert SECRET not in page.text() + concordance(client, page=2).text()
    link = next(a.attrs["href"] for a in page.css("a") if "CSV" in a.text())
    run_tshol("search", "ཆོས", "--mode=exact", "--data", data, "--csv", tmp_path / "all.csv")
    downloaded, written = (
        list(csv.reader(io.StringIO(sheet.decode("utf-8-sig"))))
        for sheet in (client.request("GET", link).data, (tmp_path / "all.csv").read_bytes())
    )
    assert downloaded == [row for row in written if SECRET not in row[0]] != written


def test_the_limit_is_stated(client):
    assert "Only the first 10,000 lines" in concordance(client, "ཐ").text()
    assert "Only the first" not in concordance(client).text()
    disposition = client.get("/search", q="ཐ", view="csv").headers["Content-Disposition"]
    assert "first-10000" in disposition


@pytest.mark.parametrize(
    ("query", "total"),
    [("ཡིག", 16), ("ཆོས", 3), ("ཡིག year:1990-1999", 9), ("ཡིག year:1990-1991 year:1993-2030", 15)],
)
def test_each_bar_counts_what_it_opens(client, query, total):
    bars = parse(client.get("/search", q=query)).css(".timeline a")
    counts = [int(bar.css_first(".count").text()) for bar in bars]
    opened = [parse(client.request("GET", bar.attrs["href"])).css_first("h1") for bar in bars]
    assert counts == [int(heading.text().split()[0]) for heading in opened]
    assert sum(counts) == total


def test_it_fits_a_phone_and_keywords_line_up(client, open_tab, check_layout):
    tab = open_tab(client.url, "/search?q=ཡིག")
    check_layout(tab)
    tab.get_by_role("link", name="Concordance").click()
    check_layout(tab)
    tab = open_tab(client.url, "/search?q=ཆོས&view=concordance", java_script_enabled=False)
    tab.set_viewport_size({"width": 320, "height": 800})
    tab.get_by_role("link", name="Left").click()
    assert len({mark.bounding_box()["x"] for mark in tab.locator("mark").all()[:5]}) == 1
