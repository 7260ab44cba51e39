"""tshol's own OpenSearch engine: the bytes and rates that sizing a cluster starts from."""

from benchmarks.peers import ours, processes, searching
from benchmarks.peers.bench import Bench
from benchmarks.peers.report import heading, note, row
from tshol.index.cluster.prefix import recorded_prefix

_TITLE = "tshol on one OpenSearch node"


def _note_size(bench: Bench, index: str) -> None:
    size, pages = bench.peer.megabytes(index) * 1e6, len(bench.pages) * bench.asked.scale
    shares = f"{size / pages:,.0f} bytes a page, {size / bench.input.stat().st_size:.2f} of input"
    note(f"as published: {size / 1e6:,.0f} MB, {shares}")


def cluster(bench: Bench) -> None:
    data, bulk_load = bench.filled_directory(), bench.peer_build_seconds
    peer, node = bench.peer, bench.peer.node
    cpu_before = processes.cpu_seconds(node.process.pid)
    built = ours.command("index", "--rebuild", "--data", data, "--opensearch", node.url)
    node_cpu = processes.cpu_seconds(node.process.pid) - cpu_before
    prefix = recorded_prefix(data)
    heading(_TITLE)
    row("index --rebuild", built.seconds, bulk_load, "s")
    note(f"CPU seconds: {built.cpu_seconds:.1f} in tshol, {node_cpu:.1f} on the node")
    _note_size(bench, f"{prefix}-live")

    remote = "--data", bench.scratch / "none", "--opensearch", node.url, "--prefix", prefix
    with ours.serving(*remote) as server:
        with_node = server._replace(pids=(*server.pids, node.process.pid))
        for kind in ("phrases", *searching.AUTO_KINDS):
            theirs = bench.measure(bench.tuned_peer(), kind)
            mine, target = bench.measure(with_node, kind), None if kind == "phrases" else 0.5
            searching.compare(f"{_TITLE}: {kind}", mine, theirs, cpu_target=target)

    peer.ask("DELETE", f"/{prefix}-*")
