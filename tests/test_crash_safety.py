"""`kill -9` and a full disk: nothing stored is lost, and search answers throughout."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tarfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import tshol
from tests.support.collections import build_collection, run_tshol
from tests.support.websites import Operator, tibetan, tree, wait_until
from tshol.crawl.admin import sites
from tshol.crawl.state.write_buffer import MAX_UNWRITTEN_PER_HOST

pytestmark = pytest.mark.slow

IN_EVERY_PAGE = "ཡིན་པ་རེད"
KILLS_PER_CASE = 10

# Says when the imports are done, so that the moments fall in the work and not before it.
READY_THEN_RUN = (
    "import tshol.cli.app, tshol.cli.crawl_display, tshol.crawl.runner, tshol.importing.pipeline\n"
    "print(flush=True); tshol.cli.main()"
)


@contextmanager
def started(*arguments):
    command = [sys.executable, "-c", READY_THEN_RUN, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def searching_throughout(directory):
    """Every answer must count exactly the pages of one generation."""
    searcher = build_collection(directory, [{"text": tibetan("first")}])
    stop, failures, answers = threading.Event(), [], []

    def search():
        while not stop.wait(0.03):
            try:
                before = searcher.generation()
                total = searcher.search(IN_EVERY_PAGE, mode="exact", limit=1).total
                if before == searcher.generation():
                    answers.append(total == before.pages)
            except Exception as error:
                failures.append(error)

    thread = threading.Thread(target=search)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    assert failures == []
    assert set(answers) == {True}


def write_pages(path, count, clauses=6, version=0):
    lines = (
        {"url": f"https://files.example/{n}", "text": tibetan((n, version), clauses)}
        for n in range(count)
    )
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def finish(directory, command, pages):
    done = run_tshol(*command)
    assert done.returncode == 0, done.stderr
    assert tshol.open(directory).search(IN_EVERY_PAGE, mode="exact").total == pages


def stored_urls(operator):
    return {url for (url,) in operator.store.db.execute("SELECT url FROM pages")}


def test_a_killed_crawl_fetches_again_only_what_was_in_flight(operator):
    site = operator.website(tree(1000))
    held = site.pages["/n/400"]
    site.pages["/n/400"] = site.hang
    command = ["crawl", site.url, "--delay", 0, "--data", operator.directory]
    with started(*command):
        wait_until(lambda: "/n/400" in site.paths)
    site.pages["/n/400"] = held
    finish(operator.directory, command, 1000)
    asked = Counter(path for path in site.paths if path in site.pages)
    assert asked.total() - 1000 <= MAX_UNWRITTEN_PER_HOST


@pytest.mark.parametrize(
    ("work", "seed"), [("crawl", 1), ("crawl", 2), ("import", 3), ("import", 4), ("publish", 5)]
)
def test_kill_at_random_moments(operator, tmp_path, work, seed):
    directory, rng = operator.directory, random.Random(seed)
    (directory / "tshol.toml").write_text("[crawl]\npublish_minutes = 0.001\n")
    file = write_pages(tmp_path / "pages.jsonl", 1000)
    command = {
        "crawl": ["crawl", operator.website(tree(1000)).url, "--delay", 0],
        "import": ["import", file],
        "publish": ["index", "--rebuild"],
    }[work]
    with searching_throughout(directory):
        if work == "publish":
            run_tshol("import", file, "--data", directory)
        # The moments are spread over the time that the work takes on this machine.
        with started("import", file, "--data", tmp_path / "trial") as trial:
            began = time.monotonic()
            trial.wait()
            span = time.monotonic() - began
        stored = stored_urls(operator)
        for attempt in range(KILLS_PER_CASE):
            # Whatever the last attempt finished, this one has work to be killed in.
            write_pages(file, 1000, version=attempt)
            if work == "crawl" and len(stored) == 1001:
                sites.refresh(operator.store)
            with started(*command, "--data", directory):
                time.sleep(rng.uniform(0, span))
                stored |= stored_urls(operator)
            assert stored_urls(operator) >= stored
        finish(directory, [*command, "--data", directory], 1001)
    assert operator.store.db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


class SmallDisk:
    """A tmpfs where one can be mounted; otherwise a limit on the size of files stands in."""

    def __init__(self, folder):
        folder.mkdir()
        self.folder, self.options = folder, {}
        mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]
        may_mount = os.geteuid() == 0 and shutil.which("mount")
        self.mounted = may_mount and subprocess.run(mount, capture_output=True).returncode == 0

    def fill(self, leaving):
        if self.mounted:
            (self.folder / "ballast").write_bytes(
                bytes(shutil.disk_usage(self.folder).free - leaving)
            )
        else:
            self.options = {
                "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (leaving, leaving))
            }

    def empty(self):
        (self.folder / "ballast").unlink(missing_ok=True)


@pytest.fixture
def disk(tmp_path):
    small = SmallDisk(tmp_path / "disk")
    yield small
    if small.mounted:
        subprocess.run(["umount", "--lazy", small.folder], check=True)


@pytest.mark.parametrize("work", ["crawl", "import", "publish"])
def test_a_full_disk(disk, tmp_path, work):
    directory = disk.folder / "data"
    with Operator(directory) as operator, searching_throughout(directory):
        (directory / "tshol.toml").write_text("[crawl]\nmin_free_megabytes = 0\n")
        file = write_pages(tmp_path / "pages.jsonl", 500, clauses=150)
        command = {
            "crawl": ["crawl", operator.website(tree(500)).url, "--delay", 0],
            "import": ["import", file],
            "publish": ["index", "--rebuild"],
        }[work] + ["--data", directory]
        if work == "publish":
            run_tshol("import", file, "--data", directory)
        operator.store.sync()
        stored = stored_urls(operator)
        disk.fill(leaving=700_000)
        failed = run_tshol(*command, **disk.options)
        assert failed.returncode == 1
        assert failed.stderr.startswith("tshol: "), failed.stderr
        assert "Traceback" not in failed.stderr
        assert stored_urls(operator) >= stored
        disk.empty()
        finish(directory, command, 501)


@pytest.mark.parametrize("store_format", ["current", "1"])
def test_with_no_free_disk_the_data_can_still_be_taken_out(disk, tmp_path, store_format):
    directory = disk.folder / "data"
    with tarfile.open(Path(__file__).parent / "fixtures/format-1/data.tar.xz") as archive:
        archive.extractall(disk.folder, filter="data")
    copy = shutil.copytree(directory, tmp_path / "copy")
    expected = run_tshol("export", "--data", copy if store_format == "1" else directory).stdout
    shutil.rmtree(directory / "locks", ignore_errors=True)
    # A limit on the size of files cannot stand in here: it would hold on the other disk too.
    if disk.mounted:
        disk.fill(leaving=0)
    for command in (["status"], ["check"], ["backup", tmp_path / "backup.tar"], ["export"]):
        done = run_tshol(*command, "--data", directory)
        assert done.returncode == 0, done.stderr
    assert done.stdout == expected != ""
    run_tshol("restore", tmp_path / "backup.tar", "--data", tmp_path / "restored")
    assert run_tshol("export", "--data", tmp_path / "restored").stdout == expected
