"""Reading Chunzhen's qqwry.dat: IPv4 ranges, each with a region and a carrier in GBK.

The header gives the offsets of the first and the last index entry. An entry is a first
address and the offset of a record; a record is a last address and two strings. In place of a
string there may be a redirect: 1 and an offset for both strings, or 2 and an offset for one.
"""

from collections.abc import Iterator
from ipaddress import IPv4Address

from tshol.errors import TsholError

_BOTH, _ONE = 1, 2
_ENTRY = 7
_MAX_REDIRECTS = 8
_MAX_STRING = 512


class _File:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name

    def damaged(self, cause: str) -> TsholError:
        return TsholError(f"{self._name} is not a whole qqwry.dat or MaxMind database: {cause}.")

    def number(self, place: int, size: int) -> int:
        if place + size > len(self._data):
            raise self.damaged(f"offset {place} lies past its end")
        return int.from_bytes(self._data[place : place + size], "little")

    def _follow(self, place: int) -> int:
        for _ in range(_MAX_REDIRECTS):
            if not place or self.number(place, 1) not in (_BOTH, _ONE):
                return place
            place = self.number(place + 1, 3)
        raise self.damaged(f"the redirects at offset {place} go round")

    def region(self, record: int) -> str:
        """The first string. The second names a carrier or a customer, such as a 西藏饭店."""
        if not (start := self._follow(record + 4)):
            return ""
        end = self._data.find(0, start, start + _MAX_STRING)
        if end < 0:
            raise self.damaged(f"the text at offset {start} has no end")
        return self._data[start:end].decode("gb18030", "replace")


def read_qqwry(data: bytes, name: str) -> Iterator[tuple[IPv4Address, IPv4Address, str]]:
    """Each range with its region. Raises TsholError where the file is damaged."""
    file = _File(data, name)
    first_entry, last_entry = file.number(0, 4), file.number(4, 4)
    if (
        not 8 <= first_entry <= last_entry <= len(data) - _ENTRY
        or (last_entry - first_entry) % _ENTRY
    ):
        raise file.damaged("its header points to no index")
    for entry in range(first_entry, last_entry + 1, _ENTRY):
        record = file.number(entry + 4, 3)
        first, last = file.number(entry, 4), file.number(record, 4)
        if last < first:
            raise file.damaged(f"the range at offset {entry} ends before it starts")
        yield IPv4Address(first), IPv4Address(last), file.region(record)
