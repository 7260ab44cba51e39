import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit
from urllib.request import urlopen

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.cluster_proxy import cluster_proxy
from tests.support.collections import build_collection
from tests.support.opensearch import cluster_settings, on_cluster
from tests.support.web import PAGES, Client, parse, served, texts
from tshol.errors import TsholError
from tshol.index.cluster.prefix import recorded_prefix
from tshol.settings import load_settings
from tshol.web.overload import SLOW_SECONDS, thread_count


@pytest.fixture
def silent_port():
    """A port of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def status_of(client, path):
    """On a connection of its own."""
    connection = http.client.HTTPConnection(urlsplit(client.url).netloc, timeout=120)
    try:
        connection.request("GET", path)
        return connection.getresponse().status
    finally:
        connection.close()


def wait_for(outcome):
    give_up = time.monotonic() + 30
    while time.monotonic() < give_up:
        with suppress(ConnectionError):
            if found := outcome():
                return found
        time.sleep(0.05)
    raise TimeoutError


def metric_values(exposition):
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(exposition)
        for sample in family.samples
    }


def test_a_second_server_does_not_share_the_port(site, tmp_path):
    with pytest.raises(TsholError, match="in use"), served(tmp_path, port=urlsplit(site.url).port):
        pass


def test_unusable_settings_stop_the_server_at_once(tmp_path):
    with pytest.raises(TsholError, match="public URL"), served(tmp_path, public_url="/search"):
        pass
    with pytest.raises(TsholError), served(load_settings(tmp_path, opensearch="ftp://")):
        pass


def test_many_readers_see_no_failure_while_generations_change(tmp_path):
    build_collection(tmp_path, PAGES)
    with served(tmp_path, workers=2) as client, ThreadPoolExecutor(64) as pool:
        statuses = pool.map(status_of, [client] * 600, ["/api/search?q=lha+sa&mode=exact"] * 600)
        for number in range(4):
            build_collection(tmp_path, [{"text": f"ལྷ་ས། {number}"}])
        assert set(statuses) == {200}


def test_metrics_add_up_over_workers_and_hold_no_query(tmp_path):
    build_collection(tmp_path, PAGES)
    with served(tmp_path, workers=2) as client:
        for path in ["/api/search?q=confidential"] * 12 + [
            "/confidential",
            "/snapshot/confidential",
        ]:
            status_of(client, path)
        exposition = client.get("/metrics").data.decode()
    assert "confidential" not in exposition
    values = metric_values(exposition)
    assert values["tshol_request_duration_seconds_count", "/api/search", "200"] == 12
    assert values["tshol_request_duration_seconds_bucket", "+Inf", "/api/search", "200"] == 12
    assert values["tshol_request_duration_seconds_bucket", "/api/search", "200", "5.0"] <= 12
    assert values["tshol_request_duration_seconds_sum", "/api/search", "200"] > 0
    assert values["tshol_pages",] == len(PAGES)


@pytest.mark.slow
def test_counts_and_workers_outlast_the_temporary_folder(tmp_path):
    def workers_once_there_were(count):
        return wait_for(
            lambda: (
                len(found := re.findall(r"Worker (\d+) has started", log.read_text())) == count
                and found
            )
        )

    def count_after_20_more():
        assert {status_of(client, "/static/site.css") for _ in range(20)} == {200}
        values = metric_values(Client(client.url).get("/metrics").data.decode())
        return values["tshol_request_duration_seconds_count", "/static/{name}", "200"]

    temporary, log = tmp_path / "temporary", tmp_path / "log"
    temporary.mkdir()
    options = ["--verbose", "--port", "0", "--workers", "2", "--data", tmp_path / "none"]
    with (
        log.open("a") as stderr,
        subprocess.Popen(
            [sys.executable, "-m", "tshol", "serve", *options],
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            env={**os.environ, "TMPDIR": str(temporary)},
        ) as server,
    ):
        try:
            client = Client(server.stdout.readline().split()[-1])
            assert not list(temporary.iterdir())
            shutil.rmtree(temporary)
            assert count_after_20_more() == 20
            for killed, worker in enumerate(workers_once_there_were(2), 1):
                os.kill(int(worker), signal.SIGKILL)
                workers_once_there_were(2 + killed)
            wait_for(lambda: status_of(client, "/robots.txt"))  # It logs before it listens.
            assert count_after_20_more() == 40
        finally:
            server.terminate()
    assert not (tmp_path / "none").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_forked_workers_follow_a_publish_and_end_with_a_killed_supervisor(tmp_path):
    def totals():
        url = f"{client.url}/api/search?q=confidential&mode=exact"
        return {json.load(urlopen(url))["total"] for _ in range(30)}

    def has_ended(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    build_collection(tmp_path, PAGES)
    options = ["--port", "0", "--workers", "2", "--data", tmp_path]
    command = [sys.executable, "-m", "tshol", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            client = Client(server.stdout.readline().split()[-1])
            supervisor = psutil.Process(server.pid)
            workers = supervisor.children()
            assert [worker.cmdline() for worker in workers] == [supervisor.cmdline()] * 2
            held = [*supervisor.memory_maps(), *supervisor.open_files()]
            assert not [file for file in held if file.path.startswith(str(tmp_path))]
            assert totals() == {0}
            build_collection(tmp_path, [{"text": "ལྷ་ས། སློབ་གྲྭ། confidential"}])
            assert totals() == {1}
        finally:
            server.kill()
    wait_for(lambda: all(map(has_ended, workers)))


def test_a_query_past_its_deadline_gets_a_clear_answer(tmp_path):
    build_collection(tmp_path, PAGES)
    settings = load_settings(tmp_path)
    with served(replace(settings, search=replace(settings.search, deadline=0))) as client:
        response = client.get("/api/search", q="ལྷ་ས")
    assert response.status == 503
    assert "took too long" in response.json()["error"]


def test_a_cluster_that_is_down_gets_a_page_that_names_no_host(tmp_path, silent_port, capfd):
    port = silent_port.getsockname()[1]
    with served(cluster_settings(tmp_path, f"http://127.0.0.1:{port}", prefix="down")) as client:
        response = client.get("/search", q="confidential")
        assert (response.status, client.get("/healthz").status) == (503, 503)
        assert texts(parse(response), "h1") == ["Search is not available"]
        assert str(port) not in response.data.decode()
        assert b"tshol_index_up 0" in client.get("/metrics").data
    logged = capfd.readouterr().err
    assert str(port) in logged
    assert "confidential" not in logged


@pytest.fixture
def remote(tmp_path):
    """A server with no data directory, and the proxy through which it reaches the cluster."""
    with on_cluster(tmp_path / "writer") as url, cluster_proxy() as proxy:
        build_collection(tmp_path / "writer", PAGES, opensearch=url)
        prefix = recorded_prefix(tmp_path / "writer")
        settings = cluster_settings(tmp_path / "none", proxy.url, prefix=prefix)
        settings = replace(settings, search=replace(settings.search, deadline=120))
        with served(settings) as client:
            yield client, proxy
    assert not (tmp_path / "none").exists()


@pytest.mark.slow
def test_a_server_with_no_data_directory_answers_and_outlives_an_outage(remote):
    client, proxy = remote
    assert len(client.page("/search", q="ལྷ་ས").css(".hit")) == 10
    assert client.get(client.hit("ལྷ་ས")["snapshot"]).status == 200
    proxy.rules["/"] = lambda call: None
    assert client.get("/search", q="ལྷ་ས").status == 503
    proxy.rules.clear()
    give_up = time.monotonic() + 120
    while client.get("/search", q="ལྷ་ས").status != 200:
        assert time.monotonic() < give_up
        time.sleep(0.2)


@pytest.mark.slow
def test_a_stuck_query_holds_up_nobody_and_overload_is_refused(remote, tmp_path):
    client, proxy = remote
    threads = thread_count(cluster_settings(tmp_path, proxy.url))
    stuck, release = threading.Semaphore(0), threading.Event()

    def stall(call):
        if b"stuck.example" in call.body and not release.is_set():
            stuck.release()
            release.wait(120)
        return call.forward()

    def start_stuck_query():
        future = pool.submit(status_of, client, "/api/search?q=lha+site:stuck.example&mode=exact")
        assert stuck.acquire(timeout=120)
        return future

    proxy.rules["/"] = stall
    with ThreadPoolExecutor(threads) as pool:
        try:
            slow = [start_stuck_query()]
            assert status_of(client, "/api/search?q=lha+sa") == 200
            slow += [start_stuck_query() for _ in range(threads - 2)]
            time.sleep(SLOW_SECONDS)
            refused = client.get("/api/search", q="lha sa")
            assert (refused.status, list(refused.json())) == (503, ["error"])
        finally:
            release.set()
    assert {future.result() for future in slow} == {200}
