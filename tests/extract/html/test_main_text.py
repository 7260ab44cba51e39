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

ASIDE = "འདི་ནི་རྩོམ་ཡིག་དང་འབྲེལ་བ་མེད་པའི་ཡི་གེ་ཞིག་ཡིན་པས་ཉར་མི་དགོས།"
LIST = "".join(f'<li><a href="/{n}.html">{ASIDE}</a> 2016-01-0{n}</li>' for n in range(1, 8))

OLD_TABLES = f"""<title>{SITE}--{HEADLINE}</title>
<table><tr><td>今天是2020年3月4日 <a href="/">{SITE}</a></td></tr><tr><td>{MENU}</td></tr></table>
<table><tr><td width=200><ul>{LIST}</ul></td><td><table>
<tr><td>当前位置：<a href="/">首页</a> &gt; 正文</td></tr>
<tr><td align=center><b><font size=5>{HEADLINE}</font></b></td></tr>
<tr><td>作者：佚名 来源：本站 更新时间：2017-6-22 点击：32</td></tr>
<tr><td><font id=zoom>{"<br><br>".join(PARAGRAPHS)}</font></td></tr>
<tr><td>上一篇：<a href=1.html>{ASIDE}</a><br>【打印本页】【关闭窗口】</td></tr>
</table></td></tr></table>
<table><tr><td>电话：0891-6322222 地址：拉萨市北京中路1号<br>版权所有 © 2009</td></tr></table>"""

WORDPRESS = f"""<title>{HEADLINE} &#8211; {SITE}</title><body class="single has-sidebar">
<a class="skip-link screen-reader-text" href="#content">Skip to content</a>
<header id=masthead><h1 class=site-title><a href="/">{SITE}</a></h1><nav>{MENU}</nav></header>
<div class=content-sidebar-wrap><main><article class="post tag-social category-ads">
<header><h1 class=entry-title>{HEADLINE}</h1>
<span class=posted-on><time datetime="2017-06-22T10:00:00+05:30">last week</time></span></header>
<div class=entry-content><p>{PARAGRAPHS[0]}</p><div class="ad-slot">{ASIDE}</div>
<p>{PARAGRAPHS[1]}</p><p>{PARAGRAPHS[2]}</p><div class=sharedaddy><h3>Share this:</h3></div></div>
</article><div id=comments><ol><li><time datetime=2018-01-01></time><p>{ASIDE * 20}</p></ol></div>
</main><aside><p>{ASIDE * 3}</p><ul>{LIST}</ul></aside></div><footer>© 2009 {SITE}</footer>"""

PLAIN_DIVS = f"""<title>{HEADLINE}_གསར་འགྱུར།_{SITE}</title><form><div>{MENU}</div>
<div class=w1000><div class=left><div class=bt>{HEADLINE}</div>
<div class=xx>ཡོང་ཁུངས། {SITE} ཕྱི་ལོ་༢༠༡༧ ཟླ་༦ ཚེས་༢༢</div>
<div class=nr>{"".join(f"<div>{paragraph}</div>" for paragraph in PARAGRAPHS)}</div></div>
<div class=right><ul>{LIST}</ul></div></div><div class=bottom>ཁ་པར། 0891-6322222</div></form>"""


@pytest.mark.parametrize("page", [OLD_TABLES, WORDPRESS, PLAIN_DIVS], ids=["tables", "wp", "divs"])
def test_common_templates(page):
    found = extract(page)
    assert (found.title, found.text, found.date) == (HEADLINE, TEXT, "2017-06-22")
    assert found.language == "bo"


@pytest.mark.parametrize("count", [300, 5000])
def test_unclosed_font_tags_lose_no_text(count):
    fonts = "".join(f'<font size="{n}">' for n in range(count))
    page = f"<table><tr><td>{fonts}{MENU}<tr><td>{fonts}{ARTICLE}<tr><td>{MENU}</table>"
    assert extract(page).text == TEXT


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>བ<b>ས</b><span class=x>ྒྲ</span><a href=x>ུ</a><wbr>བ<!-- -->ས་པ།</p>", "བསྒྲུབས་པ།"),
        ("<p>ཀ་<br>ཁ་<br> <br>ག་</p><p>ང་</p>", "ཀ་\nཁ་\n\nག་\n\nང་"),
        ("<p>ཀ་\n   ཁ&nbsp;ག</p>", "ཀ་ ཁ ག"),
        ("<pre>ཀ་\nཁ་\n\nག་</pre>", "ཀ་\nཁ་\n\nག་"),
        ("<div>ཀ་<hr>ཁ་<div></div>ག་</div>", "ཀ་\n\nཁ་\n\nག་"),
        ("<table><tr><td>ཀ་<td>ཁ་<tr><td>ག་<td>ང་</table>", "ཀ་\n\nཁ་\n\nག་\n\nང་"),
        ("<p>ཀ་<span style='DISPLAY: none'>x</span>ཁ<script>x</script><p hidden>x", "ཀ་ཁ"),
        ("<p>&#3926;&#xF7C;&#3921;</p>", "བོད"),
        ("<p>&lt;script&gt;ཀ", "<script>ཀ"),
        ("<p><i class='fa fa-map'>\uf3c5</i>ང་དང་ཁ་བ།", "ང་དང་ཁ་བ།"),
        ("<p><a name=top>ཀ་ཁ།", "ཀ་ཁ།"),
    ],
)
def test_text_reads_as_a_browser_shows_it(markup, text):
    assert extract(markup).text == text


