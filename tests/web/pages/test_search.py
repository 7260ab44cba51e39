import gzip
from xml.etree import ElementTree

import pytest

from tests.support.collections import build_collection
from tests.support.web import MARKUP, link, parse, served, texts

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_a_hit_shows_its_source_date_match_and_links(site):
    page = site.page("/search", q="zho ston")
    assert texts(page, ".hit .source")[0] == "news.example 16 Aug 2023 Exact"
    assert texts(page, ".readings")[0].startswith("Searched as ཞོ་སྟོན")
    assert page.css_first(".hit h2 a").attrs["href"] == "https://news.example/shoton"
    assert texts(site.page(link(page, "Saved copy")), ".text mark") == ["ཞོ་སྟོན"] * 3
    assert texts(site.page(link(page, "More like this")), "h1") == ["More like this"]


def test_reposts_fold_and_unfold(site):
    page = site.page("/search", q="ཞོ་སྟོན", mode="exact")
    assert texts(page, ".reposts summary") == ["1 repost"]
    unfolded = site.page(link(page, "List reposts separately"))
    assert len(unfolded.css(".hit")) == 2
    assert len(site.page(link(unfolded, "Fold reposts")).css(".hit")) == 1


def test_paging_keeps_the_order_mode_and_language(site):
    first = site.page("/search", q="ལྷ་ས", sort="date", mode="exact", lang="zh")
    second = site.page(link(first, "下一页"))
    assert texts(second, ".hit time") == ["2011年3月1日", "2010年3月1日"]
    assert not second.css("[rel=next]")
    beyond = site.page("/search", q="ལྷ་ས", page=9)
    assert len(site.page(link(beyond, "Back to the first page")).css(".hit")) == 10


def test_a_filter_narrows_and_can_be_taken_off(site):
    narrowed = site.page(link(site.page("/search", q="lha sa"), "library.example"))
    assert texts(narrowed, ".hit .site") == ["library.example"] * 4
    widened = site.page(link(narrowed, "site:library.example"))
    assert widened.css_first("[name=q]").attrs["value"] == "lha sa"


@pytest.mark.parametrize("query", ["ལྷ་ས NOT site:news.example", "NOT site:news.example ལྷ་ས"])
def test_a_negated_filter_is_shown_so_and_comes_off_whole(site, query):
    page = site.page("/search", q=query)
    assert texts(page, ".removable") == ["NOT site:news.example"]
    assert texts(page, "h1") == texts(site.page("/search", q="ལྷ་ས -site:news.example"), "h1")
    assert site.page(link(page, "NOT site:")).css_first("[name=q]").attrs["value"] == "ལྷ་ས"


def test_a_filter_inside_quotes_is_text(site):
    assert not site.page("/search", q='"ལྷ་ས site:news.example"').css(".removable")


def test_a_filter_is_not_swallowed_by_an_unclosed_quote(site):
    narrowed = site.page(link(site.page("/search", q='"ལྷ་ས'), "library.example"))
    assert len(narrowed.css(".hit")) == 4


@pytest.mark.parametrize(
    ("language", "fault", "why"),
    [
        ("en", "This second suffix cannot follow this suffix.", "a likely typing slip"),
        ("zh", "这个再后加字不能跟在这个后加字之后。", "可能是输入错误"),
        ("bo", "ཡང་འཇུག་འདི་རྗེས་འཇུག་འདིའི་མཐར་མི་འཇུག", "ཡིག་ནོར་ཡིན་སྲིད།"),
    ],
)
def test_a_slip_is_named_mended_and_explained(site, language, fault, why):
    page = site.page("/search", q="བཀྲ་ཤིས་བདེ་ལེགད", lang=language)
    assert texts(page, ".advice .note") == [f"ལེགད {fault}"]
    assert texts(page, ".advice a")[0] == "བཀྲ་ཤིས་བདེ་ལེགས"
    assert texts(page, ".why")[0].startswith(why)


def test_no_results_gives_a_way_forward(site):
    page = site.page("/search", q="ཞོ་སྟོན year:1999")
    assert texts(page, "h1") == ["Nothing found"]
    assert site.page(link(page, "Search without the filters")).css(".hit")
    page = site.page("/search", q='"ཞོ་སྟོན གོས་སྐུ"')
    assert site.page(link(page, "Search without the quotation marks")).css(".hit")


def test_a_bad_query_stays_in_the_box_with_its_cause(site):
    response = site.get("/search", q="ལྷ་ས after:soon")
    assert response.status == 400
    assert parse(response).css_first("[name=q]").attrs["value"] == "ལྷ་ས after:soon"
    assert "soon" in texts(parse(response), ".advice")[0]


