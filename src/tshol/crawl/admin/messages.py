"""Verdicts in words, for the operator."""

from tshol.settings.crawl import CrawlSettings
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.urls.parts import path_of

MEANINGS: dict[Outcome, str] = {
    Outcome.WAITING: "It has been found, and waits to be fetched",
    Outcome.KEPT: "Its text is in the store",
    Outcome.LISTING: "It is a sitemap or a feed, read for its links",
    Outcome.REDIRECTED: "It redirects",
    Outcome.OTHER_LANGUAGE: "Its main text is not in a language that is kept",
    Outcome.OTHER_CHARSET: "It is not in a charset that is kept",
    Outcome.NO_TEXT: "It has no main text",
    Outcome.NOINDEX: "The site asks that it be left out of search engines (noindex)",
    Outcome.DUPLICATE: "It has the same title and text as another page of its host",
    Outcome.ARCHIVE: "It is a tag, category or date page with next to no text of its own",
    Outcome.GONE: "The site says that there is no such page",
    Outcome.WITHDRAWN: "The site no longer lets it be read",
    Outcome.SOFT_404: "The site answers with an error or parking page",
    Outcome.UNREADABLE: "Its text cannot be read",
    Outcome.NOT_A_PAGE: (
        "It is not HTML, text, PDF, DOCX, ODT, RTF, EPUB, TEI, a MediaWiki dump or a WACZ"
    ),
    Outcome.FAILED: "It could not be fetched",
    Outcome.IN_DOUBT: "It seems to be gone or replaced; the stored version stays for now",
    Outcome.ROBOTS: "The site's robots.txt forbids it",
    Outcome.OUT_OF_SCOPE: "It is outside the scope that was set",
    Outcome.TOO_FAR: "It is too far from the start or from Tibetan pages",
    Outcome.TRAP: "It looks like an endless path",
    Outcome.OVER_BUDGET: "Its URL pattern has used up its budget",
    Outcome.REMOVED: "The operator removed it, so it is never fetched or stored",
}
REASONS = {
    Reason.REDIRECT: "to {}",
    Reason.REDIRECT_OUT_OF_SCOPE: "to {}, which is out of scope",
    Reason.CANONICAL: "it names {} as its canonical URL",
    Reason.ORIGINAL: "{}",
    Reason.SESSION: "{}, which is its address without the session",
    Reason.VERSION: "it is a version of {}, as for printing",
    Reason.NEEDS_SCRIPTS: "it needs JavaScript{}",
    Reason.NEEDS_OCR: "it is a scan, and waits for OCR",
    Reason.HOST: "no listed site covers its host",
    Reason.HTTP_STATUS: "HTTP {}",
    Reason.LANGUAGE: "it is {}",
    Reason.CHARSET: "{}",
    Reason.CONTENT_TYPE: "{}",
    Reason.FILE_SUFFIX: "a .{} file",
    Reason.EXTRACTION_ERROR: "{}",
    Reason.SHARED_TEXT: "other pages turned into the same text with it",
    Reason.REMOVED_TEXT: "its text is that of a removed page, or nearly",
    Reason.DOMAINS: "its host is not under {}",
    Reason.DYNAMIC_URL: "URLs with a ? are skipped",
    Reason.EXCLUDED: "excluded by {}",
    Reason.PREFIXES: "its path is not under {}",
    Reason.IP_RANGES: "its address is outside {}",
    Reason.PAGE_CAP: "the site has reached its cap of {} pages",
    Reason.DEPTH: "no path of at most {} clicks leads to it",
    Reason.DETOUR: "it lies behind more than {} non-Tibetan pages",
    Reason.LONG_PATH: "its path has more than {} segments",
    Reason.REPEATED_SEGMENT: "its path repeats the segment {} times",
    Reason.HOST_BUDGET: "this host's pages have long brought no new Tibetan text",
    Reason.PATTERN_BUDGET: "URLs like {} have stopped bringing new Tibetan text",
}
_LANGUAGE_NAMES = {"bo": "Tibetan", "dz": "Dzongkha", "other": "not Tibetan"}


def reason_text(verdict: Verdict, url: str, settings: CrawlSettings) -> str:
    """Empty if the outcome says it all."""
    detail = verdict.detail or ""
    match verdict.reason:
        case None:
            return ""
        case Reason.LANGUAGE:
            detail = _LANGUAGE_NAMES[detail]
        case Reason.NEEDS_SCRIPTS:
            from tshol.crawl.rendering.availability import missing_for_rendering

            remedy = missing_for_rendering(settings)
            detail = f". {remedy.rstrip('.')}" if remedy else ", and no browser has made text of it"
        case Reason.PAGE_CAP:
            detail = f"{int(detail):,}"
        case Reason.REPEATED_SEGMENT:
            detail += f" {path_of(url).split('/').count(detail)}"
    return REASONS[verdict.reason].format(detail)


def sentence(outcome: Outcome, reason: str | None = None) -> str:
    return MEANINGS[outcome] + (f": {reason}" if reason else ".")


def short_text(outcome: Outcome, reason: str | None) -> str:
    return f"{outcome}: {reason}" if reason else str(outcome)
