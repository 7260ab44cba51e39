import pytest

from tests.support.documents import ARTICLE, HEADLINE, PARAGRAPHS, extract

HEADING = f"<title>{HEADLINE}</title><h1>{HEADLINE}</h1>"
FOOTER = "<footer>ཁ་པར། 0891-6322222 © 2009</footer>"


@pytest.mark.parametrize("date", ["ཕྱི་ལོ་༢༠༡༧ ཟླ་༦ ཚེས་༢༢", "༢༠༡༧།༠༦།༢༢", "2017年06月22日"])
@pytest.mark.parametrize(
    "template",
    [
        f"{HEADING}<div>DATE</div>{ARTICLE}{FOOTER}",
        f"<div>DATE</div>{HEADING}{ARTICLE}{FOOTER}",
        f"{HEADING}<p><span class=date>DATE</span></p>{ARTICLE}{FOOTER}",
        f"{HEADING}<ul><li><a href=/me>བཀྲ་ཤིས།</a><li>DATE</ul>{ARTICLE}",
        f"{HEADING}{ARTICLE * 9}<footer>0891-6322222 DATE © 2009</footer>",
        f"{HEADING}<p>DATE {PARAGRAPHS[0] * 3}</p>{FOOTER}",
        f"<div class=header>2020-03-04</div>{HEADING}{ARTICLE * 3}<p>DATE</p>",
    ],
    ids=["below", "above", "inline", "list", "footer", "dateline", "after"],
)
def test_a_shown_date(template, date):
    assert extract(template.replace("DATE", date)).date == "2017-06-22"


@pytest.mark.parametrize(
    "declaration",
    [
        "<meta property=article:published_time content=2017-06-22T23:00:00-08:00>",
        "<meta name=PubDate content='2017-06-22 10:00'>",
        '<script type=application/ld+json>{"datePublished": "2017-06-22"}</script>',
        '<script type=application/ld+json>{"datePublished": "2017\\/06\\/22"}</script>',
    ],
)
def test_a_declared_date_comes_first(declaration):
    assert extract(f"{declaration}{HEADING}<p>2018-01-01</p>{ARTICLE}").date == "2017-06-22"


@pytest.mark.parametrize("path", ["2017/06/22/a/", "201706/t20170622_1.html", "2017-06/22/c_1.htm"])
def test_a_date_in_the_address(path):
    assert extract(ARTICLE, url=f"http://bod.example/{path}").date == "2017-06-22"


@pytest.mark.parametrize(
    "other",
    [
        "",
        "<p>今天是2020年3月4日</p>",
        "<p>2099-01-01</p>",
        "<p>1959-03-10</p>",
        f"<p>{PARAGRAPHS[0]}ཕྱི་ལོ་༢༠༠༨ ཟླ་༨ ཚེས་༨ ཉིན།</p>",
        f"<ul><li><a href=/1>{PARAGRAPHS[0]}</a> 2016-01-02</ul>",
        "<div class=comments><p>2018-01-01</p></div>",
        "<meta property=article:published_time content=0001-01-01T00:00:00Z>",
    ],
    ids=range(8),
)
def test_other_dates_are_not_the_pages(other):
    assert extract(f"{HEADING}{other}{ARTICLE}{FOOTER}").date is None
