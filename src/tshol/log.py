"""The log, on stderr. A reader's query or address is never passed to a logger, at any level.

Only the command and its child processes call `configure`. A Python caller sets up its own.
"""

import logging
import sys

from tshol.clock import iso
from tshol.text.terminal import printable

_logger = logging.getLogger("tshol")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        start = f"{iso(record.created)} {record.levelname}" if is_verbose() else "tshol:"
        # Further lines are indented, so that a message cannot pass for another record.
        return f"{start} {printable(super().format(record))}".replace("\n", "\n  ")


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            # Looked up each time, since a progress display replaces it while it draws.
            # In one write, so that the lines of two processes do not run together.
            print(f"{self.format(record)}\n", end="", file=sys.stderr, flush=True)
        except OSError:
            self.handleError(record)


def configure(*, verbose: bool = False) -> None:
    """Warnings and errors, or with `verbose` everything. A later call never shows less."""
    if not _logger.handlers:
        handler = _StderrHandler()
        handler.setFormatter(_Formatter())
        _logger.addHandler(handler)
    if verbose:
        _logger.setLevel(logging.DEBUG)


def is_verbose() -> bool:
    return _logger.isEnabledFor(logging.DEBUG)
