"""Quality and speed of extraction: python -m benchmarks.extraction DATA_DIR [--worst N]"""

import argparse
import json
import lzma
import os
import re
import tarfile
from collections import Counter
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote

from tshol.extract.document import extract_document
from tshol.extract.sandbox import stop_children
from tshol.text.language import detect_language

SYLLABLE_OR_WORD = re.compile(r"[\u0f00\u0f20-\u0f33\u0f40-\u0fbc]+|[^\W\u0f00-\u0fff]+")


def read_archive(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        return {
            unquote(member.name.removeprefix(".").removeprefix("/")): file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }


def read_records(path: Path) -> list[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    units = SYLLABLE_OR_WORD.findall(text)
    return Counter(tuple(units[i : i + 4]) for i in range(max(len(units) - 3, bool(units))))


def precision_and_recall(found: str, wanted: str) -> tuple[float, float]:
    ours, theirs = shingles(found), shingles(wanted)
    shared = (ours & theirs).total()
    return shared / (ours.total() or 1), shared / (theirs.total() or 1)


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def report_quality(name: str, scores: dict[str, tuple[float, float]], worst: int) -> None:
    precision, recall = map(fmean, zip(*scores.values(), strict=True))
    mean = fmean(f1(*score) for score in scores.values())
    print(
        f"{name}: {len(scores)} pages, mean F1 {mean:.3f}, "
        f"precision {precision:.3f}, recall {recall:.3f}"
    )
    for page in sorted(scores, key=lambda page: f1(*scores[page]))[:worst]:
        print("  precision {:.2f}, recall {:.2f}".format(*scores[page]), page)


def cpu_seconds() -> float:
    """Of this process and of the children that parse large pages."""
    stop_children()
    return sum(os.times()[:4])


def report_speed(name: str, pages: dict[str, bytes]) -> None:
    start = cpu_seconds()
    for path, body in pages.items():
        extract_document(body, f"https://example.org/{path}", "text/html")
    milliseconds = (cpu_seconds() - start) * 1000 / len(pages)
    kilobytes = fmean(map(len, pages.values())) / 1000
    print(f"{name}: {len(pages)} of {kilobytes:.0f} KB on average, {milliseconds:.2f} ms CPU each")


def measure_site(data: Path, worst: int) -> None:
    files = read_archive(data / "site.tar.xz")
    pages = {path: body for path, body in files.items() if path.endswith(".html")}
    report_speed("Site, all files", pages)
    report_speed(
        "Site, without redirects",
        {path: body for path, body in pages.items() if not re.search(b'equiv="?refresh', body)},
    )
    scores, titles = {}, 0
    for record in read_records(data / "site-text.jsonl.xz"):
        path = unquote(record["path"]).lstrip("/")
        page = extract_document(pages[f"{path}index.html"], f"https://example.org/{path}")
        scores[path] = precision_and_recall(page.text, record["text"])
        titles += page.title.split() == record["title"].split()
    report_quality("Site", scores, worst)
    print(f"Site: {titles} of {len(scores)} titles right")


def measure_articles(data: Path, worst: int) -> None:
    files = {Path(path).name: body for path, body in read_archive(data / "articles.tar.xz").items()}
    scores = {}
    for name, truth in json.loads(files.pop("ground-truth.json")).items():
        page = extract_document(files[f"{name}.html"], truth["url"], "text/html; charset=utf-8")
        scores[name] = precision_and_recall(page.text, truth["articleBody"])
    report_quality("Articles", scores, worst)
    report_speed("Articles", files)


def measure_documents(data: Path) -> None:
    """The pages of many templates, by the phrases that a person does and does not want."""
    files = read_archive(data / "documents.tar.xz")
    entries = [json.loads(line) for line in files["manifest.jsonl"].splitlines()]
    entries = [entry for entry in entries if entry["file"].startswith(("html/", "zh/"))]
    right: Counter[str] = Counter()
    for entry in entries:
        page = extract_document(files[entry["file"]], f"https://example.org/{entry['file']}")
        text = f"{page.title}\n{page.text}"
        has_noise = any(phrase in text for phrase in entry["must_not_find"])
        right["texts"] += all(phrase in text for phrase in entry["must_find"]) and not has_noise
        right["titles"] += any(part in page.title for part in (entry["title"] or "").split("|"))
        right["dates"] += page.date == entry["date"]
    counts = ", ".join(f"{count} {kind}" for kind, count in right.items())
    print(f"Documents: of {len(entries)} pages, {counts} right")


def measure_languages(data: Path) -> None:
    records = read_records(data / "languages.jsonl.xz")
    for unit, split in (("articles", lambda text: [text]), ("sentences", str.splitlines)):
        right = [
            detect_language(text) == {"bo": "bo", "dz": "dz"}.get(record["language"], "other")
            for record in records
            for text in split(record["text"])
        ]
        print(f"Language: {fmean(right):.1%} of {len(right)} {unit} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--worst", type=int, default=0, help="list the N worst pages of each set")
    arguments = parser.parse_args()
    measure_site(arguments.data, arguments.worst)
    measure_articles(arguments.data, arguments.worst)
    measure_documents(arguments.data)
    measure_languages(arguments.data)


if __name__ == "__main__":
    main()
