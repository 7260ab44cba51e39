"""The crawler on generated webs: how it scales, and how soon it finds the Tibetan pages.

    python -m benchmarks.crawl_scale DATA_DIR [--pages N] [--only scale|focus]

Both run `tshol crawl --delay 0`, publishing included. The pages are synthetic: real clauses
of the news file, recombined.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import deque
from pathlib import Path

from benchmarks import websites
from benchmarks.corpus import read_lines

HOSTS = 100
HTML = "text/html; charset=utf-8"
Place = tuple[int, int]
"""A host's number and a page's."""


def page(title: str, text: str, links: list[tuple[str, str]]) -> bytes:
    items = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in links)
    return (
        f"<!doctype html><title>{title}</title><nav><ul>{items}</ul></nav>"
        f"<article><h1>{title}</h1><p>{text}</p></article>"
    ).encode()


def path_of(number: int) -> str:
    return f"/p/{number}.html" if number else "/"


def number_of(path: str) -> int | None:
    digits = path.removeprefix("/p/").removesuffix(".html")
    return 0 if path == "/" else int(digits) if digits.isdigit() else None


def crawl(origins: list[str], *flags: str) -> websites.Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = ["crawl", *origins, "--delay", "0", "--json", "--data", folder, *flags]
        return websites.run([sys.executable, "-m", "tshol", *command])


def measure_scale(clauses: list[str], pages: int) -> tuple[float, float]:
    """Returns pages a second, on the clock and of CPU."""
    size = pages // HOSTS

    def respond(host: int, origin: str, path: str) -> tuple[str, bytes] | None:
        if (number := number_of(path)) is None:
            return None
        rng = random.Random(host * size + number)
        below = range(number * 5 + 1, min(number * 5 + 6, size))
        linked = [*range(min(20, size)), *below, *(rng.randrange(size) for _ in range(5))]
        links = [(path_of(n), clauses[n][:30]) for n in linked]
        return HTML, page(rng.choice(clauses), " ".join(rng.choices(clauses, k=20)), links)

    with websites.hosts(HOSTS, respond) as origins:
        cost = crawl(origins)
    kept = json.loads(cost.output)["searchable"]
    print(
        f"{kept:,} pages on {HOSTS} hosts: {kept / cost.seconds:.0f} a second, "
        f"{kept / cost.cpu_seconds:.0f} a CPU second, at most {cost.megabytes:.0f} MB",
        flush=True,
    )
    return kept / cost.seconds, kept / cost.cpu_seconds


def mixed_web(rng: random.Random, size: int = 200) -> tuple[dict[Place, list[Place]], set[Place]]:
    """Fifty hosts: five are Tibetan, twenty have a Tibetan quarter two clicks down, the rest none.

    Each page links to its children, its home page, three pages in its own language and one
    anywhere on the web. Returns the links, and the Tibetan pages: a fifth of all.
    """
    links: dict[Place, list[Place]] = {}
    tibetan: set[Place] = set()
    for host in range(50):
        first_tibetan = 0 if host < 5 else size * 3 // 4 if host < 25 else size
        tibetan |= {(host, number) for number in range(first_tibetan, size)}
        for part in (range(first_tibetan), range(first_tibetan, size)):
            for place, number in enumerate(part):
                near = [*part[place * 6 + 1 : place * 6 + 7], 0, *rng.choices(part, k=3)]
                anywhere = (rng.randrange(50), rng.randrange(size))
                links[host, number] = [*((host, other) for other in near), anywhere]
        if 0 < first_tibetan < size:
            links[host, rng.randint(1, 6)].append((host, first_tibetan))
    return links, tibetan


def fetches_until(order: list[Place | None], tibetan: set[Place]) -> int | None:
    found: set[Place] = set()
    for count, place in enumerate(order, 1):
        found |= {place} & tibetan
        if len(found) >= 0.9 * len(tibetan):
            return count
    return None


def breadth_first(links: dict[Place, list[Place]]) -> list[Place | None]:
    queue = deque(place for place in links if place[1] == 0)
    order = dict.fromkeys(queue)
    while queue:
        for linked in links[queue.popleft()]:
            if linked not in order:
                order[linked] = None
                queue.append(linked)
    return list(order)


def measure_focus(clauses: list[str], chinese: list[str], marked_share: float) -> None:
    """`marked_share` of the links to Tibetan pages have Tibetan anchors. No URL gives a hint."""
    links, tibetan = mixed_web(random.Random(1))
    order: list[Place | None] = []

    def respond(host: int, origin: str, path: str) -> tuple[str, bytes] | None:
        number = number_of(path)
        order.append(None if number is None else (host, number))
        if number is None:
            return None
        rng = random.Random(host * 1000 + number)
        anchors = [
            (
                origins[other[0]] + path_of(other[1]),
                rng.choice(clauses)[:30]
                if other in tibetan and rng.random() < marked_share
                else "more",
            )
            for other in links[host, number]
        ]
        source = clauses if (host, number) in tibetan else chinese
        return HTML, page(rng.choice(source), " ".join(rng.choices(source, k=12)), anchors)

    with websites.hosts(50, respond) as origins:
        crawl(origins)
    ours, theirs = fetches_until(order, tibetan), fetches_until(breadth_first(links), tibetan)
    assert theirs
    share = f"{ours:,} requests, {ours / theirs:.0%} of" if ours else "never reached;"
    print(
        f"90% of the Tibetan pages with {marked_share:.0%} of anchors in Tibetan: {share} "
        f"breadth-first's {theirs:,} (target: 50%)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--only", choices=["scale", "focus"])
    arguments = parser.parse_args()
    news = read_lines(arguments.data_dir, "news")[:600]
    pieces = {piece.strip() for article in news for piece in article["text"].split("།")}
    clauses = sorted(f"{piece}།" for piece in pieces if 30 < len(piece) < 120 and "<" not in piece)
    if arguments.only != "scale":
        rng = random.Random(0)
        chinese = [
            "".join(chr(rng.randint(0x4E00, 0x6000)) for _ in range(25)) + "。" for _ in range(3000)
        ]
        for marked_share in (0.8, 0):
            measure_focus(clauses, chinese, marked_share)
    if arguments.only != "focus":
        small, large = (measure_scale(clauses, n) for n in (arguments.pages // 10, arguments.pages))
        print(
            f"At ten times the size: {large[0] / small[0]:.0%} of the rate, "
            f"{large[1] / small[1]:.0%} by CPU (target: 80%, under 500 MB)"
        )


if __name__ == "__main__":
    main()
