"""Finding an article from its headline, in Tibetan, English or Chinese. No page has a title."""

from math import log2
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import Page, read_lines
from tshol.search.searcher import Searcher

TRANSLATED = Path(__file__).with_name("translated_headlines.tsv")
HALVES = {"tuning half": slice(0, None, 2), "held-out half": slice(1, None, 2)}


class Headline(NamedTuple):
    query: str
    relevant: list[str]


def untitled_news(data_dir: str | Path) -> list[Page]:
    return [page | {"title": ""} for page in read_lines(data_dir, "news")]


def untitled_translations(data_dir: str | Path) -> list[Page]:
    """The Tibetan of the articles that exist in several languages."""
    pages = (page for page in read_lines(data_dir, "languages") if page["language"] == "bo")
    return [{"url": page["url"], "title": "", "text": page["text"]} for page in pages]


def tibetan(data_dir: str | Path) -> list[Headline]:
    lines = read_lines(data_dir, "news-headlines")
    return [Headline(line["query"], line["relevant"]) for line in lines]


def translated(data_dir: str | Path) -> dict[str, list[Headline]]:
    """The same headlines stand at the same places in English and in Chinese."""
    originals, articles = tibetan(data_dir), read_lines(data_dir, "languages")
    lines = TRANSLATED.read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line[0].isdigit()]
    sets = {}
    for column, name, code in ((1, "English", "en"), (2, "Chinese", "zh_hans")):
        sets[f"{name}, Tibetan news"] = [
            Headline(row[column], originals[int(row[0])].relevant) for row in rows
        ]
        sets[f"{name}, world news"] = [
            Headline(page["title"], ["https://bo.example/" + page["url"].rpartition("/")[2]])
            for page in articles
            if page["language"] == code
        ]
    return sets


def ndcg(is_relevant: list[bool], relevant_pages: int) -> float:
    """At 10, with every relevant page worth the same."""
    gain = sum(1 / log2(rank + 2) for rank, good in enumerate(is_relevant[:10]) if good)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(10, relevant_pages)))


def headline_ndcg(searcher: Searcher, headline: Headline) -> float:
    hits = searcher.search(headline.query, collapse=False).hits
    return ndcg([hit.url in headline.relevant for hit in hits], len(headline.relevant))
