"""A page from the fields of a record, as other programs and people spell them."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import Any

from tshol.exporting.jsonl import OWN_NAMES
from tshol.extract.legacy_encodings import convert_legacy
from tshol.importing.items import ImportContext
from tshol.store.page_types import Page, VersionState
from tshol.text.dates import parse_date
from tshol.text.language import detect_language
from tshol.urls.typed import imported_url

_LONGEST_FIELDS = {"title": 10_000, "url": 32_000}
"""In characters. Every hit carries these two whole."""
_LONGEST_LABEL = 1000
_LANGUAGES = {"bo": "bo", "bod": "bo", "tib": "bo", "dz": "dz", "dzo": "dz", "other": "other"}
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def page_from(record: Mapping[str, Any], context: ImportContext) -> Page:
    """Raises ValueError, with the cause, if a field is missing or cannot be read."""
    fields = {name.strip().lower(): value for name, value in record.items()}
    for name in ("url", "text"):
        if fields.get(name) is None:
            raise ValueError(f'"{name}" is missing')
    for name, longest in _LONGEST_FIELDS.items():
        if len(_string(fields, name)) > longest:
            raise ValueError(f'"{name}" is longer than the limit of {longest:,} characters')
    written = _string(fields, "text")
    text, places = convert_legacy(written, context.tables).text, _places(fields, len(written))
    if places and len(text) != len(written):
        cuts = pairwise((0, *(offset for offset, _ in places), len(written)))
        pieces = [convert_legacy(written[start:end], context.tables).text for start, end in cuts]
        text, ends = "".join(pieces), accumulate(map(len, pieces))
        places = tuple(zip(ends, (label for _, label in places), strict=False))
    own = OWN_NAMES | {"places"} if places else OWN_NAMES
    language = _LANGUAGES.get(_string(fields, "language").strip().lower())
    fetched_at = fetch_time(_string(fields, "fetched_at"))
    return Page(
        url=imported_url(_string(fields, "url")),
        title=convert_legacy(_string(fields, "title"), context.tables).text,
        text=text,
        date=_date(_string(fields, "date").strip()),
        language=language or detect_language(text),
        fetched_at=fetched_at or context.now,
        noarchive=_flag(fields, "noarchive"),
        version_state=_version_state(_string(fields, "version_state")),
        moved_to=_string(fields, "moved_to") or None,
        is_dated=fetched_at is not None,
        fields={name: value for name, value in record.items() if name.strip().lower() not in own},
        places=places,
        nosnippet=_flag(fields, "nosnippet"),
    )


def _places(fields: Mapping[str, Any], length: int) -> tuple[tuple[int, str], ...]:
    """Anything but pairs of an offset and a label, such as a list of towns, is a plain field."""
    given = fields.get("places")
    if not isinstance(given, list) or not all(
        isinstance(place, list) and list(map(type, place)) == [int, str] for place in given
    ):
        return ()
    for offset, label in given:
        if not 0 <= offset <= length:
            raise ValueError(f'"places" has the offset {offset}, which is outside the text')
        if len(label) > _LONGEST_LABEL:
            raise ValueError(
                f'"places" has a label over the limit of {_LONGEST_LABEL:,} characters'
            )
    return tuple(sorted(map(tuple, given), key=lambda place: place[0]))


def fetch_time(value: str) -> str | None:
    """A moment in the store's form. One with no zone is taken as UTC."""
    if not (value := value.strip()):
        return None
    try:
        moment = datetime.fromisoformat(value)
        if moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return f"{_date(value, 'fetched_at')}T00:00:00Z"
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _version_state(value: str) -> str:
    try:
        return VersionState(value.strip().lower() or VersionState.CURRENT).value
    except ValueError:
        raise ValueError(f'"version_state" must be one of {", ".join(VersionState)}') from None


def _date(value: str, name: str = "date") -> str | None:
    try:
        return parse_date(value).isoformat() if value else None
    except ValueError as error:
        raise ValueError(f'"{name}": {error}') from None


def _string(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if type(value) is int and name in ("title", "date"):
        return str(value)
    raise ValueError(f'"{name}" must be a string, not {_shown(value)}')


def _flag(fields: Mapping[str, Any], name: str) -> bool:
    flag = _FLAGS.get(str(fields.get(name) or "").strip().lower())
    if flag is None:
        raise ValueError(f'"{name}" must be true or false, not {_shown(fields[name])}')
    return flag


def _shown(value: object) -> str:
    return f"{value!r:.80}"
