"""What became of a URL, as data. `crawl.admin.messages` makes the sentences.

The values are stored, so changing one takes a migration.
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

from tshol.store.database import decoding


class Outcome(StrEnum):
    WAITING = "waiting"
    KEPT = "kept"
    LISTING = "sitemap or feed"
    REDIRECTED = "redirected"
    OTHER_LANGUAGE = "other language"
    OTHER_CHARSET = "other charset"
    NO_TEXT = "no text"
    NOINDEX = "noindex"
    DUPLICATE = "duplicate"
    ARCHIVE = "list of articles"
    GONE = "not found"
    WITHDRAWN = "withdrawn"
    SOFT_404 = "error page"
    UNREADABLE = "unreadable"
    NOT_A_PAGE = "not a page"
    FAILED = "failed"
    IN_DOUBT = "in doubt"
    ROBOTS = "robots.txt"
    OUT_OF_SCOPE = "out of scope"
    TOO_FAR = "too far"
    TRAP = "trap"
    OVER_BUDGET = "over budget"
    REMOVED = "removed"


WITHDRAWALS = (Outcome.WITHDRAWN, Outcome.ROBOTS, Outcome.NOINDEX)
"""The site still has the page, and does not want it read."""
TAKEN_DOWN = (Outcome.GONE, *WITHDRAWALS)


class Reason(StrEnum):
    """Why a URL has its outcome. The comments say what a verdict's `detail` then holds."""

    REDIRECT = "redirect"  # the target's URL
    REDIRECT_OUT_OF_SCOPE = "redirect out of scope"  # the same
    CANONICAL = "canonical"  # the URL that the page names as canonical
    ORIGINAL = "original"  # the URL of the page that this one repeats
    SESSION = "session"  # this URL without its session
    VERSION = "version"  # the URL of the article that this page is a version of
    NEEDS_SCRIPTS = "needs_scripts"
    NEEDS_OCR = "needs_ocr"
    HTTP_STATUS = "http status"  # its number
    LANGUAGE = "language"  # bo, dz or other
    CHARSET = "charset"  # its name
    CONTENT_TYPE = "content type"  # the header
    FILE_SUFFIX = "file suffix"  # without its dot
    EXTRACTION_ERROR = "extraction error"  # the error's message
    SHARED_TEXT = "shared text"  # that text's fingerprint
    REMOVED_TEXT = "removed text"
    HOST = "host"
    DOMAINS = "domains"  # those allowed
    DYNAMIC_URL = "dynamic url"
    EXCLUDED = "excluded"  # the pattern
    PREFIXES = "prefixes"  # those allowed
    IP_RANGES = "ip ranges"  # those allowed
    PAGE_CAP = "page cap"  # the limit
    DEPTH = "depth"  # the limit
    DETOUR = "detour"  # the limit
    LONG_PATH = "long path"  # the limit
    REPEATED_SEGMENT = "repeated segment"  # the segment
    HOST_BUDGET = "host budget"
    PATTERN_BUDGET = "pattern budget"  # the pattern


class Verdict(NamedTuple):
    outcome: Outcome
    reason: Reason | None = None
    detail: str | None = None

    @classmethod
    @lru_cache(maxsize=256)  # Most rows have one of a few verdicts.
    def from_row(cls, outcome: str, reason: str | None, detail: str | None) -> Self:
        with decoding("a URL's outcome"):
            return cls(Outcome(outcome), Reason(reason) if reason else None, detail)
