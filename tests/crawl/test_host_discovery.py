from tests.support.websites import article, chinese, html
from tshol.crawl.admin import sites
from tshol.store.crawl.candidates import undecided


def candidates(operator):
    return [candidate.url for candidate in undecided(operator.store)]


def test_hosts_that_tibetan_pages_link_to_become_ranked_candidates(operator):
    weak, strong, unvouched = (operator.website({"/": article(n)}) for n in range(3))
    home = article("home", [weak.url, (strong.url, "བོད་ཀྱི་དྲ་བ"), "/zh"])
    operator.crawl(operator.website({"/": home, "/zh": html(chinese(0), [unvouched.url])}))
    assert candidates(operator) == [strong.url, weak.url]
    assert weak.requests == strong.requests == []
    assert "not a site" in operator.explain(weak).reason

    sites.approve_candidate(operator.store, strong.url)
    sites.reject_candidate(operator.store, weak.url)
    operator.configure(discover=True)
    operator.crawl()
    assert candidates(operator) == []
    assert "/" in operator.kept(strong)
    assert weak.requests == []


def test_discovery_admits_only_tibetan_hosts_that_allow_it(operator):
    section = operator.website(
        {"/": html(chinese(1), [("/t", "藏文")]), "/t": article(1, ["/u"]), "/u": article(2)}
    )
    foreign = operator.website({"/": html(chinese(2))})
    closed = operator.website({"/": article(3), "/robots.txt": "User-agent: *\nDisallow: /"})
    blog = {
        "/blog/1": article(4, ["/blog/2", "/other"]),
        "/blog/2": article(5),
        "/other": article(6),
    }
    platform = operator.website({"/": html(chinese(3)), **blog})
    links = [section.url, foreign.url, closed.url, f"{platform.origin}/blog/1"]
    operator.configure(discover=True)
    operator.crawl(operator.website({"/": article(0, links)}))
    assert set(operator.kept(section)) == {"/t", "/u"}
    assert set(operator.kept(platform)) == {"/blog/1", "/blog/2"}
    assert closed.paths == ["/robots.txt"]
    assert set(candidates(operator)) == {foreign.url, closed.url}

    foreign.requests.clear()
    operator.crawl(refresh=True)
    assert foreign.requests == []


def test_an_approved_candidate_starts_where_it_was_linked(operator):
    blogs = {
        "/blog/tashi/": article(1, ["1"]),
        "/blog/tashi/1": article(2),
        "/blog/dolma/x": article(3),
    }
    platform = operator.website({"/": html(chinese(0)), **blogs})
    links = [f"{platform.origin}{path}" for path in ("/a.jpg", "/blog/tashi/", "/blog/dolma/x")]
    operator.crawl(operator.website({"/": article(0, links)}))
    assert sites.approve_candidate(operator.store, platform.origin).url == links[1]
    operator.crawl()
    assert set(operator.kept(platform)) == set(blogs)
