"""The console's wording of what the rest of tshol says: outcomes, reasons and common errors.

A key is the English sentence, with a slot for each value; `…` stands for advice that the console
gives as a button. A test holds each key to the source.
"""

import re
from functools import cache

from tshol.crawl.admin.messages import MEANINGS, REASONS
from tshol.store.outcomes import Outcome, Reason
from tshol.web.labels import N_

OUTCOMES: dict[str, str] = {
    Outcome.WAITING: N_("Waiting"),
    Outcome.KEPT: N_("Kept"),
    Outcome.LISTING: N_("Sitemap or feed"),
    Outcome.REDIRECTED: N_("Redirected"),
    Outcome.OTHER_LANGUAGE: N_("Other language"),
    Outcome.OTHER_CHARSET: N_("Other charset"),
    Outcome.NO_TEXT: N_("No text"),
    Outcome.NOINDEX: N_("Not to be indexed"),
    Outcome.DUPLICATE: N_("Duplicate"),
    Outcome.ARCHIVE: N_("List of articles"),
    Outcome.GONE: N_("Not found"),
    Outcome.WITHDRAWN: N_("Withdrawn"),
    Outcome.SOFT_404: N_("Error page"),
    Outcome.UNREADABLE: N_("Unreadable"),
    Outcome.NOT_A_PAGE: N_("Not a page"),
    Outcome.FAILED: N_("Failed"),
    Outcome.IN_DOUBT: N_("In doubt"),
    Outcome.ROBOTS: N_("Forbidden by robots.txt"),
    Outcome.OUT_OF_SCOPE: N_("Out of scope"),
    Outcome.TOO_FAR: N_("Too far"),
    Outcome.TRAP: N_("Endless path"),
    Outcome.OVER_BUDGET: N_("Over budget"),
    Outcome.REMOVED: N_("Removed"),
    "stored": N_("Stored"),
    "unknown": N_("Not reached"),
}

_WITH_OWN_WORDING = (Reason.LANGUAGE, Reason.NEEDS_SCRIPTS, Reason.HTTP_STATUS)
VERDICTS = [
    *MEANINGS.values(),
    *(
        text.replace("{}", "%(url)s" if text.startswith("to ") else "%(value)s")
        for reason, text in REASONS.items()
        if text != "{}" and reason not in _WITH_OWN_WORDING
    ),
]

