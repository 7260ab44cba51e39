"""Query parameters whose values look random. Each names either a session or a page."""

import re
from collections.abc import Container

_TOKEN = re.compile(r"[?&]([\w.-]{1,40})=((?=[A-Za-z_-]*\d)[\w-]{16,})(?=&|$)")


def tokens_of(url: str) -> dict[str, str]:
    """Their values by name."""
    query = url.find("?")
    return dict(_TOKEN.findall(url, query)) if query >= 0 else {}


def without_tokens(url: str, names: Container[str]) -> str:
    address, _, query = url.partition("?")
    unwanted = {f"{name}={value}" for name, value in tokens_of(url).items() if name in names}
    query = "&".join(part for part in query.split("&") if part not in unwanted)
    return f"{address}?{query}" if query else address
