"""The parts of a normalised web URL. Plain string operations, since every link needs them."""

from urllib.parse import quote


def is_web_url(url: str) -> bool:
    """An imported page may have another kind of address, such as a URN."""
    return url.startswith(("http://", "https://"))


def split(url: str) -> tuple[str, str]:
    """The origin, and the path with its query."""
    cut = url.index("/", 8)
    return url[:cut], url[cut:]


def path_of(url: str) -> str:
    return split(url)[1].partition("?")[0]


def hostname(url: str) -> str:
    """What is looked up in the DNS."""
    authority = url.split("/", 3)[2]
    return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


def as_fragment(name: str) -> str:
    """Percent-encoded, where it is not already."""
    return quote(name, safe=":/?=&%()!*',;@$+")
