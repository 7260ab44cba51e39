import random
from dataclasses import replace

import pytest

from tests.support.documents import ARTICLE, HEADLINE, MENU, TEXT, URL, extract
from tshol.extract.document import MOST_MARKUP_BYTES, Unreadable, extract_document


def test_gb18030_under_a_gb2312_label_after_a_long_script():
    page = f"<script>{'var a = 1;' * 2000}</script><meta charset=gb2312>{ARTICLE}"
    assert extract(page, encoding="gb18030").text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content_type", ["", "text/html"])
def test_unicode_needs_no_label(encoding, content_type):
    assert extract_document(ARTICLE.encode(encoding), URL, content_type).text == TEXT


@pytest.mark.parametrize(("real", "declared"), [("utf-8", "latin1"), ("gb18030", "utf-8")])
def test_a_wrong_label_is_reported_and_the_operator_can_overrule_it(real, declared):
    page = f"<meta charset={declared}>{ARTICLE}"
    assert "set the site's charset" in extract(page, encoding=real).unreadable
    assert extract(page, encoding=real, charset=real).text == TEXT


def test_plain_text_is_kept_as_written():
    text = f"{HEADLINE}\n\n<p>{TEXT}"
    found = extract_document(text.replace("\n", "\r\n").encode(), URL, "text/plain")
    assert (found.title, found.text, found.language) == (HEADLINE, text, "bo")


@pytest.mark.parametrize(
    ("body", "content_type", "reason"),
    [
        (b"GIF89a", "image/gif", "image/gif is not"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "", "not a page"),
        (b"<p>Not found", "application/pdf", "not a PDF"),
    ],
)
def test_other_files_are_refused(body, content_type, reason):
    with pytest.raises(Unreadable, match=reason):
        extract_document(body, URL, content_type)


def test_a_page_past_the_size_limit_is_refused():
    with pytest.raises(Unreadable, match="larger than 32 MB"):
        extract_document(b" " * (MOST_MARKUP_BYTES + 1), URL, "text/html")


def test_a_large_page_reads_like_a_small_one():
    assert extract(MENU + ARTICLE * 1000).text == "\n\n".join([TEXT] * 1000)


@pytest.mark.slow
def test_hostile_nesting_is_stopped_and_the_next_page_is_read():
    with pytest.raises(Unreadable, match="more than 2 seconds"):
        extract("<div>" * 200_000)
    assert extract("<div>" * 3000 + ARTICLE).text == TEXT


def test_tag_soup_never_crashes():
    rng = random.Random(5)
    tags = "a p div td table li nav pre svg title time font header frameset template h1 base meta"
    attributes = [
        "",
        "href",
        "hidden",
        "class=date",
        "class",
        "href=//[",
        "datetime",
        "rel",
        "id=ad",
    ]
    texts = ["ཀ་", "\n", "2017-06-22", " | ", "\uf30c་", "\0", "<br>", "&#xd800;", "-"]
    for _ in range(1500):
        page = "".join(
            rng.choice(["<{} {}>{}", "</{} {}>{}"]).format(
                *map(rng.choice, (tags.split(), attributes, texts))
            )
            for _ in range(12)
        )
        found = extract(page)
        assert "\n" not in found.title
        assert found.text == found.text.strip()
        assert "\n\n\n" not in found.text


def test_leaving_out_links_changes_nothing_else():
    page = f"<title>ཀ | {HEADLINE}</title><a href=/>ཀ</a>{MENU}"
    assert extract(page, links=False) == replace(extract(page), links=())
