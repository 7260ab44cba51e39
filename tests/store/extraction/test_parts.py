import random

import pytest

from tests.support import office
from tests.support.collections import remove
from tests.support.import_export import export_to, exported, import_into, jsonl, write
from tests.support.traces import traces
from tests.support.websites import Answer, article, chinese, tibetan
from tshol.crawl.admin import sites
from tshol.crawl.admin.reextract import reextract
from tshol.errors import TsholError
from tshol.maintenance.history import revert_page
from tshol.store import erasure, pages, removals, saving
from tshol.store.crawl import pending_changes
from tshol.store.extraction import reextraction
from tshol.store.migrations import REEXTRACT_BELOW
from tshol.store.page_types import Original, Page, Source, pack_page, text_hash
from tshol.urls.page_keys import page_key

TEXT = {"Content-Type": "text/plain; charset=utf-8"}
PATH = "/34.txt"


def work(number, edition=0):
    return f"{{D{number}}}{tibetan(number, 8)} {tibetan((number, edition), 1)}"


def volume(*numbers, front="", edition=0):
    return "\n".join([front, *(work(number, edition) for number in numbers)]).strip()


def clause(number):
    return tibetan(number, 8).split()[3]


def serving(operator, text, **headers):
    return operator.website({"/": article(0, [PATH]), PATH: Answer(text, headers=TEXT | headers)})


def shown(operator):
    """The fragments of the searchable parts."""
    return sorted(url.partition("#")[2] for url in operator.kept() if "#" in url)


def store_whole(operator, url, text, source=Source.IMPORT):
    """As a version that knew no parts did."""
    page = Page(url, "34", text, None, "bo", "2020-01-01T00:00:00Z")
    saving.save(operator.store, pack_page(page, Original("text/plain", text.encode())), source)
    operator.store.set_fact(REEXTRACT_BELOW, 1 << 40)


def hits(operator, query):
    return [hit.url for hit in operator.publish().search(query, mode="exact").hits]


@pytest.mark.parametrize("front", ["", tibetan("front")])
def test_a_crawl_and_an_import_store_the_same_pages(operator, tmp_path, front):
    site = serving(operator, text := volume(1, 2, 3, front=front))
    assert operator.crawl(site).progress.added == 5
    file = write(tmp_path / "in" / "34.txt", text)
    assert import_into(tmp_path / "other", file.parent, base_url=site.url).added == 4
    crawled = {url: (p.title, p.text) for url, p in operator.kept().items() if PATH in url}
    assert crawled == {p["url"]: (p["title"], p["text"]) for p in exported(tmp_path / "other")}
    assert pages.original(operator.store, operator.stored(site, PATH).id).body == text.encode()
    assert hits(operator, clause(2)) == [f"{site.origin}{PATH}#D2"]
    assert operator.explain(site, PATH).parts == 3
    part = operator.explain(site, f"{PATH}#D2")
    assert (part.outcome, part.part_of, part.searchable) == ("kept", site.origin + PATH, True)
    assert part.next_due
    assert operator.explain(site, f"{PATH}#D9").outcome == "not found"
    again = operator.crawl(refresh=True).progress
    assert (again.added, again.changed) == (0, 0)
    assert not [path for path in site.paths if "D" in path]


def test_parts_follow_their_file(operator):
    site = serving(operator, volume(1, 2, 3))
    operator.crawl(site)

    def then(answer, *, confirm=False):
        site.pages[PATH] = answer
        operator.crawl(refresh=True)
        if confirm:
            sites.confirm_losses(operator.store, operator.settings.crawl, site.url)
        return shown(operator)

    assert then(Answer(volume(1, 2, 4, edition=1), headers=TEXT)) == ["D1", "D2", "D4"]
    assert operator.history(site, f"{PATH}#D1") == [work(1), work(1, 1)]
    closed = TEXT | {"X-Robots-Tag": "noarchive"}
    assert then(Answer(volume(1, 2, 3), headers=closed)) == ["D1", "D2", "D3"]
    assert all(page.noarchive for url, page in operator.kept().items() if PATH in url)
    # Another text altogether waits until it has lasted.
    assert then(Answer(volume(7), headers=TEXT)) == ["D1", "D2", "D3"]
    assert then(Answer(volume(7), headers=TEXT), confirm=True) == ["D7"]
    assert then(404, confirm=True) == []
    assert "not found" in operator.explain(site, f"{PATH}#D7").hidden_because
    assert then(Answer(volume(7), headers=TEXT)) == ["D7"]
    assert not operator.stored(site, f"{PATH}#D7").noarchive


def test_a_file_and_its_parts_are_stored_together_or_not_at_all(operator, monkeypatch):
    site, write_current = serving(operator, volume(1, 2, 3)), saving.write_current

    def fail_at_the_last(store, page_id, page, source):
        if page.url.endswith("#D3"):
            raise OSError("the disk is full")
        write_current(store, page_id, page, source)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(saving, "write_current", fail_at_the_last)
        operator.crawl(site)
    assert not [url for url in operator.kept() if PATH in url]
    operator.crawl()
    assert shown(operator) == ["D1", "D2", "D3"]


def test_an_archives_pages_are_judged_singly(operator):
    listed = {"ཀ": tibetan(1), "Zh": chinese(2), "B": tibetan(3)}
    dump = office.wiki_dump(*(office.wiki_page(*page) for page in listed.items()))
    answer = Answer(dump, headers={"Content-Type": "text/xml"})
    operator.crawl(site := operator.website({"/": article(0, ["/w.xml"]), "/w.xml": answer}))
    assert shown(operator) == ["%E0%BD%80", "B"]
    assert operator.explain(site, "/w.xml").omissions == "pages in a language that is not kept (1)"
    assert operator.explain(site, "/w.xml#ཀ").title == "ཀ"
    assert reextract(operator.store, operator.settings) == {"unchanged": 2}
    remove(operator.settings, f"{site.origin}/w.xml#ཀ")
    assert not traces(operator.directory, tibetan(1).split()[0])
    assert shown(operator) == ["B"]


