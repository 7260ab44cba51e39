"""Looking up host names. libcurl is given the answers, and looks up none but the proxy's."""

import asyncio
import socket
from collections.abc import Mapping, Sequence
from typing import Any, Protocol


class Resolver(Protocol):
    async def resolve(
        self, host: str, port: int, family: socket.AddressFamily
    ) -> Sequence[Mapping[str, Any]]:
        """Each result has an address under "host". Raises OSError if there is none."""


class SystemResolver:
    async def resolve(
        self, host: str, port: int, family: socket.AddressFamily
    ) -> Sequence[Mapping[str, Any]]:
        found = await asyncio.get_running_loop().getaddrinfo(
            host, port, family=family, type=socket.SOCK_STREAM, flags=socket.AI_ADDRCONFIG
        )
        return [{"host": place[0]} for *_, place in found]
