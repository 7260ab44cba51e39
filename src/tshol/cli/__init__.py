"""The `tshol` command: thin fronts on the other packages."""

import io
import os
import sys

from tshol.errors import user_message


def main() -> None:
    from tshol.cli.app import app

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start one for each core.
    for stream in (sys.stdout, sys.stderr):
        # Results are UTF-8 whatever the locale: no other encoding in use can hold them.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="tshol")
    except BrokenPipeError:
        # The reader of our output, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        if (message := user_message(error)) is None:
            raise
        sys.exit(f"tshol: {message}")
