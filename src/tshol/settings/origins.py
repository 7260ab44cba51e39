"""Websites as people type them, to origins as a browser sends them."""

import re
import unicodedata
from collections.abc import Iterable

from tshol.errors import TsholError
from tshol.urls.parts import hostname, split
from tshol.urls.same_site import ALIAS_PREFIXES, host_of, without_www

_SCHEME = re.compile(r"\W*https?:", re.IGNORECASE)


def origins(typed: Iterable[str]) -> tuple[str, ...]:
    found = (origin for item in typed for origin in _origins_of(item))
    return tuple(dict.fromkeys(found))


def _origins_of(item: str) -> list[str]:
    """An address with a scheme is one origin. A bare name takes in http, https and www."""
    # Not at the top: only those who list an origin pay for loading the URL parser.
    from tshol.urls.normalize import normalize_url
    from tshol.urls.typed import split_addresses, typed_url

    found = []
    for address in split_addresses(item):
        if "*" in address:
            raise ValueError("a list that names each site, with no *", address)
        try:
            url = typed_url(address.removeprefix("//"))
        except TsholError:
            url = ""
        if not url or without_www(hostname(url)) in ("http", "https"):
            raise ValueError('a list of sites such as ["https://example.org"]', address)
        if _SCHEME.match(unicodedata.normalize("NFKC", address)):
            found.append(split(url)[0])
        else:
            aliases = (normalize_url(prefix + host_of(url)) for prefix in ALIAS_PREFIXES)
            found += [split(alias)[0] for alias in aliases if alias]
    return found
