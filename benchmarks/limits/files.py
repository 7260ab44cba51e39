"""The limits on files that an operator gives, and awkward documents that are within them."""

import gzip
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import orjson

from benchmarks.limits.made_up import MB, chinese, filled, html, json_line, tibetan, wet_record
from benchmarks.limits.trial import Outcome, Trial, command, request
from benchmarks.peers.ours import serving
from tshol.urls.page_keys import page_key

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ADDED = r"^exit 0.*?(1 page added)"
_IMPORT, _SITES = ("import",), ("sites", "import")


def _titled(length: int) -> bytes:
    return orjson.dumps({"url": "https://example.org/", "title": "藏" * length, "text": "ལྷ་ས"})


def _addressed(length: int) -> bytes:
    return orjson.dumps({"url": "urn:".ljust(length, "x"), "text": "ལྷ་ས"})


def _site_list(size: int) -> bytes:
    return filled(size, f"# {'note ' * 20}\n", "url\nexample.org\n")


def _site_lines(count: int) -> bytes:
    return b"url\nexample.org\n" + b"#\n" * (count - 2)


def _site_cells(separators: int) -> bytes:
    rows, rest = divmod(separators - 1, 1000)
    return b"url,notes\n" + (b"#" + b",ab" * 1000 + b"\n") * rows + b"example.org" + b"," * rest


def _site_columns(count: int) -> bytes:
    return b"url,notes\nexample.org" + b"," * (count - 1)


def _values(count: int) -> bytes:
    return b'{"url": "urn:x", "text": "x", "other": [' + b"0," * (count - 5) + b"0]}"


def _with_dictionary(size: int) -> bytes:
    trained = zstd.train_dict([tibetan(5, seed).encode() for seed in range(200)], 4000)
    dictionary = trained.dict_content.ljust(size)
    frame = b"\x5d\x2a\x4d\x18" + size.to_bytes(4, "little") + dictionary
    return frame + zstd.compress(wet_record(100_000), zstd_dict=zstd.ZstdDict(dictionary))


def _unclosed(count: int) -> bytes:
    tags = "".join(f"<b id={number}>" for number in range(count))
    return f"<p>{tibetan(20)}{tags}{'<p>word' * count}".encode()


_PARAGRAPH = f"<p>{tibetan(20)}</p>\n"
# The file's name, the command, what makes a file of a size, the limit, and the refusal.
_LIMITS: list[tuple[str, tuple[str, ...], Callable[[int], bytes], int, str]] = [
    ("line.jsonl", _IMPORT, partial(json_line, unit=tibetan(2000)), 64 * MB, "limit of 64 MB"),
    ("title.jsonl", _IMPORT, _titled, 10_000, "limit of 10,000 characters"),
    ("url.jsonl", _IMPORT, _addressed, 32_000, "limit of 32,000 characters"),
    ("values.jsonl", _IMPORT, _values, 5_000_000, "limit of 5,000,000"),
    ("record.warc.gz", _IMPORT, lambda n: gzip.compress(wet_record(n), 1), 64 * MB, "of 64 MB"),
    ("page.html", _IMPORT, partial(html, unit=_PARAGRAPH), 32 * MB, "32 MB"),
    ("book.txt", _IMPORT, partial(filled, unit=tibetan(50) + "\n"), 32 * MB, "32 MB"),
    ("dictionary.warc.zst", _IMPORT, _with_dictionary, 32 * MB, "larger than 32 MB"),
    ("bytes.csv", _SITES, _site_list, 64 * MB, "larger than 64 MB"),
    ("lines.csv", _SITES, _site_lines, 1 << 20, "more than 1,048,576 lines"),
    ("cells.csv", _SITES, _site_cells, 10_000_000, "more than 10,000,000 separators"),
    ("columns.csv", _SITES, _site_columns, 1 << 14, "more than 16,384 columns"),
]
_COSTLY_MARKUP: dict[str, Callable[[], bytes]] = {
    "nested.html": partial(html, MB, "<div>"),
    "unclosed.html": partial(_unclosed, 990),
    "vast-title.html": partial(filled, 32 * MB, "བོད་", "<meta charset=utf-8><title>"),
}
# What fills a line of 64 MB, and a query that hits all over it.
_AWKWARD = {
    "no tsheg or space": ("ཀ", "ལྷ་ས"),
    "one run of vowel signs": ("ིུ", "ལྷ་ས"),
    "one Latin word": ("é", "ལྷ་ས"),
    "only tshegs": ("་", "ལྷ་ས"),
    "one syllable": ("བོད་", "བོད"),
    "one syllable a clause": ("བོད། ", "བོད"),
    "Chinese, no stops": (chinese(100_000) + "拉萨", "拉萨"),
    "English": ("The old city of Lhasa lies in a valley of the high plateau. ", "valley"),
}


def give(file: Path, arguments: tuple[str, ...], make: Callable[[], bytes]) -> Outcome:
    file.write_bytes(make())
    outcome = command(*arguments, file, "--data", file.with_name(f"{file.name}.data"))
    file.unlink()
    return outcome


def limits(folder: Path) -> Iterator[Trial]:
    for name, arguments, make, limit, refusal in _LIMITS:
        accepted = ADDED if arguments == _IMPORT else "^exit 0"
        for size, expected in ((limit, accepted), (limit + 1, refusal)):
            run = partial(give, folder / f"{size}-{name}", arguments, partial(make, size))
            yield Trial(f"{name}: {size:,}", run, expected)
    for name, markup in _COSTLY_MARKUP.items():
        run = partial(give, folder / name, _IMPORT, markup)
        yield Trial(name, run, f"{ADDED}|(parsing it [^\n]*)")


def awkward(folder: Path) -> Iterator[Trial]:
    snapshot = f"/snapshot/{page_key('https://example.org/')}"
    for name, (unit, query) in _AWKWARD.items():
        file = folder / f"{name}.jsonl"
        run = partial(give, file, _IMPORT, partial(json_line, 64 * MB, unit))
        yield Trial(f"64 MB, {name}: import", run, ADDED)
        with serving("--data", f"{file}.data", "--workers", 1) as server:
            ask = partial(request, server.url, server.pids[0])
            for label, path, expected in (
                ("search", "/api/search", '^(HTTP 200).*"exact_total":1'),
                ("snapshot", snapshot, "^(HTTP 200).*<mark"),
            ):
                run = partial(ask, f"{path}?{urlencode({'q': query})}")
                yield Trial(f"64 MB, {name}: {label}", run, expected)
