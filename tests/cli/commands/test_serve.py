import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.collections import build_collection, run_tshol
from tests.support.web import Client


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_prints_its_url_logs_nothing_and_leaves_nothing(tmp_path, stop):
    build_collection(tmp_path / "data", [{"text": "ལྷ་ས།"}])
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "tshol", "serve", "--port", "0", "--data", tmp_path / "data"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
    ) as server:
        try:
            client = Client(server.stdout.readline().split()[-1])
            assert client.get("/api/search", q="ལྷ་ས").json()["total"] == 1
        finally:
            # A terminal sends Ctrl-C to the workers as well.
            (os.killpg if stop == signal.SIGINT else os.kill)(server.pid, stop)
        # The pipes close only when every process that inherited them has ended.
        assert server.communicate(timeout=120) == ("", "")
    assert server.returncode == (-stop if stop == signal.SIGKILL else 0)
    assert not list(scratch.iterdir())


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = run_tshol("serve", "--port", port)
    assert result.returncode == 1
    assert result.stderr.startswith(f"tshol: Port {port} is already in use")


def test_a_prefix_needs_a_cluster():
    assert "needs --opensearch" in run_tshol("serve", "--port", 0, "--prefix", "x").stderr
