"""The [server] section."""

from dataclasses import dataclass

from tshol.settings.record import setting


@dataclass(frozen=True)
class ServerSettings:
    host: str = setting("127.0.0.1", "The address to listen on.")
    port: int = setting(8000, "The port to listen on.")
