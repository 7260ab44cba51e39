"""When two addresses are one site. The crawler, removals and `site:` all use these rules.

The scheme and a leading `www.` make no difference. A port and any other subdomain do.
"""

from tshol.urls.parts import is_web_url, split

WWW = "www."
ALIAS_PREFIXES = ("https://", "http://", f"https://{WWW}", f"http://{WWW}")
"""Each of these before a `url_key` gives a URL that has that key."""


def without_www(host: str) -> str:
    return host.removeprefix(WWW)


def host_of(url: str) -> str:
    """Names the server of a web URL, with its port."""
    return without_www(url.split("/", 3)[2])


def url_key(url: str) -> str:
    """Equal for the addresses of one page. What is not a web URL is its own key."""
    return without_www(url.partition("://")[2]) if is_web_url(url) else url


def site_key(url: str) -> str:
    """Equal for the addresses of one site or folder, where a final slash makes no difference."""
    return url_key(url).rstrip("/")


def spellings_of(url: str) -> list[str]:
    """A web URL as given, then with another scheme or www, then also with another final slash."""
    host, (path, mark, query) = host_of(url), split(url)[1].partition("?")
    paths = (path, path.rstrip("/") or "/", path.rstrip("/") + "/")
    others = (prefix + host + path + mark + query for path in paths for prefix in ALIAS_PREFIXES)
    return list(dict.fromkeys((url, *others)))


def is_within(url: str, site: str) -> bool:
    """Whether a page lies at or below a site's address: /bo/x is within /bo, and /bod is not."""
    key, start = url_key(url), site_key(site)
    return key.startswith(start) and key[len(start) :][:1] in ("", "/", "?", "#")


def domains_of(name: str) -> list[str]:
    """A host name, and each domain that it is under: a.edu.cn, edu.cn and cn."""
    labels = name.split(".")
    return [".".join(labels[at:]) for at in range(len(labels))]


def in_domains(name: str, domains: tuple[str, ...]) -> bool:
    return any(domain in domains for domain in domains_of(name))
