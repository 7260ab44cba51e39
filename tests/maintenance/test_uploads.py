import random
import secrets
import unicodedata
from urllib.parse import quote

import pytest

from tests.support.websites import tibetan
from tshol.errors import TsholError
from tshol.maintenance.removal_preview import known_address
from tshol.maintenance.uploads import Batch, clean_path, import_uploads, undo_changes
from tshol.store import pages
from tshol.store.database import Store
from tshol.store.erasure import erase_page


def test_pieces_that_come_twice_make_the_same_file(tmp_path):
    rng = random.Random(1)
    for number in range(20):
        batch, content, offset = Batch(tmp_path, f"{number:016x}"), rng.randbytes(200), 0
        while offset < len(content):
            for _ in range(rng.randint(1, 2)):
                size = rng.randint(1, 60)
                batch.write("a/b", offset, content[offset : offset + size])
            offset += size
        assert [file.read_bytes() for file in batch.files()] == [content]
    with pytest.raises(TsholError, match="incomplete"):
        batch.write("a/b", 201, b"x")


def test_names_stay_in_their_folder_and_fit_the_disk():
    for name in ("../x", "a/ .. /x", "a\\..\\x", "", ".", "a\0"):
        with pytest.raises(TsholError):
            clean_path(name)
    assert str(clean_path("/a\\" + unicodedata.normalize("NFD", "sūtra.txt"))) == "a/sūtra.txt"
    one, other = (clean_path(f"{'བཀའ་' * 50}{number}.pdf") for number in (1, 2))
    assert one != other and one.suffix == ".pdf" and len(bytes(one)) <= 255


@pytest.mark.parametrize(
    ("base_url", "root"),
    [("", "file:///uploads/"), ("https://a.example/b", "https://a.example/b/")],
)
def test_an_address_lasts_from_one_upload_to_the_next(tmp_path, base_url, root):
    seen = []
    for number, seed in enumerate((1, 1, 2)):
        batch = Batch(tmp_path, f"{number:016x}")
        batch.write("my books/a#1.txt", 0, tibetan(seed).encode())
        (file,) = import_uploads(tmp_path, batch.folder, "shelf", base_url, lambda *_: None)
        assert file.urls == [f"{root}shelf/my%20books/a%231.txt"]
        seen.append((len(file.changes), file.report.unchanged, file.report.changed))
    assert seen == [(1, 0, 0), (0, 1, 0), (1, 0, 1)]


def upload(directory, files):
    batch = Batch(directory, secrets.token_hex(8))
    for name, text in files.items():
        batch.write(name, 0, text.encode())
    found = import_uploads(directory, batch.folder, "", "", lambda *_: None)
    return [change for file in found for change in file.changes]


def volume(*seeds):
    return "\n".join(f"{{D{n}}}{tibetan((n, seed), 8)}" for n, seed in enumerate(seeds, 1))


def shown(store):
    stored = (pages.find(store, url) for url in pages.addresses(store).values())
    return {page.url: page.text for page in stored if not page.hidden}


def test_undoing_uploads_in_turn_passes_through_each_earlier_state(tmp_path):
    rng, steps = random.Random(1), []
    with Store(tmp_path) as store:
        for step in range(6):
            files = {
                "a.txt": tibetan(step),
                "volume.txt": volume(0, *[step] * rng.randint(1, 3)),
                f"{step}.txt": tibetan(step + 10),
            }
            before, chosen = shown(store), dict(rng.sample(sorted(files.items()), 2))
            steps.append((before, upload(tmp_path, chosen)))
        for before, changes in reversed(steps):
            undone = undo_changes(store, changes)
            assert not undone.changed_since
            for url in undone.to_erase:
                erase_page(store, pages.id_of(store, url))
            assert shown(store) == before
        assert not pages.addresses(store)


def test_an_undo_leaves_what_a_later_upload_has_changed(tmp_path):
    first = upload(tmp_path, {"a.txt": tibetan(1), "volume.txt": volume(1, 1)})
    upload(tmp_path, {"volume.txt": volume(1, 2)})
    with Store(tmp_path) as store:
        undone = undo_changes(store, first)
    assert undone == (["file:///uploads/a.txt"], [], ["file:///uploads/volume.txt"])


def test_an_upload_is_known_by_the_path_that_the_console_shows(tmp_path):
    upload(tmp_path, {"དཔེ་ཆ/v 1.txt": volume(1, 1), "a.example/b.txt": tibetan(1)})
    url = f"file:///uploads/{quote('དཔེ་ཆ/v 1.txt')}"
    with Store(tmp_path) as store:
        for start in ("", "file:///uploads/"):
            for part in ("", "#D2"):
                assert known_address(store, f"{start}དཔེ་ཆ/v 1.txt{part}") == url + part
        assert known_address(store, "a.example/b.txt") == "a.example/b.txt"
        with pytest.raises(TsholError, match=r"(?s)a file's name.*uploads/a\.example/b\.txt"):
            known_address(store, "b.txt")
