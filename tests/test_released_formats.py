"""What each released version stored opens whole. scripts/write_format_fixture.py wrote these."""

import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

import tshol
from tests.support import fixture_sites
from tests.support.collections import run_tshol
from tests.support.web import PASSWORD, Client
from tests.support.websites import Operator, article, html, tibetan
from tshol.crawl.admin import sites
from tshol.store import pages
from tshol.urls.page_keys import page_key
from tshol.vocabulary.edit import list_terms
from tshol.web.console.auth import Auth

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("format-*"))
NEWS, LOST = fixture_sites.NEWS, fixture_sites.LOST


def command(directory, *arguments, **options):
    done = run_tshol("--data", directory, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=FIXTURES, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def answers(folder):
    return json.loads((folder / "answers.json").read_text("utf-8"))


@pytest.fixture(params=["directory", "backup"])
def data(request, folder, tmp_path):
    if request.param == "backup":
        command(tmp_path / "data", "restore", folder / "backup.tar.xz")
    else:
        with tarfile.open(folder / "data.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    return tmp_path / "data"


def as_released(now, then):
    """The fields that the release had; more may have been added since."""
    if isinstance(then, dict):
        return {name: as_released(now[name], value) for name, value in then.items()}
    if isinstance(then, list):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_everything_stored_is_there(data, answers):
    for query, then in answers["search"].items():
        now = tshol.open(data).search(query)
        assert now.exact_total == then["exact_total"]
        assert now.hits[0].url == then["hits"][0]["url"]
    printed = {
        "export": list(map(json.loads, command(data, "export").splitlines())),
        "sites": json.loads(command(data, "sites", "list", "--json")),
        "candidates": json.loads(command(data, "sites", "candidates", "--json")),
        "ranges": json.loads(command(data, "ranges", "list", "--json")),
    }
    for name, now in printed.items():
        assert as_released(now, answers[name]) == answers[name]
    assert Auth(data).sign_in(PASSWORD)
    with Operator(data) as operator:
        assert operator.settings.server.name == "The library"
        for then in answers["explain"]:
            del then["next_due"]  # It is never earlier than the present.
            now = asdict(operator.explain(then["url"], ""))
            for each in (then, now):  # Only what follows the colon is stored; the rest is wording.
                each["reason"] = each["reason"].rpartition(": ")[2]
            assert as_released(now, then) == then
        deleted = pages.find(operator.store, f"{NEWS}/deleted")
        assert deleted.text == tibetan("deleted")
        assert pages.original(operator.store, deleted.id).body.decode() == article("deleted")
        assert "buttertea" in list_terms(operator.store, "ཇ་སྲུབ་མ")[0].en
        assert "Lhasa" not in {name for entry in list_terms(operator.store) for name in entry.en}


def test_every_version_is_there_and_its_citation_opens(data, answers):
    # Format 1 kept only the current one.
    then = answers.get("versions") or answers["export"]
    now = [json.loads(line) for line in command(data, "export", "--all-versions").splitlines()]
    for version in then:
        assert any(version.items() <= each.items() for each in now)
    searcher = tshol.open(data)
    for version in then:
        if version["url"].startswith("https://library.example/"):
            cited = searcher.snapshot(page_key(version["url"]), version=version["sha256"])
            assert cited.text == version["text"]


def test_the_crawl_goes_on_where_it_was(data):
    with Operator(data) as operator:
        assert sites.confirm_losses(operator.store, operator.settings.crawl, LOST) == 4
        assert not [url for url in operator.kept() if url.startswith(LOST)]
        proxy = operator.website(fixture_sites.second_state())
        proxy.pages[f"{NEWS}/later"] = article("early")
        operator.configure(proxy=proxy.origin)
        sites.try_again(operator.store, sites.find_site(operator.store, NEWS))
        operator.crawl()
        # The page that named /later as canonical gives way to it.
        assert operator.explain(NEWS, "/later").outcome == "kept"
        assert operator.explain(NEWS, "/early").outcome == "duplicate"
        proxy.pages[f"{NEWS}/story"] = html(tibetan("story", 7))
        operator.crawl(refresh=True)
        assert "a version of" in operator.explain(NEWS, "/story?print=1").reason
        assert f"{NEWS}/erased" not in proxy.paths


def test_a_repost_folds_into_a_page_stored_earlier(data, answers):
    (tea,) = (page for page in answers["export"] if page["url"].endswith("/tea"))
    command(data, "import", "-", input=json.dumps(tea | {"url": "https://blog.example/tea"}))
    assert [hit.repost_count for hit in tshol.open(data).search("ཇ་སྲུབ་མ").hits[:1]] == [1]


@pytest.mark.parametrize("command_name", ["search", "serve", "start"])
def test_the_index_is_brought_up_to_date_unasked(folder, answers, tmp_path, command_name):
    with tarfile.open(folder / "data.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    data, (query, then) = tmp_path / "data", next(iter(answers["search"].items()))
    if command_name == "search":
        now = json.loads(command(data, "search", query, "--json"))
    else:
        with Operator(data) as operator:
            for site in sites.list_sites(operator.store):
                sites.set_paused(operator.store, site.url, True)
        arguments = [sys.executable, "-m", "tshol", command_name, "--port", "0", "--data", data]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            try:
                now = (
                    Client(server.stdout.readline().split()[-1]).get("/api/search", q=query).json()
                )
            finally:
                server.terminate()
    assert now["hits"][0]["url"] == then["hits"][0]["url"]
    assert "1 generation of" in command(data, "check")


@pytest.mark.slow
def test_a_page_that_format_1_failed_to_remove_waits_for_the_operator(tmp_path):
    with tarfile.open(FIXTURES[0] / "data.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    data, copy, url = tmp_path / "data", tmp_path / "copy", "https://library.example/tea"
    with closing(sqlite3.connect(data / "store.sqlite", isolation_level=None)) as db:
        db.execute("INSERT INTO removals VALUES ('library.example/tea/', 0)")
    assert url not in command(data, "export")
    command(data, "backup", tmp_path / "b.tar")

    command(copy, "restore", tmp_path / "b.tar")
    assert url not in command(copy, "search", "ཇ་སྲུབ་མ")
    command(copy, "remove", "--undo", url)
    assert url in command(copy, "search", "ཇ་སྲུབ་མ")

    command(data, "remove", url)
    command(data, "restore", tmp_path / "b.tar", "--force")
    command(data, "remove", "--undo", url)
    assert url not in command(data, "export", "--all-versions")
