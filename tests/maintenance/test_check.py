"""Damage is found, named and survivable."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing, contextmanager, suppress

import pytest

import tshol
from tests.support.collections import build_collection, remove, run_tshol, store_pages
from tests.support.import_export import export_to, exported
from tests.support.web import served
from tests.support.websites import Operator, html, tibetan, tree
from tshol.backup.create import write_backup
from tshol.backup.restore import restore_backup
from tshol.collection import Collection
from tshol.crawl.admin.sites import list_sites
from tshol.crawl.admin.status import crawl_status
from tshol.errors import DamagedIndexError, user_message
from tshol.exporting.filters import ExportFilter
from tshol.exporting.pipeline import export_pages
from tshol.index.embedded import integrity
from tshol.maintenance.check import check
from tshol.settings import load_settings
from tshol.store import pages
from tshol.store.database import STORE_FILE, Store
from tshol.store.integrity import is_file_damaged
from tshol.store.page_types import text_hash
from tshol.urls.page_keys import page_key
from tshol.vocabulary.edit import add_term, list_terms

FLIPS = int(os.environ.get("TSHOL_TEST_FLIPS", 60))
IMPORTED = "https://books.example/1"


def command(directory, *arguments, status=0):
    done = run_tshol(*arguments, "--data", directory)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Crawled and imported pages, earlier versions, a hidden page, a removal, two generations."""
    with Operator(tmp_path_factory.mktemp("sound") / "data") as operator:
        site = operator.website(tree(8))
        operator.crawl(site)
        store_pages(operator.store, [{"url": IMPORTED, "text": tibetan(n)} for n in "ab"])
        remove(operator.settings, f"{site.origin}/n/7")
        operator.publish()
        site.pages |= {"/n/1": html(tibetan(1, 7)), "/n/2": 404, "/n/3": html(tibetan("other"))}
        operator.crawl(refresh=True)
        add_term(operator.store, "ཇ་སྲུབ་མ", {"en": ["butter tea"]})
        operator.publish()
    return operator.directory, site.origin


@pytest.fixture
def data(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "data")


def zero_text(data, url):
    with Store(data) as store:
        packed = pages.find(store, url).packed_text
    content = (data / STORE_FILE).read_bytes()
    assert packed in content
    (data / STORE_FILE).write_bytes(content.replace(packed, packed[:40] + bytes(64) + packed[104:]))


def test_a_damaged_page_is_named_and_the_rest_goes_on(data, tmp_path):
    command(data, "backup", tmp_path / "good.tar")
    good, before = (tmp_path / "good.tar").read_bytes(), exported(data)
    assert "Sound: 8 pages, 2 earlier versions and 2 generations" in command(data, "check")
    zero_text(data, IMPORTED)

    report = json.loads(command(data, "check", "--json", status=1))
    assert report["damaged"] == [{"url": IMPORTED, "part": "its text"}]
    for flags in ([], ["--damaged"]):
        assert IMPORTED in command(data, "backup", tmp_path / "good.tar", *flags, status=1)
    assert (tmp_path / "good.tar").read_bytes() == good
    assert IMPORTED in command(data, "export", "-o", tmp_path / "rest.jsonl", status=1)
    assert len((tmp_path / "rest.jsonl").read_bytes().splitlines()) == len(before) - 1
    assert tibetan("a") in {line["text"] for line in exported(data, all_versions=True)}
    assert IMPORTED in command(data, "index", "--rebuild", status=1)
    build_collection(data, [{"text": "ཀ"}])
    assert tshol.open(data).generation().pages == len(before)

    command(data, "backup", tmp_path / "bad.tar", "--damaged")
    assert IMPORTED in command(tmp_path / "copy", "restore", tmp_path / "bad.tar", status=1)
    command(data, "restore", tmp_path / "good.tar", "--force")
    assert "is sound" in command(data, "restore", tmp_path / "bad.tar", "--force", status=1)
    assert exported(data) == before


