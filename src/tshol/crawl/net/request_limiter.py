"""Limits the requests in flight over all hosts, and orders those that wait."""

import asyncio
import heapq
import time
from itertools import count
from math import inf

MARGIN = 25
"""A request that ranks this far below the best recent one waits for it."""
LEAD_SECONDS = 0.1
"""How long a request counts as recent, so that a slow host holds up no other."""
TRICKLE_SECONDS = 0.025
"""A waiting request still starts this often, which is enough for 80 hosts at the usual delay."""


class RequestLimiter:
    """While the crawl is busy, requests of high rank go first."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._lead = self._lead_ends = self._next_trickle = -inf
        self._timer: asyncio.TimerHandle | None = None

    async def enter(self, rank: float) -> None:
        outranked = self._waiting and -self._waiting[0][0] >= rank
        if not outranked and self._take_slot(rank):
            return
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (-rank, next(self._arrivals), turn))
        self._admit()
        await turn

    def leave(self) -> None:
        self._free += 1
        if self._waiting:
            # After the host that is leaving has had its chance to ask again.
            asyncio.get_running_loop().call_soon(self._admit)

    def _take_slot(self, rank: float) -> bool:
        now = time.monotonic()
        if not self._free:
            return False
        if rank >= self._lead or now > self._lead_ends:
            self._lead, self._lead_ends = rank, now + LEAD_SECONDS
        elif rank < self._lead - MARGIN:
            if now < self._next_trickle:
                return False
            self._next_trickle = now + TRICKLE_SECONDS
        self._free -= 1
        return True

    def _admit(self) -> None:
        while self._waiting:
            negated_rank, _, turn = self._waiting[0]
            if not turn.cancelled():
                if not self._take_slot(-negated_rank):
                    break
                turn.set_result(None)
            heapq.heappop(self._waiting)
        if self._waiting and self._free and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(TRICKLE_SECONDS, self._look_again)

    def _look_again(self) -> None:
        self._timer = None
        self._admit()
