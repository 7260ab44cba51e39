"""The site's own addresses as a reader's browser must see them, behind a proxy or not."""

from __future__ import annotations

import re
import string
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, quote, unquote, urlsplit

from tshol.errors import TsholError
from tshol.urls.parts import is_web_url

if TYPE_CHECKING:
    from falcon import Request

_PREFIX = re.compile(r"(?:/[\w.~%-]++)*+/?", re.ASCII)


def _escaped(path: str) -> str:
    """Letters beyond ASCII as a browser sends them."""
    return quote(path, safe=string.punctuation + " ", errors="replace")


def checked_public_url(url: str) -> SplitResult:
    if url and not (is_web_link(url) and _PREFIX.fullmatch(_escaped(urlsplit(url).path))):
        raise TsholError(f"The public URL must look like https://example.org/search/, not {url!r}.")
    parts = urlsplit(url.rstrip("/"))
    return parts._replace(path=_escaped(parts.path))


def is_web_link(url: str) -> bool:
    """Whether a page's URL may become a link. An imported file can hold any string there."""
    try:
        return is_web_url(url[:8].lower()) and bool(urlsplit(url).netloc)
    except ValueError:
        return False


class Addresses:
    def __init__(self, public_url: str) -> None:
        self._public = checked_public_url(public_url)

    def prefix(self, request: Request) -> str:
        """The path that the site lies under, without a final slash; empty if none is known."""
        if self._public.netloc:
            return self._public.path
        forwarded: str = request.env.get("HTTP_X_FORWARDED_PREFIX", "")
        return forwarded.rstrip("/") if forwarded and _PREFIX.fullmatch(forwarded) else ""

    def strip_prefix(self, request: Request) -> None:
        """Proxies pass the prefix on or strip it, so accept a path either way."""
        prefix = unquote(self.prefix(request))  # as the request's path is
        if prefix and f"{request.path}/".startswith(f"{prefix}/"):
            request.path = request.path[len(prefix) :] or "/"

    def root(self, request: Request) -> str:
        """What links start with. Relative unless the prefix is known, so any prefix works."""
        if prefix := self.prefix(request):
            return f"{prefix}/"
        return "../" * (request.env["PATH_INFO"].count("/") - 1) or "./"

    def absolute_root(self, request: Request) -> str:
        """For feeds and citations, which are read away from the site."""
        if self._public.netloc:
            return f"{self._public.geturl()}/"
        return f"{request.forwarded_scheme}://{request.forwarded_host}{self.prefix(request)}/"
