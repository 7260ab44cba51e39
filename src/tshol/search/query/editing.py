"""A query's text with a term or a filter more or less, for the links beside its results."""

from collections.abc import Collection

from tshol.search.query.parser import QUOTES, Filter, ParsedQuery, Part

_FILTER_OF_FACET = {"site": "site", "year": "year", "language": "lang"}
_QUOTES_TO_SPACES = str.maketrans(dict.fromkeys(QUOTES, " "))


def facet_filter(facet: str, value: str) -> str:
    return f"{_FILTER_OF_FACET[facet]}:{value}"


def with_term(query: ParsedQuery, term: str) -> str:
    return f"{term} {query.text}" if query.is_open_ended else f"{query.text} {term}"


def without_quotes(text: str) -> str:
    return text.translate(_QUOTES_TO_SPACES).strip()


def without_filters(query: ParsedQuery, dropped: Collection[Filter]) -> str:
    """Written out afresh, since an operator that is left over would be read as a word."""
    items: list[tuple[Part | Filter, str]] = [
        *((kept, "") for kept in query.filters if kept not in dropped),
        *((part, "-") for part in query.excluded),
        *((part, "OR " if n else "") for either in query.required for n, part in enumerate(either)),
    ]
    written: list[str] = []
    after_latin = False
    for item, operator in sorted(items, key=lambda pair: pair[0].span):
        if isinstance(item, Filter):
            written.append(item.written)
            after_latin = False
            continue
        is_latin = item.latin and not item.quoted
        # Two runs of Latin words side by side would be read as one.
        if after_latin and is_latin and not (operator or item.title_only):
            operator = "" if item is query.required[0][0] else "AND "
        written.append(operator + query.text[slice(*item.span)])
        after_latin = is_latin
    return " ".join(written)
