"""The log, as an operator sees it on stderr."""

import socket
import subprocess
import sys
from urllib.parse import quote, urlsplit

import pytest

from tests.support.collections import build_collection, run_tshol
from tests.support.web import Client
from tests.support.websites import article


def run_with_fault(patch, *arguments):
    script = f"import tshol.cli, tshol.crawl.pipeline.judge, tshol.crawl.pipeline.extract\n{patch}"
    command = [sys.executable, "-c", f"{script}\ntshol.cli.main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", ["judge._verdict_on", "extract.extract_document"])
def test_a_bug_in_the_crawler_leaves_a_traceback_and_costs_one_page(operator, name):
    site = operator.website({"/": article(0, ["/odd", "/b"]), "/odd": article(1), "/b": article(2)})
    patch = (
        f"real = tshol.crawl.pipeline.{name}\n"
        "def faulty(given, url, *rest, **options):\n"
        "    return {}['no such key'] if 'odd' in url else real(given, url, *rest, **options)\n"
        f"tshol.crawl.pipeline.{name} = faulty"
    )
    done = run_with_fault(patch, "crawl", site.url, "--delay", 0, "--data", operator.directory)
    assert (done.returncode, set(operator.kept(site))) == (0, {"/", "/b"})
    for expected in (f"{site.origin}/odd", "Traceback", "in faulty", "KeyError: 'no such key'"):
        assert expected in done.stderr
    assert "KeyError" in operator.explain(site, "/odd").reason


@pytest.mark.parametrize("words", ["--verbose crawl", "crawl --verbose", "crawl"])
def test_verbose_logs_each_request_and_outcome(operator, words):
    site = operator.website({"/": article(0, ["/a"])})
    done = run_tshol(*words.split(), site.url, "--delay", 0, "--data", operator.directory)
    lines = (f"GET {site.url}: HTTP 200", f"{site.origin}/a: not found", "Published generation 1")
    assert [line in done.stderr for line in lines] == ["--verbose" in words] * 3


@pytest.mark.parametrize(
    "words", ["sites --verbose list", "sites list --verbose", "status --verbose"]
)
def test_every_command_takes_verbose(words):
    assert run_tshol(*words.split()).returncode == 0


def test_a_message_cannot_steer_the_terminal_or_forge_a_line():
    script = (
        "import logging, tshol.log; tshol.log.configure()\n"
        "logging.getLogger('tshol.x').warning('%s', 'a\\x1b[2J\\ntshol: b')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == "tshol: a [2J\n  tshol: b\n"


def test_a_verbose_server_logs_no_query_and_no_address(tmp_path, monkeypatch):
    build_collection(tmp_path, [{"text": "ལྷ་ས། secret"}])
    # A bug in every worker, whose exception quotes the query.
    (tmp_path / "sitecustomize.py").write_text(
        "import tshol\ntshol.Searcher.complete = lambda self, typed, limit: {}[typed]"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    arguments = ["serve", "--verbose", "--port", "0", "--workers", "1", "--data", tmp_path]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "tshol", *arguments], **options) as server:
        try:
            client = Client(server.stdout.readline().split()[-1])
            for path in ("/search", "/api/search", "/feed", "/snapshot/x", "/secret"):
                for query in ("secret ལྷ་ས", "year:secret"):
                    client.get(path, {"X-Forwarded-For": "203.0.113.9"}, q=query)
            assert client.get("/api/complete", q="secret").status == 500
            with socket.create_connection(("127.0.0.1", urlsplit(client.url).port)) as broken:
                broken.sendall(b"GET /?q=secret HTTP/9\r\n\r\n")
                broken.recv(100)
        finally:
            server.terminate()
        logged = "".join(server.communicate(timeout=120))
    assert "has started" in logged
    assert "Unexpected KeyError" in logged
    for private in ("secret", "ལྷ", quote("ལྷ"), "203.0.113.9", "127.0.0.1"):
        assert private not in logged
