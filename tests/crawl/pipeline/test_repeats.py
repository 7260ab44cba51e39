"""A blog gives one searchable page for each article."""

import pytest

from tests.support.websites import article, html, tibetan
from tshol.urls.page_kinds import is_archive_url, is_print_url

NOTHING = "དགོངས་དག འདིར་རྩོམ་ཡིག་གང་ཡང་རྙེད་མ་སོང་། འཚོལ་བཤེར་ཡང་བསྐྱར་གནང་རོགས།"


def post(n, links=()):
    return html(tibetan(n, 12), links, title=f"Post {n}")


def printed(n, **parts):
    return html(f"{tibetan(n, 12)} པར་འདེབས་བྱས་པའི་ཚེས་གྲངས།", title=f"Print: Post {n}", **parts)


@pytest.mark.parametrize("path", ["/p/{}?print=1", "/print.php?id={}", "/p/{}/amp/", "/plain/{}"])
def test_print_versions(operator, path):
    pages = {f"/p/{n}": post(n, [path.format(n)]) for n in range(3)}
    site = operator.website({"/": article("home", pages), **pages})
    site.pages |= {path.format(n): printed(n) for n in range(3)}
    operator.crawl(site)
    operator.crawl(refresh=True)
    assert set(operator.kept(site)) == {"/", *pages}
    assert f"a version of {site.origin}/p/1" in operator.explain(site, path.format(1)).reason


def test_a_print_version_is_kept_only_while_it_is_all_there_is(operator):
    longer = html(f"{tibetan(2, 12)} {tibetan('second page', 10)}")
    pages = {"/print/1": printed(1), "/p/2": post(2, ["/print/2"]), "/print/2": longer}
    site = operator.website({"/": article("home", ["/print/1", "/p/2", "/p/1"]), **pages})
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", *pages}
    site.pages["/p/1"] = post(1, ["/print/1"])
    operator.crawl(refresh=True)
    assert set(operator.kept(site)) == {"/", "/p/1", "/p/2", "/print/2"}
    del site.pages["/p/1"]
    operator.crawl(refresh=True)
    assert "/print/1" in operator.kept(site)


def test_the_sites_template_is_not_a_versions_own_text(operator):
    def page(n):
        text = f"<div class=entry-content><p>{tibetan(n, 30)}</p></div>"
        return f"<title>Post {n}</title>{text}<div><p>{tibetan('notice', 6)}</p></div>"

    pages = {f"/p/{n}": page(n) for n in range(5)}
    operator.crawl(site := operator.website({"/": article("home", pages), **pages}))
    site.pages["/"] = article("home", [*pages, "/print/4"])
    site.pages["/print/4"] = page(4).replace("<title>", "<title>Print: ")
    operator.crawl(refresh=True)
    assert "a version of" in operator.explain(site, "/print/4").reason


def test_tag_and_calendar_pages(operator):
    empty = ["/tag/a/", "/tag/b/page/2/", "/2019/03/", "/2019/03/22/", "/?m=201904"]
    pages = {path: html(f"{path} {NOTHING}", title=path) for path in empty}
    # Only this page leads to its articles.
    pages["/category/news/"] = html(f"{tibetan(1, 5)} {tibetan(2, 5)}", ["/p/1", "/p/2"])
    articles = {"/p/1": post(1), "/p/2": post(2), "/2019/03/23/": post(3), "/tag/essay": post(4)}
    site = operator.website({"/": article("home", [*pages, "/2019/03/23/", "/tag/essay"])})
    site.pages |= pages | articles
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", *articles}
    assert {operator.explain(site, path).outcome for path in pages} == {"list of articles"}


def test_a_long_notice_on_every_tag_page_is_kept_once(operator):
    pages = {f"/tag/{n}/": html(f"{n}། {tibetan('notice')}", title=n) for n in "abcd"}
    site = operator.website({"/": article("home", pages), **pages})
    operator.crawl(site)
    operator.crawl(refresh=True)
    assert set(operator.kept(site)) == {"/", "/tag/a/"}


@pytest.mark.parametrize(
    "path",
    [
        "/archives/123",
        "/archives/2019/",
        "/archive/a-poem",
        "/calendar/losar",
        "/?cat=3&article=7",
        "/2019/03/22/losar/",
        "/2019/03/22.html",
        "/category/news/losar",
        "/show.php?cat=3&id=7",
        "/blueprint",
        "/printing-in-derge",
        "/?p=2019",
    ],
)
def test_addresses_of_articles(path):
    url = f"http://print.example{path}"
    assert not (is_archive_url(url) or is_print_url(url))
