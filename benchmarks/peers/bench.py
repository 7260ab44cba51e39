"""What the comparisons share. Each part is made when it is first needed, and once."""

import random
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from benchmarks import corpus
from benchmarks.peers import ours, queries, timing
from benchmarks.peers.peer import TUNED, Peer
from benchmarks.peers.report import note
from scripts.opensearch import local_cluster

PEER_HEAP_MEGABYTES = 2048


class Bench(ExitStack):
    def __init__(self, asked: Namespace) -> None:
        super().__init__()
        self.asked = asked
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="tshol-bench-")))
        self.data = self.scratch / "data"
        self._workloads: dict[str, queries.Workload] = {}

    def rng(self, purpose: str) -> random.Random:
        """The same draws for a seed, whichever comparisons run."""
        return random.Random(f"{self.asked.seed} {purpose}")

    @cached_property
    def pages(self) -> list[corpus.Page]:
        """The real ones. The news has no titles, or every question would be an exact hit."""
        headlines = corpus.read_lines(self.asked.data_dir, "news-headlines")
        asked_for = {url for line in headlines for url in line["relevant"]}
        pages = [
            page | {"title": ""} if page["url"] in asked_for else page
            for page in corpus.usual_pages(self.asked.data_dir)
        ]
        return self.rng("pages").sample(pages, self.asked.pages) if self.asked.pages else pages

    @cached_property
    def input(self) -> Path:
        path, scale = self.scratch / "pages.jsonl", self.asked.scale
        corpus.write_lines(path, corpus.scaled_pages(self.pages, self.rng("scale"), scale))
        synthetic = f", {1 - 1 / scale:.0%} of them synthetic" if scale > 1 else ""
        note(f"{len(self.pages) * scale:,} pages, {path.stat().st_size / 1e6:,.0f} MB{synthetic}")
        return path

    @cached_property
    def imported(self) -> ours.Cost:
        return ours.command("import", self.input, "--data", self.data)

    @cached_property
    def rebuilt(self) -> ours.Cost:
        return ours.command("index", "--rebuild", "--data", self.filled_directory())

    def filled_directory(self) -> Path:
        _ = self.imported
        return self.data

    @cached_property
    def peer(self) -> Peer:
        cluster = local_cluster(heap_megabytes=PEER_HEAP_MEGABYTES, full_speed=True)
        return Peer(self.enter_context(cluster)[0])

    @cached_property
    def peer_build_seconds(self) -> float:
        return self.peer.build(TUNED, self.input)

    def tuned_peer(self, *, highlighting: bool = True) -> timing.Server:
        _ = self.peer_build_seconds
        return self.peer.server(TUNED, highlighting=highlighting)

    def measure(self, server: timing.Server, kind: str) -> timing.Timing:
        if kind not in self._workloads:
            drawn_from = self.pages, self.asked.data_dir, self.rng(kind)
            self._workloads[kind] = queries.draw(kind, *drawn_from, self.asked.queries)
        return timing.measure(server, self._workloads[kind], self.asked.warm_up)
