"""Try each stated limit just inside and just past it, under caps on memory and time.

Exits with 1 after a traceback, a cap that is hit, or an outcome other than the stated one.
"""

import argparse
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.limits import console, crawling, documents, files, queries, trial

_GROUPS = {
    "files": files.limits,
    "awkward": files.awkward,
    "documents": documents.limits,
    "queries": queries.limits,
    "crawling": crawling.limits,
    "console": console.limits,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__)
    parser.add_argument("data_dir", nargs="?", help="ignored: all input is made up")
    parser.add_argument("--only", choices=_GROUPS, action="append", help="run only this group")
    parser.add_argument("--collection", type=Path, help="only query this data directory")
    parser.add_argument("--match", default="", help="run only trials whose names have this pattern")
    arguments = parser.parse_args()
    print(
        f"Caps: {trial.CAP_MEGABYTES} MB; {trial.CAP_CPU_SECONDS} s of CPU for a command, "
        f"{trial.REQUEST_CPU_SECONDS} s for a request\n{'':<52}{'s':>7}{'CPU s':>7}{'MB':>7}"
    )
    passed: list[bool] = []

    def run(trials: Iterable[trial.Trial]) -> None:
        passed.extend(trial.passes(t) for t in trials if re.search(arguments.match, t.name))

    if arguments.collection:
        run(queries.costly(arguments.collection))
    else:
        for name in arguments.only or _GROUPS:
            with tempfile.TemporaryDirectory() as folder:
                run(_GROUPS[name](Path(folder)))
    print(f"{sum(passed)} of {len(passed)} trials passed")
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
