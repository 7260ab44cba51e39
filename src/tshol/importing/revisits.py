"""WARC's revisit records, each of which says that an address showed an earlier capture again.

That capture may be in any file, or in an earlier import, so they are settled after storing.
"""

import hashlib
from base64 import b32encode
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tshol.importing.items import Captured, Problem, Revisit
from tshol.importing.storing import store_versions
from tshol.store import pages, versions
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.page_types import Version
from tshol.store.pages import ignore_damage


class Revisits:
    def __init__(self) -> None:
        self._captures: dict[int, tuple[str, str]] = {}
        """By the hash of each name, which takes a third of the memory."""
        self._by_url: dict[str, list[Revisit]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._by_url)

    def add(self, found: Captured | Revisit) -> None:
        if isinstance(found, Revisit):
            self._by_url[found.url].append(found)
        else:
            self._captures |= dict.fromkeys(map(hash, found.names), (found.url, found.sha256))

    def store(self, store: Store) -> Iterator[str | Problem]:
        """What became of each, as the name of a count in the import's report."""
        stored = lru_cache(maxsize=4)(lambda url: _stored_versions(store, url))
        for revisits in self._by_url.values():
            for revisit in sorted(revisits, key=lambda revisit: revisit.fetched_at):
                captures = (self._captures.get(hash(name)) for name in revisit.names)
                known = next(filter(None, captures), None)
                url, sha256 = known or (revisit.original_url, "")
                by_name = stored(url)
                # Versions of a volume share the text before their works, so the hash comes last.
                names = (*revisit.names, sha256) if known else revisit.names
                if version := next(filter(None, map(by_name.get, names)), None):
                    version = version._replace(fetched_at=revisit.fetched_at)
                    page = parts.repacked(store, version, url, revisit.url)
                    with store.write():
                        outcomes = store_versions(store, page, ())
                    yield from outcomes
                elif revisit.is_page:
                    reason = "it repeats a capture that is not stored: import the two together"
                    yield Problem(revisit.place, reason)


def _stored_versions(store: Store, url: str) -> dict[str, Version]:
    """By the hash of their text, and by what a revisit may call them."""
    page = pages.find(store, url)
    if page is None:
        return {}
    found = list(versions.earlier(store, page.id, url, ignore_damage, with_originals=True))
    found.append(Version.of(page, page.source, pages.original(store, page.id, ignore_damage)))
    return {name: version for version in found for name in _names(url, version)}


def _names(url: str, version: Version) -> Iterator[str]:
    yield from (version.sha256, f"{version.fetched_at} {url}")
    for algorithm in ("sha1", "sha256") if version.original else ():
        body = version.original.body if version.original else b""
        digest = hashlib.new(algorithm, body, usedforsecurity=False).digest()
        yield f"{algorithm}:{digest.hex()}"
        yield f"{algorithm}:{b32encode(digest).decode().lower()}"
