"""Finding the Tibetan pages of a site, and finding them first."""

from tests.support.websites import article, chinese, html, tibetan


def foreign(seed, links=()):
    return html(chinese(seed), links, lang="zh")


def test_two_foreign_pages_are_passed_through_but_not_three(operator):
    site = operator.website(
        {
            "/": foreign(0, ["/a"]),
            "/a": foreign(1, ["/section", "/b"]),
            "/section": article(2, ["/story"]),
            "/story": article(3),
            "/b": foreign(4, ["/c"]),
            "/c": article(5),
        }
    )
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/section", "/story"}
    assert "/c" not in site.paths
    assert "more than 2 non-Tibetan pages" in operator.explain(site, "/c").reason
    assert operator.explain(site, "/c").found_on == f"{site.origin}/b"


def test_a_shorter_way_found_later_opens_what_was_too_far(operator):
    site = operator.website(
        {
            "/": foreign(0, ["/a"]),
            "/a": foreign(1, ["/b"]),
            "/b": foreign(2, ["/c"]),
            "/c": article(3),
        }
    )
    operator.crawl(site)
    site.pages["/"] = foreign(0, ["/a", "/b"])
    operator.crawl(refresh=True)
    assert "/c" in operator.kept(site)


def test_a_foreign_pager_that_lists_tibetan_articles_is_read_to_the_end(operator):
    site = operator.website({"/": foreign("home", ["/list/0"])})
    for page in range(6):
        stories = {f"/story/{page}/{n}": article((page, n)) for n in range(3)}
        site.pages |= {f"/list/{page}": foreign(page, [f"/list/{page + 1}", *stories]), **stories}
    operator.crawl(site)
    assert len(operator.kept(site)) == 18


def test_a_tibetan_menu_does_not_lead_through_a_chinese_site(operator):
    menu = [(f"/menu/{n}", tibetan(n, 1)) for n in range(4)]
    site = operator.website({f"/{n}": foreign(n, [f"/{n + 1}", *menu]) for n in range(20)})
    site.pages["/"] = foreign("home", ["/0", *menu])
    operator.crawl(site)
    assert "/2" not in site.paths


def test_headlines_about_tibet_do_not_lead_through_an_english_site(operator):
    def page(request):
        links = [(f"{request.path}{n}", "Tibetan culture today") for n in range(4)]
        return html(chinese(request.path), links) if request.path[1:].isdigit() else 404

    site = operator.website({"/": foreign("home", ["/1"])}, page)
    operator.crawl(site)
    assert len(site.requests) < 10


def test_marked_links_are_fetched_first(operator):
    plain = [f"/x{n}" for n in range(30)]
    hreflang = '<link rel="alternate" hreflang="bo" href="/declared">'
    home = html(chinese(0), [*plain, ("/anchored", "བོད་ཡིག")], head=hreflang, lang="zh")
    site = operator.website({"/": home})
    operator.crawl(site)
    asked = [path for path in site.paths if path in (*plain, "/anchored", "/declared")]
    assert set(asked[:2]) == {"/anchored", "/declared"}


def test_a_sites_priority_and_past_yield_decide_whose_turn_it_is(operator):
    links = [f"/{n}" for n in range(40)]
    poor = operator.website({path: foreign(path, links) for path in ["/", *links]})
    others = [
        operator.website({path: article((n, path), links) for path in ["/", *links]})
        for n in (1, 2)
    ]
    operator.configure(hosts_at_once=1)
    operator.crawl(poor, *others, max_pages=60)
    assert len(poor.requests) < min(len(site.requests) for site in others) / 2
