import pytest

from tests.support.documents import ARTICLE, HEADLINE, SITE, extract


@pytest.mark.parametrize("separator", [" | ", " - ", "-", "_", " — ", " :: ", " » ", "｜", " · "])
def test_the_sites_name_goes_from_either_end(separator):
    assert extract(f"<title>{HEADLINE}{separator}{SITE}</title>{ARTICLE}").title == HEADLINE
    for evidence in (
        f"<h2>{HEADLINE}</h2>",
        f"<meta property=og:site_name content='{SITE}'>",
        f"<meta property=og:title content='{HEADLINE}'>",
        f"<h1><a href=/>{SITE}</a></h1>",
    ):
        page = f"<title>{SITE}{separator}{HEADLINE}</title>{evidence}{ARTICLE}"
        assert extract(page).title == HEADLINE


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<title>拉萨新闻_要闻_中国西藏网</title>", "拉萨新闻"),
        ("<title>中国西藏网-拉萨新闻</title>", "拉萨新闻"),
        ("<title>Self-study in 2016-2017</title>", "Self-study in 2016-2017"),
        ("<title>ལོ་༢༠༡༦-༢༠༡༧ ལས་བསྡོམས།</title>", "ལོ་༢༠༡༦-༢༠༡༧ ལས་བསྡོམས།"),
        ("<title>ཀ - ཁ | Site</title><h1>ཀ - ཁ</h1>", "ཀ - ཁ"),
        (f"<title>ཀ | {SITE}</title><h1>{SITE}</h1><h2>ཀ</h2>", "ཀ"),
        (f"<title>བོད་ཀྱི་དྲ་བ།</title><h1>{HEADLINE}</h1>", HEADLINE),
        (f"<title>{SITE}</title><a href=/>{SITE}</a><h1>{HEADLINE}</h1>", HEADLINE),
        (f"<title>无标题文档</title><div class=title>{HEADLINE}</div>", HEADLINE),
        (f"<svg><title>icon</title></svg><h1>{HEADLINE}</h1>", HEADLINE),
        (f"<title>{SITE}</title><meta property=og:site_name content='{SITE}'>", SITE),
        ("<title> | </title>", "|"),
        ("", ""),
    ],
)
def test_title(head, title):
    assert extract(head + ARTICLE).title == title
