"""The cookies of one run. libcurl keeps them; this is the way in for what it does not parse."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

import pycurl

from tshol.urls.parts import hostname, path_of

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_MOST_SENT_BYTES = 8000


class CookieJar:
    def __init__(self) -> None:
        self._share = pycurl.CurlShare()
        self._share.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_COOKIE)
        self._curl = pycurl.Curl()
        self.attach(self._curl)

    def attach(self, curl: pycurl.Curl) -> None:
        curl.setopt(pycurl.SHARE, self._share)
        curl.setopt(pycurl.COOKIEFILE, "")

    def pairs(self, url: str) -> list[str]:
        """Each NAME=VALUE that a request for the URL carries."""
        host, found, size = hostname(url).strip("[]"), [], 0
        for raw in self._curl.getinfo_raw(pycurl.INFO_COOKIELIST):
            line = raw.decode(errors="surrogateescape").removeprefix("#HttpOnly_")
            domain, _, path, secure, expires, name, value = line.split("\t", 6)
            if (
                (f".{host}".endswith(domain) if domain[:1] == "." else host == domain)
                and f"{path_of(url)}/".startswith(path.rstrip("/") + "/")
                and (secure == "FALSE" or url.startswith("https:"))
                and not 0 < int(expires) < time.time()
                and (size := size + len(name) + len(value) + 3) <= _MOST_SENT_BYTES
            ):
                found.append(f"{name}={value}")
        return found

    def add(self, url: str, set_cookie: str) -> None:
        """The cookie is kept for the URL's own host, whatever domain it names."""
        (name, _, value), *rest = (part.strip().partition("=") for part in set_cookie.split(";"))
        if not name or _CONTROL.search(set_cookie):
            return
        given = {key.strip().lower(): text.strip() for key, _, text in rest}
        path = given.get("path", "")
        if not path.startswith("/"):
            path = path_of(url).rpartition("/")[0] or "/"
        secure = "TRUE" if "secure" in given else "FALSE"
        host, expires = hostname(url).strip("[]"), str(_expiry(given))
        line = "\t".join((host, "FALSE", path, secure, expires, name.strip(), value.strip()))
        self._curl.setopt(pycurl.COOKIELIST, line.encode(errors="surrogateescape"))


def _expiry(attributes: dict[str, str]) -> int:
    """Zero for a cookie that lasts as long as the run."""
    try:
        if "max-age" in attributes:
            return max(int(time.time()) + int(attributes["max-age"]) - 1, 1)
        moment = parsedate_tz(attributes.get("expires", ""))
        return max(mktime_tz(moment), 1) if moment else 0
    except (ValueError, OverflowError):
        return 0
