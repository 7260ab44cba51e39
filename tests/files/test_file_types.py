import pytest

from tshol.files.file_types import FileType, saved_type, served_type


@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        ("Text/HTML; charset=gbk", b"", FileType.HTML),
        ("text/html, text/html", b"", FileType.HTML),
        ("text/html charset=utf-8", b"", FileType.HTML),
        ("application/xhtml+xml", b"", FileType.HTML),
        ("application/rss+xml", b"", FileType.XML),
        ("image/svg+xml", b"", FileType.MEDIA),
        ("application/x-pdf", b"", FileType.PDF),
        ("application/octet-stream", b"%PDF-1.4", FileType.PDF),
        ("application/octet-stream", b"<html>", FileType.OTHER),
        ("text/plain", b"A PDF starts with %PDF-", FileType.TEXT),
        ("", b"<html>", FileType.UNDECLARED),
    ],
)
def test_served(content_type, body, expected):
    assert served_type(content_type, body) is expected


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("A.HTM", b"", FileType.HTML),
        ("page.php", b"\xef\xbb\xbf <!DOCTYPE html>", FileType.HTML),
        ("part.vue", b"<div>", None),
        ("logo.svg", b"<svg><body>", FileType.MEDIA),
        ("book.txt", b"%PDF-1.7", FileType.PDF),
        ("capture", b"WARC/1.1", FileType.WARC),
        ("html", b"", None),
        ("site.json", b'{"a": 1}', None),
    ],
)
def test_saved(name, head, expected):
    assert saved_type(name, head, may_be_json=False) is expected
