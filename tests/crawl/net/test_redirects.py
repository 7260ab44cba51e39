import asyncio

import pytest

from tshol.crawl.net.redirects import Redirect, RedirectError, follow_redirects


def follow(answers, **options):
    """Each request takes the next answer: a URL to redirect to, or None for the page."""
    remaining = iter(answers)

    async def request(url):
        return Redirect(target) if (target := next(remaining)) else f"page at {url}"

    return asyncio.run(follow_redirects("a", request, **options))


def test_a_chain_ends_at_its_page_even_if_it_comes_back_for_a_cookie():
    assert follow(["b", "c", None], limit=2) == "page at c"
    assert follow(["a", "a", None]) == "page at a"


@pytest.mark.parametrize(("answers", "cause"), [("aaa", "loop"), ("bcdef", "more than 4 times")])
def test_a_loop_or_a_long_chain_is_refused(answers, cause):
    with pytest.raises(RedirectError, match=cause):
        follow(answers, limit=4)
