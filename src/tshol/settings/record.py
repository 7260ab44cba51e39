"""A setting is one record: its name, its default and its help."""

from dataclasses import field
from math import inf
from typing import TypeVar

T = TypeVar("T")


def setting(
    default: T, help: str, *, minimum: float = 0, maximum: float = inf, secret: bool = False
) -> T:
    """Declare a field of a settings section. A secret never appears in output."""
    limits = {"minimum": minimum, "maximum": maximum}
    return field(default=default, repr=not secret, metadata={"help": help, **limits})
