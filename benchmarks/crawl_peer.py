"""Crawling, extracting and storing real pages, against Scrapy with trafilatura.

    python -m benchmarks.crawl_peer DATA_DIR [--copies N]

Needs `pip install scrapy trafilatura`. Both crawl the real site on N loopback hosts, and keep
pages of every language. The figure is pages extracted for each CPU second of the whole
process, start-up included. Neither builds an index.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import websites

RUNS = 2


def crawl_with_tshol(folder: Path, origins: list[str]) -> int:
    from tshol.crawl.admin import sites
    from tshol.crawl.engine import RunOptions
    from tshol.crawl.runner import run_crawl
    from tshol.settings import load_settings
    from tshol.store.database import Store

    settings = load_settings(folder)
    settings = replace(settings, crawl=replace(settings.crawl, languages=("bo", "dz", "other")))
    with Store(folder) as store:
        sites.add_sites(store, [(origin, None) for origin in origins])
    return run_crawl(settings, RunOptions(delay=0)).progress.pages_read


def crawl_with_scrapy(folder: Path, origins: list[str]) -> int:
    import scrapy
    import trafilatura
    from scrapy.crawler import CrawlerProcess
    from scrapy.http import HtmlResponse
    from scrapy.linkextractors import LinkExtractor

    links = LinkExtractor(allow_domains=[origin.removeprefix("http://") for origin in origins])
    extracted = 0

    class Spider(scrapy.Spider):
        name = "peer"
        start_urls = tuple(f"{origin}/" for origin in origins)

        def parse(self, response):
            nonlocal extracted
            if not isinstance(response, HtmlResponse):
                return
            extracted += 1
            # Its quickest mode, on the tree that Scrapy has parsed already, after the links.
            found = links.extract_links(response)
            text = trafilatura.extract(response.selector.root, fast=True, include_comments=False)
            yield {
                "url": response.url,
                "title": response.xpath("//title/text()").get(),
                "text": text,
            }
            for link in found:
                if link.url not in seen:
                    seen.add(link.url)
                    yield scrapy.Request(link.url)

    # A set in front of Scrapy's own filter saves making and hashing a Request for each link.
    seen: set[str] = set()
    tuned = {
        "LOG_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "COOKIES_ENABLED": False,
        "RETRY_ENABLED": False,
        "REFERER_ENABLED": False,
        "ROBOTSTXT_OBEY": True,
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS": 64,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
        "FEEDS": {str(folder / "pages.jsonl"): {"format": "jsonlines", "encoding": "utf-8"}},
    }
    process = CrawlerProcess(tuned)
    process.crawl(Spider)
    process.start()
    return extracted


CRAWLERS = {"tshol": crawl_with_tshol, "scrapy": crawl_with_scrapy}


def main() -> None:
    if sys.argv[1:2] == ["--child"]:
        with tempfile.TemporaryDirectory() as folder:
            print(CRAWLERS[sys.argv[2]](Path(folder), sys.argv[3:]))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    arguments = parser.parse_args()
    best = dict.fromkeys(CRAWLERS, 0.0)
    with websites.hosts(arguments.copies, websites.real_site(arguments.data_dir)) as origins:
        for name in [*CRAWLERS] * RUNS:
            cost = websites.run([sys.executable, "-m", __spec__.name, "--child", name, *origins])
            pages = json.loads(cost.output)
            best[name] = max(best[name], pages / cost.cpu_seconds)
            print(
                f"{name}: {pages:,} pages in {cost.cpu_seconds:.1f} s of CPU, "
                f"{pages / cost.cpu_seconds:.0f} a second, {cost.megabytes:.0f} MB",
                flush=True,
            )
    print(f"tshol is {best['tshol'] / best['scrapy']:.1f} times as fast (target: 8)")


if __name__ == "__main__":
    main()
