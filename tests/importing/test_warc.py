import base64
import gzip
import hashlib
import shutil
import subprocess
import threading
import zlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import quote

import pytest
import zstandard

from tests.support import office
from tests.support.documents import make_pdf
from tests.support.import_export import (
    TIBETAN,
    export_to,
    exported,
    html,
    import_into,
    jsonl,
    write,
)
from tshol.errors import TsholError
from tshol.extract.archives import warc
from tshol.importing import warc as reader
from tshol.store.page_types import pack_page

BODY = html().encode()
PACKED = gzip.compress(BODY)


def record(block, url="https://a.example/", kind="response", content_type="application/http"):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
        f"WARC-Date: 2019-05-06T07:08:09Z\r\nContent-Type: {content_type}\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def response(body=BODY, *headers, status=200, content_type="text/html", **options):
    lines = [f"HTTP/1.1 {status} X", f"Content-Type: {content_type}", *headers, "", ""]
    return record("\r\n".join(lines).encode() + body, **options)


def chunked(body):
    return b"%x\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (9, body[:9], len(body) - 9, body[9:])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        report = import_into(tmp_path / "data", write(tmp_path / "a.warc", content), **options)
        return report, exported(tmp_path / "data")

    return read


@pytest.mark.parametrize(
    "content",
    [
        response(),
        response(chunked(BODY), "Transfer-Encoding: chunked"),
        response(chunked(PACKED), "transfer-encoding: Chunked", "Content-Encoding: gzip"),
        response(zlib.compress(BODY), "Content-Encoding: deflate"),
        response(zlib.compress(BODY, wbits=-15), "Content-Encoding: deflate"),
        response(zstandard.compress(BODY), "Content-Encoding: zstd"),
        response(BODY, "Content-Encoding: UTF-8"),
        # Some crawlers decode the body and keep the headers.
        response(BODY, "Content-Encoding: gzip", "Transfer-Encoding: chunked"),
        response(html().encode("gb18030"), content_type="text/html; charset=gb18030"),
        response(url="<https://a.example/>"),
        record(BODY, kind="resource", content_type="text/html"),
        gzip.compress(record(b"GET /", kind="request")) + gzip.compress(response()),
    ],
    ids=range(12),
)
def test_a_capture_gives_its_page(read, content):
    _, (page,) = read(content)
    assert (page["url"], page["text"]) == ("https://a.example/", TIBETAN)
    assert page["fetched_at"] == "2019-05-06T07:08:09Z"


def test_a_pdf_is_read_whatever_its_label_and_coding(read):
    pdf, label = make_pdf([TIBETAN]), {"content_type": "application/octet-stream"}
    codings = ("Transfer-Encoding: chunked", "Content-Encoding: gzip")
    report, pages = read(
        response(pdf, url="https://a.example/1", **label)
        + response(chunked(gzip.compress(pdf)), *codings, url="https://a.example/2", **label)
        + response(PACKED[:-9], codings[1], url="https://a.example/torn.js", **label)
    )
    assert ([page["text"] for page in pages], report.skipped) == ([TIBETAN] * 2, 0)


def test_records_without_a_page_are_passed_over(read):
    report, pages = read(
        response(status=404)
        + response(content_type="image/png")
        + response(b"", content_type="image/png", kind="revisit")
        + record(b"", "https://a.example/a.js", kind="revisit")
        + record(b"Log", "urn:X-wpull:log", "resource", "text/plain")
        + record(b"Text", "urn:text:https://a.example/", "resource", "text/plain")
        + record(b"Text", "urn:textFinal:https://a.example/", "resource", "text/plain")
    )
    assert (pages, report.skipped) == ([], 0)


def test_the_robots_header_forbids_a_snapshot(read):
    assert read(response(BODY, "X-Robots-Tag: NoArchive"))[1][0]["noarchive"]


