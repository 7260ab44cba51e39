import pytest

from tests.support.documents import ARTICLE, extract
from tshol.extract.extracted import Link

TARGET = "http://bod.example/news/t"


def urls(markup, **options):
    return [link.url for link in extract(markup, **options).links]


@pytest.mark.parametrize(
    "markup",
    [
        "<A HREF = ' t\n'>x</A><a href=t#again>y</a>",
        "<a href='&#116;'></a>",
        "<base target=_top><base href=/news/x/><base href=/no/><a href=../t>x</a>",
        "<map><area href=t></map>",
        "<frameset><frame src=t></frameset>",
        "<iframe src=t></iframe>",
        "<iframe src=no srcdoc='<a href=t>x</a>'></iframe>",
        "<object data=t></object>",
        "<embed src=t type=application/pdf>",
        "<noscript><a href=t>x</a></noscript>",
        "<svg><a xlink:href=t><text>x</text></a></svg>",
        "<svg><a href=t><text>x</text></a></svg>",
        "<link rel=next href=t>",
        "<nav hidden><a href=t>x</a></nav>",
    ],
)
def test_what_a_browser_follows(markup):
    assert urls(markup) == [TARGET]


def test_what_a_browser_does_not_follow():
    assert not urls(
        "<!-- <a href=t> --><script>'<a href=t>'</script><template><a href=t></a></template>"
        "<textarea><a href=t></textarea><img src=t><embed src=a.swf><link rel=stylesheet href=t>"
        "<a href='javascript:t()'>x</a><a name=t>x</a>"
    )


def test_a_query_is_sent_in_the_pages_charset():
    page = "<meta charset=gb2312><a href='t?n=中&copy=1'>x</a>"
    assert urls(page, encoding="gbk") == [f"{TARGET}?n=%D6%D0&copy=1"]


def test_what_the_links_to_one_url_say_is_merged():
    found = extract(
        "<a href=t rel=nofollow><img></a><a href=t>བོད་\n ཡིག</a><a href=t hreflang=BO>x</a>"
        "<a href=u rel='ugc NoFollow'>u</a>"
    )
    assert found.links == (Link(TARGET, "བོད་ ཡིག", "bo"), Link(f"{TARGET[:-1]}u", "u", "", True))


@pytest.mark.parametrize(
    "content", ["0;url=t", "0; URL = 't' ", "3,t", " .5 t", "0;url=&quot;t", "0.0;Url=t", "60;t"]
)
def test_meta_refresh(content):
    page = f'<noscript><META HTTP-EQUIV=Refresh CONTENT="{content}"></noscript>'
    assert extract(page).refresh == TARGET


@pytest.mark.parametrize("content", ["30", "0;url=story.html#a", "url=t", "0;url=javascript:t()"])
def test_a_refresh_that_leads_nowhere(content):
    assert extract(f'<meta http-equiv=refresh content="{content}">').refresh is None


def test_a_slow_refresh_does_not_cost_an_article():
    found = extract(f"<meta http-equiv=refresh content='600;url=t'>{ARTICLE * 2}")
    assert (found.refresh, found.links) == (None, (Link(TARGET),))


def test_feeds_and_the_canonical_address():
    found = extract(
        "<link rel=canonical href=t><link rel=alternate type=application/rss+xml href=/feed>"
    )
    assert (found.canonical, found.feeds) == (TARGET, ("http://bod.example/feed",))
