"""Durations in seconds, and the one way in which times are stored and shown."""

import time
from typing import overload

HOUR = 3600.0
DAY = 24 * HOUR


@overload
def iso(moment: float) -> str: ...
@overload
def iso(moment: float | None) -> str | None: ...
def iso(moment: float | None) -> str | None:
    """Seconds since 1970 as ISO 8601, in UTC."""
    return None if moment is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def timestamp() -> str:
    return iso(time.time())
