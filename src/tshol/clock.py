"""The crawler's times, as reports write them."""

from datetime import UTC, datetime

HOUR = 3600.0
DAY = 24 * HOUR


def iso(moment: float | None) -> str | None:
    if moment is None:
        return None
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
