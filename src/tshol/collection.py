"""The operator's view of one data directory: its store and its index, kept in step."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self, TypeVar

from tshol.errors import TsholError, UnavailableError, user_message
from tshol.index import publishing
from tshol.index.cluster.prefix import recorded_prefix
from tshol.index.engine import Generation
from tshol.index.factory import embedded_engine, open_engine
from tshol.settings import Settings
from tshol.store import pages, removals
from tshol.store.crawl import sites
from tshol.store.database import Store, has_store
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import site_key

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Collection:
    """What the commands and the console both call. For one thread at a time.

    The `_in_child` methods use another process, which gives its memory back when it ends and
    holds up no reader. Any thread may call them. If the work takes more than `wait` seconds,
    they raise StillRunningError and it goes on.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings.directory)
        self.engine = open_engine(settings)

    @classmethod
    def existing(cls, settings: Settings) -> Self:
        """For commands that have nothing to do in a new directory, such as a mistyped one."""
        if not has_store(settings.directory):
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
        progress: publishing.Progress | None = None,
    ) -> Generation | None:
        """Make the store's changes searchable. Returns the new generation, if one was needed.

        A rollback pauses scheduled publishing; any other publish resumes it.
        """
        return publishing.publish(
            self.store, self.engine, rebuild=rebuild, scheduled=scheduled, progress=progress
        )

    def publish_in_child(
        self, *, scheduled: bool = False, wait: float | None = None
    ) -> Generation | None:
        return self._in_child(partial(Collection.publish, scheduled=scheduled), wait)

    def publish_edit(self, *, wait: float | None = None) -> Generation | None:
        """After the operator has edited the vocabulary, confirmed losses or extracted again.

        An edit never undoes a rollback. With `wait`, the publish runs in a child process.
        """
        if self.publishing_paused:
            return None
        if wait is None:
            return self.publish(scheduled=True)
        return self.publish_in_child(scheduled=True, wait=wait)

    def rollback(self, number: int | None = None) -> Generation:
        """Go back to a kept generation, by default the one before the live one."""
        return publishing.rollback(self.store, self.engine, number)

    def rollback_in_child(self, number: int, *, wait: float | None = None) -> Generation:
        return self._in_child(partial(Collection.rollback, number=number), wait)

    def _in_child(self, method: Callable[["Collection"], T], wait: float | None) -> T:
        from tshol.child_process import ChildDiedError, call_in_child

        try:
            return call_in_child("tshol.publish", partial(_call, method, self.settings), wait)
        except ChildDiedError as death:
            raise TsholError(f"Publishing failed: {death}.") from None

    @property
    def publishing_paused(self) -> bool:
        return publishing.is_paused(self.store)

    def removal_target(self, typed: str) -> tuple[str, bool]:
        """The URL that the operator means, and whether it names a whole site."""
        from tshol.urls.typed import imported_url, typed_url

        with suppress(ValueError):
            # An imported page may have a fragment, or no web address at all.
            url = imported_url(typed)
            if ("#" in url or not is_web_url(url)) and (
                pages.find(self.store, url) or removals.is_removed(self.store, url)
            ):
                return url, False
        url = typed_url(typed)
        listed = any(site_key(site.url) == site_key(url) for site in sites.all_sites(self.store))
        # A home page's full address is that page, unless the site is listed under it.
        home_page = "://" in typed and pages.find(self.store, url) is not None
        return url, listed or not ("/" in site_key(url) or home_page)

    def allow_again(self, url: str) -> bool:
        """Lift a removal. Returns whether there was one."""
        return removals.allow_again(self.store, url)

    def remove(self, url: str, *, whole_site: bool) -> int:
        """Erase a page or a site and hide it in every generation. Returns the pages erased."""
        erased = removals.remove(self.store, url, whole_site=whole_site)
        try:
            if self.settings.opensearch.url:
                # An index from before the move to a cluster may still be served.
                publishing.withhold_erased(self.store, embedded_engine(self.settings))
            publishing.withhold_erased(self.store, self.engine)
        except UnavailableError as error:
            raise TsholError(
                f"{url} is erased from the store, but may still be in the index. {error} "
                "Then run this command again."
            ) from None
        if not self.settings.opensearch.url and recorded_prefix(self.settings.directory):
            raise TsholError(
                f"{url} is erased here, but this collection is also on an OpenSearch cluster, "
                "which still shows it. Run the same command with --opensearch URL."
            )
        return erased


def _call(method: Callable[[Collection], T], settings: Settings) -> T:
    """In the child. Every failure becomes a TsholError, so that a crawl or a server goes on."""
    try:
        with Collection(settings) as collection:
            return method(collection)
    except Exception as error:
        if (message := user_message(error)) is None:
            logger.exception("Unexpected error while publishing")
            message = f"Publishing failed with {type(error).__name__}; the log has the details."
        raise TsholError(message) from None
