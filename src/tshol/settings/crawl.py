"""The [crawl] section."""

from dataclasses import dataclass

from tshol.settings.record import setting


@dataclass(frozen=True)
class CrawlSettings:
    delay: float = setting(2.0, "Seconds between two requests to one host.")
    contact: str = setting("", "Your e-mail address or web page, sent in the User-Agent header.")
    proxy: str = setting("", "An HTTP proxy for all requests, as http://HOST:PORT.", secret=True)
    hosts_at_once: int = setting(64, "How many hosts are asked at the same moment.", minimum=1)
    timeout: float = setting(
        30.0, "Seconds for one answer; a large one that flows well gets more.", minimum=0.01
    )
    max_megabytes: float = setting(25.0, "The largest answer, after decompression.", minimum=0.01)
    min_free_megabytes: int = setting(
        250, "The crawl pauses below this much free disk (or 5% of a smaller disk)."
    )
    publish_minutes: float = setting(2.0, "Minutes between publishes in a crawl.", minimum=0.001)
    revisit_min_minutes: float = setting(
        30.0, "The shortest time between two visits to a page.", minimum=0.001
    )
    revisit_max_days: float = setting(
        180.0, "The longest time between two visits to a page.", minimum=0.00001
    )
    keep_gone: bool = setting(False, "Keep pages searchable after their site deletes them.")
    discover: bool = setting(False, "Probe linked outside hosts, and add the Tibetan ones.")
    render: bool = setting(True, "Run the scripts of pages that are empty without them.")
    chromium: str = setting("", "The browser that runs them, if it is not on the PATH.")

    depth: int = setting(-1, "Clicks to follow from a start page; -1 for no limit.", minimum=-1)
    max_pages: int = setting(0, "Pages to read from each site; 0 for no limit.")
    languages: tuple[str, ...] = setting(("bo", "dz"), "Languages to keep: bo, dz, other.")
    prefixes: tuple[str, ...] = setting((), "Fetch only paths that start with one of these.")
    exclude: tuple[str, ...] = setting(
        (), "Never fetch these: a /path/ prefix, or any text in the URL. * stands for anything."
    )
    only_domains: tuple[str, ...] = setting((), "Fetch only from hosts under these suffixes.")
    follow_domains: tuple[str, ...] = setting(
        (), "Also follow links to any host under these suffixes, such as edu.cn."
    )
    charsets: tuple[str, ...] = setting((), "Keep only pages in one of these charsets.")
    ranges: tuple[str, ...] = setting(
        (), "Fetch only from these IP ranges: CIDR, first-last, or names from `tshol ranges`."
    )
    skip_dynamic: bool = setting(False, "Refuse every URL that has a `?`.")
