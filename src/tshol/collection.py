"""The operator's view of one data directory: its store and its index, kept in step."""

import logging
from functools import partial
from typing import TYPE_CHECKING, Self

from tshol.crawl.pipeline.find_moves import link_moved_pages
from tshol.errors import OutdatedIndexError, TsholError, UnavailableError, user_message
from tshol.index import publishing
from tshol.index.cluster.prefix import recorded_prefix
from tshol.index.engine import Engine, Generation, Progress
from tshol.index.factory import embedded_engine, open_engine
from tshol.settings import Settings
from tshol.store import pages, removals
from tshol.store.database import Store, has_store
from tshol.store.outcomes import Outcome
from tshol.store.pages import OnDamage, log_damage
from tshol.urls.parts import is_web_url

if TYPE_CHECKING:
    from tshol.crawl.admin.explain import Explanation
    from tshol.maintenance.removal import Removal
    from tshol.store.erasure import Erased
    from tshol.store.integrity import StoreReport

_READERS_WAIT_SECONDS = 120

logger = logging.getLogger(__name__)


class Collection:
    """What the commands and the console both call. For one thread at a time.

    `publish_in_child` uses another process, which gives its memory back when it ends. Any thread
    may call it.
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
        progress: Progress | None = None,
        on_damage: OnDamage = log_damage,
    ) -> Generation | None:
        """Make the store's changes searchable. Returns the new generation, if one was needed.

        A rollback pauses scheduled publishing; any other publish resumes it.
        """
        link_moved_pages(self.store)
        removals.ensure_copy(self.store)
        return publishing.publish(
            self.store,
            self.engine,
            rebuild=rebuild,
            scheduled=scheduled,
            progress=progress,
            on_damage=on_damage,
        )

    def publish_in_child(self, *, scheduled: bool = False) -> Generation | None:
        from tshol.child_process import ChildDiedError, call_in_child

        try:
            return call_in_child("tshol.publish", partial(_publish, self.settings, scheduled))
        except ChildDiedError as death:
            raise TsholError(f"Publishing failed: {death}.") from None

    def publish_edit(self, progress: Progress | None = None) -> Generation | None:
        """After the operator has edited the vocabulary, confirmed losses, reverted and so on.

        An edit never undoes a rollback.
        """
        return None if self.publishing_paused else self.publish(scheduled=True, progress=progress)

    def explain(self, address: str) -> "Explanation":
        return explain_address(self.store, self.settings, self.engine, address)

    def fetch(self, address: str) -> "Explanation":
        """Read one page now, with a fresh robots.txt, and publish. Explains where it ends up."""
        from tshol.crawl.runner import fetch_now

        url = fetch_now(self.settings, address)
        self.publish_edit()
        return self.explain(url)

    def rollback(self, number: int | None = None) -> Generation:
        """Go back to a kept generation, by default the one before the live one."""
        return publishing.rollback(self.store, self.engine, number)

    def repair(self, report: "StoreReport", progress: Progress) -> list[str]:
        """Mend what a check has found, and index afresh. Returns a sentence for each step."""
        from tshol.maintenance.repair import repair

        steps = repair(self.store, self.engine, report)
        self.publish(rebuild=True, progress=progress)
        return steps

    @property
    def publishing_paused(self) -> bool:
        return publishing.is_paused(self.store)

    def plan_removal(
        self, typed: str, *, whole_site: bool | None = None, subdomains: bool = False
    ) -> "Removal":
        from tshol.maintenance.removal import plan_removal

        link_moved_pages(self.store)
        return plan_removal(self.store, typed, whole_site=whole_site, subdomains=subdomains)

    def erase(self, plans: "list[Removal]") -> "Erased":
        """Erase from the store, and keep out. Call `purge` next, whatever was erased."""
        from tshol.maintenance.removal import reread_quoting_pages, to_list
        from tshol.store.erasure import enforce

        with self.store.write():
            for plan in plans:
                removals.add(self.store, to_list(self.store, plan))
            reread_quoting_pages(self.store, plans)
        return enforce(self.store)

    def take_back(self, urls: list[str], progress: Progress | None = None) -> int:
        """Erase just these pages, and let them be stored again. Returns how many there were."""
        from tshol.store.erasure import erase_page

        count = 0
        for url in urls:
            with self.store.write():
                if page_id := pages.id_of(self.store, url):
                    erase_page(self.store, page_id)
                    count += 1
        self.purge(progress)
        return count

    def allow_again(self, typed: str) -> str:
        """Lift a removal. It brings no erased text back. Returns the address in its normal form."""
        from tshol.maintenance.addresses import locate
        from tshol.store.saving import show_unremoved

        url = locate(self.store, typed).given
        if not removals.allow_again(self.store, url):
            raise TsholError(f"{url} is not on the list of removals.")
        if shown := show_unremoved(self.store):
            self.publish_edit()
            logger.warning("No longer hidden: %s", ", ".join(shown))
        return url

    def adopt_removals(self, listed: removals.Removals) -> None:
        """Take on another directory's list, and erase what it covers here."""
        from tshol.store.erasure import enforce

        removals.add(self.store, listed)
        erased = enforce(self.store)
        if erased.pages or erased.trimmed:
            self.purge()

    def purge(self, progress: Progress | None = None) -> None:
        """Take erased pages out of results at once, and then out of every file."""
        from tshol.backup.create import clear_leftovers

        # An index from before the move to a cluster may still be served.
        engines = [embedded_engine(self.settings)] if self.settings.opensearch.url else []
        engines = [engine for engine in engines if engine.last_number()] + [self.engine]
        try:
            for engine in engines:
                publishing.withhold_erased(self.store, engine)
            for engine in engines:
                publishing.purge(self.store, engine, progress)
            clear_leftovers(self.settings.directory)
            self.store.purge(_READERS_WAIT_SECONDS)
        except Exception as error:
            if (cause := user_message(error)) is None:
                raise
            raise TsholError(
                f"It is erased from the store, but may still be in the index or in a file. "
                f"{cause.rstrip('.')}. Then run this command again."
            ) from None
        if not self.settings.opensearch.url and recorded_prefix(self.settings.directory):
            raise TsholError(
                "It is erased here, but this collection is also on an OpenSearch cluster, "
                "which still shows it. Run the same command with --opensearch URL."
            )


