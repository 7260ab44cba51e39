"""Candidates for the vocabulary, found in a bounded sample of the stored pages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import BinaryIO

from tshol.files.spreadsheets import write_sheet
from tshol.index.word_lists.starter_vocabulary import Kind
from tshol.index.word_lists.vocabulary import current_entries
from tshol.store import pages
from tshol.store.database import Store
from tshol.store.page_statistics import sample_ids
from tshol.text.grammar.fusion import unfuse, without_fused
from tshol.text.grammar.particles import LIGHT_WORDS, PARTICLES
from tshol.text.names import identity
from tshol.text.tokens import is_syllable, spell, tokenize
from tshol.vocabulary.mine_glosses import NEVER_IN_A_NAME, find_pairs

MOST_PAGES = 20_000
MOST_CHARACTERS = 200_000_000
MOST_PAIRS = 100_000
SAMPLE_SYLLABLES = 500_000

_SYLLABLES_A_PAGE = 2_000
_LONGEST_TERM = 6
_FEWEST_PAGES = 3
_FEWEST_NATS = 2.0
"""How much likelier than chance a term's parts must be to stand together."""
_MOSTLY = 0.6
_NOMINALISERS = frozenset({"པ", "བ", "པོ", "བོ", "མོ"})

_Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggestion:
    term: str
    zh: str
    """Empty for a term that was found alone."""
    pages: int
    """Of those sampled."""


def _sampled_texts(store: Store) -> Iterator[str]:
    characters = 0
    for page_id in sample_ids(store, MOST_PAGES):
        if page := pages.by_id(store, page_id):
            characters += len(page.text)
            yield f"{page.title}\n{page.text}"
        if characters > MOST_CHARACTERS:
            return


def _count_phrases(sample: list[list[str]]) -> tuple[Counter[_Phrase], Counter[_Phrase]]:
    """Occurrences and pages of each recurring phrase. Only recurring phrases are extended."""
    occurrences: Counter[_Phrase] = Counter()
    page_counts: Counter[_Phrase] = Counter()
    for length in range(1, _LONGEST_TERM + 2):
        seen: Counter[_Phrase] = Counter()
        seen_pages: Counter[_Phrase] = Counter()
        for page in sample:
            phrases = [
                phrase
                for phrase in zip(*(page[i:] for i in range(length)), strict=False)
                if (phrase[:-1] in occurrences and phrase[1:] in occurrences)
                or (length == 1 and is_syllable(phrase[0]))
            ]
            seen.update(phrases)
            seen_pages.update(set(phrases))
        for phrase, count in seen_pages.items():
            if count >= _FEWEST_PAGES:
                occurrences[phrase], page_counts[phrase] = seen[phrase], count
    return occurrences, page_counts


def _could_be_a_term(phrase: _Phrase) -> bool:
    first, last = phrase[0], phrase[-1]
    if first in PARTICLES or first in LIGHT_WORDS or without_fused(last) != last:
        return False
    if not NEVER_IN_A_NAME.isdisjoint(phrase[1:-1]):
        return False
    return last in _NOMINALISERS or not (last in PARTICLES or last in LIGHT_WORDS)


def _terms(sample: list[list[str]]) -> list[tuple[_Phrase, int]]:
    """Phrases that hold together and are not mostly part of a longer one, with their pages."""
    occurrences, page_counts = _count_phrases(sample)
    total = sum(map(len, sample))
    inside_longer: Counter[_Phrase] = Counter()
    for phrase, count in occurrences.items():
        for part in (phrase[:-1], phrase[1:]):
            inside_longer[part] = max(inside_longer[part], count)
    scores = {}
    for phrase, count in occurrences.items():
        free = inside_longer[phrase] < _MOSTLY * count
        if any((*phrase[:-1], stem) in occurrences for stem, _ in unfuse(phrase[-1])):
            continue  # The same phrase with a particle
        if free and 1 < len(phrase) <= _LONGEST_TERM and _could_be_a_term(phrase):
            by_chance = max(
                occurrences[phrase[:cut]] * occurrences[phrase[cut:]] / total
                for cut in range(1, len(phrase))
            )
            if (cohesion := log(count / by_chance)) >= _FEWEST_NATS:
                scores[phrase] = cohesion * log(page_counts[phrase])
    return [(p, page_counts[p]) for p in sorted(scores, key=lambda p: (-scores[p], p))]


def suggest_terms(store: Store, limit: int) -> list[Suggestion]:
    """Up to `limit` pairs and then up to `limit` terms that the vocabulary lacks, best first."""
    pairs: Counter[tuple[str, str]] = Counter()
    sample: list[list[str]] = []
    sampled = 0
    for text in _sampled_texts(store):
        pairs.update(set(islice(find_pairs(text), max(MOST_PAIRS - len(pairs), 0))))
        if sampled < SAMPLE_SYLLABLES:
            sample.append([token.word for token in islice(tokenize(text), _SYLLABLES_A_PAGE)])
            sampled += len(sample[-1])
    entries_of: dict[str, set[str]] = {}
    for term, names in current_entries(store).items():
        for name in names:
            entries_of.setdefault(name, set()).add(term)
    new_pairs = (
        Suggestion(term, chinese, count)
        for (term, chinese), count in sorted(pairs.items(), key=lambda item: (-item[1], item[0]))
        if entries_of.get(identity(term), set()).isdisjoint(entries_of.get(identity(chinese), ()))
    )
    new_terms = (
        Suggestion(spell(phrase), "", count)
        for phrase, count in _terms(sample)
        if " ".join(phrase) not in entries_of
    )
    return [*islice(new_pairs, limit), *islice(new_terms, limit)]


def write_suggestions(stream: BinaryIO, suggestions: Iterable[Suggestion]) -> None:
    rows = ((found.term, found.zh, found.pages) for found in suggestions)
    write_sheet(stream, (Kind.TERM, Kind.CHINESE, "pages"), rows)
