"""The time that a query may take."""

from time import monotonic

from tshol.errors import DeadlineError


class Deadline:
    """An engine call cannot be stopped, so plans are bounded and this is checked between them."""

    __slots__ = ("_end", "_seconds")

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = monotonic() + seconds

    def check(self) -> None:
        if monotonic() > self._end:
            raise DeadlineError(
                f"The search took more than {self._seconds:g} seconds and was stopped. "
                "Try fewer or rarer words, or an earlier page of the results."
            )
