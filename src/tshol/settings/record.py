"""A setting is one record: its name, its default and its help."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def setting(default: T, help: str, *, minimum: float = 0, secret: bool = False) -> T:
    """Declare a field of a settings section. A secret never appears in output."""
    return field(default=default, repr=not secret, metadata={"help": help, "minimum": minimum})
