import pytest

from tshol.crawl.admin.messages import MEANINGS, REASONS, reason_text
from tshol.settings.crawl import CrawlSettings
from tshol.store.outcomes import Outcome, Reason, Verdict


def test_every_outcome_and_reason_has_words():
    assert (set(MEANINGS), set(REASONS)) == (set(Outcome), set(Reason))


@pytest.mark.parametrize(
    ("reason", "detail", "words"),
    [
        (Reason.PAGE_CAP, "5000", "the site has reached its cap of 5,000 pages"),
        (Reason.LANGUAGE, "dz", "it is Dzongkha"),
        (Reason.REPEATED_SEGMENT, "a", "its path repeats the segment a 4 times"),
        (Reason.EXCLUDED, "{0}{x}", "excluded by {0}{x}"),
        (None, None, ""),
    ],
)
def test_a_value_is_put_into_words(reason, detail, words):
    assert (
        reason_text(
            Verdict(Outcome.TRAP, reason, detail), "http://x.example/a/a/b/a/a", CrawlSettings()
        )
        == words
    )