def test_wet_text_is_stored_as_it_is(read):
    text = f"ལྷ་ས\n{TIBETAN}  \n"
    _, (page,) = read(record(text.encode(), kind="conversion", content_type="text/plain"))
    assert (page["title"], page["text"], page["language"]) == ("ལྷ་ས", text, "bo")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (response(BODY, "Content-Length: 99999"), "broke off"),
        (response(chunked(BODY)[:50], "Transfer-Encoding: chunked"), "end of file"),
        (response(PACKED[:-20], "Content-Encoding: gzip"), "cut short"),
        (response(gzip.compress(BODY * 50), "Content-Encoding: gzip"), "larger than the limit"),
        (response(BODY * 50), "larger than the limit"),
    ],
    ids=range(5),
)
def test_a_capture_that_is_not_whole_is_reported(read, monkeypatch, content, reason):
    monkeypatch.setattr(warc, "MOST_RECORD_BYTES", 5000)
    report, pages = read(content + response(url="https://a.example/next"))
    assert [page["url"] for page in pages] == ["https://a.example/next"]
    assert reason in report.problems[0].reason


def test_a_tear_at_any_byte_is_named(tmp_path):
    first, second = response(), response(url="https://a.example/torn")
    for cut in range(1, len(second) - 4, 7):
        with pytest.raises(TsholError, match=r"a\.warc, .*record [12].*torn"):
            import_into(tmp_path / "data", write(tmp_path / "a.warc", first + second[:cut]))
    assert not (tmp_path / "data").exists()


TORN = response(url="https://a.example/torn")


