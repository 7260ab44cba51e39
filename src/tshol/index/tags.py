"""The terms by which pages are filtered, made the same way for a page and for a query."""

from hashlib import blake2b
from urllib.parse import unquote, urlsplit

_PATH_DEPTH = 3
_LONGEST_TAG = 200


def page_key(url: str) -> str:
    """Depends on the URL alone, so a snapshot's address outlives generations and stores."""
    return blake2b(url.encode(), digest_size=10).hexdigest()


def tag(kind: str, value: str) -> str:
    plain = len(value) < _LONGEST_TAG and value.isascii() and len(value.split()) == 1
    return f"{kind}:{value if plain else page_key(value)}"


def split_site(url: str) -> tuple[str, int | None, list[str]]:
    """The host without `www.`, the port, and the path's segments."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").removeprefix("www.").rstrip("."), parts.port
        if not host.isascii():
            host = host.encode("idna").decode()
    except ValueError:
        return "", None, []
    return host, port, [unquote(segment) for segment in parts.path.split("/") if segment]


def site_tags(url: str) -> tuple[str, list[str]]:
    """A page's site, and a tag for each `site:` filter that it passes."""
    host, port, path = split_site(url)
    if not host:
        return "", []
    labels = host.split(".")
    site = f"{host}:{port}" if port else host
    names = {site, *(".".join(labels[first:]) for first in range(len(labels)))}
    for depth in range(1, min(len(path), _PATH_DEPTH) + 1):
        names.update("/".join((name, *path[:depth])) for name in (host, site))
    return site, [tag("site", name) for name in names]


def site_filter(typed: str) -> str:
    """The tag for what follows `site:`. ValueError says why there is none."""
    host, port, path = split_site(typed if "://" in typed else "//" + typed.lstrip("*."))
    if not host:
        raise ValueError("it is not a site's name, such as example.org")
    if len(path) > _PATH_DEPTH:
        raise ValueError(f"a path may have at most {_PATH_DEPTH} parts")
    return tag("site", "/".join((f"{host}:{port}" if port else host, *path)))