@pytest.mark.parametrize("index", ["there", "lost"])
def test_a_repair_takes_a_text_from_the_index_or_its_original(data, sound, index):
    before = {line["url"]: line["text"] for line in exported(data)}
    for url in (IMPORTED, f"{sound[1]}/n/1"):
        zero_text(data, url)
    if index == "lost":
        shutil.rmtree(data / "index")
        del before[IMPORTED]
    assert ("given up" in command(data, "check", "--repair")) == (index == "lost")
    assert {line["url"]: line["text"] for line in exported(data)} == before
    assert tibetan("a") in {line["text"] for line in exported(data, all_versions=True)}


def test_a_changed_name_in_the_vocabulary_is_noticed(data):
    with closing(sqlite3.connect(data / STORE_FILE)) as db, db:
        db.execute("UPDATE vocabulary_changes SET written = 'bitter tea' WHERE kind = 'en'")
    assert "the table of vocabulary is damaged" in command(data, "check", status=1)


@pytest.mark.parametrize("left", [b"", bytes(16384), None], ids=["emptied", "zeroed", "deleted"])
def test_a_lost_store_is_never_taken_for_a_new_one(data, tmp_path, left):
    write_backup(data, tmp_path / "good.tar")
    good, path = (tmp_path / "good.tar").read_bytes(), data / STORE_FILE
    path.unlink()
    if left is not None:
        path.write_bytes(left)
    for arguments in (["backup", tmp_path / "good.tar"], ["index"], ["sites", "add", "a.example"]):
        assert "The store is damaged" in command(data, *arguments, status=1)
    assert (tmp_path / "good.tar").read_bytes() == good
    assert tshol.open(data).search("བོད").total
    command(data, "restore", tmp_path / "good.tar", "--force")
    command(data, "check")


INDEX_DAMAGE = [
    (name, damage)
    for name in ("live.json", "withheld.json", "2/generation.json", "2/records", "2/terms/*.idx")
    for damage in ("emptied", "deleted")
] + [("2/records", "cut"), ("2/records", "flipped"), ("2/assets/syllable-keys", "flipped")]


