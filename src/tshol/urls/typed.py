"""Addresses as people type and paste them, and as imported files give them."""

import re
import unicodedata

from tshol.errors import TsholError
from tshol.urls.normalize import normalize_url
from tshol.urls.parts import hostname

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?![0-9]+(?:[/?#]|$))")
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+\.?|localhost|\[[0-9a-f:.]+\]")
_BETWEEN_ADDRESSES = re.compile(r"[\s，；、]|[,;](?=https?://)")
_OTHER_ADDRESS = re.compile(
    r"(?!(?:https?|javascript|vbscript|data):)[a-z][a-z\d+.-]+:[^\x00-\x1f\x7f]+", re.IGNORECASE
)
_FRAGMENT = re.compile(r"#[^\x00-\x1f\x7f]+\Z")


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


def split_addresses(pasted: str) -> list[str]:
    """Inside a path, a comma or a semicolon is part of the address."""
    found = []
    for piece in _BETWEEN_ADDRESSES.split(pasted):
        has_path = "/" in piece.replace("://", "", 1).rstrip("/,;")
        found += [piece.strip(",;")] if has_path else re.split("[,;]", piece)
    return list(filter(None, found))


def imported_url(url: str) -> str:
    """A web address as the crawler writes it, or any other absolute address as it is.

    The fragment stays: in a corpus it tells the parts of one source apart.
    """
    url = url.strip()
    if _OTHER_ADDRESS.fullmatch(url):
        return url
    base, mark, fragment = url.partition("#")
    normal = normalize_url(base)
    if normal is None:
        raise ValueError(f"{url!r:.80} is not an address such as https://example.org/page")
    return normal + mark + fragment if _FRAGMENT.match(mark + fragment) else normal
