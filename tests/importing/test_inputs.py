import gzip
import os

import pytest

from tests.support.documents import HEADLINE, PARAGRAPHS, make_pdf
from tests.support.import_export import TIBETAN, exported, html, import_into, write
from tests.support.office import docx, paragraph, run, zipped
from tshol.errors import TsholError
from tshol.importing import inputs
from tshol.store import pages
from tshol.store.database import Store


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def urls(data):
    return [page["url"] for page in exported(data)]


def test_a_saved_page_is_extracted_and_its_original_kept(tmp_path, data):
    body = html(head='<meta name="robots" content="noindex, noarchive">')
    path = write(tmp_path / "ལྷ་ས (1).HTM", body)
    import_into(data, path)
    (page,) = exported(data)
    assert (page["url"], page["title"], page["text"]) == (path.as_uri(), "ལྷ་ས", TIBETAN)
    assert page["noarchive"]
    with Store(data) as store:
        assert pages.original(store, pages.find(store, page["url"]).id).body == body.encode()


@pytest.mark.parametrize(
    "label",
    ['charset="gb2312"', 'http-equiv="Content-Type" content="text/html; charset=GB2312"'],
)
def test_a_page_saved_as_utf8_may_still_declare_gb2312(tmp_path, data, label):
    text = f"{TIBETAN} 拉萨是一座古城。"
    body = html(text=text).replace('charset="utf-8"', label)
    import_into(data, write(tmp_path / "a.html", body.encode()))
    (page,) = exported(data)
    assert (page["title"], page["text"]) == ("ལྷ་ས", text)


def test_a_markdown_heading_is_a_title_without_its_mark(tmp_path, data):
    import_into(data, write(tmp_path / "a.md", f"# {HEADLINE}\n\n{TIBETAN}"))
    assert exported(data)[0]["title"] == HEADLINE


def test_a_mirror_gets_the_addresses_of_its_site(tmp_path, data):
    for name in ("index.html", "bo/index.html", "bo/བོད a.html", "read.php?id=3&x=%D6", "z.html.gz"):
        body = html().encode()
        write(tmp_path / "site" / name, gzip.compress(body) if name.endswith(".gz") else body)
    import_into(data, tmp_path / "site", base_url="https://a.example")
    assert urls(data) == [
        "https://a.example/",
        "https://a.example/bo/",
        "https://a.example/bo/%E0%BD%96%E0%BD%BC%E0%BD%91%20a.html",
        "https://a.example/read.php?id=3&x=%D6",
        "https://a.example/z.html",
    ]


def test_a_browser_says_where_it_saved_a_page_from(tmp_path, data):
    write(tmp_path / "saved/a.html", "<!-- saved from url=(0019)https://a.example/x -->" + html())
    write(tmp_path / "saved/a_files/advert.html", html())
    import_into(data, tmp_path / "saved")
    assert urls(data) == ["https://a.example/x"]


