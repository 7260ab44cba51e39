import random
from contextlib import suppress

import pytest

from tests.support.import_export import TIBETAN
from tests.support.office import docx, epub, odt, paragraph, read, rtf_text, run, tei
from tshol.extract.documents import containers
from tshol.extract.documents.readers import read_document
from tshol.extract.extracted import Unreadable
from tshol.files.file_types import FileType, served_type

MAKERS = {
    FileType.DOCX: lambda runs: docx(paragraph(*map(run, runs))),
    FileType.ODT: lambda runs: odt(f"<text:p>{wrapped('text:span', runs)}</text:p>"),
    FileType.RTF: lambda runs: f"{{\\rtf1{''.join(f'{{{rtf_text(r)}}}' for r in runs)}}}".encode(),
    FileType.EPUB: lambda runs: epub({"a": f"<p>{wrapped('b', runs)}</p>"}),
    FileType.TEI: lambda runs: tei(f"<p>{wrapped('hi', runs)}</p>"),
}


def wrapped(tag, runs):
    return "".join(f"<{tag}>{text}</{tag}>" for text in runs)


@pytest.mark.parametrize("kind", MAKERS)
def test_text_is_the_same_however_runs_cut_it_and_whatever_its_label(kind):
    chance = random.Random(1)
    for label in ("", "text/html", "text/plain", "application/pdf", "application/msword") * 4:
        cuts = [0, *sorted(chance.sample(range(1, len(TIBETAN)), 12)), len(TIBETAN)]
        body = MAKERS[kind]([TIBETAN[a:b] for a, b in zip(cuts, cuts[1:], strict=False)])  # noqa: RUF007
        assert served_type(label, body) is kind
        assert read(body, content_type=label).text == TIBETAN


@pytest.mark.parametrize("kind", MAKERS)
def test_damage_is_reported_and_never_crashes(kind):
    chance = random.Random(2)
    for _ in range(150):
        body = bytearray(MAKERS[kind](["ཀ", "ཁ"]))
        at = chance.randrange(len(body))
        body[at : at + chance.choice([0, 1, 1, 1, 50])] = chance.randbytes(1)
        with suppress(Unreadable):
            read_document(kind, bytes(body), None)


def test_limits(monkeypatch):
    with pytest.raises(Unreadable, match="nested too deeply"):
        read(tei("<hi>" * 5000 + "</hi>" * 5000))
    with pytest.raises(Unreadable, match="nested too deeply"):
        read(tei("ཀ", "<bibl>" * 5000 + "</bibl>" * 5000))
    monkeypatch.setattr(containers, "MOST_UNPACKED_BYTES", 2**20)
    with pytest.raises(Unreadable, match="unpacks to more than 1 MB"):
        read_document(FileType.DOCX, docx(" " * 2**20), None)


def test_an_error_page_under_a_documents_label_is_a_page():
    assert read(b"<html><title>Gone</title>", content_type=FileType.DOCX.value).title == "Gone"


def test_a_style_sheet_counts_once_however_many_chapters_use_it(monkeypatch):
    monkeypatch.setattr(containers, "MOST_UNPACKED_BYTES", 2**20)
    chapters = dict.fromkeys("abc", '<link rel="stylesheet" href="s.css"/><p>ཀ</p>')
    book = epub(chapters, **{"OPS/s.css": " " * 2**19})
    assert read_document(FileType.EPUB, book, None).text == "ཀ\n\nཀ\n\nཀ"
