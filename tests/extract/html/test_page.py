"""What a person sees on a page is found, and what scripts spell out is followed."""

import json
import random
import re
from pathlib import Path

import pytest

from tests.support.documents import (
    ARTICLE,
    CHINESE,
    HEADLINE,
    MENU,
    PARAGRAPHS,
    SITE,
    TEXT,
    extract,
)

CASES = Path(__file__).parents[2] / "cases" / "pages"
OTHER = "ཞིང་པ་རྣམས་ཀྱིས་སྟོན་ཁར་ནས་བསྡུས་ཤིང་དགུན་ཁར་ཁྱིམ་དུ་ལག་ཤེས་སྣ་ཚོགས་ཀྱི་ལས་ཀ་བྱེད་ཀྱི་ཡོད་པ་རེད།"
TOPIC = "ཞིང་ལས་ཀྱི་སྐོར།"
APP = "<script src=/app.js></script>"


def paths(page):
    return [link.url.removeprefix("http://bod.example") for link in page.links]


@pytest.mark.parametrize("name", ["accordion", "heading-above-text", "hidden-body"])
def test_every_heading_and_paragraph_of_a_sample_is_kept(name):
    markup = (CASES / f"{name}.html").read_text("utf-8")
    page = extract(markup)
    for text in re.findall("<(?:h1[^>]*|p|button|summary|li)>([ཀ-ྼ][^<]*)", markup):
        assert text.strip() in f"{page.title}\n{page.text}"
    assert page.title == re.search("<h1[^>]*>([^<]*)", markup)[1]
    assert "微信" not in page.text


def test_wechat_has_its_date():
    assert extract((CASES / "hidden-body.html").read_text("utf-8")).date == "2020-06-22"


def test_a_short_article_beats_the_teasers_beside_it():
    markup = (CASES / "short-article.html").read_text("utf-8")
    assert extract(markup).text == re.search("<p>([^<]*)", markup)[1].strip()


@pytest.mark.parametrize("headline", ["", f"<h1>{HEADLINE}</h1><p>{PARAGRAPHS[0]}</p>"])
def test_a_list_of_linked_entries_is_its_own_pages_text(headline):
    rows = "".join(f"<div><h3><a href=/{n}>{TOPIC}</a></h3><p>{n}{OTHER}</div>" for n in range(9))
    text = extract(f"<article>{headline}<div>{rows}</div></article>").text
    assert all(f"{n}{OTHER}" in text for n in range(9))


@pytest.mark.parametrize(
    "section",
    [
        f"<h2><a href=#a>{TOPIC}</a></h2><p>{OTHER}",
        f"<section><header><h2>{TOPIC}</h2></header><p>{OTHER}</section>",
        f"<div class=card-header><h5><button class=btn>{TOPIC}</button></h5></div>"
        f"<div class=collapse style='display:none'>{OTHER}</div>",
        f"<button class=accordion>{TOPIC}</button><div class=accordion-body hidden>{OTHER}</div>",
        f"<p class='Header toc-entry'>{TOPIC}</p><p>{OTHER}",
        f"<dl><dt>{TOPIC}<dd style='display:none'>{OTHER}</dl>",
        f"<p>{TOPIC}</p><div role=tabpanel hidden>{OTHER}</div>",
        f"<p>{TOPIC}</p><div lang=bo style='display:none'>{OTHER}</div>",
        f"<p>{TOPIC}</p><div class='elementor-widget elementor-widget-text-editor'>{OTHER}</div>",
        f"<p>{TOPIC}</p><figure><img src=a.jpg><figcaption>{OTHER}</figcaption></figure>",
    ],
    ids=range(10),
)
def test_subheadings_panels_and_captions_are_kept(section):
    page = extract(f"<article>{ARTICLE}{section}{ARTICLE}</article>")
    assert page.text == f"{TEXT}\n\n{TOPIC}\n\n{OTHER}\n\n{TEXT}"


@pytest.mark.parametrize(
    "hidden",
    [
        f"<div style='display:none'>{OTHER}</div>",
        f"<div class='modal collapse' hidden>{OTHER}</div>",
        f"<button aria-controls=menu>{TOPIC}</button>",
    ],
    ids=range(3),
)
def test_pop_ups_and_controls_are_not(hidden):
    assert extract(f"<article>{ARTICLE}{hidden}</article>").text == TEXT


