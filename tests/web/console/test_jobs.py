import os
import signal

from tshol.errors import TsholError
from tshol.settings import load_settings
from tshol.web.console.jobs import find_job, start_job
from tshol.web.console.reports import M, cause


def fail(run):
    run.report["lines"].append(M("So far"))
    raise TsholError("No room.")


def die(run):
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_job_that_fails_or_is_killed_says_so_and_leaves_no_files(tmp_path):
    reports = []
    for task in (fail, die):
        (tmp_path / "sent").mkdir()
        job_id = start_job(load_settings(tmp_path), M("Test"), task, files=tmp_path / "sent")
        job = find_job(tmp_path, job_id)
        job.wait(60)
        reports.append(job.state()["report"]["lines"])
        assert not job.files.exists()
    assert reports[0] == [M("So far"), cause("No room.")]
    assert "cut off" in reports[1][0]["text"]
    assert find_job(tmp_path, f"../.jobs/{job_id}") is None
