"""Which syllables of a query are misspelt, by the rules and by what the collection uses."""

from collections.abc import Iterable

from tshol.index.plan import Combined, Term
from tshol.index.session import Session
from tshol.index.tags import tag
from tshol.search.core.index_view import IndexView, phrase_plan
from tshol.search.core.results import Misspelling
from tshol.text.spelling import fault
from tshol.text.tokens import is_syllable

_USAGE_PAGES = 10
_USAGE_SHARE = 2000
"""A form on so many pages, and on one page in so many, is a usage rather than a typo."""
_IN_DZONGKHA = Term("tags", tag("language", "dz"))


def _is_accepted_usage(syllable: str, index: IndexView, session: Session) -> bool:
    if syllable not in index.syllables:
        return False
    [pages] = index.frequencies([(syllable,)])
    if pages >= max(_USAGE_PAGES, index.size / _USAGE_SHARE):
        return True
    # The rules are Tibetan's. Dzongkha runs syllables together, as in ཡོདཔ and ཨིནམ.
    return session.count(Combined(must=(phrase_plan((syllable,)), _IN_DZONGKHA))) > 0


def check_spelling(
    syllables: Iterable[str], index: IndexView, session: Session
) -> list[Misspelling]:
    """Each misspelt syllable once, in order. Words of other scripts are passed over."""
    return [
        Misspelling(syllable, found.value, found.message)
        for syllable in dict.fromkeys(syllables)
        if is_syllable(syllable)
        and (found := fault(syllable, index.added_stacks))
        and not _is_accepted_usage(syllable, index, session)
    ]