@pytest.mark.parametrize(
    "page",
    [
        f"<div style='display:none'>{ARTICLE}</div>",
        f"<div>Loading</div><div id=page style='visibility:hidden'>{ARTICLE}</div>",
        f"<h1><a href=/>{SITE}</a></h1><nav>{MENU}<div>{ARTICLE}</div>",
        f"<div class=menu>{MENU}<div>{ARTICLE}</div>",
        f"<div>{MENU}</div><noscript>{ARTICLE}</noscript>",
        f"{MENU}<br><br>{'<br><br>'.join(PARAGRAPHS)}<br>{MENU}",
    ],
    ids=["hidden", "loading", "nav", "menu", "noscript", "bare"],
)
def test_an_article_is_found_where_it_should_not_be(page):
    assert extract(page).text == TEXT


def test_short_verses_outweigh_a_footer():
    verses = ["སངས་རྒྱས་ཆོས་དང་ཚོགས་མཆོག་ལ། །"] * 8
    page = f"<div>{'<br>'.join(verses)}</div><div>{MENU}</div><div class=foot>{ASIDE}</div>"
    assert extract(page).text == "\n".join(verses)


def test_a_preamble_and_every_section_are_kept():
    sections = f"<section>{ARTICLE * 9}</section><section><p>{PARAGRAPHS[0]}</section>"
    found = extract(f"<header>{ARTICLE * 3}</header>{sections}")
    assert found.text == "\n\n".join(PARAGRAPHS * 12 + PARAGRAPHS[:1])


def test_an_authors_link_between_paragraphs_is_kept():
    link = f"<p><a href=x>{HEADLINE}</a></p>"
    found = extract(f"<article>{link}{ARTICLE}{link}{ARTICLE}{link}</article>")
    assert found.text == f"{TEXT}\n\n{HEADLINE}\n\n{TEXT}"


@pytest.mark.parametrize(
    ("page", "language"),
    [
        (f"<html lang=en>{ARTICLE}", "bo"),
        (f"<html lang=bo><div>{MENU * 9}</div><p>{CHINESE}</p>", "other"),
        (f"<div>{MENU * 9}</div><p>{CHINESE[:12]}</p>", "other"),
        (f"<ul>{LIST}</ul><p>版权所有 西藏某某网站 藏ICP备00000000号</p>", "bo"),
        ("<p>སློབ་ཕྲུག་ཚུ་ ཐིམ་ཕུག་ལུ་ ལཱ་འབད་དོ་ཡོདཔ་ཨིན།</p>", "dz"),
    ],
    ids=["marker", "menu", "short", "index", "dzongkha"],
)
def test_the_main_text_decides_the_language(page, language):
    assert extract(page).language == language


@pytest.mark.parametrize(
    "sentence",
    [
        "寺院迁到了现在的位置，照片被分享到各地。",
        "པར་དབང་གི་ཁྲིམས་གསར་པ་བཏོན།",
        "Copyright law is new.",
    ],
)
def test_prose_that_shares_words_with_a_notice_is_kept(sentence):
    assert extract(f"{ARTICLE}<p>{sentence}").text == f"{TEXT}\n\n{sentence}"


@pytest.mark.parametrize(
    ("mark", "left"),
    [
        ('<sup class=reference><a href="#cite_note-1">[1]</a></sup>', ""),
        ('<a href="#sdfootnote1sym"><sup>1</sup></a>', ""),
        ('<a href="#_ftn1"><span>[1]</span></a>', ""),
        ("<sup>2</sup>", "2"),
        ('<a href="#part">2</a>', "2"),
    ],
)
def test_a_note_mark_does_not_cut_a_phrase(mark, left):
    marked = PARAGRAPHS[0].replace("་", f"་{mark}", 1)
    assert extract(f"<p>{marked}</p>").text == PARAGRAPHS[0].replace("་", f"་{left}", 1)
