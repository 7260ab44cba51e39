"""What the operator can do about a page that is missing, or not as it should be."""

from enum import StrEnum

from tshol.crawl.admin.explain import Explanation
from tshol.store.crawl import pending_changes, sites, urls
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason
from tshol.urls.parts import is_web_url, split

_SET_BY_OPTIONS = (
    Outcome.OUT_OF_SCOPE,
    Outcome.TOO_FAR,
    Outcome.OTHER_LANGUAGE,
    Outcome.OTHER_CHARSET,
    Outcome.UNREADABLE,
)


class Remedy(StrEnum):
    ALLOW = "allow"
    ADD_SITE = "add"
    RESUME = "resume"
    FETCH = "fetch"
    CONFIRM = "confirm"
    PUBLISH = "publish"
    REPAIR = "repair"
    OPTIONS = "options"
    TABLES = "tables"


def remedies(store: Store, found: Explanation) -> dict[Remedy, str]:
    """Each with the address that it applies to, the likeliest first."""
    if found.outcome == Outcome.REMOVED:
        return {Remedy.ALLOW: found.url}
    offered = {}
    if found.damaged:
        offered[Remedy.REPAIR] = found.url
    if found.unpublished:
        offered[Remedy.PUBLISH] = found.url
    record = urls.find(store, found.url)
    if record and record.verdict.reason is Reason.REDIRECT_OUT_OF_SCOPE and record.verdict.detail:
        offered[Remedy.ADD_SITE] = f"{split(record.verdict.detail)[0]}/"
    site = next((site for site in sites.all_sites(store) if site.url == found.site), None)
    if site is None or (record and record.verdict.reason is Reason.HOST):
        if is_web_url(found.url):
            offered[Remedy.ADD_SITE] = f"{split(found.url)[0]}/"
        return offered
    offered |= {Remedy.RESUME: site.url} if site.paused else {Remedy.FETCH: found.url}
    if pending_changes.find(store, found.url):
        offered[Remedy.CONFIRM] = site.url
    if found.outcome in _SET_BY_OPTIONS:
        offered[Remedy.OPTIONS] = site.url
    if found.outcome == Outcome.UNREADABLE:
        offered[Remedy.TABLES] = found.url
    return offered
