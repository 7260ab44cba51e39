"""A seeded year of edits, outages, moves, hijacks, imports and removals, on a moved clock.

TSHOL_TEST_YEARS=20 runs twenty seeds day by day, in place of the quick form.
"""

import os
import random
from itertools import count

import pytest

from tests.support.collections import remove
from tests.support.import_export import exported, import_into, jsonl, write
from tests.support.traces import traces
from tests.support.websites import Operator, article, html, redirect, tibetan, with_etag
from tshol.crawl.admin import sites
from tshol.maintenance import history
from tshol.maintenance.check import check
from tshol.store import pages
from tshol.store.page_types import text_hash
from tshol.urls.page_keys import page_key

YEARS = int(os.environ.get("TSHOL_TEST_YEARS", 0))
DAYS_A_STEP = 1 if YEARS else 6
EVENTS = {
    "edit": 8,
    "rewrite": 2,
    "publish": 3,
    "delete": 1,
    "move": 3,
    "outage": 1,
    "hijack": 1,
    "import_line": 2,
    "remove": 2,
    "revert": 1,
    "confirm": 0.3,
}


class Story:
    def __init__(self, number):
        self.mark, self.paths = f"story{number}x", [f"/a/{number}"]
        self.redirects, self.status = [], 200
        self.rewrite(number)

    def rewrite(self, seed):
        self.lines = [tibetan((self.mark, seed, n), 2) for n in range(8)]

    @property
    def text(self):
        return f"{self.mark} {' '.join(self.lines)}"


class Year:
    def __init__(self, operator, clock, seed):
        self.operator, self.clock, self.rng = operator, clock, random.Random(seed)
        self.serial = count()
        self.stories = [Story(next(self.serial)) for _ in range(10)]
        self.site = operator.website()
        self.trouble, self.trouble_days = None, 0
        self.ever_stored, self.removed = set(), set()
        operator.add(self.site)

    def url(self, story, path=-1):
        return self.site.origin + story.paths[path]

    def edit(self, story):
        story.lines[self.rng.randrange(8)] = tibetan(next(self.serial), 2)

    def rewrite(self, story):
        story.rewrite(next(self.serial))

    def publish(self, story):
        self.stories.append(Story(next(self.serial)))

    def delete(self, story):
        story.status = self.rng.choice([404, 410, 403, 451])

    def move(self, story):
        if self.rng.random() < 0.5:
            story.redirects.append(story.paths[-1])
        story.paths.append(f"/b/{next(self.serial)}")

    def outage(self, story):
        self.trouble, self.trouble_days = self.rng.choice([500, 403, 404]), self.rng.randint(1, 20)

    def hijack(self, story):
        def counter(request):
            return html(f"{tibetan('expired')} {next(self.serial)}")

        self.trouble = self.rng.choice([counter, lambda request: article(request.path)])
        self.trouble_days = self.rng.randint(1, 30)

    def import_line(self, story):
        line = {"url": self.url(story), "text": f"{story.mark} {tibetan(next(self.serial))}"}
        if story.mark not in self.removed:
            file = write(self.operator.directory.with_name("line.jsonl"), jsonl(line))
            import_into(self.operator.directory, file)

    def remove(self, story):
        """By each address that it has had, as it may have moved without a sign."""
        story.status = 404 if self.rng.random() < 0.5 else story.status
        urls = [self.url(story, path) for path in range(len(story.paths))]
        before = self.stored_texts()
        remove(self.operator.settings, *urls, whole_site=False)
        lost = before - self.stored_texts()
        # Only a hijacker's text, which the story shared with other pages, may go with it.
        assert all(story.mark in text or "story" not in text for text in lost)
        self.ever_stored -= lost
        self.removed.add(story.mark)

        assert traces(self.operator.directory, *self.removed) == {}

    def revert(self, story):
        if pages.id_of(self.operator.store, self.url(story)):
            chosen = self.rng.choice(history.list_versions(self.operator.store, self.url(story)))
            history.revert_page(
                self.operator.store,
                self.url(story),
                typed_hash=chosen.sha256,
                moment=None,
                unhide=False,
            )

    def confirm(self, story):
        sites.confirm_losses(self.operator.store, self.operator.settings.crawl, self.site.url)

    def serve(self):
        if self.trouble_days > 0:
            self.site.pages, self.site.otherwise = {}, self.trouble
            return
        listed = [story.paths[-1] for story in self.stories]
        self.site.pages, self.site.otherwise = {"/": article("home", listed)}, 404
        for story in self.stories:
            page = with_etag(html(story.text, title=story.mark))
            self.site.pages[story.paths[-1]] = page if story.status == 200 else story.status
            self.site.pages |= dict.fromkeys(story.redirects, redirect(story.paths[-1], 301))

    def stored_texts(self):
        return {line["text"] for line in exported(self.operator.directory, all_versions=True)}

    def note_texts(self):
        """Read apart from the versions, which are what is being tested."""
        store = self.operator.store
        self.ever_stored |= {page.text for page in pages.read(store, pages.in_url_order(store))}

    def step(self):
        for event in self.rng.choices(list(EVENTS), list(EVENTS.values()), k=DAYS_A_STEP // 2 + 1):
            present = [story for story in self.stories if story.mark not in self.removed]
            if len(present) > 6 or event not in ("remove", "delete"):
                getattr(self, event)(self.rng.choice(present))
            self.note_texts()
        self.serve()
        self.trouble_days -= DAYS_A_STEP
        self.clock.advance(days=DAYS_A_STEP)
        self.operator.crawl(refresh=self.rng.random() < 0.5)
        self.note_texts()
        if self.rng.random() < 0.3:
            self.operator.publish()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(YEARS or 2))
def test_every_text_that_was_stored_can_be_read_back_unless_it_was_removed(tmp_path, clock, seed):
    with Operator(tmp_path / "data") as operator:
        year = Year(operator, clock, seed)
        for _ in range(365 // DAYS_A_STEP):
            year.step()
        searcher, everything = operator.publish(), exported(operator.directory, all_versions=True)

        assert year.ever_stored <= {line["text"] for line in everything}
        assert len(year.ever_stored) > 30
        assert year.removed
        assert traces(operator.directory, *year.removed) == {}
        assert check(operator.settings, lambda done, total: None).is_sound
        searchable = operator.kept()
        for line in everything:
            page = searcher.snapshot(page_key(line["url"]), version=text_hash(line["text"]))
            is_shown = line["url"] in searchable
            is_shown |= operator.explain(line["url"], "").moved_to in searchable
            assert (page and page.text) == (line["text"] if is_shown else None)
