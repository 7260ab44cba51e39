"""Failures that a user can act on. The fronts show their message and no traceback."""


class TsholError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class QueryError(TsholError):
    """The query or one of its options cannot be used as given."""


class UnavailableError(TsholError):
    """No whole answer can be given now; the same request may succeed later."""


class NoIndexError(UnavailableError):
    """Nothing has been published yet."""


class OutdatedIndexError(UnavailableError):
    """The index is in another version's format. A publish brings it up to date."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or "Another version of tshol built the index. Run: tshol index")


class DamagedIndexError(UnavailableError):
    """Part of the index is not as it was written. Nothing is answered from it."""

    @classmethod
    def naming(cls, cause: object) -> "DamagedIndexError":
        return cls(f"The index is damaged: {cause}. Run: tshol index --rebuild")


class DamagedStoreError(TsholError):
    """Part of the store is not as it was written."""

    @classmethod
    def naming(cls, cause: object) -> "DamagedStoreError":
        return cls(f"The store is damaged: {cause}. Run: tshol check")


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
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return str(DamagedStoreError.naming(error))
        # SQLite quotes a value that it cannot decode, which may be a whole text.
        return f"The store cannot be used: {error!s:.200}."
    return None
