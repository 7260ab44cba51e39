"""Which of a host's query parameters only name a visitor's session."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted
from tshol.store.crawl import hosts, urls
from tshol.store.crawl.hosts import HostRecord
from tshol.urls.same_site import host_of
from tshol.urls.tokens import tokens_of, without_tokens

PAGES_WITH_ONE_VALUE, PAGES_WITH_ANY_VALUES = 2, 4
"""How many different texts must stay the same without a parameter, for it to be a session."""
MOST_FAILED_TESTS = 3
"""For each name, between two readings of robots.txt."""
VALUES_OF_AN_ID = 3
"""A page that links to one address with this many values lists articles."""
_EVERYWHERE = ""


class Sessions:
    def __init__(self, buffer: WriteBuffer, host: HostRecord) -> None:
        self._buffer, self._host = buffer, host
        self._rules = hosts.session_parameters(buffer.store, host.id)
        self._passed: defaultdict[str, dict[int, str]] = defaultdict(dict)
        self._failed: Counter[str] = Counter()

    def forget_failed_tests(self) -> None:
        self._failed.clear()

    def is_learnt(self, name: str) -> bool:
        return (name, _EVERYWHERE) in self._rules

    def _names_in(self, url: str) -> list[str]:
        tokens = tokens_of(url)
        if not tokens or host_of(url) != self._host.name:
            return []
        return [name for name in tokens if (name, self._address(url, name)) not in self._rules]

    def _address(self, url: str, name: str) -> str:
        return without_tokens(url, {name, *filter(self.is_learnt, tokens_of(url))})

    def strip(self, url: str) -> str:
        if not self._rules or "?" not in url:
            return url
        names = list(filter(self.is_learnt, self._names_in(url)))
        return without_tokens(url, names) if names else url

    def strip_links(self, page: Extracted) -> None:
        if self._rules:
            page.links = tuple(link._replace(url=self.strip(link.url)) for link in page.links)
            page.feeds = tuple(map(self.strip, page.feeds))
            page.canonical = page.canonical and self.strip(page.canonical)

    def to_test(self, url: str) -> list[str]:
        return [
            name
            for name in self._names_in(url)
            if self.is_learnt(name) or self._failed[name] < MOST_FAILED_TESTS
        ]

    def note_links(self, links: Iterable[str]) -> None:
        """A session has one value on a page, so a parameter with several names pages."""
        values = Counter(
            (name, self._address(url, name)) for url in links for name in self._names_in(url)
        )
        for rule, count in values.items():
            if count >= VALUES_OF_AN_ID:
                self._add(*rule)

    def note_failure(self, name: str) -> None:
        self._failed[name] += 1

    def note_pass(self, name: str, value: str, text: int) -> None:
        """One page proves little: an address without its id may give the latest article."""
        if self.is_learnt(name):
            return
        passed = self._passed[name]
        passed[text] = value
        sharing = sum(other == value for other in passed.values())
        if sharing >= PAGES_WITH_ONE_VALUE or len(passed) >= PAGES_WITH_ANY_VALUES:
            self._add(name, _EVERYWHERE)
            self._buffer.defer(urls.queue_with_parameter, self._host.id, name)

    def _add(self, name: str, except_at: str) -> None:
        self._rules.add((name, except_at))
        self._buffer.defer(hosts.add_session_parameter, self._host.id, name, except_at)
