"""Starting one serving process."""

from __future__ import annotations

import atexit
import gc
import logging
import multiprocessing
import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from tshol import log
from tshol.errors import TsholError, UnavailableError
from tshol.settings import Settings
from tshol.web.durations import Durations, SharedMemory

if TYPE_CHECKING:
    from tshol.web.server.gateway import Gateway

HEAPS_VARIABLE = "MALLOC_ARENA_MAX"
MOST_OPEN_FILES = 16_384
SWITCH_SECONDS = 0.001
"""A quick query takes the interpreter back from a slow one after this long."""


logger = logging.getLogger(__name__)


def start(settings: Settings, memory: SharedMemory, reports: Connection, verbose: bool) -> Gateway:
    """Build the application, and report what stops it from searching, or an empty string."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until Granian installs its own handler
    log.configure(verbose=verbose)
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    _allow_many_connections()
    del os.environ[HEAPS_VARIABLE]  # not for the processes that the console starts
    from tshol.web.app import create_app
    from tshol.web.context import Context
    from tshol.web.server.gateway import Gateway

    context = Context(settings)
    gateway = Gateway(create_app(context, Durations(memory.descriptor)))
    gateway.install()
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
    with reports, suppress(BrokenPipeError):  # Nobody listens to a worker that replaces another.
        reports.send(problem)
    logger.info("Worker %d has started", os.getpid())
    return gateway


def _allow_many_connections() -> None:
    """Each slow client holds a descriptor, and the usual limit is only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_OPEN_FILES)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _end_with_supervisor() -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor
    supervisor.join()
    os._exit(1)
