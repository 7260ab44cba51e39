"""The [crawl] section."""

from dataclasses import dataclass

from tshol.settings.record import setting


@dataclass(frozen=True)
class CrawlSettings:
    delay: float = setting(2.0, "Seconds between two requests to one host.")