@pytest.mark.parametrize("way", ["reextract", "background", "import"])
def test_a_volume_that_was_stored_whole_is_split_and_its_citations_answer(operator, tmp_path, way):
    file = write(tmp_path / "in" / "34.txt", text := volume(1, 2))
    store_whole(operator, url := file.as_uri(), text)
    operator.publish()
    if way == "import":
        import_into(operator.directory, file)
    elif way == "reextract":
        assert reextract(operator.store, operator.settings) == {"changed": 1}
    else:
        operator.crawl(operator.website({"/": article(0)}))
        assert not reextraction.count_due(operator.store)
    assert shown(operator) == ["D1", "D2"]
    assert len(hits(operator, clause(1))) == 1
    searcher = operator.publish()
    assert searcher.snapshot(page_key(url), version=text_hash(text)).text == text
    assert searcher.snapshot(page_key(url)).text == "{D1} {D2}"
    for version, expected in ((text, []), ("{D1} {D2}", ["D1", "D2"])):
        revert_page(operator.store, url, typed_hash=text_hash(version), moment=None, unhide=False)
        assert shown(operator) == expected


def test_a_removed_work_is_in_no_file_and_stays_out(operator, tmp_path):
    site = serving(operator, volume(1, 2, 3))
    store_whole(operator, url := site.origin + PATH, volume(1, 2, 3), Source.CRAWL)
    operator.crawl(site)
    site.pages[PATH] = Answer(text := volume(1, 2, 3, edition=1), headers=TEXT)
    operator.crawl(refresh=True)
    operator.publish()
    warc = export_to(operator.directory, tmp_path.with_suffix(".warc"), all_versions=True)
    site.pages[PATH] = replaced = Answer(volume(2, 8), headers=TEXT)
    operator.crawl(refresh=True)
    assert pending_changes.find(operator.store, url)
    with pytest.raises(TsholError, match="has no part #D22"):
        remove(operator.settings, f"{url}#D22")
    assert remove(operator.settings, f"{url.removeprefix('http://')}#D2") == [f"{url}#D2"]
    assert not traces(operator.directory, clause(2))
    assert operator.explain(site, f"{PATH}#D2").outcome == "removed"
    for answer in (replaced, Answer(volume(1, 2, 3, edition=2), headers=TEXT)):
        site.pages[PATH] = answer
        operator.crawl(refresh=True)
        assert not traces(operator.directory, clause(2))
    whole = write(tmp_path.with_suffix(".jsonl"), jsonl({"url": url, "text": text}))
    import_into(operator.directory, warc, whole)
    assert not traces(operator.directory, clause(2))
    assert shown(operator) == ["D1", "D3"]
    removals.allow_again(operator.store, f"{url}#D2")
    operator.crawl()
    assert shown(operator) == ["D1", "D2", "D3"]
    assert pages.original(operator.store, operator.stored(site, PATH).id)


def test_a_removal_reaches_a_restored_volume_that_is_whole(operator):
    store_whole(operator, url := "file:///books/34.txt", volume(1, 2, 3))
    gone = removals.RemovedAddress(f"{url}#D2", False, f"{url}#D2")
    removals.add(operator.store, removals.Removals([gone], []))
    erasure.enforce(operator.store)
    operator.store.purge(wait=1)
    assert shown(operator) == ["D1", "D3"]
    assert not traces(operator.directory, clause(2))


def test_removing_a_file_takes_its_parts_and_no_other_volume(operator):
    site = serving(operator, volume(1, 2, front="ཀ།"))
    site.pages["/"] = article(0, [PATH, "/35.txt"])
    site.pages["/35.txt"] = Answer(volume(3, front="ཀ།"), headers=TEXT)
    operator.crawl(site)
    assert len(remove(operator.settings, site.origin + PATH)) == 3
    operator.crawl(refresh=True)
    assert sorted(operator.kept(site)) == ["/", "/35.txt", "/35.txt#D3"]
    assert not traces(operator.directory, clause(1), clause(2))


def capture(text, year, kind="response"):
    http = b"HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
    http += text.encode() if kind == "response" else b""
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://a.example{PATH}\r\n"
        f"WARC-Date: {year}-01-01T00:00:00Z\r\nWARC-Payload-Digest: sha256:{text_hash(text)}\r\n"
        f"Content-Type: application/http\r\nContent-Length: {len(http)}\r\n\r\n"
    )
    return head.encode() + http + b"\r\n\r\n"


@pytest.mark.parametrize("seed", range(8))
def test_captures_in_any_order_leave_the_works_of_the_last(operator, tmp_path, seed):
    chance = random.Random(seed)
    editions = [(sorted(chance.sample(range(1, 6), 3)), chance.randrange(2)) for _ in range(3)]
    texts = [volume(*works, front="ཀ།", edition=edition) for works, edition in editions]
    records = [capture(text, 2020 + n) for n, text in enumerate(texts)]
    chance.shuffle(records)
    if seed % 2:
        records.append(capture(texts[0], 2030, "revisit"))
    for group in (records[: seed % 3 + 1], records[seed % 3 + 1 :]):
        if group:
            import_into(operator.directory, write(tmp_path / "in" / "a.warc", b"".join(group)))
    works, edition = editions[0 if seed % 2 else -1]
    kept = [text for url, text in operator.texts().items() if "#" in url]
    assert kept == [work(number, edition) for number in works]
