import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tshol.web import turns


@contextmanager
def behind_slow_requests(count, **options):
    """Yields a function that sends a quick request, and the event that ends the slow ones."""
    started, release = threading.Semaphore(0), threading.Event()

    def answer(environ, _):
        if environ["slow"]:
            started.release()
            release.wait(120)
            raise RuntimeError
        if environ[turns.REFUSED]:
            return "refused"
        return "after" if release.is_set() else "alongside"

    app = turns.InTurn(answer, **options)
    with ThreadPoolExecutor(count + 1) as pool:
        for _ in range(count):
            pool.submit(app, {"slow": True}, None)
            assert started.acquire(timeout=120)
        try:
            yield lambda: pool.submit(app, {"slow": False}, None), release
        finally:
            release.set()


def test_a_request_lets_the_one_ahead_finish_or_fail():
    with behind_slow_requests(1, patience=120, queue_seconds=120) as (send, release):
        quick = send()
        release.set()
        assert quick.result(60) == "after"


def test_slow_requests_hold_up_nobody_while_there_is_room():
    with behind_slow_requests(turns.MOST_RUNNING - 1, patience=0.01, queue_seconds=120) as (
        send,
        _,
    ):
        assert [send().result(60) for _ in range(3)] == ["alongside"] * 3


def test_with_no_room_a_request_is_refused_and_room_comes_back():
    with behind_slow_requests(turns.MOST_RUNNING, patience=0, queue_seconds=2) as (send, release):
        assert send().result(60) == "refused"
        release.set()
        assert send().result(60) == "after"
