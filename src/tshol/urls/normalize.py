"""One URL for each page, however a link spells it."""

import re
from functools import lru_cache
from urllib.parse import quote

from ada_url import join_url

_TRACKING = (
    "utm_[a-z_]*|fbclid|gclid|gclsrc|gbraid|wbraid|dclid|msclkid|yclid|twclid|ttclid|igshid"
    "|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|spm|bd_vid|isappinstalled|wxshare_count"
)
_SESSION = (
    "phpsessid|jsessionid|aspsessionid[a-z]*|asp\\.net_sessionid|cfid|cftoken|oscsid|zenid|sessid"
    "|aspxautodetectcookiesupport"
)
# A number or a GUID, also without its dashes, names an article more often than a session.
_ID = "[0-9]+|[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}|[0-9a-f]{12}[14][0-9a-f]{3}[89ab].{15}"
_SESSION_VALUE = f"=(?!(?:{_ID})$)[0-9a-z_-]{{16,}}$"
_NOISE_PARAMETER = re.compile(
    f"(?:{_TRACKING}|{_SESSION})(?:=|$)|session_?id{_SESSION_VALUE}", re.IGNORECASE
)
_FORUM_SESSION = re.compile(f"(?:sid|session){_SESSION_VALUE}", re.IGNORECASE)
# ASP.NET writes /(S(...))/, with other letters for a visitor, a ticket and a cookie test.
_PATH_SESSION = re.compile(
    r";(?:jsessionid|phpsessid|sessionid)=[^/;]*"
    r"|/\((?:(?:[SAF]\([\w-]{8,}\)|X\(1\))++|(?-i:(?=[a-z]*[0-5])[a-z0-5]{24}))\)(?=/)",
    re.IGNORECASE,
)
_ROUTE = re.compile("(?:!/?|/)[^/]")
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]*+)++/?", re.ASCII)
_ESCAPES = re.compile("(?:%[0-9a-fA-F]{2})+")
_UNRESERVED_ESCAPE = re.compile("%(?:2[DE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E)")
_STRAY_PERCENT = re.compile("%(?![0-9a-fA-F]{2})")
_NOT_ASCII = re.compile("[^\\x00-\\x7f]")
_LONGEST_CACHED = 1000
# Several times what servers accept.
_LONGEST_URL = 32_000


def normalize_url(url: str, base: str | None = None, charset: str = "utf-8") -> str | None:
    """The absolute form of an http or https URL, or None for anything else.

    It is resolved as a browser does on a page in `charset`. The credentials, tracking and session
    parameters and the fragment go, unless that is an application's route such as `#/a/1`.
    The other parameters keep their order and bytes.
    """
    if not url.isascii() and not charset.startswith("utf"):
        url = _escape_query(url, charset)
    if base is None:
        base = "about:blank"
    elif url[:1] == "/" or (url.startswith(("http://", "https://"))):
        # Such a link means the same on every page of a site, so its menus stay cached.
        base = base[: base.find("/", 8) + 1] or base
    length = len(url) + len(base)
    if length <= _LONGEST_CACHED:
        return _resolve_cached(url, base)
    return _resolve(url, base) if length <= _LONGEST_URL else None


def _escape_query(url: str, charset: str) -> str:
    """Browsers write a query in the page's own charset, and the path always in UTF-8."""

    def escape(character: re.Match[str]) -> str:
        try:
            return quote(character[0], encoding=charset)
        except UnicodeEncodeError:
            return f"%26%23{ord(character[0])}%3B"

    path, mark, query = url.partition("?")
    return path + mark + _NOT_ASCII.sub(escape, query)


def _resolve(url: str, base: str, *, again: bool = False) -> str | None:
    try:
        absolute = join_url(base, url)
    except ValueError:
        return None
    absolute, _, fragment = absolute.partition("#")
    route = f"#{fragment}" if fragment and _ROUTE.match(fragment) else ""
    scheme, _, rest = absolute.partition("://")
    if scheme not in ("http", "https"):
        return None
    if "%" in rest:
        rest = _ESCAPES.sub(lambda escapes: escapes[0].upper(), rest)
        # After a stray %, unescaping could form an escape that was not there.
        if _UNRESERVED_ESCAPE.search(rest) and not _STRAY_PERCENT.search(rest):
            rest = _UNRESERVED_ESCAPE.sub(lambda escape: chr(int(escape[0][1:], 16)), rest)
    host, _, rest = rest.partition("/")
    path, _, query = f"/{rest}".partition("?")
    if not again and (";" in path or "(" in path) and _PATH_SESSION.search(path):
        # The session may have hidden a dot segment.
        path = _PATH_SESSION.sub("", path)
        return _resolve(f"{scheme}://{host}{path}?{query}{route}", base, again=True)
    if query:
        query = _without_noise(path, query)
    return f"{scheme}://{host.rpartition('@')[2]}{path}{'?' if query else ''}{query}{route}"


def _without_noise(path: str, query: str) -> str:
    """`sid` may be all that names an article, so it stays where in doubt. A crawl then tests it."""
    parts = [part for part in query.split("&") if part and not _NOISE_PARAMETER.match(part)]
    if len(parts) > 1 and not path.lower().endswith((".asp", ".aspx", ".jsp", ".do")):
        parts = [part for part in parts if not _FORUM_SESSION.match(part)] or parts
    return "&".join(parts)


@lru_cache(maxsize=1 << 14)
def _resolve_cached(url: str, base: str) -> str | None:
    """Most links are a plain path on the page's own origin, and need no parsing."""
    root = _resolve_cached("/", base) if url != "/" and base[-1:] == "/" else None
    if root and _PLAIN_PATH.fullmatch(path := url.removeprefix(root[:-1])):
        return root + path[1:]
    return _resolve(url, base)
