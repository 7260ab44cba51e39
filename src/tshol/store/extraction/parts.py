"""Files that give several pages, such as a volume's works.

The page at the file's own URL holds its original, and in its fields the fragment and text hash of
each part. A part is an ordinary page at `URL#fragment`, with no original and no row in `urls`.
"""

from collections.abc import Container

from tshol.store import pages, versions
from tshol.store.database import Store
from tshol.store.page_types import PARTS, PackedPage, StoredPage, Version
from tshol.store.removals import is_removed, is_removed_text, removed_fragments
from tshol.text.editions.details import Details
from tshol.text.editions.works import find_works


def listed(url: str, details: str) -> dict[str, str]:
    """The hash of each part by its URL. Empty for any other page."""
    found = Details.decode(details).fields.get(PARTS) if f'"{PARTS}":{{' in details else None
    # An imported record may have a field of that name for something else.
    if not isinstance(found, dict) or not all(type(h) is str for h in found.values()):
        return {}
    return {f"{url}#{fragment}": sha256 for fragment, sha256 in found.items()}


def hashes(url: str, page: StoredPage | PackedPage | Version) -> tuple[str, dict[str, str]]:
    """Equal for two versions that have the same texts, in their parts too."""
    return page.sha256, listed(url, page.details)


def ever_listed(store: Store, page_id: int, url: str) -> dict[int, str]:
    """The ids and URLs of the stored parts of any of a page's versions."""
    named = {part for v in versions.every(store, page_id, url) for part in listed(url, v.details)}
    return {part_id: part for part in sorted(named) if (part_id := pages.id_of(store, part))}


def file_of(store: Store, url: str) -> StoredPage | None:
    """The page of the file that a URL may be a part of."""
    bare, mark, _ = url.partition("#")
    file = pages.find(store, bare) if mark else None
    return file if file and listed(bare, file.details) else None


def whole_text(store: Store, page: StoredPage) -> str:
    found = (pages.find(store, url) for url in listed(page.url, page.details))
    return "\n\n".join(each.text for each in (page, *found) if each)


def repacked(store: Store, version: Version, stored_at: str, url: str) -> PackedPage:
    """A version to be saved under `url`, with the parts that it had at `stored_at`."""
    found = []
    for part, sha256 in listed(stored_at, version.details).items():
        every = versions.every(store, pages.id_of(store, part) or 0, part)
        if same := [each for each in every if each.sha256 == sha256]:
            then = same[-1]._replace(fetched_at=version.fetched_at)
            found.append(then.packed(url + part.removeprefix(stored_at)))
    return version.packed(url)._replace(parts=tuple(found))


def is_refused(store: Store, url: str, sha256: str) -> bool:
    return is_removed(store, url) or is_removed_text(store, url, sha256)


def lists_removed_part(store: Store, url: str, details: str) -> bool:
    """If so, the file's original holds a removed text, and is not to be kept."""
    return any(is_refused(store, *part) for part in listed(url, details).items())


def has_work(text: str, numbers: Container[str]) -> bool:
    return any(work.number in numbers for work in find_works(text))


def removed_works(store: Store, url: str) -> set[str]:
    """A volume that is not split into its works may not be stored while it has one of these."""
    return {fragment.partition(".")[0] for fragment in removed_fragments(store, url)} - {""}