def spoil(path, damage, rng=random):
    content, status = bytearray(path.read_bytes()), path.stat()
    if damage == "deleted":
        path.unlink()
    elif damage == "flipped":
        with path.open("r+b") as file:
            file.seek(at := rng.randrange(len(content)))
            file.write(bytes([content[at] ^ 1 << rng.randrange(8)]))
        # As on a failing disk, the file's time does not show it.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    else:
        os.truncate(path, len(content) // 2 * (damage == "cut"))


@pytest.mark.parametrize(("name", "damage"), INDEX_DAMAGE)
def test_a_damaged_index_fails_closed_and_a_publish_mends_it(data, name, damage):
    running = tshol.open(data)
    before = running.search("བོད").total
    spoil(next((data / "index").glob(name)), damage)
    for ask in (running.verify, lambda: tshol.open(data).search("བོད")):
        with pytest.raises(DamagedIndexError, match="--rebuild"):
            ask()
    assert check(load_settings(data), lambda done, total: None).index_faults
    with Collection(load_settings(data)) as collection:
        collection.publish()
    assert running.search("བོད").total == before


def test_health_checks_read_through_a_large_index_in_steps(data, monkeypatch):
    monkeypatch.setattr(integrity, "_CHUNK_BYTES", 256)
    monkeypatch.setattr(integrity, "_READ_ON_OPENING", 0)
    with Collection(load_settings(data)) as collection:
        collection.publish(rebuild=True)
    spoil(next(data.glob("index/3/terms/*.pos")), "flipped")
    searcher = tshol.open(data)
    with pytest.raises(DamagedIndexError):
        for _ in range(1000):
            searcher.verify()
    with pytest.raises(DamagedIndexError):
        tshol.open(data).search("བོད")


@pytest.mark.slow
def test_a_running_server_reports_damage_and_recovers_after_a_rebuild(data, sound):
    with served(data) as site:
        assert site.get("/healthz").status == 200
        spoil(data / "index/2/records", "cut")
        assert [site.get(path, q="བོད").status for path in ("/api/search", "/healthz")] == [503] * 2
        (data / "index/withheld.json").write_bytes(b"")
        command(data, "remove", f"{sound[1]}/n/4")
        assert [site.get(path, q="བོད").status for path in ("/api/search", "/healthz")] == [200] * 2


@contextmanager
def clear_error(directory):
    """Lets through any failure that a user would see as a traceback."""
    try:
        yield
    except Exception as error:
        if user_message(error) is None and not is_file_damaged(directory):
            raise


def flip_a_used_byte(path, rng):
    content = bytearray(path.read_bytes())
    while not any(content[max(0, (at := rng.randrange(len(content))) - 2) : at + 2]):
        pass
    content[at] ^= 1 << rng.randrange(8)
    path.write_bytes(content)


def answers(directory, origin):
    searcher = tshol.open(directory)
    earlier = searcher.snapshot(page_key(f"{origin}/n/1"), version=text_hash(tibetan(1)))
    return earlier, [searcher.search(q, narrow=True) for q in ("བོད", "butter tea", "ཡིན་པ་རེད")]


@pytest.mark.slow
def test_a_flipped_bit_in_the_store_gives_the_right_text_or_a_clear_error(sound, tmp_path):
    right, rng = exported(sound[0], all_versions=True), random.Random(1)
    for trial in range(FLIPS):
        data = shutil.copytree(sound[0], tmp_path / str(trial) / "data")
        settings, named, lines = load_settings(data), [], None
        flip_a_used_byte(data / STORE_FILE, rng)
        report = check(settings, lambda done, total: None)
        with clear_error(data):
            everything, file = ExportFilter.parse(settings, all_versions=True), data.with_name("x")
            export_pages(data, everything, file, None, lambda done, total: None, named.append)
            lines = list(map(json.loads, file.read_bytes().splitlines()))
        if lines is not None:
            assert [line for line in lines if line not in right] == []
            assert named or lines == right
        assert lines == right or not report.is_sound
        with clear_error(data):
            export_to(data, data.with_name("x.warc"), all_versions=True)
        with clear_error(data), Store(data) as store:
            list_sites(store), crawl_status(store), list_terms(store, "tea")
        with clear_error(data), Collection(settings) as collection:
            collection.publish(rebuild=True)
            texts = {page.text for page in tshol.open(data).matching_pages("ཡིན་པ")}
            assert texts <= {line["text"] for line in right}
        with clear_error(data):
            remove(settings, IMPORTED)
        shutil.rmtree(data)


@pytest.mark.slow
def test_a_flipped_bit_in_the_index_gives_the_right_answer_or_a_clear_error(data, sound):
    right, rng, refused = answers(data, sound[1]), random.Random(2), 0
    files = [path for path in (data / "index").rglob("*") if path.is_file() and path.stat().st_size]
    for path in rng.choices(sorted(files), k=FLIPS * 2):
        content = path.read_bytes()
        spoil(path, "flipped", rng)
        try:
            assert answers(data, sound[1]) == right
        except DamagedIndexError:
            refused += 1
        with path.open("r+b") as file:
            file.write(content)
    assert refused > FLIPS // 2
    assert answers(data, sound[1]) == right


@pytest.mark.slow
@pytest.mark.parametrize("name", ["b.tar", "b.tar.gz", "b.tar.zst"])
def test_a_flipped_bit_in_a_backup_restores_rightly_or_not_at_all(sound, tmp_path, name):
    right, rng, archive = exported(sound[0], all_versions=True), random.Random(3), tmp_path / name
    write_backup(sound[0], archive)
    content = archive.read_bytes()
    for trial in range(FLIPS):
        archive.write_bytes(content)
        flip_a_used_byte(archive, rng)
        with suppress(tshol.TsholError):
            restore_backup(archive, tmp_path / str(trial))
        if (tmp_path / str(trial) / STORE_FILE).exists():
            assert exported(tmp_path / str(trial), all_versions=True) == right


@pytest.mark.parametrize("content", [b"", b"x" * 5000])
def test_a_store_that_cannot_be_opened_is_not_called_sound_or_repairable(data, content):
    (data / STORE_FILE).write_bytes(content)
    said = command(data, "check", status=1)
    assert said.startswith("The store")
    assert ("Sound" in said, "--repair" in said, said.count("restore --force")) == (False, False, 1)
