"""A floor under the ranking. The stories and questions are model-written, in groups that share
most of their words, and no question has an exact hit."""

import json
from pathlib import Path
from statistics import fmean

from benchmarks.headlines import Headline, headline_ndcg

LINES = (Path(__file__).parents[1] / "cases/relevance.jsonl").read_text("utf-8").splitlines()
STORIES = {f"https://news.example/{story['name']}": story for story in map(json.loads, LINES)}
FLOOR = 0.98
"""Allows one story in second place. The engine's order alone, with no reranking, is below it."""


def test_a_question_finds_its_story(collect):
    searcher = collect(*({"url": url, "text": story["text"]} for url, story in STORIES.items()))
    questions = [Headline(story["query"], [url]) for url, story in STORIES.items()]
    assert not any(searcher.search(question.query).exact_total for question in questions)
    assert fmean(headline_ndcg(searcher, question) for question in questions) >= FLOOR
