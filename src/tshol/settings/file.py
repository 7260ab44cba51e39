"""Reading tshol.toml, as TOML or else as people type it. No message shows a secret."""

import dataclasses
import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tshol.errors import TsholError

MAX_SETTINGS_BYTES = 2**20
_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
# A line, with the further lines of any multi-line string that opens on it.
_LOGICAL_LINE = re.compile(
    r"""(
        [^\S\n]*+ (?:;|//) [^\n]*+
      | (?: "{3} (?:\\.|[^\\])*? (?:"{3,5}|\Z) | '{3} .*? (?:'{3,5}|\Z)
          | " (?:\\[^\n]|[^"\n])*+ "? | '[^'\n]*+'? | \#[^\n]*+ | [^\n] )*+
    ) (?:\n|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_ASSIGNMENT = re.compile(r"\s*([\w.-]+)\s*[=＝]\s*(.*)", re.DOTALL)
_QUOTED = re.compile(r"""(?:"([^"]*)"|[“”‘]([^“”’]*)[“”’])\s*(?:#.*)?""")
_LIST = re.compile(r"\[([^][#]*)\]\s*(?:#.*)?")
_ITEM = re.compile(r"""["“”‘]([^"“”’]*)["“”’]|'([^']*)'|([^,，、\s]+)""")
_COMMENT = re.compile(r"(?:^|\s)#")
_LIST_SEPARATOR = re.compile(r"[,;，、\s]+")

_Fields = Mapping[str, Mapping[str, "dataclasses.Field[Any]"]]


def read_sections(path: Path, sections: dict[str, type]) -> dict[str, dict[str, Any]]:
    """Return each section's checked values."""
    fields = {
        section: {field.name: field for field in dataclasses.fields(kind)}
        for section, kind in sections.items()
    }
    values: dict[str, dict[str, Any]] = {}
    try:
        for given_section, given_name, value in _entries(_parse(path), fields):
            section, name = _locate(given_section, given_name, fields)
            if name in values.setdefault(section, {}):
                raise ValueError(f"{name} in [{section}] is set twice.")
            values[section][name] = _checked(value, fields[section][name], section)
    except ValueError as error:
        raise TsholError(f"{path}: {error}") from None
    return values


