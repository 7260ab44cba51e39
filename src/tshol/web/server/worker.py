"""Starting one serving process. Workers share a scratch directory for reports and metrics."""

from __future__ import annotations

import atexit
import gc
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from tshol import log
from tshol.errors import TsholError, UnavailableError
from tshol.settings import Settings

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

HEAPS_VARIABLE = "MALLOC_ARENA_MAX"
SWITCH_SECONDS = 0.001
"""A quick query takes the interpreter back from a slow one after this long."""


logger = logging.getLogger(__name__)


def start(settings: Settings, scratch: Path, verbose: bool) -> WSGIApplication:
    """Build the application, and report to the supervisor whether the settings are usable."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until Granian installs its own handler
    log.configure(verbose=verbose)
    threading.Thread(target=_end_with_supervisor, args=(scratch,), daemon=True).start()
    del os.environ[HEAPS_VARIABLE]  # not for the processes that the console starts
    # prometheus_client reads this when it is imported.
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(scratch)
    from tshol.web.app import create_app
    from tshol.web.context import Context

    context = Context(settings)
    app = create_app(context)
    problem = ""
    try:
        context.searcher.search("བོད", limit=1)  # loads what the first reader would wait for
    except UnavailableError:
        pass
    except TsholError as error:
        problem = str(error)
    gc.freeze()
    # A full collection walks every cache, and a query leaves almost no cycles.
    gc.set_threshold(20_000, 20, 50)
    sys.setswitchinterval(SWITCH_SECONDS)
    # Granian's threads abort the process if they wake while the interpreter is finalising.
    atexit.register(os._exit, 0)
    draft = scratch / f"{os.getpid()}.draft"
    draft.write_text(problem, "utf-8")
    draft.rename(draft.with_suffix(".report"))
    logger.info("Worker %d has started", os.getpid())
    return app


def reports(scratch: Path) -> list[str]:
    """For each worker that has started: what stops it from searching, or an empty string."""
    return [path.read_text("utf-8") for path in scratch.glob("*.report")]


def _end_with_supervisor(scratch: Path) -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor
    supervisor.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