def test_markup_stays_text_and_only_web_addresses_become_links(site):
    hit = site.hit("markup")
    for path in ("/search", hit["snapshot"], f"/similar/{hit['key']}", "/nowhere"):
        for query in ("markup", f'markup "></title>{MARKUP}'):
            page = site.page(path, q=query)
            assert not page.css("img, script:not([src]), [onerror], [href^=javascript]")
    assert texts(site.page("/search", q="markup"), ".hit h2") == [MARKUP]


def test_an_imported_file_shows_no_folder_of_the_server(site):
    page = site.page("/search", q="ཇ་སྲུབ་མ")
    copy = site.get(link(page, "tea.html"))
    assert copy.status == 200
    for shown in (page.html, copy.data.decode(), site.get("/feed", q="ཇ་སྲུབ་མ").data.decode()):
        assert "librarian" not in shown


def test_pages_carry_strict_headers_and_no_cookie(site):
    for path in ("/", "/search?q=a", "/nowhere", "/console"):
        headers = site.get(path).headers
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "no-referrer"
        assert "Set-Cookie" not in headers


def test_a_results_page_and_all_it_loads_but_the_font_is_under_40_kb(site):
    path = "/search?q=lha+sa&lang=bo"
    parts = site.page(path).css("[src], [rel=stylesheet], [rel=icon]")
    bodies = [
        site.request("GET", address, {"Accept-Encoding": "gzip"}, decode_content=False).data
        for address in (path, *(part.attrs.get("src") or part.attrs["href"] for part in parts))
    ]
    assert all(map(gzip.decompress, bodies))
    assert sum(map(len, bodies)) < 40_000


def test_static_files_are_only_those_bundled(site):
    assert site.get("/static/noto-serif-tibetan.woff2").data[:4] == b"wOF2"
    assert site.get("/static/..%2Fapp.py").status == 404


def test_the_feed_lists_the_last_stored_first(site):
    response = site.get(link(site.page("/search", q="ལྷ་ས", mode="exact"), "Follow this search"))
    assert response.headers["Content-Type"].startswith("application/atom+xml")
    feed = ElementTree.fromstring(response.data)
    dates = [node.text for node in feed.findall("entry/published", ATOM)]
    assert dates == [f"{year}-03-01T00:00:00Z" for year in range(2021, 2009, -1)]


def test_the_feed_is_well_formed_whatever_a_page_holds(site):
    entry = ElementTree.fromstring(site.get("/feed", q="markup").data).find("entry", ATOM)
    assert entry.findtext("title", namespaces=ATOM) == MARKUP
    assert entry.find("link", ATOM).get("href").startswith(f"{site.url}/snapshot/")


def test_the_address_bar_description_has_working_templates(site):
    address = site.page("/").css_first("[rel=search]").attrs["href"]
    urls = ElementTree.fromstring(site.get(address).data).findall("{*}Url")
    assert len(urls) == 3
    for url in urls:
        response = site.get(url.get("template").format(searchTerms="lha"))
        assert response.status == 200
        assert response.headers["Content-Type"].startswith(url.get("type"))


def test_every_example_in_the_help_is_a_valid_query(site):
    examples = site.page("/help").css(".syntax a")
    assert {site.get(example.attrs["href"]).status for example in examples} == {200}


def test_an_empty_server_says_so_creates_nothing_and_recovers(tmp_path):
    directory = tmp_path / "data"
    with served(directory) as client:
        response = client.get("/search", q="ལྷ་ས")
        assert (response.status, response.headers["Retry-After"]) == (503, "5")
        assert texts(parse(response), "h1") == ["Nothing to search yet"]
        assert client.get("/api/search", q="ལྷ་ས").status == 503
        assert client.get("/healthz").json()["status"] == "empty"
        assert client.get("/console").status == 404
        assert not directory.exists()
        build_collection(directory, [{"text": "ལྷ་ས།"}])
        assert client.get("/api/search", q="ལྷ་ས").json()["total"] == 1


def test_a_translated_query_shows_each_word_and_what_was_ignored(site):
    page = site.page("/search", q="Lhasa juxtaposed")
    assert page.css_first(".reading").text().startswith("Lhasa → ལྷ་ས")
    assert [node.text() for node in page.css(".readings s")] == ["juxtaposed"]


def test_a_search_that_finds_nothing_offers_only_what_has_hits(site):
    def offers(query):
        return [node.text() for node in site.page("/search", q=query).css(".ways a")]

    assert "Search as broadly as possible" not in offers("ཀྵྐྲྀཾ")
    assert "Search without the filters" not in offers("ཀྵྐྲྀཾ year:1900")
    assert "Search without the filters" in offers("ལྷ་ས year:1900")
