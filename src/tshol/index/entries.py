"""A stored page as the finished terms and the record that an engine receives."""

from datetime import date

from tshol.index.analysis import analyse
from tshol.index.engine import Entry
from tshol.index.records import Heading, pack_record
from tshol.index.tags import page_key, site_tags, tag
from tshol.index.terms import PAIR_JOINT, to_word
from tshol.store.pages import StoredPage
from tshol.text.tokens import BREAK, is_syllable

_ID_BITS = 40
_REMEMBERED_TERMS = 500_000


class _PairHalves(dict[str, str]):
    """Each term as the end of one pair and the start of the next: one join makes all pairs."""

    def __init__(self) -> None:
        self.syllables: set[str] = set()

    def __missing__(self, term: str) -> str:
        if len(self) >= _REMEMBERED_TERMS:
            self.clear()
        if is_syllable(word := to_word(term)):
            self.syllables.add(word)
        halves = self[term] = f"{PAIR_JOINT}{term} {term}"
        return halves


class EntryMaker:
    def __init__(self) -> None:
        self._halves = _PairHalves()

    @property
    def syllables(self) -> set[str]:
        """Those of all the pages so far."""
        return self._halves.syllables

    def _pairs(self, stream: str) -> str:
        joined = "".join(map(self._halves.__getitem__, stream.split()))
        return joined[joined.find(" ") + 1 : joined.rfind(" ")]

    def entry(self, page: StoredPage) -> Entry:
        title, _ = analyse(page.title)
        body, checkpoints = analyse(page.text)
        # No query holds two BREAKs in a row, so no phrase runs from the title into the body.
        whole = f"{title}{BREAK} {BREAK}{body}"
        key = page_key(page.url)
        site, tags = site_tags(page.url)
        day = date.fromisoformat(page.date).toordinal() if page.date else 0
        heading = Heading(
            key,
            page.url,
            site,
            page.title,
            title,
            page.date,
            page.language,
            page.fetched_at,
            page.sha256,
            bool(page.noarchive),
        )
        return Entry(
            id=page.id,
            recency=((day + 1) << _ID_BITS) - page.id,
            group=page.copy_group,
            day=day,
            words=whole,
            pairs=self._pairs(whole),
            title_words=title,
            title_pairs=self._pairs(title),
            tags=" ".join((tag("key", key), tag("language", page.language), *tags)),
            site=site,
            year=page.date[:4] if page.date else "",
            language=page.language,
            record=pack_record(heading, body, checkpoints, page.packed_text),
        )