@pytest.mark.parametrize(
    "content",
    [
        response() + TORN[:-30],
        response() + TORN[:-30] + response(url="https://a.example/after"),
        gzip.compress(response()) + gzip.compress(TORN)[:-30],
    ],
    ids=["at the end", "in the middle", "compressed"],
)
def test_the_records_before_a_tear_can_be_saved(read, content):
    with pytest.raises(TsholError, match=r"record 2 \(https://a.example/torn\)"):
        read(content)
    report, pages = read(content, skip_bad=True)
    assert (report.skipped, [page["url"] for page in pages]) == (1, ["https://a.example/"])


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
def test_a_warc_that_wget_wrote(tmp_path):
    links = '<a href="two.html">ཁ</a> <a href="gone.html">ག</a>'
    write(tmp_path / "site/index.html", html(text=TIBETAN + links))
    write(tmp_path / "site/two.html", html("གཉིས་པ"))
    write(tmp_path / "site/robots.txt", "User-agent: *\nAllow: /\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        command = ["wget", "-q", "-r", "--no-proxy", "--warc-file=site", url]
        try:
            subprocess.run(command, cwd=tmp_path, timeout=120)
        finally:
            server.shutdown()
    assert import_into(tmp_path / "data", tmp_path / "site.warc.gz").skipped == 0
    pages = exported(tmp_path / "data")
    assert [(p["url"], p["title"]) for p in pages] == [(url, "ལྷ་ས"), (f"{url}two.html", "གཉིས་པ")]


def dated(content, year, **headers):
    lines = "".join(f"\r\nWARC-{name.replace('_', '-')}: {v}" for name, v in headers.items())
    return content.replace(b"2019-05-06T07:08:09Z", f"{year}-01-01T00:00:00Z{lines}".encode())


DIGEST = f"sha1:{base64.b32encode(hashlib.sha1(BODY).digest()).decode()}"
FIRST = dated(response(), 2020, Payload_Digest=DIGEST, Record_ID="<urn:a>")
SECOND = dated(response(html(text="གཞན་ཞིག").encode()), 2021)
REVISIT = response(b"", kind="revisit")


@pytest.mark.parametrize(
    "name",
    [
        {"Payload_Digest": DIGEST},
        {"Refers_To": "<urn:a>"},
        {"Refers_To_Date": "2020-01-01T00:00:00Z"},
    ],
)
def test_a_revisit_brings_back_what_it_names(tmp_path, read, name):
    for _ in range(2):
        report, (page,) = read(dated(REVISIT, 2022, **name) + FIRST + SECOND)
        assert (page["text"], page["fetched_at"][:4], report.skipped) == (TIBETAN, "2022", 0)
        versions = exported(tmp_path / "data", all_versions=True)
        assert sorted(version["fetched_at"][:4] for version in versions) == ["2020", "2021", "2022"]


def test_a_revisit_of_an_earlier_import_or_of_another_address(read):
    report, _ = read(dated(REVISIT, 2022, Payload_Digest=DIGEST))
    assert "not stored" in report.problems[0].reason
    read(FIRST + SECOND)
    elsewhere = response(b"", kind="revisit", url="https://b.example/")
    names = {"Payload_Digest": DIGEST, "Refers_To_Target_URI": "https://a.example/"}
    _, pages = read(dated(REVISIT, 2022, **names) + dated(elsewhere, 2022, **names))
    assert [page["text"] for page in pages] == [TIBETAN] * 2


def test_a_response_after_early_hints(read):
    block = b"HTTP/1.1 103 X\r\nLink: <a>\r\n\r\nHTTP/1.1 200 OK\r\n\r\n" + BODY
    assert read(record(block))[1][0]["text"] == TIBETAN


@pytest.mark.parametrize("pack", [bytes, zstandard.compress])
def test_zstd_with_a_dictionary(read, pack):
    records = [response(url=f"https://a.example/{number}") for number in range(30)]
    dictionary = zstandard.train_dictionary(1000, records)
    frames = b"".join(map(zstandard.ZstdCompressor(dict_data=dictionary).compress, records))
    packed = pack(dictionary.as_bytes())
    content = b"\x5d\x2a\x4d\x18" + len(packed).to_bytes(4, "little") + packed + frames
    assert read(content)[0].added == 30
    with pytest.raises(TsholError, match="torn"):
        read(content[:-5])


def test_a_wacz_is_imported_under_its_own_addresses_but_served_under_the_files(read):
    document = response(office.tei("<p>ཀ</p>"), content_type="text/xml", url="https://a.example/t")
    members = {"datapackage.json": "{}", "archive/a.warc.gz": gzip.compress(response() + document)}
    wacz = office.zipped(members)
    assert [page["text"] for page in read(wacz)[1]] == [TIBETAN, "ཀ"]
    assert list(dict(office.read(wacz).parts)) == ["https://a.example/", "https://a.example/t"]


def test_details_survive_an_export_and_an_import(tmp_path):
    fields = {"author": "ཀ\r\nX: 50%", "id": 2**70, "more": {"a": [1.5, None]}}
    page = {"url": "https://a.example/", "text": TIBETAN, "nosnippet": True, **fields}
    page["places"] = [[0, "p. 1"], [9, "ལེའུ་ ༢"]]
    import_into(tmp_path / "a", write(tmp_path / "a.jsonl", jsonl(page)))
    warc = export_to(tmp_path / "a", tmp_path / "a.warc")
    import_into(tmp_path / "b", warc)
    assert page.items() <= exported(tmp_path / "b")[0].items()
    assert export_to(tmp_path / "b", tmp_path / "b.warc").read_bytes() == warc.read_bytes()


def test_the_details_of_an_export(monkeypatch, read):
    def with_details(details):
        text = record(TIBETAN.encode(), kind="conversion", content_type="text/plain")
        return text.replace(b"\r\n", f"\r\nTshol-Details: {quote(details)}\r\n".encode(), 1)

    found = []
    monkeypatch.setattr(reader, "pack_page", lambda *a: found.append(a[0]) or pack_page(*a))
    read(with_details('{"fields":{"author":"ཟླ"},"places":[[3,"p. 1"]],"nosnippet":true}'))
    assert (found[0].fields, found[0].places) == ({"author": "ཟླ"}, ((3, "p. 1"),))
    assert found[0].nosnippet
    for bad in ("[]", "{", '{"places":[["a","b"]]}', '{"fields":1}', '{"places":[[999,""]]}'):
        assert "Tshol-Details" in read(with_details(bad))[0].problems[0].reason
