"""A setting is one record: its name, its default and its help."""

from collections.abc import Callable
from dataclasses import field
from math import inf
from typing import TypeVar

T = TypeVar("T")


def setting(
    default: T,
    help: str,
    *,
    minimum: float = 0,
    maximum: float = inf,
    secret: bool = False,
    read: Callable[[T], T] | None = None,
) -> T:
    """Declare a field of a settings section. A secret never appears in output.

    `read` puts a value of the right type into its normal form. Its ValueError has two arguments:
    what is wanted, and the part of the value that is not.
    """
    limits = {"minimum": minimum, "maximum": maximum}
    return field(default=default, repr=not secret, metadata={"help": help, "read": read, **limits})
