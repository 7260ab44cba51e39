import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from tests.support.websites import Answer, article, closed_port, tree


def gaps(site):
    return [after.at - before.at for before, after in pairwise(site.requests)]


@pytest.mark.slow
def test_crawl_delay_rests_the_host_while_others_go_on(operator):
    rules = "User-agent: *\nCrawl-delay: 2\nSitemap: http://elsewhere.example/map.xml"
    slow = operator.website(
        {"/robots.txt": rules, "/": article("a", ["/?p=1"]), "/?p=1": article("b")}
    )
    quick = operator.website(tree(10))
    operator.crawl(slow, quick)
    assert len(operator.kept(slow)) == 2
    assert min(gaps(slow)) >= 1.99
    assert quick.requests[0].at < slow.requests[-1].at


def test_the_operators_delay_separates_all_requests(operator):
    site = operator.website(tree(4))
    operator.crawl(site, delay=0.1)
    assert min(gaps(site)) >= 0.099


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.slow
def test_retry_after_rests_the_host_and_the_url_is_retried(operator, status):
    answers = iter([Answer(status=status, headers={"Retry-After": 3 if status == 429 else 1})])
    site = operator.website({"/": article(0, ["/a", "/b"]), "/b": article(2)})
    site.pages["/a"] = lambda request: next(answers, article(1))
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", "/a", "/b"}
    assert gaps(site)[site.paths.index("/a")] >= (2.99 if status == 429 else 0.99)


@pytest.mark.parametrize(
    "value", ["3600", formatdate(time.time() + 86400, usegmt=True)], ids=["s", "date"]
)
def test_a_long_rest_ends_the_run_and_binds_the_next(operator, value):
    site = operator.website({"/": Answer(status=429, headers={"Retry-After": value})})
    (problem,) = operator.crawl(site).problems
    assert "asked for a rest" in problem.reason
    asked = len(site.requests)
    operator.crawl(site, refresh=True)
    assert len(site.requests) == asked


def test_a_very_long_crawl_delay_still_gives_a_page_each_run(operator):
    site = operator.website({**tree(5), "/robots.txt": "User-agent: *\nCrawl-delay: 3600"})
    operator.crawl(site)
    assert site.paths == ["/robots.txt", "/"]
    assert "3600 s" in operator.explain(site, "/n/1").waiting_on


def test_a_host_that_hangs_holds_up_no_other(operator):
    quick = operator.website(tree(20))

    def only_after_the_other(request):
        while len({path for path in quick.paths if path.startswith("/n/")}) < 19:
            slow.closed.wait(0.01)
        return article("slow")

    slow = operator.website({"/": only_after_the_other})
    operator.crawl(slow, quick)
    assert len(operator.kept()) == 21
    assert slow.paths.count("/") == 1


@pytest.mark.slow
def test_a_run_of_broken_pages_does_not_hide_the_good_ones(operator):
    broken = [f"/broken/{n}" for n in range(9)]
    site = operator.website({"/": article(0, [*broken, "/good"]), "/good": article(1)})
    answered = set()
    for path in broken:
        site.pages[path] = lambda r: 404 if r.path in answered else answered.add(r.path) or 503
    assert operator.crawl(site).problems == []
    assert set(operator.kept(site)) == {"/", "/good"}


@pytest.mark.slow
def test_a_host_that_goes_down_is_postponed_after_few_requests(operator):
    def home(request):
        site.pages["/"] = 503
        return article(0, [f"/{n}" for n in range(200)])

    site = operator.website({"/": home}, otherwise=503)
    (problem,) = operator.crawl(site).problems
    assert "HTTP 503" in problem.reason
    assert len(site.requests) < 15
    assert gaps(site)[-1] >= 0.8


def test_a_closed_port_and_an_unknown_name_are_unreachable(operator):
    summary = operator.crawl(f"http://127.0.0.1:{closed_port()}/", "http://nowhere.example/")
    assert [problem.unreachable for problem in summary.problems] == [True, True]
    assert "connection refused" in summary.problems[0].reason
    assert "nowhere.example was not found" in summary.problems[1].reason
