import os
import sys
from functools import partial

import pytest

from tshol.extract.extracted import Unreadable
from tshol.extract.sandbox import MEMORY_LIMIT, run_limited, stop_children


def test_one_child_does_job_after_job_until_it_is_stopped():
    child = run_limited(os.getpid, 5)
    assert child == run_limited(os.getpid, 5) != os.getpid()
    stop_children()
    assert run_limited(os.getpid, 5) != child


def test_a_jobs_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        run_limited(partial(int, "x"), 5)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_is_limited():
    with pytest.raises(Unreadable, match="needs more than"):
        run_limited(partial(bytearray, MEMORY_LIMIT), 5)


def test_a_crash_costs_one_job():
    with pytest.raises(Unreadable, match="crashed"):
        run_limited(os.abort, 5)
    assert run_limited(partial(abs, -1), 5) == 1
