"""Each site's template: the lines that three different articles of it have kept only in doubt.

A line that has become template stays so, and at once leaves every current text that had it in
doubt. So the texts do not depend on the order in which pages are stored, and none goes back.
Only hashes are stored.
"""

from collections import defaultdict
from typing import NamedTuple

from tshol.extract.template import Doubts, is_third_article, without_lines
from tshol.files.zstd_blocks import pack_text, unpack_text
from tshol.store import pages
from tshol.store.database import Store
from tshol.store.near_duplicates import sketch
from tshol.store.page_types import PackedPage, text_hash
from tshol.store.removals import is_removed_text
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import host_of

_MOST_ARTICLES_COMPARED = 32


class Outdated(NamedTuple):
    """A stored page, and those of its lines that have turned out to be template."""

    page: int
    lines: set[int]


def _site(url: str) -> str:
    return host_of(url) if is_web_url(url) else url.rpartition("/")[0]


def _sort_out(store: Store, url: str, encoded: str) -> tuple[set[int], str]:
    """The lines that are known to be template, and the doubts that are left."""
    if not encoded:
        return set(), ""
    article, lines = Doubts.decode(encoded)
    marks = ", ".join("?" * len(lines))
    query = f"SELECT line FROM template_lines WHERE site = ? AND line IN ({marks})"
    known = {line for (line,) in store.db.execute(query, (_site(url), *lines))}
    return known, Doubts(article, lines - known).encode()


def text_without_template(store: Store, url: str, text: str, doubts: str) -> tuple[str, str]:
    """A text as it would be stored, and the doubts that are left."""
    known, left = _sort_out(store, url, doubts)
    if not known or is_removed_text(store, url, text_hash(text)):
        return text, doubts
    return without_lines(text, known), left


def without_template(store: Store, page: PackedPage) -> PackedPage:
    """The very same page if it has none, or if it is a removed text and must be known as that."""
    known, left = _sort_out(store, page.url, page.doubts)
    if not known or is_removed_text(store, page.url, page.sha256):
        return page
    return trimmed(page, known)._replace(doubts=left)


def trimmed(page: PackedPage, lines: set[int]) -> PackedPage:
    text = without_lines(unpack_text(page.text), lines)
    return page._replace(
        text=pack_text(text), sha256=text_hash(text), sketch=sketch(page.title, text)
    )


def learn(store: Store, page: PackedPage) -> list[Outdated]:
    """Inside `write`, before a page is saved. The caller trims the pages that are returned."""
    if not page.doubts:
        return []
    doubts, site, own = Doubts.decode(page.doubts), _site(page.url), pages.id_of(store, page.url)
    outdated = defaultdict(set)
    for line in doubts.lines - _sort_out(store, page.url, page.doubts)[0]:
        if is_third_article(doubts.article, _articles(store, site, line, own or 0)):
            where = "FROM doubtful_lines WHERE site = ? AND line = ?"
            for (page_id,) in store.db.execute(f"SELECT page {where}", (site, line)):
                outdated[page_id].add(line)
            store.db.execute(f"DELETE {where}", (site, line))
            store.db.execute("INSERT INTO template_lines VALUES (?, ?)", (site, line))
    return [Outdated(*item) for item in sorted(outdated.items())]


def _articles(store: Store, site: str, line: int, own: int) -> list[str]:
    """Of the other pages with this line. Skips along the index, as one may have many copies."""
    found = [""]
    while len(found) <= _MOST_ARTICLES_COMPARED and (
        row := store.db.execute(
            "SELECT article FROM doubtful_lines WHERE site = ? AND line = ? AND article > ?"
            " AND page != ? ORDER BY article LIMIT 1",
            (site, line, found[-1], own),
        ).fetchone()
    ):
        found.append(row[0])
    return found[1:]


def forget_doubts(store: Store, page_id: int) -> None:
    store.db.execute("DELETE FROM doubtful_lines WHERE page = ?", (page_id,))


def note_doubts(store: Store, page_id: int, page: PackedPage) -> None:
    """Inside `write`, when this has become the current text of a page that has no doubts noted."""
    if page.doubts:
        article, lines = Doubts.decode(page.doubts)
        rows = [(_site(page.url), line, article, page_id) for line in lines]
        store.db.executemany("INSERT INTO doubtful_lines VALUES (?, ?, ?, ?)", rows)


def doubts_of(store: Store, page_id: int) -> str:
    query = "SELECT article, line FROM doubtful_lines WHERE page = ?"
    rows = store.db.execute(query, (page_id,)).fetchall()
    return Doubts(rows[0][0], frozenset(line for _, line in rows)).encode() if rows else ""
