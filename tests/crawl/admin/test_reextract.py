import threading

from tests.support.collections import run_tshol
from tests.support.websites import article, tibetan
from tshol.crawl.admin import reextract
from tshol.crawl.admin.status import crawl_status
from tshol.store import pages, saving, versions
from tshol.store.migrations import REEXTRACT_BELOW
from tshol.store.page_types import Original, Page, Source, pack_page


def store_as_an_older_version_did(store, count, source=Source.CRAWL):
    for n in range(count):
        page = Page(
            f"http://a.example/{n}", "Title", f"old {n}", None, "bo", "2020-01-01T00:00:00Z"
        )
        saving.save(store, pack_page(page, Original("text/html", article(n).encode())), source)
    assert crawl_status(store).to_reextract == 0
    with store.write() as db:
        db.execute("DELETE FROM facts WHERE name = ?", (REEXTRACT_BELOW,))


def test_a_crawl_reads_older_pages_again_and_keeps_their_texts(operator):
    store_as_an_older_version_did(operator.store, 3)
    assert "extract 3 pages again" in run_tshol("--data", operator.directory, "status").stdout
    operator.crawl()
    assert list(operator.texts().values()) == [tibetan(n) for n in range(3)]
    assert crawl_status(operator.store).to_reextract == 0
    page = pages.find(operator.store, "http://a.example/0")
    assert [old.text for old in versions.earlier(operator.store, page.id, page.url)] == ["old 0"]


def test_it_goes_on_where_it_stopped_and_past_a_page_that_fails(operator, monkeypatch):
    store_as_an_older_version_did(operator.store, 5)
    stop, read, extract = threading.Event(), [], reextract.extract_document

    def watched(body, url, *arguments, **options):
        read.append(url[-1])
        if len(read) == 2:
            stop.set()
            raise RuntimeError
        return extract(body, url, *arguments, **options)

    monkeypatch.setattr(reextract, "extract_document", watched)
    reextract.catch_up(operator.store, operator.settings, stop)
    assert crawl_status(operator.store).to_reextract == 3
    reextract.catch_up(operator.store, operator.settings, threading.Event())
    assert read == list("43210")


def test_a_text_that_the_operator_went_back_to_stays(operator):
    store_as_an_older_version_did(operator.store, 1, Source.REVERT)
    operator.crawl()
    assert list(operator.texts().values()) == ["old 0"]
