"""The cluster that tests share. Each data directory has a prefix of its own there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import urllib3

from scripts.opensearch import URL_VARIABLE
from tshol.index.cluster.prefix import recorded_prefix
from tshol.settings import load_settings


def cluster_url() -> str:
    """Skips the calling test if there is no cluster."""
    if not os.environ.get(URL_VARIABLE):
        pytest.skip(f"{URL_VARIABLE} is not set; run: python scripts/opensearch.py -- pytest")
    return os.environ[URL_VARIABLE]


def ask_cluster(method, path, body=None):
    """The cluster's own answer, with none of tshol between."""
    node = cluster_url().split(",")[0]
    return urllib3.request(method, node + path, json=body, timeout=120).json()


@contextmanager
def on_cluster(directory: Path) -> Iterator[str]:
    """The cluster's URL. Afterwards, what the data directory published there is deleted."""
    url = cluster_url()
    try:
        yield url
    finally:
        if prefix := recorded_prefix(directory):
            ask_cluster("DELETE", f"/{prefix}-*")


def cluster_settings(directory, url, **values):
    """With `values` in the [opensearch] section."""
    settings = load_settings(directory, opensearch=url)
    return replace(settings, opensearch=replace(settings.opensearch, **values))


def numbered_pages(numbers):
    """Pages that all hold ལྷ་ས, each with its own URL and words."""
    return [
        {"url": f"https://site.example/{n}", "text": f"ལྷ་ས། page{n} {n * 7919} {n * 104729}"}
        for n in numbers
    ]


def found_numbers(searcher):
    """Which of the `numbered_pages` can be found."""
    return sorted(int(page.url.rpartition("/")[2]) for page in searcher.matching_pages("ལྷ་ས"))
