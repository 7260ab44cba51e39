"""The operator's view of one data directory: its store and its index, kept in step."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self

from tshol.errors import TsholError
from tshol.index import publishing
from tshol.index.cluster.prefix import recorded_prefix
from tshol.index.engine import Generation
from tshol.index.factory import embedded_engine, open_engine
from tshol.settings import Settings
from tshol.store import pages, removals, sites
from tshol.store.database import STORE_FILE, Store


class Collection:
    """What the commands and the console both call. For one thread at a time."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.directory)
        self.engine = open_engine(settings)

    @classmethod
    def existing(cls, settings: Settings) -> Self:
        """For commands that have nothing to do in a new directory, such as a mistyped one."""
        if not (settings.directory / STORE_FILE).exists():
            raise TsholError(
                f"There is no data in {settings.directory} yet. "
                "Run tshol crawl URL or tshol import FILE first."
            )
        return cls(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()

    def publish(
        self,
        *,
        rebuild: bool = False,
        scheduled: bool = False,
        progress: Callable[[int, int | None], None] | None = None,
    ) -> Generation | None:
        """Make the store's changes searchable. Returns the new generation, if one was needed.

        A rollback pauses scheduled publishing; any other publish resumes it.
        """
        return publishing.publish(
            self.store, self.engine, rebuild=rebuild, scheduled=scheduled, progress=progress
        )

    def rollback(self, number: int | None = None) -> Generation:
        """Go back to a kept generation, by default the one before the live one."""
        return publishing.rollback(self.store, self.engine, number)

    @property
    def publishing_paused(self) -> bool:
        return publishing.is_paused(self.store)

    def removal_target(self, typed: str) -> tuple[str, bool]:
        """The URL that the operator means, and whether it names a whole site."""
        from tshol.importing.record_fields import address
        from tshol.urls.same_site import bare, typed_url

        with suppress(ValueError):
            # An imported page may have a fragment, or no web address at all.
            url = address(typed)
            if ("#" in url or not url.startswith("http")) and (
                pages.find(self.store, url) or removals.is_removed(self.store, url)
            ):
                return url, False
        url = typed_url(typed)
        listed = any(bare(site.url) == bare(url) for site in sites.all_sites(self.store))
        # A home page's full address is that page, unless the site is listed under it.
        home_page = "://" in typed and pages.find(self.store, url) is not None
        return url, listed or not ("/" in bare(url) or home_page)

    def allow_again(self, url: str) -> bool:
        """Lift a removal. Returns whether there was one."""
        return removals.allow_again(self.store, url)

    def remove(self, url: str, *, whole_site: bool) -> int:
        """Erase a page or a site and hide it in every generation. Returns the pages erased."""
        erased = removals.remove(self.store, url, whole_site=whole_site)
        if self.settings.opensearch.url:
            # An index from before the move to a cluster may still be served.
            publishing.withhold_erased(self.store, embedded_engine(self.settings))
        publishing.withhold_erased(self.store, self.engine)
        if not self.settings.opensearch.url and recorded_prefix(self.settings.directory):
            raise TsholError(
                f"{url} is erased here, but this collection is also on an OpenSearch cluster, "
                "which still shows it. Run the same command with --opensearch URL."
            )
        return erased
