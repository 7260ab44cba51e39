"""Whether this machine can render pages, and with which browser."""

import shutil
from importlib.util import find_spec

from tshol.settings.crawl import CrawlSettings

_USUAL_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium(settings: CrawlSettings) -> str | None:
    names = (settings.chromium,) if settings.chromium else _USUAL_NAMES
    return next(filter(None, map(shutil.which, names)), None)


def missing_for_rendering(settings: CrawlSettings) -> str | None:
    """A sentence on what to install or set, or None if pages can be rendered."""
    if not settings.render:
        return "Set crawl.render to true."
    steps = []
    if find_spec("playwright") is None:
        steps.append("run `pip install 'tshol[browser]'`")
    if find_chromium(settings) is None:
        named = f"correct crawl.chromium, as {settings.chromium} is not a program"
        steps.append(named if settings.chromium else "install Chromium (`apt install chromium`)")
    sentence = ", and ".join(steps)
    return f"{sentence[0].upper()}{sentence[1:]}." if steps else None
