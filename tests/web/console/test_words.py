import ast
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import tshol
from scripts.update_translations import console_messages
from tshol.crawl.admin.messages import reason_text, sentence
from tshol.importing.advice import reason_not_imported
from tshol.settings.crawl import CrawlSettings
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.web.console import phrases
from tshol.web.console.words import CATALOGUE, words_in
from tshol.web.languages import LANGUAGES

PLACEHOLDER = re.compile(r"%\(\w+\)s")
ENGLISH, CHINESE, TIBETAN = (words_in(LANGUAGES[code]) for code in ("en", "zh", "bo"))


@pytest.mark.parametrize("code", ["bo", "zh"])
def test_every_message_is_translated_with_its_placeholders(code):
    with (CATALOGUE / f"{code}.po").open("rb") as file:
        catalogue = read_po(file)
    assert {message.id for message in catalogue} == {message.id for message in console_messages()}
    for message in filter(lambda message: message.id, catalogue):
        assert message.string and not message.fuzzy, message.id
        assert set(PLACEHOLDER.findall(message.id)) == set(PLACEHOLDER.findall(message.string))
        assert not re.search("`|tshol ", message.id + message.string)


@pytest.mark.slow
def test_each_phrase_is_still_what_the_source_says():
    made_at_run_time = {
        *("connection refused", "network is unreachable", "no route to host"),
        *("it is Tibetan", "it is Dzongkha", "it is not Tibetan", "it needs JavaScript. …"),
        *("the PDF needs a password", "no text could be read on page… %(value)s"),
        "it needs JavaScript, and no browser has made text of it",
        "it enters the results at the next publish; …",
        "it leaves the results at the next publish; …",
    }
    source = "\n".join(
        node.value
        for path in Path(tshol.__file__).parent.rglob("*.py")
        if path.name != "phrases.py"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    assert [
        phrase
        for phrase in {*phrases.SAID_THE_SAME, *phrases.REWORDED} - made_at_run_time
        if not all(part.strip(" .:") in source for part in phrases.fixed_parts(phrase))
    ] == []


def test_no_verdict_stays_in_english():
    assert set(phrases.OUTCOMES) >= set(Outcome)
    for outcome in Outcome:
        for reason in Reason:
            detail = "other" if reason is Reason.LANGUAGE else "7"
            said = sentence(
                outcome,
                reason_text(Verdict(outcome, reason, detail), "http://a.b/7", CrawlSettings()),
            )
            for words in (CHINESE, TIBETAN):
                assert not re.search("[a-z] [a-z]", words.sentence(said)), said
    for name in "a.doc a.ppt a.zip a.xls a.jpg a.css a.odd a.djvu a.mobi a.indd".split():
        assert not re.search("[a-z] [a-z]", CHINESE.restate(reason_not_imported(name)))


@pytest.mark.parametrize(
    ("said", "english", "chinese"),
    [
        (
            "Its host is not a site. `tshol sites add http://a.example` adds it.",
            "Its host is not one of your sites.",
            "其主机不在您的网站列表中。",
        ),
        (
            "no Tibetan page was found among the 1,200 read; http://a.example/x was left out "
            "(failed: timed out after 30 s)",
            "no Tibetan page was found among the 1,200 read; http://a.example/x was left out "
            "(Failed: timed out after 30 s)",
            "已读的 1,200 个网页中没有藏文网页；未收录 http://a.example/x（失败：30 秒后超时）",
        ),
        (
            "a.example is not a site. `tshol sites list` shows them.",
            "a.example is not a site.",
            "a.example 不在网站列表中。",
        ),
        ("The index is damaged: x. Run: tshol index --rebuild", "The index is damaged: x", None),
        (
            "a.pdf is a file's name. Give its whole address or path. These are close:\n"
            "  file:///%E0%BD%80/a.pdf",
            "a.pdf is a file's name. Give its whole address or path. These are close:\n"
            "  file:///ཀ/a.pdf",
            "a.pdf 是文件名。请给出其完整网址或路径。相近的有：\n  file:///ཀ/a.pdf",
        ),
        ("Something new, 100% odd.", "Something new, 100% odd.", None),
    ],
)
def test_sentences_are_restated_without_commands(said, english, chinese):
    assert ENGLISH.sentence(said) == english
    assert chinese in (None, CHINESE.sentence(said))