def test_a_headline_that_is_not_the_title_opens_the_text():
    page = extract(f"<title>{OTHER}</title><header><h1>{HEADLINE}</h1></header><div>{ARTICLE}")
    assert (page.title, page.text) == (OTHER, f"{HEADLINE}\n\n{TEXT}")


def test_prose_beside_the_text_is_kept_in_doubt_but_furniture_is_not():
    page = extract(
        f"<div class=intro>{OTHER}</div><div class=entry-content>{ARTICLE}</div>"
        f"<div class=sidebar>ཀ་{OTHER}</div><div><a href=/x>{TOPIC}</a><p>ཁ་{OTHER}</div>"
    )
    assert page.text == f"{OTHER}\n\n{TEXT}"
    assert page.doubts


def test_a_prayer_with_phonetics_and_english_is_tibetan():
    verse = (
        "<p>སེམས་ཅན་ཐམས་ཅད་བདེ་བར་ཤོག །<p>semchen tamché dewar shok"
        "<p>May every living being, wherever in the world it dwells, come to know happiness,"
    )
    assert extract(verse * 4).language == "bo"


def test_tibetan_furniture_or_terms_do_not_make_a_page_tibetan():
    assert extract(f"{MENU}<div><p>{CHINESE * 3}</div><div>{OTHER}</div>").language == "other"
    assert extract(f"<p>{CHINESE * 2}{OTHER}{CHINESE * 2}" * 3).language == "other"


@pytest.mark.parametrize("empty", ['<script src="a.js"/>', "<title/>", "<textarea />"])
def test_xhtml_closes_an_element_in_its_start_tag(empty):
    page = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{empty}{ARTICLE}</body></html>'
    assert extract(page).text == TEXT


@pytest.mark.parametrize(
    "page",
    [
        '<script>location.href="/bo/"</script>',
        "<script>// if old\nwindow.location = '/bo/';</script>Redirecting",
        r'<script>top.location.replace("\/bo\/")</script>',
        "<script>setTimeout(function () { location.assign('/bo/') }, 500)</script>",
        "<script>setTimeout(\"location.href='/bo/'\", 500)</script>",
        "<body onload=\"location.href='/bo/'\">",
    ],
    ids=range(6),
)
def test_a_script_that_always_leaves_is_a_refresh(page):
    found = extract(page)
    assert (found.refresh, found.needs_scripts) == ("http://bod.example/bo/", False)


@pytest.mark.parametrize(
    ("page", "links"),
    [
        ("<script>if (bo) location='/bo/'; else location='/en/'</script>", ["/bo/", "/en/"]),
        (f"<script>function go() {{ location='/bo/' }}</script>{OTHER}", ["/bo/"]),
        ("<script>/* location='/a' */ location='/b?' + id</script>", []),
        (f"<script>location='/m/'</script>{ARTICLE * 2}", []),
        ("<tr><td><div onClick=\"location.href='/a'\">x</div>", ["/a"]),
        ("<a href=\"javascript:window.open('/a','w')\">x</a>", ["/a"]),
        ('<a href="javascript:void(0)" onclick="window.open(\'/a?x=1&amp;y\')">x', ["/a?x=1&y"]),
        ("<a href=\"javascript:window.open('/a' + n)\">x</a>", []),
        (
            "<script>document.write('<a href=\"/a\">x</a><a href=\"/b' + n + '\">');"
            'document.writeln("<a class=x " + "href=\\"/c\\">");</script>',
            ["/a", "/c"],
        ),
    ],
    ids=range(9),
)
def test_other_literal_addresses_are_links(page, links):
    found = extract(page)
    assert (found.refresh, paths(found)) == (None, links)


POST = {"title": HEADLINE, "publishedAt": "2017-06-22T08:00:00Z", "content": ARTICLE}
LINKED = {"headline": HEADLINE, "datePublished": "2017-06-22", "articleBody": TEXT}


