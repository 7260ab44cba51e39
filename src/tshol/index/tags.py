"""The terms by which pages are filtered, made the same way for a page and for a query."""

import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from tshol.urls.page_keys import page_key
from tshol.urls.same_site import WWW, domains_of, without_www

_PATH_DEPTH = 3
_LONGEST_TAG = 200
_AUTHORITY_AND_PATH = re.compile("[^:/]*://([^/?#]*)([^?#]*)")


def tag(kind: str, value: str) -> str:
    plain = len(value) < _LONGEST_TAG and value.isascii() and len(value.split()) == 1
    return f"{kind}:{value if plain else page_key(value)}"


@lru_cache(maxsize=1024)
def _hosts(authority: str) -> tuple[str, str]:
    """The host without `www.`, and the same with its port; empty if there is none."""
    try:
        parts = urlsplit("//" + authority)
        host = without_www(parts.hostname or "").rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
        return host, f"{host}:{parts.port}" if parts.port else host
    except ValueError:
        return "", ""


def _split(url: str) -> tuple[str, str, list[str]]:
    match = _AUTHORITY_AND_PATH.match(url)
    authority, path = match.groups() if match else ("", "")
    return *_hosts(authority), [segment for segment in unquote(path).split("/") if segment]


def host_alone(site: str) -> str:
    """What follows `site:` to mean this site, without its subdomains and other ports."""
    return WWW + site


@lru_cache(maxsize=1024)
def _host_tags(host: str, site: str) -> list[str]:
    return [tag("site", name) for name in {site, host_alone(site), *domains_of(host)}]


def site_tags(url: str) -> tuple[str, list[str]]:
    """A page's site, and a tag for each `site:` filter that it passes."""
    host, site, path = _split(url)
    if not host:
        return "", []
    tags = list(_host_tags(host, site))
    for name in {host, site}:
        for segment in path[:_PATH_DEPTH]:
            name += "/" + segment
            tags.append(tag("site", name))
    return site, tags


def site_filter(typed: str) -> str:
    """The tag for what follows `site:`. ValueError says why there is none."""
    address = _as_address(typed)
    host, site, path = _split(address)
    if not host:
        raise ValueError("it is not a site's name, such as example.org")
    if len(path) > _PATH_DEPTH:
        raise ValueError(f"a path may have at most {_PATH_DEPTH} parts")
    is_alone = not path and address.lower().partition("://")[2].startswith(WWW)
    return tag("site", host_alone(site) if is_alone else "/".join((site, *path)))


def site_includes(wider: str, narrower: str) -> bool:
    """For what follows `site:` in two filters."""
    address = _as_address(narrower)
    wanted = site_filter(wider)
    if wanted == tag("site", host_alone(_split(address)[1])):
        # A bare host takes in its subdomains, and a path does not.
        return bool(_split(address)[2]) or site_filter(narrower) == wanted
    return wanted in site_tags(address)[1]


def _as_address(typed: str) -> str:
    return typed if "://" in typed else "http://" + typed.lstrip("*.")
