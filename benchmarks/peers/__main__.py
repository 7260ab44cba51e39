"""tshol and OpenSearch side by side: python -m benchmarks.peers DATA_DIR

Needs what scripts/opensearch.py needs. Run it on a machine that is doing nothing else.
"""

import argparse
import os
import platform
import random
from pathlib import Path

from benchmarks.peers import agreement, building, searching, sizing
from benchmarks.peers.bench import Bench
from benchmarks.peers.report import note

# In the order in which they run: `update` changes the collection, and `memory` restarts the peer.
COMPARISONS = {
    "build": building.build,
    "phrases": searching.phrases,
    "auto": searching.auto,
    "cluster": sizing.cluster,
    "agreement": agreement.compare,
    "memory": searching.memory,
    "update": building.update,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--only", action="append", choices=COMPARISONS, help="may be repeated")
    parser.add_argument("--scale", type=int, default=1, help="times the usual size; synthetic")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--pages", type=int, help="a sample of the pages, for a quick try")
    parser.add_argument("--queries", type=int, default=2000, help="for each measurement")
    parser.add_argument("--warm-up", type=float, default=5, help="seconds in a round of it")
    asked = parser.parse_args()
    note(f"seed {asked.seed}; {os.cpu_count()} {platform.machine()} cores")
    note(f"load average at the start: {os.getloadavg()[0]:.1f}")
    with Bench(asked) as bench:
        for name, compare in COMPARISONS.items():
            if name in (asked.only or COMPARISONS):
                compare(bench)


if __name__ == "__main__":
    main()