SAID_THE_SAME = [
    # Why a page or a site is missing
    N_("It was imported, or its site is no longer crawled"),
    N_("It has been fetched. It is a scan, and waits for OCR"),
    N_("It is a start page, and waits for a crawl"),
    N_("It was not reached, and its site has given no page: %(cause)s"),
    N_("No page, sitemap or feed that was read and followed links to it"),
    N_("Its file has no such part"),
    N_("its site is paused"),
    N_("OCR, as it is a scan"),
    N_("its turn in the queue"),
    N_("its host rests"),
    N_("it redirects %(cause)s"),
    N_("no Tibetan page was found among the %(count)s read"),
    N_("none of the %(count)s pages read could be kept"),
    N_("%(cause)s; %(url)s was left out (%(cause2)s)"),
    N_("its robots.txt forbids its start page"),
    N_("its start page gave no text (%(cause)s)"),
    N_("%(cause)s; it will be tried again after %(value)s"),
    # The network
    N_("the name %(value)s was not found"),
    N_("timed out after %(count)s s"),
    N_("its TLS certificate is not valid"),
    N_("it answers HTTP %(value)s"),
    N_("its robots.txt answers HTTP %(value)s"),
    N_("it asked for a rest (HTTP %(value)s)"),
    N_("its robots.txt asks for %(count)s s between requests"),
    N_("the server closed the connection"),
    N_("the answer broke off or cannot be decompressed"),
    # Files
    N_("a picture, sound, film or font"),
    N_("a part of a saved site, not a page"),
    N_("slides: export them as PDF"),
    N_("an archive: unpack it first"),
    N_("a word processor's own format: save it as .docx"),
    N_("a layout program's file: export it as PDF"),
    N_("an e-book format that is not read: convert it to EPUB"),
    N_("a format for scans or print that is not read: convert it to PDF"),
    N_("a page saved as one file: save it as HTML"),
    N_("not a format that is read: if it is plain text, give it a name that ends in .txt"),
    N_("it holds no text"),
    N_("it needs a password"),
    N_("it is locked with DRM"),
    N_("the %(value)s file is damaged or cut short"),
    N_("the PDF is a scan that OCR cannot read: only upright, printed Tibetan is read"),
    N_("the PDF's text is not valid Tibetan, and could not be learnt"),
    N_("Tibetan in the legacy font %(value)s: %(cause)s"),
    N_("Tibetan in a legacy font that the file does not name"),
    N_("Tibetan in the %(value)s encoding"),
    N_("the text is not in the encoding that it declares: set the site's charset"),
    N_("it is larger than the limit of %(count)s MB"),
    N_("%(name)s cannot be the name of a file or a folder"),
    N_("The upload is incomplete. Choose the files again"),
    N_("The server's disk is too full for this upload"),
    N_("Choose a file"),
    # Sheets
    N_("%(name)s, line %(count)s: %(cause)s"),
    N_("skipped, as it has no Tibetan term"),
    N_("%(name)s has no terms. Head its columns with some of: %(value)s"),
    N_('%(name)s is a workbook or an archive. Save it as "CSV UTF-8"'),
    N_("%(name)s is larger than %(count)s MB. Split it"),
    N_("%(name)s is not a CSV, TSV or TXT file"),
    N_("two headings both stand for %(value)s. Rename one"),
    N_("there are more cells than headings. Put a cell that holds %(value)s in double quotes"),
    N_("%(value)s cannot be read as a value for %(name)s"),
    # Forms
    N_("Give at least one address"),
    N_("%(name)s is not a web address. Write it like https://example.org/"),
    N_("%(name)s is not a site"),
    N_("%(name)s is a file's name. Give its whole address or path"),
    N_("%(cause)s. These are close:%(value)s"),
    N_("%(url)s is not a candidate"),
    N_("%(url)s is not on the list of removals"),
    N_("%(name)s is not a known charset"),
    N_("%(name)s cannot be a term: it has no letters"),
    N_("%(name)s is not a preferred term in the vocabulary"),
    N_("There is no edit to undo"),
    N_("The vocabulary has changed since, so nothing was undone"),
    N_("This form is out of date. Try again"),
    N_("Another crawl is running in this data directory"),
    N_("No stored page has the address %(url)s"),
    N_("The index is damaged"),
    N_("The store is damaged"),
    N_("its text is recovered"),
    N_("its current text is given up"),
]

