"""The commands about crawling, run as an operator runs them."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from urllib.parse import quote
from urllib.request import urlopen

import pytest

from tests.support.collections import run_tshol
from tests.support.websites import article, closed_port, tibetan, tree, wait_until
from tshol.cli.commands.demo import THINGS_TO_TRY


def tshol(operator, *arguments, status=0):
    done = run_tshol("--data", operator.directory, *arguments)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr


@contextmanager
def running(*arguments, **options):
    command = [sys.executable, "-m", "tshol", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def search(address, query):
    with urlopen(f"{address}api/search?q={quote(query)}") as answer:
        return json.load(answer)


@pytest.mark.slow
def test_crawl_then_look_at_what_happened(operator):
    site = operator.website({**tree(5), "/n/4": 404})
    assert "4 pages searchable" in tshol(operator, "crawl", site.url, "--delay", "0")
    assert "Nothing is due" in tshol(operator, "crawl")
    assert "HTTP 404" in tshol(operator, "explain", f"{site.origin}/n/4")
    (listed,) = tshol(operator, "sites", "list", "--json")
    assert (listed["url"], listed["pages"], listed["encodings"]) == (site.url, 4, ["utf-8"])
    assert "4 kept" in tshol(operator, "sites", "show", site.url)
    state = tshol(operator, "status", "--json")
    assert (state["generation"]["pages"], state["unpublished_changes"]) == (4, False)
    assert "4 unchanged" in tshol(operator, "reextract")

    site.pages = {}
    assert "tshol sites confirm" in tshol(operator, "crawl", "--refresh", "--delay", "0")
    assert "tshol sites confirm" in tshol(operator, "status")
    tshol(operator, "sites", "confirm", site.url)
    assert tshol(operator, "status", "--json")["generation"]["pages"] == 0


def test_a_removed_site_counts_as_removed_and_comes_back_after_undo(operator):
    site = operator.website(tree(3))
    tshol(operator, "crawl", site.url, "--delay", "0")
    tshol(operator, "remove", "--site", site.url)
    assert set(tshol(operator, "status", "--json")["crawl"]["outcomes"]) == {"removed"}
    tshol(operator, "remove", "--undo", site.url)
    assert tshol(operator, "explain", site.url, "--json")["outcome"] == "waiting"
    assert "3 pages searchable" in tshol(operator, "crawl", "--delay", "0")


def test_a_file_is_not_taken_for_a_site(operator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sites.txt").write_text("a.example")
    assert "sites import sites.txt" in tshol(operator, "sites", "add", "sites.txt", status=1)


def test_status_says_where_there_is_no_data(tmp_path):
    done = run_tshol("status", "--data", tmp_path / "mistyped")
    assert ("There is no data" in done.stderr, done.stdout) == (True, "")


def test_start_stops_when_its_server_does(operator):
    (operator.directory / "tshol.toml").write_text("[server]\nworkers = 1\n")
    arguments = ("start", "--port", 0, "--data", operator.directory)
    with running(*arguments, stderr=subprocess.PIPE) as start:
        start.stdout.readline()
        servers = ["pgrep", "-P", str(start.pid), "-f", "tshol.web.server.supervisor"]
        os.kill(int(subprocess.check_output(servers)), signal.SIGTERM)
        assert start.wait(120) == 1
        assert "server has stopped" in start.stderr.read()


def test_an_unreachable_site_is_an_error(operator):
    url = f"http://127.0.0.1:{closed_port()}/"
    for _ in range(2):
        assert f"{url} cannot be reached: connection refused" in tshol(
            operator, "crawl", url, status=1
        )
    assert "connection refused" in tshol(operator, "status")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("status", 0),
        ("sites list", 0),
        ("ranges list", 0),
        ("explain a.example", 0),
        ("crawl", 1),
        ("crawl nonsense", 1),
        ("sites remove a.example", 1),
        ("reextract", 1),
    ],
)
def test_reports_and_mistakes_create_no_data_directory(tmp_path, arguments, status):
    done = run_tshol(*arguments.split(), "--data", tmp_path / "none")
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert not (tmp_path / "none").exists()


def test_editing_sites_and_ranges(operator):
    tshol(
        operator,
        "ranges",
        "add",
        "192.0.2.1",
        "-",
        "192.0.2.9",
        "2001:db8::/32",
        "--name",
        "campus",
    )
    tshol(
        operator, "sites", "add", "a.example", "--range", "campus", "--depth", "2", "--prefix", "bo"
    )
    tshol(operator, "sites", "edit", "a.example", "--priority", "-1", "--reset", "prefix")
    options = operator.report().options
    assert (options.priority, options.depth, options.prefixes, options.ranges) == (
        -1,
        2,
        (),
        ("campus",),
    )
    assert "keeps to 'campus'" in tshol(operator, "ranges", "remove", "campus", status=1)
    assert "not a site" in tshol(operator, "sites", "edit", "b.example", status=1)
    assert len(tshol(operator, "ranges", "list", "--json")) == 2


def test_ctrl_c_publishes_what_was_fetched(operator):
    site = operator.website(tree(1000))
    with running("crawl", site.url, "--delay", "0.1", "--data", operator.directory) as crawl:
        wait_until(operator.kept)
        crawl.send_signal(signal.SIGINT)
        assert crawl.wait(120) == 130
    assert tshol(operator, "status", "--json")["generation"]["pages"] == len(operator.kept())


@pytest.mark.slow
def test_start_serves_crawls_revisits_and_takes_new_sites(operator):
    first, second = operator.website({"/": article(1)}), operator.website({"/": article(2)})
    settings = (
        "[crawl]\npublish_minutes = 0.005\nrevisit_min_minutes = 0.01\nrevisit_max_days = 0.00001"
    )
    (operator.directory / "tshol.toml").write_text(f"{settings}\n[server]\nworkers = 1\n")
    with running(
        "start", first.url, "--port", 0, "--delay", 0, "--data", operator.directory
    ) as start:
        address = start.stdout.readline().split()[-1]
        wait_until(lambda: search(address, tibetan(1, 1))["exact_total"])
        assert "takes this on" in tshol(operator, "crawl", second.url)
        first.pages["/"] = article(3)
        for seed in (2, 3):
            wait_until(lambda seed=seed: search(address, tibetan(seed, 1))["exact_total"])
        start.terminate()
        assert start.wait(120) == 0


def test_the_demo_finds_what_it_suggests_and_touches_no_real_data(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("TSHOL_DATA", str(tmp_path / "real"))
    monkeypatch.setenv("TSHOL_OPENSEARCH", f"http://127.0.0.1:{closed_port()}")
    with running("demo", "--port", 0) as demo:
        address = re.search(r"http\S+", demo.stdout.readline())[0]
        shown = "".join(takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
        linked = []
        for link in re.findall(rf"{address}\S+", shown):
            with urlopen(link, timeout=60) as page:
                linked.append(page.read().decode())
        found = {query: search(address, query)["hits"] for query in THINGS_TO_TRY}
        demo.send_signal(signal.SIGINT)
        assert demo.wait(120) == 0
    assert len(shown.splitlines()) < 25
    translated, pdf, quotation = shown.split("\n\n")[1:4]
    assert "[ལྷ་སའི་ལོ་རྒྱུས]" in translated
    assert "verses.pdf · p. 2 · exact" in pdf and "[ཤེས་རབ་སྒྲོན་མེ]" in pdf
    assert "verses.pdf · p. 2" in quotation and "[པད་མ་]" in quotation and "[པདྨ་]" in quotation
    for page, name in zip(linked, ("lhasa.html", "verses.pdf", "verses.pdf"), strict=True):
        assert name in page
    assert all(found.values())
    assert any(hit["url"].endswith("train.html") and not hit["why"] for hit in found["拉薩"])
    assert found["བསྒྲིགས"][0]["url"].endswith("old-news.html")
    assert [path.name for path in tmp_path.rglob("*")] == ["temporary"]


@pytest.mark.slow
def test_fetch_gets_a_refused_page_in(operator):
    site = operator.website({**tree(2), "/robots.txt": "User-agent: *\nDisallow: /"})
    why = "its robots.txt forbids its start page"
    assert why in tshol(operator, "crawl", site.url, "--delay", "0")
    assert why in tshol(operator, "sites", "list") and why in tshol(operator, "status")
    assert "robots.txt forbids it" in tshol(operator, "fetch", site.url, status=1)
    del site.pages["/robots.txt"]
    assert tshol(operator, "fetch", site.url, "--json")["searchable"]


def test_a_site_that_answers_is_not_called_unreachable(operator):
    site = operator.website({})
    assert "has given no page: its start page" in tshol(operator, "crawl", site.url, status=1)


@pytest.mark.slow
def test_removing_a_site_twice_leaves_the_other_site_of_its_host(operator):
    home, blog = "http://a.example/", "http://a.example/blog/"
    operator.add(home)
    operator.add(blog)
    tshol(operator, "sites", "remove", home)
    assert f"Choose: {blog}" in tshol(operator, "sites", "remove", home, status=1)
    assert f"`tshol remove --site {home}`" in tshol(operator, "sites", "remove", "a.example")


@pytest.mark.slow
def test_explain_takes_a_document_by_its_path(operator, tmp_path):
    (book := tmp_path / "book.txt").write_text(tibetan(1), "utf-8")
    tshol(operator, "import", book)
    assert tshol(operator, "explain", book, "--json")["searchable"]
    tshol(operator, "remove", book)
    assert tshol(operator, "explain", book.as_uri(), "--json")["outcome"] == "removed"
