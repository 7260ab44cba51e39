import sys

from tshol.crawl.rendering import availability
from tshol.crawl.rendering.availability import missing_for_rendering
from tshol.settings.crawl import CrawlSettings


def test_what_is_missing_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(availability, "find_spec", lambda name: object())
    assert missing_for_rendering(CrawlSettings(chromium=sys.executable)) is None
    assert "crawl.chromium" in missing_for_rendering(CrawlSettings(chromium="/no/such"))
    assert "crawl.render" in missing_for_rendering(CrawlSettings(render=False))
    monkeypatch.setattr(availability, "find_spec", lambda name: None)
    assert "tshol[browser]" in missing_for_rendering(CrawlSettings())
