"""What every request of one serving process shares."""

from functools import cached_property

from tshol.search.searcher import Searcher
from tshol.settings import Settings
from tshol.web.addresses import Addresses


class Context:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.addresses = Addresses(settings.server.public_url)

    @cached_property
    def searcher(self) -> Searcher:
        """Opened on first use. A failure is not remembered, so the next request tries again."""
        return Searcher.from_settings(self.settings)
