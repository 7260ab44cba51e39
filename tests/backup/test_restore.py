import io
import shutil
import tarfile
from dataclasses import replace

import pytest

from tests.support.import_export import TIBETAN, exported, import_into, jsonl, write
from tshol.backup.archive import MANIFEST, Manifest
from tshol.backup.create import write_backup
from tshol.backup.restore import restore_backup
from tshol.errors import TsholError
from tshol.index.cluster.prefix import PREFIX_FILE, recorded_prefix
from tshol.store.database import STORE_FILE, Store
from tshol.web.console.auth import Auth

OWN_FILES = {"tshol.toml": "[crawl]\ndelay = 3\n", "encodings/བོད.tsv": "code\ttext\n"}


def make_data(directory, text=TIBETAN, prefix="original"):
    page = {"url": "https://a.example/", "text": text}
    import_into(directory, write(directory.with_name("in.jsonl"), jsonl(page)))
    with Store(directory) as store:
        store.set_fact("identity", "old")
    write(directory / PREFIX_FILE, prefix)
    return directory


def facts(directory):
    with Store(directory) as store:
        return store.fact("identity"), recorded_prefix(directory)


@pytest.fixture
def data(tmp_path):
    directory = make_data(tmp_path / "data")
    for name, content in {**OWN_FILES, "index/1/segment": "derived"}.items():
        write(directory / name, content)
    (directory / "tshol.toml").chmod(0o600)
    return directory


@pytest.fixture
def archive(tmp_path, data):
    write_backup(data, tmp_path / "backup.tar")
    return tmp_path / "backup.tar"


@pytest.mark.parametrize("name", ["b.tar", "b.tar.gz", "b.tar.zst"])
def test_a_restored_copy_is_identical(tmp_path, data, name):
    write_backup(data, tmp_path / name)
    assert (tmp_path / name).stat().st_mode & 0o077 == 0
    copy = tmp_path / "copy"
    restored = restore_backup(tmp_path / name, copy)
    assert set(restored.manifest.files) == {STORE_FILE, PREFIX_FILE, *OWN_FILES}
    assert exported(copy) == exported(data)
    assert {name: (copy / name).read_text() for name in OWN_FILES} == OWN_FILES
    assert (copy / "tshol.toml").stat().st_mode & 0o077 == 0


def test_the_console_keeps_its_password_and_no_session(tmp_path, data):
    Auth(data).set_password("a long password")
    token = Auth(data).sign_in("a long password").token
    manifest = write_backup(data, tmp_path / "b.tar")
    assert [name for name in manifest.files if "console" in name] == ["console/password"]
    restore_backup(tmp_path / "b.tar", data, force=True)
    assert Auth(data).find_session(token) is None
    assert Auth(data).sign_in("a long password")


def test_a_backup_neither_waits_for_a_writer_nor_sees_its_work(tmp_path, data):
    with Store(data) as store:
        store.set_fact("committed", 1)
        with store.write():
            store.set_fact("uncommitted", 1)
            write_backup(data, tmp_path / "b.tar")
    restore_backup(tmp_path / "b.tar", tmp_path / "copy")
    with Store(tmp_path / "copy") as copy:
        assert (copy.fact("committed"), copy.fact("uncommitted")) == (1, None)


def test_backups_kept_in_the_data_directory_are_left_out(data):
    write_backup(data, data / "monday.tar.gz")
    assert "monday.tar.gz" not in write_backup(data, data / "tuesday.tar").files


def test_a_backup_replaces_only_a_backup(data, archive):
    assert write_backup(data, archive).pages == 1
    with pytest.raises(TsholError, match="is not a backup"):
        write_backup(data, data / STORE_FILE)


def test_cluster_indices_stay_with_their_directory(tmp_path, data, archive):
    restore_backup(archive, tmp_path / "copy")
    assert facts(tmp_path / "copy") == (None, None)
    restore_backup(archive, tmp_path / "heir", take_over=True)
    assert facts(tmp_path / "heir") == (None, "original")
    shutil.rmtree(data)
    restore_backup(archive, data)
    assert facts(data) == (None, "original")
    restore_backup(archive, make_data(tmp_path / "other", prefix="other"), force=True)
    assert facts(tmp_path / "other") == (None, "other")


def test_existing_data_is_replaced_only_when_forced_and_idle(tmp_path, archive):
    other = make_data(tmp_path / "other", "other text")
    with pytest.raises(TsholError, match="already holds data"):
        restore_backup(archive, other)
    with Store(other), pytest.raises(TsholError, match="is in use"):
        restore_backup(archive, other, force=True)
    assert exported(other)[0]["text"] == "other text"
    restore_backup(archive, other, force=True)
    assert exported(other)[0]["text"] == TIBETAN


def test_an_empty_store_is_no_obstacle_but_other_settings_are(tmp_path, archive):
    Store(tmp_path / "tried").close()
    assert restore_backup(archive, tmp_path / "tried").pages == 1
    write(tmp_path / "set/tshol.toml", "# mine")
    with pytest.raises(TsholError, match=r"already holds data \(tshol.toml\)"):
        restore_backup(archive, tmp_path / "set")


def test_a_ruined_store_can_be_restored_over(data, archive):
    write(data / STORE_FILE, b"rubbish" * 999)
    restore_backup(archive, data, force=True)
    assert exported(data)[0]["text"] == TIBETAN


def with_manifest(**changes):
    def change(content):
        with tarfile.open(fileobj=io.BytesIO(content)) as tar:
            manifest = replace(Manifest.decode(tar.extractfile(MANIFEST)), **changes).encode()
        member = tarfile.TarInfo(MANIFEST)
        member.size = len(manifest)
        return member.tobuf() + manifest + bytes(2048)

    return change


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content.replace(b"delay = 3", b"delay = 4"), "checksum"),
        (lambda content: b"", "not a tshol backup"),
        (with_manifest(), "is missing"),
        (with_manifest(files={"../outside": [0, ""]}), "outside the data directory"),
        (with_manifest(files=[]), "manifest cannot be read"),
        (with_manifest(store_version=999), "newer tshol"),
    ],
)
def test_a_bad_archive_changes_nothing(tmp_path, archive, damage, cause):
    other = make_data(tmp_path / "other", "other text")
    archive.write_bytes(damage(archive.read_bytes()))
    with pytest.raises(TsholError, match=cause):
        restore_backup(archive, other, force=True)
    assert exported(other)[0]["text"] == "other text"
    assert not (other / "tshol.toml").exists()
