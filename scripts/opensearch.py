"""Install and run a throwaway OpenSearch cluster on loopback, for tests and benchmarks.

    python scripts/opensearch.py [--nodes N]        prints the address; Ctrl-C stops it
    python scripts/opensearch.py -- pytest          runs a command with TSHOL_TEST_OPENSEARCH set

Needs Java 17 or later. The first run installs conda-forge's package with micromamba, unless
OPENSEARCH_HOME names an unpacked distribution without the security plugin.
"""

import argparse
import fcntl
import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

VERSION = "2.19.1"
URL_VARIABLE = "TSHOL_TEST_OPENSEARCH"
_START_SECONDS = 300


def _program(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found).resolve()
    raise SystemExit(f"A local OpenSearch needs {name}, which is not on PATH.")


def install() -> Path:
    """The distribution's folder. It lies outside any home, so that `nobody` can read it."""
    if given := os.environ.get("OPENSEARCH_HOME"):
        return Path(given)
    cache = Path(f"/var/tmp/tshol-opensearch-{os.getuid()}")
    cache.mkdir(exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise SystemExit(f"{cache} belongs to another user.")
    home = cache / VERSION / "libexec" / "opensearch"
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "plugins").is_dir():
            mamba = str(_program("micromamba"))
            search = [mamba, "search", "-c", "conda-forge", "--json", f"opensearch={VERSION}"]
            # By its URL, because by name it pulls in a JDK that is not built for every machine.
            package = json.loads(subprocess.check_output(search))["result"]["pkgs"][0]["url"]
            shutil.rmtree(cache / VERSION, ignore_errors=True)
            create = [mamba, "create", "-q", "-y", "-p", str(cache / VERSION), package]
            subprocess.run(create, check=True, stdout=sys.stderr)
            subprocess.run(["chmod", "-R", "a+rX", cache], check=True)
            (home / "plugins").mkdir()
            (home / "plugins").chmod(0o755)
    return home


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


class Node:
    def __init__(self, folder: Path, settings: dict[str, Any], full_speed: bool) -> None:
        self.url = f"http://127.0.0.1:{settings['http.port']}"
        self._folder, self._full_speed, self._home = folder, full_speed, install()
        config = shutil.copytree(self._home / "config", folder / "config")
        paths = {"path.data": str(folder / "data"), "path.logs": str(folder / "logs")}
        (config / "opensearch.yml").write_text(json.dumps(settings | paths, indent=1))
        options = (config / "jvm.options").read_text().splitlines(keepends=True)
        # The stock file sends the collector's log into the installation.
        (config / "jvm.options").write_text("".join(o for o in options if "logs/" not in o))
        self._account: dict[str, Any] = {}
        if os.getuid() == 0:  # OpenSearch refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, *folder.rglob("*")):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)

    def start(self, heap_megabytes: int) -> None:
        options = f"-Xms{heap_megabytes}m -Xmx{heap_megabytes}m -XX:-AlwaysPreTouch"
        if not self._full_speed:  # A short run spends more on optimising than it gets back.
            options += " -XX:TieredStopAtLevel=1"
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": os.environ.get("JAVA_HOME") or str(_program("java").parents[1]),
            "OPENSEARCH_JAVA_OPTS": options,
            "OPENSEARCH_PATH_CONF": str(self._folder / "config"),
            "OPENSEARCH_TMPDIR": str(self._folder),
        }
        dies_with_us = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []
        with (self._folder / "output.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*dies_with_us, self._home / "bin" / "opensearch"],
                cwd=self._folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self._account,
            )

    def wait(self, nodes: int = 1) -> None:
        """Until this node is one of a working cluster of so many."""
        health = f"{self.url}/_cluster/health?wait_for_nodes={nodes}&wait_for_status=yellow"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), direct.open(health + "&timeout=2s", timeout=40):
                return
            time.sleep(0.2)
        output = (self._folder / "output.log").read_text(errors="replace")
        raise RuntimeError(f"OpenSearch did not start:\n{output[-4000:]}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def local_cluster(
    count: int = 1,
    *,
    heap_megabytes: int = 512,
    port: int = 0,
    full_speed: bool = False,
    settings: dict[str, str] | None = None,
) -> Iterator[list[Node]]:
    """Running nodes, with `settings` in opensearch.yml. Afterwards they and their data are gone."""
    ports = _free_ports(2 * count)
    transport_ports = ports[count:]
    http_ports = range(port, port + count) if port else ports[:count]
    names = [f"node-{number}" for number in range(count)]
    common = {
        "cluster.name": f"tshol-{ports[0]}",
        "network.host": "127.0.0.1",
        "discovery.seed_hosts": [f"127.0.0.1:{number}" for number in transport_ports],
        "cluster.initial_cluster_manager_nodes": names,
        "cluster.routing.allocation.disk.threshold_enabled": False,
        **(settings or {}),
    }
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tshol-opensearch-")))
        root.chmod(0o755)
        nodes = []
        for name, http, transport in zip(names, http_ports, transport_ports, strict=True):
            own = {"node.name": name, "http.port": http, "transport.port": transport}
            node = Node(root / name, common | own, full_speed)
            node.start(heap_megabytes)
            stack.callback(node.kill)
            nodes.append(node)
        for node in nodes:
            node.wait(count)
        yield nodes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--nodes", type=int, default=1)
    parser.add_argument("--heap", type=int, default=512, metavar="MB", help="for each node")
    parser.add_argument("--port", type=int, default=0, help="the first node's; else a free one")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="for opensearch.yml"
    )
    parser.add_argument("command", nargs="*")
    asked = parser.parse_args()
    if not all("=" in setting for setting in asked.set):
        parser.error("--set takes NAME=VALUE, such as http.max_content_length=10mb")
    settings = dict(setting.split("=", 1) for setting in asked.set)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cluster = local_cluster(
        asked.nodes, heap_megabytes=asked.heap, port=asked.port, settings=settings
    )
    with suppress(KeyboardInterrupt), cluster as nodes:
        url = ",".join(node.url for node in nodes)
        if asked.command:
            return subprocess.call(asked.command, env=os.environ | {URL_VARIABLE: url})
        print(url, flush=True)
        signal.pause()
    return 130


if __name__ == "__main__":
    sys.exit(main())
