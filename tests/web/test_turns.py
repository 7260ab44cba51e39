import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tshol.web import turns


class Requests:
    """An application whose request named "slow" runs until it is released."""

    def __init__(self):
        self.started, self.release = threading.Event(), threading.Event()
        self.app = turns.InTurn(self.answer)

    def answer(self, name, _):
        if name == "slow":
            self.started.set()
            self.release.wait(120)
            raise RuntimeError
        return self.release.is_set()


@pytest.mark.parametrize(("patience", "waits"), [(120, True), (0.01, False)])
def test_a_request_waits_for_the_one_ahead_within_its_patience(monkeypatch, patience, waits):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", patience)
    requests = Requests()
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(requests.app, "slow", None)
        requests.started.wait(120)
        quick = pool.submit(requests.app, "quick", None)
        if not waits:
            quick.result(120)
        requests.release.set()
        assert quick.result(60) is waits
        assert isinstance(slow.exception(), RuntimeError)
