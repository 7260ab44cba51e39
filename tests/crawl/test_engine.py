import shutil
import threading
from collections import namedtuple

import pytest

from tests.support.websites import StubResolver, tree
from tshol import locks
from tshol.crawl.admin import sites
from tshol.crawl.admin.status import crawl_status
from tshol.crawl.engine import RunOptions
from tshol.crawl.runner import CrawlRunningError, run_crawl

Usage = namedtuple("Usage", "total used free")


def test_a_running_crawl_follows_the_operator(operator):
    first, second = operator.website(tree(3)), operator.website(tree(3))
    operator.add(first)
    sites.set_paused(operator.store, first.url, True)

    def script():
        yield
        assert crawl_status(operator.store).running
        operator.add(second)
        while len(operator.kept(second)) < 3:
            yield
        assert first.requests == []
        assert operator.explain(first).waiting_on == "its site is paused"
        sites.set_paused(operator.store, first.url, False)
        while len(operator.kept(first)) < 3:
            yield
        raise KeyboardInterrupt

    steps = script()
    assert operator.crawl(forever=True, on_progress=lambda progress: next(steps)).interrupted
    assert not crawl_status(operator.store).running


@pytest.mark.parametrize("action", ["pause", "remove"])
def test_a_site_that_is_paused_or_removed_midway_is_left_alone(operator, action):
    site = operator.website(tree(400))

    def stop(progress):
        if progress.pages_read and sites.list_sites(operator.store):
            if action == "pause":
                sites.set_paused(operator.store, site.url, True)
            else:
                sites.remove_site(operator.store, site.url)

    operator.crawl(site, delay=0.1, on_progress=stop)
    assert 0 < len(operator.kept()) < 400
    assert crawl_status(operator.store).queued == 0
    assert bool(crawl_status(operator.store).outcomes) == (action == "pause")


def test_fetching_goes_on_during_a_publish(operator):
    site = operator.website(tree(30))
    operator.add(site)
    operator.configure(publish_minutes=0.001)
    progress_at = []

    def publish():
        progress_at.append(len(site.requests))
        while len(set(site.paths) & set(site.pages)) < 30:
            threading.Event().wait(0.01)

    run_crawl(operator.settings, RunOptions(delay=0.05), publish=publish, resolver=StubResolver({}))
    assert progress_at[0] < 30
    assert len(operator.kept()) == 30


def test_the_crawl_pauses_before_the_disk_fills(operator, monkeypatch):
    site = operator.website(tree(5))
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: Usage(10**11, 0, 10**8))
        assert "nearly full (100 MB free)" in operator.crawl(site).progress.paused
    assert site.requests == []
    assert "nearly full" in crawl_status(operator.store).progress.paused
    operator.crawl()
    assert len(operator.kept()) == 5


def test_one_crawl_at_a_time(operator):
    with locks.hold(operator.directory, "crawl"), pytest.raises(CrawlRunningError):
        operator.crawl()