def explain_address(
    store: Store, settings: Settings, engine: Engine, address: str
) -> "Explanation":
    """Takes a file's path or a snapshot's address too. The store may be open only for reading."""
    from tshol.crawl.admin.explain import Explanation, explain
    from tshol.crawl.admin.messages import sentence
    from tshol.maintenance.removal_preview import known_address

    address = known_address(store, address)
    if not is_web_url(address) and "://" in address and removals.roots_of(store, address):
        return Explanation(address, Outcome.REMOVED, sentence(Outcome.REMOVED))
    return explain(store, settings.crawl, address, engine)


def upgrade_index(settings: Settings) -> None:
    """Rebuild an index that another version of tshol made, if its store is here."""
    try:
        open_engine(settings).reader()
    except OutdatedIndexError:
        if has_store(settings.directory):
            with Collection(settings) as collection:
                collection.publish_in_child(scheduled=True)
    except UnavailableError:
        pass  # The caller meets it again, and says so in its own way.


def _publish(settings: Settings, scheduled: bool) -> Generation | None:
    """In the child. Every failure becomes a TsholError, so that a crawl or a server goes on."""
    try:
        with Collection(settings) as collection:
            return collection.publish(scheduled=scheduled)
    except Exception as error:
        if (message := user_message(error)) is None:
            logger.exception("Unexpected error while publishing")
            message = f"Publishing failed with {type(error).__name__}; the log has the details."
        raise TsholError(message) from None
