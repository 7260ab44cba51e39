"""Saved HTML to a searchable index, against Pagefind.

    python -m benchmarks.saved_html DATA_DIR

Needs Node.js, and Pagefind's extended build: pip install 'pagefind[extended]'.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pagefind_bin_extended import get_executable

import tshol
from benchmarks.corpus import read_lines, sample_phrases

RUNS = 3
PHRASES = 300
BASE_URL = "https://site.example/"

# Pagefind searches in the browser. Under Node.js its script fetches from the disk instead.
PAGEFIND_SEARCH = """
import { readFileSync } from "node:fs";
globalThis.fetch = async (url) =>
  new Response(readFileSync(new URL(url, "file:///").pathname));
const { createInstance } = await import("./pagefind.mjs");
const pagefind = createInstance({ basePath: process.cwd() + "/", baseUrl: "/" });
const answers = [];
for (const query of JSON.parse(readFileSync(0, "utf8"))) {
  const { results } = await pagefind.search(query);
  answers.push(await Promise.all(results.map(async (result) => (await result.data()).url)));
}
console.log(JSON.stringify(answers));
"""


def measure(command: list[str | Path], output: Path) -> tuple[float, float]:
    """Seconds on the clock and of CPU for one build from nothing."""
    shutil.rmtree(output, ignore_errors=True)
    cpu, started = sum(os.times()[2:4]), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started, sum(os.times()[2:4]) - cpu


def compare_builds(label: str, site: Path, work: Path, pagefind: str) -> None:
    ours = [sys.executable, "-m", "tshol", "import", site, "--base-url", BASE_URL, "--data"]
    # Its best setting: forcing Chinese turns on word splitting. It is then faster, and finds
    # three times as many Tibetan phrases as with the pages' own language.
    theirs = [pagefind, "--silent", "--force-language", "zh", "--site", site, "--output-path"]
    runs = [
        (
            measure([*ours, work / "tshol"], work / "tshol"),
            measure([*theirs, work / "pagefind"], work / "pagefind"),
        )
        for _ in range(RUNS)
    ]
    (our_wall, our_cpu), (their_wall, their_cpu) = map(min, zip(*runs, strict=True))
    print(
        f"{label}, {sum(1 for _ in site.rglob('*.html')):,} files: "
        f"tshol {our_wall:.2f} s ({our_cpu:.2f} CPU), "
        f"Pagefind {their_wall:.2f} s ({their_cpu:.2f} CPU), {their_wall / our_wall:.1f}x",
        flush=True,
    )


def compare_hits(data_dir: Path, work: Path, seed: int) -> None:
    """A phrase counts as found if its page is anywhere among the results."""
    rng = random.Random(seed)
    pages = [page for page in read_lines(data_dir, "site-text") if is_long(page["text"])]
    sources = rng.choices(pages, k=PHRASES)
    phrases = [sample_phrases([page], rng, 1, longest=6)[0] for page in sources]

    def report(name: str, answers: list[list[str]]) -> None:
        found = sum(
            unquote(page["path"]) in {unquote(urlsplit(url).path) for url in urls}
            for page, urls in zip(sources, answers, strict=True)
        )
        print(f"  {name} finds {found} of {PHRASES} phrases of 2 to 6 syllables (seed {seed})")

    searcher = tshol.open(work / "tshol")
    report("tshol", [[page.url for page in searcher.matching_pages(p)] for p in phrases])
    bundle = work / "pagefind"
    shutil.copy(bundle / "pagefind.js", bundle / "pagefind.mjs")
    for name, queries in (("as typed", phrases), ("in quotes", [f'"{p}"' for p in phrases])):
        answers = subprocess.check_output(
            ["node", "--input-type=module", "-e", PAGEFIND_SEARCH],
            input=json.dumps(queries).encode(),
            cwd=bundle,
        )
        report(f"Pagefind, {name},", json.loads(answers))


def is_long(text: str) -> bool:
    return text.count("་") >= 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        with tarfile.open(arguments.data_dir / "site.tar.xz") as archive:
            archive.extractall(work / "unpacked", filter="data")
        site = next((work / "unpacked").rglob("robots.txt")).parent
        compare_builds("The real site", site, work, str(get_executable()))
        compare_hits(arguments.data_dir, work, arguments.seed)
        for copy in range(10):
            shutil.copytree(site, work / "copies" / str(copy), copy_function=os.link)
        compare_builds("Ten copies of it", work / "copies", work, str(get_executable()))


if __name__ == "__main__":
    main()
