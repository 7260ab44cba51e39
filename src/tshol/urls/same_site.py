"""The parts of a normalised URL, and addresses as people type them."""

import re
import unicodedata

from tshol.errors import TsholError
from tshol.urls.normalize import normalize_url

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?![0-9]+(?:[/?#]|$))")
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+\.?|localhost|\[[0-9a-f:.]+\]")


def split(url: str) -> tuple[str, str]:
    """The origin, and the path with its query."""
    cut = url.index("/", 8)
    return url[:cut], url[cut:]


def host_of(url: str) -> str:
    """Names one server: with its port, and the same under http, https and www."""
    return url.split("/", 3)[2].removeprefix("www.")


def hostname(url: str) -> str:
    """What is looked up in the DNS."""
    authority = url.split("/", 3)[2]
    return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


def bare(url: str) -> str:
    """Equal for the spellings of one site's address."""
    return (host_of(url) + split(url)[1]).rstrip("/")


def under(name: str, suffixes: tuple[str, ...]) -> bool:
    return any(name == suffix or name.endswith(f".{suffix}") for suffix in suffixes)


def typed_url(typed: str) -> str:
    """Without a scheme it is http: a site that has https redirects there, and many have none."""
    head, slash, path = typed.strip().strip("<>\"'“”").partition("/")
    text = unicodedata.normalize("NFKC", head) + slash + path
    has_scheme = bool(_SCHEME.match(text))
    url = normalize_url(text if has_scheme else f"http://{text}")
    if url and has_scheme and "@" in text.split("/")[min(2, text.count("/"))]:
        raise TsholError("An address cannot hold a user name or password: tshol reads open pages.")
    # The URL standard takes a bare number for an IP address, and any word for a host.
    plausible = has_scheme or (url and _HOST.fullmatch(hostname(url)) and not _is_stray(head))
    if url is None or not plausible:
        raise TsholError(f"{typed!r} is not a web address. Write it like https://example.org/.")
    return url


def _is_stray(head: str) -> bool:
    return "@" in head or (head.replace(".", "").isdigit() and head.count(".") != 3)
