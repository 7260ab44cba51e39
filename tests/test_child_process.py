import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from tests.support.websites import wait_until
from tshol.child_process import ChildDiedError, ChildProcess, StillRunningError, call_in_child

both_ways = pytest.mark.parametrize("fork", [False, True], ids=["spawned", "forked"])


@both_ways
def test_results_and_errors_come_back_and_ctrl_c_is_left_to_the_parent(fork):
    with ChildProcess("test", fork=fork) as child:
        pid = child.call(os.getpid)
        assert pid != os.getpid()
        os.kill(pid, signal.SIGINT)
        with pytest.raises(ValueError, match="invalid literal") as caught:
            child.call(partial(int, "x"))
        assert "Traceback" in caught.value.__notes__[0]
        assert child.is_idle
    assert child.wait() == 0


@both_ways
def test_a_death_is_reported_with_its_status(fork):
    with ChildProcess("test", fork=fork) as child, pytest.raises(ChildDiedError) as caught:
        child.call(partial(os._exit, 7))
    assert (caught.value.status, child.is_idle) == (7, False)


def test_a_forked_sibling_does_not_keep_a_child_alive():
    first = ChildProcess("test", fork=True)
    with ChildProcess("test", fork=True) as second:
        first.close()
        assert second.call(partial(abs, -1)) == 1


def test_work_goes_on_after_the_caller_stops_waiting(tmp_path):
    job = partial(subprocess.run, f"sleep 0.3; touch {tmp_path / 'done'}", shell=True)
    with pytest.raises(StillRunningError):
        call_in_child("test", job, timeout=0.01)
    assert wait_until((tmp_path / "done").exists)


def test_ctrl_c_stops_a_single_job_quietly(capfd):
    with pytest.raises(ChildDiedError, match="status 130"):
        call_in_child("test", partial(signal.raise_signal, signal.SIGINT))
    assert capfd.readouterr().err == ""


def test_a_child_that_owes_an_answer_takes_no_other_job():
    with ChildProcess("test") as child:
        with pytest.raises(StillRunningError):
            child.call(partial(time.sleep, 0.2), timeout=0)
        assert not child.is_idle


def test_nothing_is_imported_from_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pickle.py").write_text("raise SystemExit(3)")
    assert call_in_child("test", partial(abs, -1)) == 1


@both_ways
def test_a_child_ends_when_its_parent_is_killed(fork):
    script = (
        "import os; from tshol.child_process import ChildProcess\n"
        f"child = ChildProcess('test', fork={fork}); child.call(os.getpid); os.kill(os.getpid(), 9)"
    )
    # The pipe closes only when every process that inherited it has ended.
    done = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=60)
    assert (done.returncode, done.stderr) == (-9, b"")
