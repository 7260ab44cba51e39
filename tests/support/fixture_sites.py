"""The model-written sites that the stored fixtures were crawled from.

They are reached through a proxy on loopback, so their URLs hold no port that could be taken.
"""

from tests.support.websites import Answer, article, chinese, html, redirect, tibetan

NEWS, LOST, NARROW, SHALLOW, CAPPED, PICKY, ELSEWHERE = (f"http://127.0.0.{n}" for n in range(1, 8))
SITE_OPTIONS = {
    NEWS: ["--exclude", "/private/", "--priority", "2"],
    LOST: [],
    NARROW: ["--prefix", "/bo/", "--skip-dynamic"],
    SHALLOW: ["--depth", "0"],
    CAPPED: ["--max-pages", "1"],
    PICKY: ["--charset", "gbk"],
    ELSEWHERE: ["--only-domain", "edu.example"],
}
CANONICAL = f'<link rel="canonical" href="{NEWS}/later">'


def first_state():
    news = {
        "/story": article("story"),
        "/story?print=1": article("story"),
        "/early": article("early", head=CANONICAL),
        "/later": 403,
        "/moved": redirect("/story", 301),
        "/away": redirect("http://outside.example/"),
        "/deleted": article("deleted"),
        "/erased": article("erased"),
        "/missing": 404,
        "/unlisted": article("unlisted", head='<meta name="robots" content="noindex">'),
        "/zh/1": html(chinese(1), ["/zh/2"]),
        "/broken.pdf": Answer(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}),
        "/archive": Answer(b"PK\3\4", headers={"Content-Type": "application/zip"}),
    }
    never_fetched = ["/photo.jpg", "/private/a", "/a/a/a/a/b", "/1" * 25, "http://linked.example/"]
    news["/"] = article("news", [*news, *never_fetched])
    news |= {f"/zh/{n}": html(chinese(n), [f"/zh/{n + 1}"]) for n in (2, 3)}
    return {
        **{NEWS + path: page for path, page in news.items()},
        f"{LOST}/": article("lost", ["/1", "/2", "/3"]),
        **{f"{LOST}/{n}": article(f"lost {n}") for n in (1, 2, 3)},
        f"{NARROW}/": article("narrow", ["/en/a", "/bo/?p=1"]),
        f"{SHALLOW}/": article("shallow", ["/below"]),
        f"{CAPPED}/": article("capped", ["/second"]),
        f"{PICKY}/": article("picky"),
    }


def second_state():
    """One page is deleted, and the whole of one site is lost."""
    return first_state() | {
        f"{NEWS}/deleted": 410,
        f"{LOST}/": html(tibetan("parked")),
        f"{LOST}/1": html(tibetan("parked")),
        f"{LOST}/2": 404,
        f"{LOST}/3": html(""),
    }
