import random
import unicodedata

import pytest

from tests.support.websites import tibetan
from tshol.errors import TsholError
from tshol.maintenance.uploads import Batch, clean_path, import_uploads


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
        seen.append((len(file.new_urls), file.report.unchanged, file.report.changed))
    assert seen == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
