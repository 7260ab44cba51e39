"""Following a chain of redirects, within limits."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

MAX_REDIRECTS = 10
_MAX_RETURNS = 2
"""A page may redirect to itself this often, to see its cookie come back."""

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Redirect:
    url: str
    by_refresh: bool = False
    """Whether a meta refresh or a Refresh header asks for it, and not the status."""


class RedirectError(Exception):
    """The chain is a loop, or too long."""


async def follow_redirects(
    url: str, request: Callable[[str], Awaitable[Redirect | T]], limit: int = MAX_REDIRECTS
) -> T:
    """The first answer that is no redirect. `request` decides whether each URL may be fetched."""
    passed: list[str] = []
    while isinstance(answer := await request(url), Redirect):
        passed.append(url)
        url = answer.url
        if passed.count(url) > _MAX_RETURNS:
            raise RedirectError("it redirects in a loop")
        if len(passed) > limit:
            raise RedirectError(f"it redirects more than {limit} times")
    return answer
