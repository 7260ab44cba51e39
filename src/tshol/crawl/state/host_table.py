"""The hosts that the crawler knows, by id and by name."""

from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store.crawl import hosts
from tshol.store.crawl.hosts import HostRecord


class HostTable:
    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer = buffer
        self._records = {host.id: host for host in hosts.all_hosts(buffer.store)}
        self._ids = {host.name: host.id for host in self._records.values()}

    def __getitem__(self, host_id: int) -> HostRecord:
        return self._records[host_id]

    def id_of(self, name: str) -> int:
        """Adds the host if it is new."""
        if name not in self._ids:
            host = HostRecord(len(self._records) + 1, name)
            self._records[host.id], self._ids[name] = host, host.id
            self.save(host)
        return self._ids[name]

    def save(self, host: HostRecord) -> None:
        self._buffer.defer(hosts.save, host)

    def reload_rests(self) -> None:
        """The operator may have ended a host's rest."""
        for stored in hosts.all_hosts(self._buffer.store):
            self._records[stored.id].rest_until = stored.rest_until
