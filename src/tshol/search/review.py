"""Which syllables of a query are misspelt, by the rules and by what the collection uses."""

from collections.abc import Iterable

from tshol.index.plan import Combined, Term
from tshol.index.tags import tag
from tshol.search.corpus import Corpus, phrase_plan
from tshol.search.results import Misspelling
from tshol.text.spelling import fault, is_dzongkha_contraction
from tshol.text.tokens import is_syllable

_USAGE_PAGES = 10
_USAGE_SHARE = 2000
"""A form on so many pages, and on one page in so many, is a usage rather than a typo."""
_DZONGKHA_PAGES = 3
_IN_DZONGKHA = Term("tags", tag("language", "dz"))


def _is_usage(syllable: str, corpus: Corpus) -> bool:
    if syllable not in corpus.syllables:
        return False
    [pages] = corpus.frequencies([(syllable,)])
    if pages >= max(_USAGE_PAGES, corpus.size / _USAGE_SHARE):
        return True
    needed = 1 if is_dzongkha_contraction(syllable) else _DZONGKHA_PAGES
    in_dzongkha = Combined(must=(phrase_plan((syllable,)), _IN_DZONGKHA))
    return pages >= needed and corpus.reader.count(in_dzongkha) >= needed


def review(syllables: Iterable[str], corpus: Corpus) -> list[Misspelling]:
    """Each misspelt syllable once, in order. Words of other scripts are passed over."""
    return [
        Misspelling(syllable, found.value, found.message)
        for syllable in dict.fromkeys(syllables)
        if is_syllable(syllable)
        and (found := fault(syllable, corpus.added_stacks))
        and not _is_usage(syllable, corpus)
    ]
