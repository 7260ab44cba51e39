"""A query's text with a term or a filter more or less, for the links beside its results."""

from collections.abc import Collection

from tshol.search.query.filters import includes
from tshol.search.query.operators import QUOTES
from tshol.search.query.parser import Filter, ParsedQuery, Part, parse
from tshol.text.tokens import is_syllable

_FILTER_OF_FACET = {"site": "site", "year": "year", "language": "lang"}
_QUOTES_TO_SPACES = str.maketrans(dict.fromkeys(QUOTES, " "))


def narrowed_by_term(query: ParsedQuery, term: str) -> str:
    # Unquoted, Latin words would be read together with their neighbours.
    return _with_term(query, f"+{term}" if is_syllable(term) and " " not in term else f'+"{term}"')


def narrowed_by_facet(query: ParsedQuery, facet: str, value: str) -> str:
    """Two filters of a kind mean either, so those that the query has must give way or be kept."""
    name = _FILTER_OF_FACET[facet]
    present = [given for given in query.filters if given.name == name and not given.negated]
    if not present:
        return _with_term(query, f"{name}:{value}")
    if not any(includes(name, given.value, value) for given in present):
        if name == "year" and "-" in value:  # It may overlap them only in part.
            first, last = map(int, value.split("-"))
            return _with_term(query, f"after:{first:04} before:{last + 1:04}")
        inside = [given for given in present if includes(name, value, given.value)]
        return without_filters(query, [given for given in present if given not in inside])
    rest = without_filters(query, present)
    return _with_term(parse(rest), f"{name}:{value}") if rest else f"{name}:{value}"


def _with_term(query: ParsedQuery, term: str) -> str:
    return f"{term} {query.text}" if query.is_open_ended else f"{query.text} {term}"


def without_work(query: ParsedQuery, name: str) -> str:
    """The name is the start of its first term, or else the end of its last."""
    first, last = query.required[0][0], query.required[-1][-1]
    if f"{first.text} ".startswith(f"{name} "):
        rest = query.text[first.start + len(name) :].lstrip().removeprefix("AND ")
        return query.text[: first.start] + rest
    end = last.start + len(last.text)
    return query.text[: end - len(name)].rstrip().removesuffix(" AND") + query.text[end:]


def without_quotes(text: str) -> str:
    return text.translate(_QUOTES_TO_SPACES).strip()


def without_filters(query: ParsedQuery, dropped: Collection[Filter]) -> str:
    """Written out afresh, since an operator that is left over would be read as a word."""
    items: list[tuple[Part | Filter, str]] = [
        *((kept, "") for kept in query.filters if kept not in dropped),
        *((part, "-") for part in query.excluded),
        *((part, "+") for part in query.narrowing),
        *((part, "OR " if n else "") for either in query.required for n, part in enumerate(either)),
    ]
    written: list[str] = []
    latin_end = None
    for item, operator in sorted(items, key=lambda pair: pair[0].span):
        if isinstance(item, Filter):
            written.append(item.written)
            latin_end = None
            continue
        start, end = item.span
        is_latin = item.latin and not item.quoted
        # Two runs of Latin words that a filter or an AND kept apart must not be read as one.
        kept_apart = is_latin and latin_end is not None and query.text[latin_end:start].strip()
        if kept_apart and not (operator or item.title_only or item is query.required[0][0]):
            operator = "AND "
        written.append(operator + query.text[start:end])
        last = item.near[-1][1] if item.near else item
        latin_end = end if last.latin and not last.quoted else None
    return " ".join(written)