def test_the_other_files_of_a_folder_are_passed_over(tmp_path):
    page = write(tmp_path / "a.html", html())
    for name in ("a.css", "manifest.json", "robots.txt", ".git/a.html", "data/notes.txt"):
        write(tmp_path / name, '{"a": 1}')
    write(tmp_path / "broken.tar.gz", b"\x1f\x8b\x08 broken")
    os.mkfifo(tmp_path / "pipe.txt")
    assert import_into(tmp_path / "data", tmp_path).skipped == 0
    assert urls(tmp_path / "data") == [page.as_uri()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_text_file_as_notepad_saves_it(tmp_path, data, encoding):
    text = f"{TIBETAN}\n\n拉萨是一座古城。"
    import_into(data, write(tmp_path / "a.txt", text.replace("\n", "\r\n").encode(encoding)))
    assert exported(data)[0]["text"] == text


def test_unreadable_documents_are_reported_and_the_rest_stored(tmp_path, data, monkeypatch):
    monkeypatch.setattr(inputs, "MOST_MARKUP_BYTES", 1000)
    refresh = '<meta http-equiv="refresh" content="0; url=https://a.example/">'
    write(tmp_path / "in/big.html", html(text=TIBETAN * 9))
    write(tmp_path / "in/broken.pdf", "%PDF-1.4 and no more")
    write(tmp_path / "in/empty.html", "")
    write(tmp_path / "in/good.html", html())
    write(tmp_path / "in/moved.html", html(text="Moved", head=refresh))
    report = import_into(data, tmp_path / "in")
    assert report.added == 1
    reasons = {problem.place.rpartition("/")[2]: problem.reason for problem in report.problems}
    assert list(reasons) == ["big.html", "broken.pdf", "empty.html", "moved.html"]
    assert "larger than the limit" in reasons["big.html"]
    assert "PDF" in reasons["broken.pdf"]
    assert "redirects" in reasons["moved.html"]


def test_a_pdf_is_stored_unless_its_text_is_rubbish(tmp_path, data):
    write(tmp_path / "in/book.PDF", make_pdf(PARAGRAPHS, HEADLINE))
    write(tmp_path / "in/rubbish.pdf", make_pdf(["ོབད་ིཀྱ་ྐསད་ིཡག་ོླསབ་ོྦྱསང་ེབྱད།"] * 5))
    (problem,) = import_into(data, tmp_path / "in").problems
    assert "rubbish.pdf" in problem.place and "not valid Tibetan" in problem.reason
    assert [(p["title"], p["text"]) for p in exported(data)] == [(HEADLINE, " ".join(PARAGRAPHS))]


@pytest.mark.parametrize("more", [-1, 0, 1, 70_000])
def test_a_file_is_read_to_its_end(tmp_path, data, more):
    text = "a " * 40_000 + "b" * (inputs._USUAL_BYTES - 80_000 + more)
    import_into(data, write(tmp_path / "long.txt", text))
    assert exported(data)[0]["text"] == text


def test_a_name_that_is_not_utf8(tmp_path, data):
    write(tmp_path / "in" / os.fsdecode("拉萨.html".encode("gbk")), html())
    import_into(data, tmp_path / "in")
    assert urls(data)[0].endswith("/%C0%AD%C8%F8.html")


def test_a_missing_or_unknown_file_is_refused(tmp_path, data):
    with pytest.raises(TsholError, match=r"absent\.jsonl does not exist"):
        import_into(data, tmp_path / "absent.jsonl")
    with pytest.raises(TsholError, match=r"a\.doc: an old Word file: save it as \.docx"):
        import_into(data, write(tmp_path / "a.doc", b"\xd0\xcf\x11\xe0"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("達賴喇嘛與班禪在拉薩見面。", "big5"),
        ("達賴喇嘛與班禪在拉薩見面。", "gbk"),
        ("西藏的历史和文化源远流长。", "gbk"),
    ],
)
def test_chinese_prose_in_big5_or_gbk(tmp_path, data, text, encoding):
    import_into(data, write(tmp_path / "a.txt", text.encode(encoding)))
    assert [page["text"] for page in exported(data)] == [text]


def test_every_file_of_a_folder_is_accounted_for(tmp_path, data):
    book = docx(paragraph(run(TIBETAN)))
    stored = {"a.docx": book, "no suffix": book, "really.doc": rb"{\rtf1 text}", "p.html": html()}
    skipped = {"cut.docx": book[:99], "cut.txt.gz": gzip.compress(book)[:99], "cut.wacz": b"PK"}
    passed = {"old.doc": b"\xd0\xcf\x11\xe0", "a.zip": zipped({"a.docx": book}), "a.xml": "<rss/>"}
    passed |= dict.fromkeys(("a.png", ".hidden", "~$a.docx", "p_files/b/c.html"), "x")
    for name, content in (stored | skipped | passed).items():
        write(tmp_path / "in" / name, content)
    report = import_into(data, tmp_path / "in")
    names = [
        {found.place.partition("/in/")[2]: found.reason for found in listed}
        for listed in (report.problems, report.passed_over_files)
    ]
    assert (report.added, report.skipped, report.passed_over) == (4, 3, 7)
    assert (names[0].keys(), names[1].keys()) == (skipped.keys(), passed.keys())
    assert "save it as .docx" in names[1]["old.doc"]


def test_a_volume_is_stored_as_its_works(tmp_path, data):
    write(tmp_path / "in/v.txt", f"[1b.1]{{D1}}{TIBETAN}{{D2}}{TIBETAN}")
    import_into(data, tmp_path / "in", base_url="https://a.example/")
    assert urls(data) == [f"https://a.example/v.txt{part}" for part in ("", "#D1", "#D2")]
