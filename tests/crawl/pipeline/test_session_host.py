"""Sessions in addresses, and ids that look like them."""

import random
import re
import secrets
import uuid
from hashlib import md5

import pytest

from tests.support.websites import article, html, redirect, tibetan
from tshol.urls import normalize
from tshol.urls.tokens import tokens_of, without_tokens

PATHS = ["/", *(f"/show?p={n}" for n in range(8))]
IDS = {
    "number": lambda n: 1623456789012345678 + n,
    "guid": lambda n: uuid.uuid5(uuid.NAMESPACE_URL, str(n)),
    "md5": lambda n: md5(bytes(n)).hexdigest(),
}


def forum(operator, name, value, *, insists=False):
    """Each link carries the session. One that `insists` redirects a request without it."""

    def signed(path):
        return f"{path}{'&' if '?' in path else '?'}{name}={value()}"

    def answer(request):
        path = without_tokens(request.path, [name])
        if path not in PATHS:
            return 404
        if insists and path == request.path:
            return redirect(signed(path))
        return article(path, map(signed, PATHS))

    return operator.website(otherwise=answer)


@pytest.mark.parametrize("segment", ["(S({}))", "(X(1)S({}))"])
def test_a_session_in_the_path(operator, segment):
    pages = {"/default.aspx": article(0, ["a.aspx", "private.aspx"]), "/a.aspx": article(1)}
    pages["/robots.txt"] = "User-agent: *\nDisallow: /private"

    def answer(request):
        if not request.path.startswith("/("):
            path = "/default.aspx" if request.path == "/" else request.path
            return redirect(f"/{segment.format(secrets.token_hex(12))}{path}")
        return pages.get(request.path[request.path.index("/", 1) :], 404)

    site = operator.website({"/robots.txt": answer}, answer)
    operator.crawl(site)
    assert operator.crawl(refresh=True).progress.added == 0
    assert set(operator.kept(site)) == {"/default.aspx", "/a.aspx"}
    assert not [path for path in site.paths if "private" in path]


@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize("listed_together", [True, False])
def test_articles_with_long_ids_stay_distinct(operator, kind, listed_together):
    paths = [f"/show.aspx?sid={IDS[kind](n)}" for n in range(7)]
    pages = {path: article(n, paths[n + 1 : n + 2]) for n, path in enumerate(paths)}
    home = article("home", paths if listed_together else paths[:1])
    # Without an id it shows the latest article, as if the id were a session.
    site = operator.website({"/": home, "/show.aspx": pages[paths[0]], **pages})
    operator.crawl(site)
    assert sorted(operator.texts(site).values()) == sorted(map(tibetan, ["home", *range(7)]))
    assert site.paths.count("/show.aspx") <= (0 if listed_together else 5)


@pytest.mark.parametrize("insists", [False, True])
@pytest.mark.parametrize("changes", ["daily", "with each link"])
def test_a_session_parameter_is_learnt(operator, changes, insists):
    today = [secrets.token_hex(16)]
    value = (lambda: today[0]) if changes == "daily" else (lambda: secrets.token_hex(16))
    site = forum(operator, "s", value, insists=insists)
    operator.crawl(site)
    for _ in range(2):
        today[0] = secrets.token_hex(16)
        site.requests.clear()
        operator.crawl(refresh=True)
        assert set(operator.kept(site)) == set(PATHS)
    assert len(site.requests) <= (1 + insists) * len(PATHS) + 3


def test_pages_stored_with_a_session_move_to_their_plain_address(operator, monkeypatch):
    value = [secrets.token_hex(16)]
    site = forum(operator, "s", lambda: value[0])
    with monkeypatch.context() as released:
        released.setattr("tshol.crawl.state.sessions.tokens_of", lambda url: {})
        operator.crawl(site)
    old = f"/show?p=1&s={value[0]}"
    assert old in operator.kept(site)
    value[0] = secrets.token_hex(16)
    operator.crawl(refresh=True)
    operator.publish()
    assert set(operator.kept(site)) == set(PATHS)
    assert operator.explain(site, old).moved_to == f"{site.origin}/show?p=1"


def test_pages_stored_without_their_sid_keep_their_address(operator, monkeypatch):
    site = forum(operator, "sid", lambda: IDS["guid"](0))
    with monkeypatch.context() as released:
        released.setattr(normalize, "_NOISE_PARAMETER", re.compile("sid=[0-9a-z_-]{16,}$"))
        operator.crawl(site)
    normalize._resolve_cached.cache_clear()
    assert operator.crawl(refresh=True).progress.added == 0
    assert set(operator.kept(site)) == set(PATHS)


def test_a_cursor_is_no_session(operator):
    cursors = [f"/list?after={IDS['md5'](n)}" for n in range(6)]
    pages = {"/": article("home", ["/list"]), **{f"/{n}": article(n) for n in range(6)}}
    for n, path in enumerate(["/list", *cursors[:-1]]):
        pages[path] = html(tibetan("list"), [f"/{n}", cursors[n]], title="List")
    site = operator.website(pages)
    operator.crawl(site)
    assert {f"/{n}" for n in range(6)} <= set(operator.kept(site))


def test_taking_a_token_out_leaves_the_rest_of_a_url():
    rng = random.Random(1)
    for _ in range(500):
        rest = rng.choices(
            ["a=1", "b", "s=short", "q=%D6%D0", f"id={'7' * 20}"], k=rng.randrange(4)
        )
        parts = rest.copy()
        parts.insert(rng.randint(0, len(rest)), f"s=0{rng.getrandbits(128):x}")
        url = "http://a.example/p?" + "&".join(parts)
        assert "s" in tokens_of(url)
        assert without_tokens(url, ["s"]) == f"http://a.example/p?{'&'.join(rest)}".rstrip("?")
