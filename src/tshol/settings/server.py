"""The [server] section."""

from dataclasses import dataclass

from tshol.settings.origins import origins
from tshol.settings.record import setting


@dataclass(frozen=True)
class ServerSettings:
    host: str = setting("127.0.0.1", "The address to listen on.")
    port: int = setting(8000, "The port to listen on. 0 picks a free one.", maximum=65535)
    public_url: str = setting(
        "", "Where readers reach the site through a proxy, such as https://example.org/search/."
    )
    name: str = setting("tshol", "What the site is called in its pages, feeds and citations.")
    workers: int = setting(0, "Serving processes. 0 means one for each core, up to four.")
    allowed_origins: tuple[str, ...] = setting(
        (),
        "Websites whose pages may show the search box and read the API, "
        "such as https://example.org.",
        read=origins,
    )
