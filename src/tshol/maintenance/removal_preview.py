"""What a removal names, found quickly enough to ask about. `removal` plans the whole of it."""

from typing import NamedTuple

from tshol.errors import TsholError
from tshol.maintenance.addresses import is_file_name, locate, near_misses
from tshol.store import pages, removals
from tshol.store.database import Store
from tshol.urls.parts import is_web_url


class Preview(NamedTuple):
    url: str
    whole_site: bool
    pages: list[str]
    near_misses: list[str]


def preview_removal(store: Store, typed: str, *, whole_site: bool) -> Preview:
    given, stored, _ = locate(store, typed)
    if whole_site := whole_site and is_web_url(given):
        named = sorted(removals.covered(store, "pages", given, True).values())
    else:
        named = [stored] if stored else []
    close = [] if named else near_misses(store, given, whole_site=whole_site)
    return Preview(given, whole_site, named, close)


def removed_roots(store: Store) -> list[tuple[str, bool]]:
    """What the operator has removed, and whether each is a whole site."""
    listed = removals.removed_addresses(store)
    whole = {removed.root for removed in listed if removed.whole_site}
    return [(root, root in whole) for root in sorted({removed.root for removed in listed})]


def known_address(store: Store, typed: str) -> str:
    """The URL of the page, if this is a snapshot's address or a document's. Else as typed."""
    if pages.id_of(store, typed):
        return typed
    try:
        located = locate(store, typed)
    except TsholError:
        if is_file_name(typed):
            raise
        return typed
    return typed if located.may_be_site else located.given