def _parse(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise ValueError(f"the file is larger than {MAX_SETTINGS_BYTES >> 20} MB.")
    data = path.read_bytes()
    try:
        with suppress(UnicodeDecodeError, tomllib.TOMLDecodeError):
            return tomllib.loads(data.decode())
        return tomllib.loads(_repaired(data, str(path)))
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("Cannot overwrite a value", "A setting is set twice")
        raise ValueError(f'{cause}. Write each setting as name = 5 or name = "text".') from None
    except RecursionError:
        raise ValueError("a value is nested too deeply.") from None


def _repaired(data: bytes, name: str) -> str:
    """A file that is not valid TOML, with the mistakes mended that have only one reading."""
    # Not at the top: its detector takes longer to import than a search takes to run.
    from tshol.files.spreadsheets import decode_saved

    text = decode_saved(data, name).replace("\r\n", "\n").replace("\r", "\n")
    return "".join(f"{_as_toml(line)}\n" for line in _LOGICAL_LINE.findall(text + "\n"))


def _as_toml(line: str) -> str:
    line = line.strip()
    if line.startswith(("```", ";", "//")):
        return ""
    assignment = _ASSIGNMENT.fullmatch(line)
    if assignment is None:
        return line
    name, value = assignment.groups()
    if (listed := _LIST.fullmatch(value)) and not _is_value(value):
        # Its items have curly quotes, or none.
        items = ("".join(item) for item in _ITEM.findall(listed[1]))
        return f"{name} = [{', '.join(map(_string, items))}]"
    if value.startswith(("[", "{", "'", '"""')) or _is_value(value):
        return f"{name} = {value}"
    if quoted := _QUOTED.fullmatch(value):
        # Curly quotes, or a Windows path whose backslashes are no escapes.
        return f"{name} = {_string(quoted[1] or quoted[2] or '')}"
    if value.startswith('"'):
        return line
    return f"{name} = {_string(_COMMENT.split(value)[0].strip())}"


def _string(text: str) -> str:
    """A JSON string is a TOML string too."""
    import json

    return json.dumps(text, ensure_ascii=False)


def _is_value(text: str) -> bool:
    try:
        tomllib.loads(f"value = {text}")
    except tomllib.TOMLDecodeError:
        return False
    return True


def _key(name: str) -> str:
    return re.sub(r"[\s-]", "_", name.strip().lower())


def _entries(document: Mapping[str, Any], fields: _Fields) -> Iterator[tuple[str, str, Any]]:
    """(section, name, value); the section is "" for a name above the first heading."""
    for name, value in document.items():
        if not isinstance(value, dict):
            yield "", _key(name), value
        elif _key(name) in fields:
            for inner, item in value.items():
                if _key(inner) == _key(name) and isinstance(item, dict):
                    # The manual's `server.port`, written under [server].
                    yield from _entries({name: item}, fields)
                else:
                    yield _key(name), _key(inner), item
        else:
            raise ValueError(f"there is no section [{name}]. {_advice(_key(name), fields)}")


def _locate(section: str, name: str, fields: _Fields) -> tuple[str, str]:
    """A name above the first heading is accepted if only one section has it.

    One under another heading is not, nor is a secret: a `url` or `host` that was meant for
    something else must never choose the cluster or open the server.
    """
    if name in fields.get(section, ()):
        return section, name
    homes = [home for home in fields if name in fields[home]]
    if not section and len(homes) == 1 and fields[homes[0]][name].repr:
        return homes[0], name
    if homes:
        raise ValueError(f"{name} belongs under {' or '.join(f'[{home}]' for home in homes)}.")
    if not section and name in fields:
        raise ValueError(f"{name} is a section: write [{name}], and its settings below that.")
    known = fields.get(section) or [known for home in fields.values() for known in home]
    place = f" in [{section}]" if section else ""
    raise ValueError(f"there is no setting {name!r}{place}. {_advice(name, known)}")


def _advice(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = sorted(set(known))
    nearest = get_close_matches(name, names, 1, 0.5)
    return f"Did you mean {nearest[0]}?" if nearest else f"There are: {', '.join(names)}."


def _checked(value: Any, field: "dataclasses.Field[Any]", section: str) -> Any:
    try:
        converted = _converted(value, field.default, field.metadata)
        return read(converted) if (read := field.metadata.get("read")) else converted
    except ValueError as error:
        wanted, fault, *_ = *error.args, value
        given = f", not {fault!r:.60}" if field.repr else ""
        raise ValueError(f"{field.name} in [{section}] must be {wanted}{given}.") from None


def _converted(value: Any, default: object, metadata: Mapping[str, Any]) -> Any:
    """The value in the type of the default. A ValueError says what is wanted."""
    if isinstance(default, bool):
        flag = _BOOLEANS.get(str(value).strip().lower())
        if flag is None:
            raise ValueError("true or false")
        return flag
    if isinstance(default, int | float):
        return _number(value, type(default), metadata["minimum"], metadata.get("maximum", math.inf))
    if isinstance(default, tuple):
        items = _LIST_SEPARATOR.split(value) if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise ValueError('a list such as ["a", "b"]')
        return tuple(filter(None, map(str.strip, items)))
    if not isinstance(value, str):
        raise ValueError("text in double quotes")
    return value


def _number(value: Any, kind: type, minimum: float, maximum: float) -> float:
    limits = f"from {minimum} to {maximum}" if maximum < math.inf else f"of at least {minimum}"
    wanted = ValueError(f"a {'whole ' if kind is int else ''}number {limits}")
    try:
        number = float(str(value))
    except ValueError:
        raise wanted from None
    if not (math.isfinite(number) and minimum <= number <= maximum) or kind(number) != number:
        raise wanted
    return int(number) if kind is int else number
