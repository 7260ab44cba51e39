"""The time of day in this process, moved on at will. Timers and time-outs keep real time."""

import time


class MovedClock:
    def __init__(self):
        self._real, self._ahead = time.time, 0.0

    def __enter__(self):
        time.time = lambda: self._real() + self._ahead
        return self

    def __exit__(self, *error):
        time.time = self._real

    def advance(self, *, days=0, hours=0):
        self._ahead += 86400 * days + 3600 * hours
