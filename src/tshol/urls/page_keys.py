"""The key that names a page to readers, and the addresses that hold one."""

import re
from hashlib import blake2b

_IN_ADDRESS = re.compile(r"(?:(?:.*/)?(?:snapshot|similar)/|file:///)?([0-9a-f]{20})(?:[/?#].*)?")


def page_key(url: str) -> str:
    """Depends on the URL alone, so a snapshot's address outlives generations and stores."""
    return blake2b(url.encode(), digest_size=10).hexdigest()


def public_url(url: str) -> str:
    """What readers see. A file's key stands for its folders, which are the server's business."""
    if url[:5].lower() != "file:":
        return url
    name = re.split(r"[/\\]", url[5:].rstrip("/"))[-1]
    return f"file:///{page_key(url)}/{name}"


def key_in(address: str) -> str | None:
    """Of a snapshot's address, a file's public URL, or a bare key."""
    found = _IN_ADDRESS.fullmatch(address.strip().strip("<>\"'“”.,;()").lower())
    return found[1] if found else None
