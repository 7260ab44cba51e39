"""Documents in a crawl: their titles, their revisits, and scans."""

import threading

import pytest

from tests.support.collections import remove
from tests.support.websites import Answer, article, redirect, tibetan, tree
from tshol.crawl.admin.status import crawl_status
from tshol.crawl.pipeline import extract
from tshol.extract.extracted import Extracted, NeedsOcr, Unreadable


def pdf(name):
    return Answer(f"%PDF-{name}", headers={"Content-Type": "application/pdf"})


class Reader:
    """Stands in for the PDF reader, so that a test decides how long OCR takes."""

    def __init__(self):
        self.read, self.may_finish, self._real = [], threading.Event(), extract.extract_document

    def __call__(self, body, url, *more, scans, **options):
        if not body.startswith(b"%PDF-"):
            return self._real(body, url, *more, scans=scans, **options)
        assert threading.current_thread() is not threading.main_thread()
        name = body[5:].decode()
        if "scan" in name:
            if not scans:
                raise NeedsOcr("a scan")
            self.may_finish.wait(60)
        self.read.append(name)
        if "blank" in name:
            raise Unreadable("OCR finds no text")
        return Extracted(title="a.pdf", text=tibetan(name), language="bo", title_is_file_name=True)


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(extract, "extract_document", stub := Reader())
    yield stub
    stub.may_finish.set()


def library(operator):
    files = {"/a.pdf": pdf("scan a"), "/b.pdf": pdf("scan b"), "/c.pdf": pdf("blank scan")}
    return operator.website({**tree(9), **files, "/": article(0, [*files, "/n/1", "/n/2"])})


def test_the_host_goes_on_during_ocr_and_the_crawl_waits_for_it(operator, reader):
    site, seen = library(operator), []

    def watch(progress):
        if "/n/8" in operator.kept(site) and not reader.may_finish.is_set():
            seen.append((operator.explain(site, "/b.pdf"), crawl_status(operator.store)))
            reader.may_finish.set()

    operator.crawl(site, on_progress=watch)
    ((waiting, status),) = seen
    assert "waits for OCR" in waiting.reason and status.waiting_for_ocr == 3
    assert operator.texts(site)["/b.pdf"] == tibetan("scan b")
    assert "OCR finds no text" in operator.explain(site, "/c.pdf").reason
    assert site.paths.count("/b.pdf") == 1

    operator.crawl(refresh=True)
    assert sorted(reader.read) == ["blank scan", "scan a", "scan b"]
    assert crawl_status(operator.store).waiting_for_ocr == 0


def test_scans_outlive_ctrl_c_but_not_a_removal(operator, reader):
    def interrupt(progress):
        if progress.scans == 3:
            raise KeyboardInterrupt

    site = library(operator)
    assert operator.crawl(site, on_progress=interrupt).interrupted
    assert reader.read == []
    remove(operator.settings, f"{site.origin}/b.pdf")
    reader.may_finish.set()
    operator.crawl()
    assert [path for path in operator.kept(site) if "pdf" in path] == ["/a.pdf"]
    assert site.paths.count("/a.pdf") == 1 and "scan b" not in reader.read


def test_scans_count_towards_the_pages_of_a_run(operator, reader):
    reader.may_finish.set()
    site = library(operator)
    operator.crawl(site, max_pages=2)
    assert set(operator.kept(site)) == {"/", "/a.pdf"}
    assert operator.fetch(site, "/b.pdf").searchable
    assert "/c.pdf" not in site.paths


def test_a_document_with_no_title_takes_its_links_text(operator, reader):
    links = [("/a.pdf", "ལོ་རྒྱུས།"), ("/get?id=1", "སྙན་ངག"), ("/c.pdf", "Download PDF (2.1 MB)")]
    files = {"/a.pdf": pdf("a"), "/b.pdf": pdf("b"), "/c.pdf": pdf("c")}
    site = operator.website({"/": article(0, links), "/get?id=1": redirect("/b.pdf"), **files})

    def titles():
        return [operator.stored(site, path).title for path in files]

    operator.crawl(site)
    assert titles() == ["ལོ་རྒྱུས།", "སྙན་ངག", "a.pdf"]
    site.pages["/"] = article(0, [("/c.pdf", "སྒྲུང་།")])
    site.pages["/a.pdf"] = pdf("a, corrected")
    for _ in range(2):
        operator.crawl(refresh=True)
    assert operator.texts(site)["/a.pdf"] == tibetan("a, corrected")
    assert titles() == ["ལོ་རྒྱུས།", "སྙན་ངག", "སྒྲུང་།"]
