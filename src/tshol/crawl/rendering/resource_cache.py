"""Scripts and data that several pages of a site load, so that each is fetched once."""

import time
from collections import OrderedDict
from collections.abc import Hashable

from tshol.crawl.net.http_client import Response

_MOST_BYTES = 64_000_000
_BYTES_FOR_AN_ENTRY = 4000


class ResourceCache:
    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[float, Response]] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable, since: float) -> Response | None:
        """Only if it was fetched after `since`."""
        fetched_at, response = self._entries.get(key, (0.0, None))
        if response is None or fetched_at <= since:
            return None
        self._entries.move_to_end(key)
        return response

    def put(self, key: Hashable, response: Response) -> None:
        if key in self._entries:
            self._drop(key)
        self._entries[key] = (time.time(), response)
        self._size += len(response.body) + _BYTES_FOR_AN_ENTRY
        while self._size > _MOST_BYTES:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: Hashable) -> None:
        self._size -= len(self._entries.pop(key)[1].body) + _BYTES_FOR_AN_ENTRY
