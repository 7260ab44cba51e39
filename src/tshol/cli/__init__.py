"""The `tshol` command: thin fronts on the other packages."""

import atexit
import gc
import io
import os
import sys

from tshol.errors import DamagedStoreError, user_message


def main() -> None:
    if sys.argv[1:2] == ["search"]:
        # Most of its objects are modules' own. Collecting them, now or at exit, frees nothing.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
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
        if (message := user_message(error) or _damage_message()) is None:
            raise
        sys.exit(f"tshol: {message}")


def _damage_message() -> str | None:
    """Damage can put a value of any type in any row, and so cause any exception."""
    from tshol.cli.options import directories_used
    from tshol.store.integrity import is_file_damaged

    if any(map(is_file_damaged, directories_used)):
        return str(DamagedStoreError.naming("its file is not as it was written"))
    return None
