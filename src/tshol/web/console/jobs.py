"""Long work, each in a process of its own. Its state is in files, so any page can show it."""

import logging
import re
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from tshol import locks
from tshol.child_process import StillRunningError, call_in_child
from tshol.clock import timestamp
from tshol.errors import user_message
from tshol.files.atomic_file import replace_file
from tshol.settings import Settings
from tshol.web.console.reports import M, Message, cause, report, warn

MOST_KEPT = 200
_SECONDS_TO_START = 120
_SECONDS_BETWEEN_SAVES = 0.5
_FOLDER = ".jobs"

logger = logging.getLogger(__name__)


class Job:
    """Its process holds a lock while it lives, so one that was killed is known for that."""

    def __init__(self, folder: Path) -> None:
        self.id, self._folder = folder.name, folder
        self.files = folder / "files"
        """What was uploaded for it. They go when it ends."""

    def read(self, name: str) -> Any:
        with suppress(FileNotFoundError, ValueError):
            return orjson.loads((self._folder / f"{name}.json").read_bytes())
        return None

    def write(self, name: str, value: object) -> None:
        replace_file(self._folder / f"{name}.json", orjson.dumps(value))

    @property
    def is_running(self) -> bool:
        if (self._folder / "report.json").exists():
            return False
        if (self._folder / "progress.json").exists():
            return locks.is_held(self._folder, "job")
        return time.time() - int(self.id[:16], 16) / 1e9 < _SECONDS_TO_START

    def state(self) -> dict[str, Any]:
        """For the templates. `report` is None while it runs."""
        ended = None
        if not self.is_running and not (ended := self.read("report")):
            warn(ended := report(), M("This was cut off before it ended. Start it again."))
            shutil.rmtree(self.files, ignore_errors=True)
        about, progress = self.read("about"), self.read("progress")
        return {
            **about,
            "id": self.id,
            "progress": progress,
            "report": ended,
            "stopping": self.must_stop,
        }

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_running and time.monotonic() < deadline:
            time.sleep(0.05)

    def stop(self) -> None:
        (self._folder / "stop").touch()

    @property
    def must_stop(self) -> bool:
        return (self._folder / "stop").exists()


class Run:
    """What a task works with, in the job's process. Its report is kept even if it fails."""

    def __init__(self, settings: Settings, job: Job) -> None:
        self.settings, self.job, self.report = settings, job, report()

    def stage(self, name: Message) -> Callable[[int, int | None], None]:
        """Begin one. Returns what takes its progress."""
        saved = 0.0

        def progress(done: int, total: int | None) -> None:
            nonlocal saved
            if time.monotonic() - saved >= _SECONDS_BETWEEN_SAVES:
                saved = time.monotonic()
                self.job.write("progress", {"stage": name, "done": done, "total": total})

        self.job.write("progress", {"stage": name, "done": 0, "total": None})
        return progress


Task = Callable[[Run], None]


def all_jobs(directory: Path) -> list[Job]:
    """The latest first."""
    found = sorted((directory / _FOLDER).glob("*/about.json"), reverse=True)
    return [Job(path.parent) for path in found]


def find_job(directory: Path, job_id: str) -> Job | None:
    folder = directory / _FOLDER / job_id
    is_known = re.fullmatch("[0-9a-f]{24}", job_id) and (folder / "about.json").exists()
    return Job(folder) if is_known else None


def start_job(
    settings: Settings,
    title: Message,
    task: Task,
    *,
    files: Path | None = None,
    can_stop: bool = False,
) -> str:
    """Returns its id at once. It takes over the folder `files`."""
    for old in all_jobs(settings.directory)[MOST_KEPT:]:
        if not old.is_running:
            shutil.rmtree(settings.directory / _FOLDER / old.id, ignore_errors=True)
    folder = settings.directory / _FOLDER / f"{time.time_ns():016x}{secrets.token_hex(4)}"
    folder.mkdir(0o700, parents=True)
    job = Job(folder)
    if files:
        files.rename(job.files)
    job.write("about", {"title": title, "started_at": timestamp(), "can_stop": can_stop})
    with suppress(StillRunningError):
        call_in_child("tshol.job", partial(_run, settings, folder, task), timeout=0)
    return job.id


def _run(settings: Settings, folder: Path, task: Task) -> None:
    run = Run(settings, Job(folder))
    with locks.hold(folder, "job"):
        try:
            run.stage(M("Starting"))
            task(run)
        except Exception as error:
            if (message := user_message(error)) is None:
                logger.exception("Unexpected error in a job of the console")
            failed = M("Something went wrong. The server's log has the details.")
            run.report["lines"].append(cause(message) if message else failed)
            run.report["tone"] = "error"
        finally:
            shutil.rmtree(run.job.files, ignore_errors=True)
        run.job.write("report", run.report)