@pytest.mark.parametrize(
    "script",
    [
        f"<script type=application/ld+json>{json.dumps(LINKED)}",
        f"<script id=__NEXT_DATA__ type=application/json>{json.dumps({'props': {'post': POST}})}",
        f"<script>window.__STATE__={json.dumps(POST, ensure_ascii=False)};",
        f"<script>window.s=JSON.parse({json.dumps(json.dumps(POST))})",
        f"<script>self.__next_f.push([1,{json.dumps('5:' + json.dumps(POST))}])",
        f"<script>window.__NUXT__=(function(a){{return {{title:'{HEADLINE}',x:a,"
        f"date:'2017-06-22',body:'{ARTICLE}'}}}}(1))",
        f"<script>s={json.dumps({**POST, 'content': [{'text': text} for text in PARAGRAPHS]})}",
    ],
    ids=range(7),
)
def test_a_shells_article_is_read_from_its_data(script):
    page = extract(f"<title>{SITE}</title>{MENU}<div id=app></div>{script}</script>{APP}")
    assert (page.title, page.text, page.date) == (HEADLINE, TEXT, "2017-06-22")
    assert (page.language, page.needs_scripts) == ("bo", False)


def test_a_short_page_keeps_its_own_text():
    assert extract(f"<p>{OTHER}<script>s={json.dumps(POST)}</script>").text == OTHER


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (APP, True),
        (f"<div id=root></div><noscript>You need to enable JavaScript.</noscript>{APP}", True),
        (f"<nav>{MENU}</nav><main></main>{APP}", True),
        (f"<div>{MENU}</div><div id=box></div>{APP}", True),
        (f"<div>{MENU}</div><p>Loading…</p>{APP}", True),
        (f"<p>{{{{ post.body }}}}</p>{APP}", True),
        ("<div id=root></div>", False),
        (f"<p>{TOPIC}</p>{APP}", False),
        (f"<p>{OTHER}</p><div id=app></div>{APP}", False),
        (f"<img src=a.jpg>{APP}", False),
        (f"<a href=/a>{OTHER}</a><div id=box></div>{APP}", False),
        (f"<frameset><frame src=a.html></frameset>{APP}", False),
    ],
    ids=range(12),
)
def test_only_a_shell_needs_scripts(page, expected):
    assert extract(page).needs_scripts is expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [("NoSnippet", True), ("index, max-snippet: 0", True), ("max-snippet:-1", False)],
)
def test_nosnippet(content, expected):
    assert extract(f'<meta name=robots content="{content}">{ARTICLE}').nosnippet is expected


@pytest.mark.parametrize(
    ("markup", "author"),
    [
        ("<meta name=author content='བཀྲ་ཤིས།'>", "བཀྲ་ཤིས།"),
        (
            '<script type=application/ld+json>{"author":[{"name":"Dr\\u00f6lma"}]}</script>',
            "Drölma",
        ),
        ("<div>作者：扎西 来源：本站</div>", "扎西"),
        ("<div>作者： 来源：本站</div>", None),
        ("<div>རྩོམ་པ་པོ། བཀྲ་ཤིས།</div>", "བཀྲ་ཤིས།"),
        (f"<meta name=author content='{SITE}'>", None),
        ("<meta name=author content=admin>", None),
    ],
    ids=range(7),
)
def test_the_stated_author(markup, author):
    page = extract(f"<title>{HEADLINE} | {SITE}</title>{markup}<div>{ARTICLE}</div>")
    assert page.fields.get("author") == author


def test_any_script_gives_text_that_can_be_stored():
    pieces = [
        *"\"'`\\{}[]():,+=\n<>",
        *("\\ud83d", "\\u0000", "\\x", "/*", "//", "content:", '"articleBody":"', "<p>", "&#0;"),
        *("location=", "document.write(", "<a href=", "open(", '"author":{"name":"', OTHER),
    ]
    rng = random.Random(14)
    for _ in range(1000):
        code = "".join(rng.choices(pieces, k=rng.randrange(30)))
        page = extract(f"<script type=application/ld+json>{code}</script>{APP}")
        assert b"\0" not in f"{page.title}{page.text}{page.fields.values()}".encode()
