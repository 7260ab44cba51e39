import threading
from queue import SimpleQueue

from tshol.web.server import uploads
from tshol.web.server.uploads import Uploads


class Sender:
    """Stands in for Granian: gives a piece of the body after each pause, and then stalls."""

    def __init__(self, pieces, pause=0):
        self._pieces, self._pause = list(pieces), pause
        self.outcomes = SimpleQueue()

    def reader(self):
        return self

    def read(self, on_data, on_error):
        if self._pieces:
            piece = self._pieces.pop(0)
            threading.Timer(self._pause, on_data, (piece, not piece)).start()
        return lambda: None

    def write(self, status, headers):
        self.outcomes.put(status)


def outcome(sender, waiting=None):
    (waiting or Uploads()).add(sender, 1_000_000, sender.outcomes.put)
    return sender.outcomes.get(timeout=20)


def test_a_body_earns_time_by_its_bytes(monkeypatch):
    monkeypatch.setattr(uploads, "GRACE_SECONDS", 0.5)
    assert outcome(Sender([])) == 408
    assert outcome(Sender([b"x"] * 20 + [b""], pause=0.05)) == 408
    assert outcome(Sender([b"x" * 10_000] * 20 + [b""], pause=0.05)) == b"x" * 200_000


def test_whole_bodies_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_COMPLETE", 1)
    waiting, running, release = Uploads(), threading.Event(), threading.Event()
    waiting.add(Sender([b""]), 1, lambda body: (running.set(), release.wait(20)))
    assert running.wait(20)
    try:
        assert outcome(Sender([b""]), waiting) == 503
    finally:
        release.set()
