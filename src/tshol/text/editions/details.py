"""What a document says beyond its title and text, and which of that readers see."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from tshol.text.editions.places import Place

_SHOWN = (
    "author",
    "translator",
    "editor",
    "publisher",
    "work",
    "sanskrit_title",
    "license",
    "read_by",
)
"""Any other field may be a private note or name an informant, so it is only stored and exported."""
_OTHER_NAMES = {
    "authors": "author",
    "creator": "author",
    "translators": "translator",
    "editors": "editor",
    "licence": "license",
}
_LONGEST_SHOWN = 1000
NAME_JOINT = "; "


def to_json(value: object) -> str:
    """Not by orjson, which has no integers above 64 bits."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Details(NamedTuple):
    fields: Mapping[str, Any]
    """Any JSON values."""
    places: Sequence[tuple[int, str]]

    def encode(self) -> str:
        """Empty for a page that has neither, which then costs nothing."""
        return to_json(self) if self.fields or self.places else ""

    @classmethod
    def decode(cls, encoded: str) -> Self:
        fields, places = json.loads(encoded) if encoded else ({}, ())
        return cls(fields, tuple(map(tuple, places)))

    @property
    def listed(self) -> list[Place]:
        return list(map(Place._make, self.places))

    def public(self) -> Self:
        """With only the fields that readers see, each as one line of text."""
        shown: dict[str, str] = {}
        for written, value in self.fields.items():
            name = _OTHER_NAMES.get(name := written.strip().lower(), name)
            if name in _SHOWN and (text := _as_text(value)):
                cut = len(text) > _LONGEST_SHOWN
                shown.setdefault(name, text[:_LONGEST_SHOWN] + "…" if cut else text)
        return self._replace(fields={name: shown[name] for name in _SHOWN if name in shown})


def _as_text(value: object) -> str:
    """Of an object, such as schema.org's Person, only the name: the rest may be an address."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    lines = (" ".join(str(name).split()) for name in names if type(name) in (str, int))
    return NAME_JOINT.join(filter(None, lines))
