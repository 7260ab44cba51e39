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


def user_message(error: BaseException) -> str | None:
    """What to tell the user of a failure that they can act on. None for a bug."""
    if isinstance(error, TsholError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
    import sqlite3  # Not at the top, since a search never loads it.

    if isinstance(error, sqlite3.DatabaseError):
        return f"The store cannot be used: {error}."
    return None