_DAMAGED_FILE = N_("the file is damaged or cut short")
_NO_CONNECTION = N_("no connection could be made")
_ADD_A_TABLE = N_("add a table for it under Encodings")
REWORDED = {
    "it is Tibetan": N_("it is in Tibetan"),
    "it is Dzongkha": N_("it is in Dzongkha"),
    "it is not Tibetan": N_("it is not in Tibetan"),
    "it needs JavaScript, and no browser has made text of it": N_(
        "it needs JavaScript, and the browser found no text in it"
    ),
    "it needs JavaScript…": N_(
        "it needs JavaScript: ask whoever runs the server to set up Chromium for the crawler"
    ),
    "Its host is not a site. …": N_("Its host is not one of your sites"),
    "No site covers …": N_("Its host is not one of your sites"),
    "it enters the results at the next publish; …": N_("it enters the results at the next publish"),
    "it leaves the results at the next publish; …": N_("it leaves the results at the next publish"),
    "most of its site vanished; …": N_("your decision, as most of its site vanished"),
    "whether that lasts; …": N_("whether the change lasts"),
    "its start page redirects to %(url)s, …": N_("its start page leads elsewhere, to %(url)s"),
    "%(url)s is paused. …": N_("Paused %(url)s"),
    "%(value)s is still crawled for the site %(url)s…": N_(
        "%(value)s is still crawled for the site %(url)s"
    ),
    "%(value)s is not a public address …": N_("%(value)s is not a public address"),
    "the disk of …is nearly full …": N_("the server's disk is nearly full"),
    "connection refused": _NO_CONNECTION,
    "network is unreachable": _NO_CONNECTION,
    "no route to host": _NO_CONNECTION,
    "no connection could be made": _NO_CONNECTION,
    "no TLS connection could be made": _NO_CONNECTION,
    "hidden": N_("a hidden file or folder"),
    "an old Word file: …": N_("an old Word file: save it as .docx"),
    "it has a password, or is an old .doc file…": N_("it has a password, or is an old .doc file"),
    "a spreadsheet: …": N_("a spreadsheet: save it as text"),
    "the PDF needs a password": N_("it needs a password"),
    "the PDF is damaged or cut short": _DAMAGED_FILE,
    "the file is not a PDF": _DAMAGED_FILE,
    "the file is cut short or damaged …": _DAMAGED_FILE,
    "the PDF has no text": N_("it holds no text"),
    "no text could be read on page… %(value)s": N_("unreadable pages: %(value)s"),
    "put a table for it in …": _ADD_A_TABLE,
    "…is not text in a known encoding…": N_("it is not text in a known encoding: save it as UTF-8"),
    "…turned into question marks when the file was saved…": N_(
        'its letters turned into question marks: save it again as "CSV UTF-8"'
    ),
    "a double quote is unclosed or out of place …": N_("a double quote is unclosed or misplaced"),
    "%(name)s needs rows under the headings font, code and text…": N_(
        "%(name)s needs rows under the headings font, code and text"
    ),
    "There is no generation %(count)s to go to…": N_("There is no generation %(count)s to go to"),
    "Another version of tshol built the index…": N_("The index must be built afresh"),
    "It is erased from the store, …or in a file. %(cause)s. Then run …": N_(
        "It may still be in the index. %(cause)s. Take it out of search again"
    ),
    "parsing it takes more than …": N_("reading it took too long"),
    "no Tibetan page found": N_("no Tibetan page was found"),
    "not reached": N_("Not reached"),
    "an earlier version": N_("an earlier version is damaged"),
    "its text": N_("its text is damaged"),
    "its original file": N_("its original file is damaged"),
}

_SLOT = re.compile(r"%\((\w+)\)s|…")
_SLOT_PATTERNS = {"url": r"\S+?", "count": r"[0-9][0-9,.]*"}


def fixed_parts(phrase: str) -> list[str]:
    return _SLOT.split(phrase)[::2]


def _pattern(phrase: str) -> re.Pattern[str]:
    pieces = _SLOT.split(phrase)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = [
        f"(?P<{name}>{_SLOT_PATTERNS.get(name, '.+?')})" if name else ".*?" for name in pieces[1::2]
    ]
    # An address ends at a space, not at the first place where it could.
    return re.compile("".join(pieces).replace(r"\S+?).*?", r"\S+).*?"), re.DOTALL)


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """Those that wrap another sentence come first, and then the most particular."""
    wordings = {phrase: phrase for phrase in (*VERDICTS, *SAID_THE_SAME)} | REWORDED
    order = sorted(wordings, key=lambda p: ("%(cause" not in p, -len("".join(fixed_parts(p)))))
    return [(_pattern(phrase), wordings[phrase]) for phrase in order]


def match(sentence: str) -> tuple[str, dict[str, str]] | None:
    """The console's message for it, and the values."""
    # A sentence that opens with an outcome's meaning is that, and then its reason.
    if (head := sentence.partition(": ")[0]) != sentence and head in (*VERDICTS, *OUTCOMES):
        return None
    for pattern, wording in _patterns():
        if found := pattern.fullmatch(sentence):
            return wording, found.groupdict()
    return None
