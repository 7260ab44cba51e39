"""The console's words in one language. They are plain text, which the templates escape."""

import re
from functools import cache
from typing import TYPE_CHECKING

from tshol.web.console.reports import Message
from tshol.web.labels import N_
from tshol.web.languages import CATALOGUES, Language, translations
from tshol.web.typesetting import readable_url

if TYPE_CHECKING:
    from tshol.settings.crawl import CrawlSettings
    from tshol.store.outcomes import Verdict

CATALOGUE = CATALOGUES / "console"
TABS = {
    "overview": N_("Overview"),
    "sites": N_("Sites"),
    "documents": N_("Documents"),
    "pages": N_("Pages"),
    "explain": N_("Explain a URL"),
    "vocabulary": N_("Vocabulary"),
    "encodings": N_("Encodings"),
    "generations": N_("Generations"),
    "jobs": N_("Jobs"),
}
_LONGEST_RESTATED = 1000
_TERMINAL = re.compile(r"`|\btshol [a-z]+(?:$| [-A-Z])|(?:^| )--[a-z]|\b[Rr]un:? tshol|command")
_ADDRESS = re.compile(r"\b(?:https?|file)://\S+")
_CLAUSE = re.compile(r"(?<=[.;]) ")


def _with_readable_addresses(text: str) -> str:
    return _ADDRESS.sub(lambda found: readable_url(found[0]), text)


class Words:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._catalogue = translations(language, CATALOGUE)

    def __call__(self, text: str, /, **values: object) -> str:
        shown = {name: self._value(name, value) for name, value in values.items()}
        return _with_readable_addresses(self._catalogue.gettext(text) % shown)

    def _value(self, name: str, value: object) -> object:
        if name.startswith("cause"):
            return self.restate(str(value))
        if name == "count" and isinstance(value, str):
            return self._language.numerals(value)
        return self._language.number(value) if isinstance(value, int) else value

    def say(self, message: Message) -> str:
        if message["text"]:
            return self(message["text"], **message["values"])
        return self.sentence(str(message["values"]["cause"]))

    def outcome(self, outcome: str) -> str:
        from tshol.web.console.phrases import OUTCOMES

        return self(OUTCOMES[outcome]) if outcome in OUTCOMES else outcome

    def verdict(
        self, verdict: "Verdict", url: str, error: str | None, settings: "CrawlSettings"
    ) -> str:
        from tshol.crawl.admin.messages import reason_text

        reason = error or reason_text(verdict, url, settings)
        return self.restate(f"{verdict.outcome}: {reason}" if reason else verdict.outcome)

    def sentence(self, text: str) -> str:
        """`restate`, with its full stop if it had one."""
        said = self.restate(text)
        return self._ended(said, ".") if text.endswith(".") else said

    def restate(self, text: str) -> str:
        """One of tshol's English sentences, without its full stop or any advice for a terminal.

        What the console has no words for stays in English.
        """
        from tshol.web.console.phrases import OUTCOMES, match

        text = text.removesuffix(".")
        if len(text) > _LONGEST_RESTATED:
            return text[:_LONGEST_RESTATED] + "…"
        if text in OUTCOMES:
            return self.outcome(text)
        if found := match(text):
            return self(found[0], **found[1])
        clauses = _CLAUSE.split(text)
        kept = [clause for clause in clauses if not _TERMINAL.search(clause)]
        if kept and kept != clauses:
            return self.restate(" ".join(kept).removesuffix(";"))
        head, colon, tail = text.partition(": ")
        if colon:
            return self._ended(self.restate(head), ": ") + self.restate(tail)
        return _with_readable_addresses(text.replace("`", ""))

    def _ended(self, said: str, mark: str) -> str:
        """With the language's own full stop or colon. Tibetan has the shad for both."""
        if self._language.code == "zh":
            return said + {".": "。", ": ": "："}[mark]
        if self._language.code == "bo" and "\u0f00" <= said[-1:] <= "\u0fff":
            return said + {"ག": "", "།": "", "ང": "་།"}.get(said[-1], "།") + mark[1:]
        return said + mark


words_in = cache(Words)
