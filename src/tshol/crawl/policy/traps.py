"""Crawler traps: paths that loop, and URL patterns that go on without bringing anything new."""

import re
from collections import Counter, OrderedDict
from collections.abc import Callable

from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.urls.parts import path_of, split

MAX_SEGMENTS = 24
MAX_REPEATS = 3
PATTERN_ALLOWANCE = 30.0
HOST_ALLOWANCE = 300.0
"""For all patterns together, since some traps never use one twice."""
MAX_ALLOWANCE = 1000.0
REWARD = 3.0
"""For a page of new Tibetan text."""
REFUND = 1.5
"""For a page without such text that leads to some, as a list of articles does."""
SLIGHT_COST = 1 / 200
"""For a page that is new, but not in its Tibetan words. A page seen before costs 1."""
LONG_STALE = 12
NEARLY_FRESH = 2
"""Both count the pages in a row, on the way to a URL, that had no new Tibetan text."""
SAMPLE_ONE_IN = 20
_WHOLE_HOST = ""
_REMEMBERED_TEXTS = 200

_NUMBERS = re.compile("[0-9༠-༩]+")
_RE_ESCAPED = re.compile("^(?:amp(?:;|%3B))+")


def looping_path(path: str) -> Verdict | None:
    if path.count("/") <= MAX_REPEATS:
        return None
    segments = path.split("/")
    if len(segments) - 1 > MAX_SEGMENTS:  # The first is the empty one before the slash.
        return Verdict(Outcome.TRAP, Reason.LONG_PATH, str(MAX_SEGMENTS))
    if len(set(segments)) + MAX_REPEATS > len(segments):
        return None
    for segment, count in Counter(segments).items():
        # Numbers repeat in dates and in numbered chapters.
        if count > MAX_REPEATS and segment and not segment.isdigit():
            return Verdict(Outcome.TRAP, Reason.REPEATED_SEGMENT, segment)
    return None


def repeats_a_segment(url: str) -> bool:
    segments = [segment for segment in path_of(url).split("/") if segment]
    return len(set(segments)) < len(segments)


def pattern_of(url: str) -> str:
    """Equal for URLs that one template serves: /news/*, /index.php?id&page."""
    path, mark, query = split(url)[1].partition("?")
    *folders, last = path.rstrip("/").split("/")
    if len(folders) > 3:
        folders, last = folders[:3], "*/*"
    elif not query or "%" in last or "-" in last:
        last = "*"
    names = {_RE_ESCAPED.sub("", part.partition("=")[0]) for part in query.split("&")}
    return _NUMBERS.sub("N", "/".join([*folders, last]) + mark + "&".join(sorted(names)))[:200]


class Budgets:
    """How many more requests that bring no new text each of a host's URL patterns may have."""

    def __init__(self, saved: dict[str, float], changed: Callable[[str, float, bool], None]):
        """`changed` takes a pattern, its allowance, and whether that has just risen above 0."""
        self._allowances = saved
        self._changed = changed
        self._texts: OrderedDict[int, None] = OrderedDict()

    def _allowance(self, pattern: str) -> float:
        return self._allowances.get(pattern, PATTERN_ALLOWANCE if pattern else HOST_ALLOWANCE)

    def _add(self, pattern: str, amount: float) -> None:
        before = self._allowance(pattern)
        after = min(MAX_ALLOWANCE, max(before, 0) + amount)
        if after != before:
            self._allowances[pattern] = after
            self._changed(pattern, after, before <= 0 < after)

    def refusal(self, record: UrlRecord) -> Verdict | None:
        if record.depth == 0 and record.stale < LONG_STALE:
            return None
        if record.stale >= NEARLY_FRESH and self._allowance(_WHOLE_HOST) <= 0:
            return Verdict(Outcome.OVER_BUDGET, Reason.HOST_BUDGET)
        pattern = pattern_of(record.url)
        # A few are still tried, so that a pattern whose first pages were poor can recover.
        sampled = record.stale <= NEARLY_FRESH and record.id % SAMPLE_ONE_IN == 0
        if self._allowance(pattern) > 0 or sampled:
            return None
        return Verdict(Outcome.OVER_BUDGET, Reason.PATTERN_BUDGET, pattern)

    def _seen_before(self, key: int) -> bool:
        seen = key in self._texts
        self._texts[key] = None
        self._texts.move_to_end(key)
        if len(self._texts) > 2 * _REMEMBERED_TEXTS:
            self._texts.popitem(last=False)
        return seen

    def account(self, record: UrlRecord, title: str, text: str, kept: bool) -> bool:
        """Reward or charge a URL's pattern for its first visit. Returns whether it was novel."""
        same_text = self._seen_before(hash(text))
        sample = text if len(text) < 600 else text[:300] + text[-300:]
        same_words = self._seen_before(hash((_NUMBERS.sub("", title + sample), text.count("་"))))
        novel = kept and not same_words
        if novel:
            amount = REWARD
        else:
            amount = -1.0 if same_text or record.stale >= LONG_STALE else -SLIGHT_COST
        self._add(pattern_of(record.url), amount)
        if novel or record.stale >= NEARLY_FRESH:
            self._add(_WHOLE_HOST, amount)
        return novel

    def reward(self, url: str) -> None:
        """For a page that has moved here. Its text is not new, but it is no trap."""
        self._add(pattern_of(url), REWARD)
        self._add(_WHOLE_HOST, REWARD)

    def refund(self, url: str) -> None:
        self._add(pattern_of(url), REFUND)
