"""Query-string parameters, checked. A bad one raises QueryError, which becomes a 400."""

from typing import TypeVar

from falcon import Request

from tshol.errors import QueryError

_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}

Choice = TypeVar("Choice", bound=str)


def text(request: Request, name: str) -> str:
    """The parameter's last value, or an empty string."""
    value: str | list[str] = request.params.get(name, "")
    return value if isinstance(value, str) else value[-1]


def number(request: Request, name: str, default: int, least: int, most: int = 10**9) -> int:
    given = text(request, name)
    if not given:
        return default
    if given.isdecimal() and len(given) < 12 and least <= int(given) <= most:
        return int(given)
    raise QueryError(f"{name} must be a whole number from {least} to {most:,}.")


def choice(request: Request, name: str, choices: tuple[Choice, ...]) -> Choice:
    """The first choice is the default."""
    given = text(request, name).lower()
    for candidate in choices:
        if given in ("", candidate):
            return candidate
    raise QueryError(f"{name} must be one of {', '.join(choices)}.")


def flag(request: Request, name: str, default: bool) -> bool:
    given = text(request, name).lower()
    if given and given not in _TRUTHS:
        raise QueryError(f"{name} must be true or false.")
    return _TRUTHS.get(given, default)
