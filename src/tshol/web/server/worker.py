"""Starting one serving process."""

from __future__ import annotations

import atexit
import ctypes
import gc
import logging
import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from tshol import log, search
from tshol.errors import TsholError, UnavailableError
from tshol.settings import Settings
from tshol.text.normalize import normalize_ideograph
from tshol.web.durations import Durations, SharedMemory

if TYPE_CHECKING:
    from tshol.web.server.gateway import Gateway

MOST_OPEN_FILES = 16_384
SWITCH_SECONDS = 0.001
"""A quick query takes the interpreter back from a slow one after this long."""
_M_ARENA_MAX = -8
_PRELOADED = ("tshol.web.app", "tshol.web.server.gateway", "tshol.index.embedded.engine")

logger = logging.getLogger(__name__)


def preload() -> None:
    """Before workers are forked: load once what they would all load, so that they share it.

    Nothing here may open the index, whose files the supervisor would keep for ever.
    """
    # glibc gives each thread its own heap, which costs a worker 10 to 20 MB for no gain.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    stages = pkgutil.walk_packages(search.__path__, f"{search.__name__}.")
    for name in (*_PRELOADED, *(module.name for module in stages)):
        import_module(name)
    normalize_ideograph("國")  # loads OpenCC's tables
    gc.collect()
    gc.freeze()  # A collection writes to every object, which would give each worker its own copy.


def start(settings: Settings, memory: SharedMemory, reports: Connection, verbose: bool) -> Gateway:
    """Build the application, and report what stops it from searching, or an empty string."""
    # Until Granian installs its own handlers. A forked worker starts with the supervisor's.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    log.configure(verbose=verbose)
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    _allow_many_connections()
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
