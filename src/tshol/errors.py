"""Failures that a user can act on. The fronts show their message and no traceback."""


class TsholError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class QueryError(TsholError):
    """The query or one of its options cannot be used as given."""


class UnavailableError(TsholError):
    """No whole answer can be given now; the same request may succeed later."""


class NoIndexError(UnavailableError):
    """Nothing has been published yet."""


class DeadlineError(UnavailableError):
    """The query ran out of time."""
