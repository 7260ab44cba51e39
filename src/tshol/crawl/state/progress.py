"""The counts of a run, saved for other processes to show."""

from dataclasses import dataclass, field

import orjson

from tshol.store.database import Store, decoding

CRAWL_LOCK = "crawl"
_FACT = "crawl_progress"
_LATEST = 10


@dataclass
class Progress:
    """The counts of one run, as it last reported them."""

    started_at: str | None = None
    updated_at: str | None = None
    requests: int = 0
    pages_read: int = 0
    added: int = 0
    changed: int = 0
    failed: int = 0
    active_hosts: int = 0
    scans: int = 0
    """That wait for OCR."""
    paused: str | None = None
    """Why nothing is being fetched, such as a disk that is nearly full."""
    outcomes: dict[str, int] = field(default_factory=dict)
    latest: list[list[str]] = field(default_factory=list)
    """The last few URLs, newest last, each as [url, outcome]."""

    def count(self, url: str, outcome: str) -> None:
        self.outcomes[outcome] = self.outcomes.get(outcome, 0) + 1
        self.latest.append([url, outcome])
        del self.latest[:-_LATEST]


def save_progress(store: Store, progress: Progress) -> None:
    store.set_fact(_FACT, orjson.dumps(progress))


def load_progress(store: Store) -> Progress | None:
    saved = store.fact(_FACT)
    with decoding("the last crawl's counts"):
        return Progress(**orjson.loads(saved)) if saved else None
