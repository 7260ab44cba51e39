import re

import pytest
from babel.messages.pofile import read_po

from scripts.update_translations import reader_messages
from tests.support.web import parse
from tshol.search.core.results import Why
from tshol.text.spelling import Fault
from tshol.web import labels
from tshol.web.languages import CATALOGUES, LANGUAGES

PLACEHOLDER = re.compile(r"%\(\w+\)s")


@pytest.mark.parametrize("code", ["bo", "zh"])
def test_every_message_is_translated_with_its_placeholders(code):
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        catalogue = read_po(file)
    assert {message.id for message in catalogue} == {message.id for message in reader_messages()}
    for message in filter(lambda message: message.id, catalogue):
        source, translated = message.id, message.string
        if message.pluralizable:
            source, translated = source[0], translated[0]
        assert translated and not message.fuzzy, source
        assert set(PLACEHOLDER.findall(source)) == set(PLACEHOLDER.findall(translated)), source


def test_every_reason_and_fault_has_words():
    assert set(labels.REASONS) == set(Why)
    assert set(labels.FAULTS) == set(Fault)


@pytest.mark.parametrize(
    ("accepted", "asked", "tag"),
    [
        ("zh-TW,zh;q=0.9,en;q=0.8", "", "zh-Hans"),
        ("fr, en-GB;q=0.5", "", "en"),
        ("dz,en;q=0.5", "", "bo"),
        ("*", "", "bo"),
        ("en", "bo", "bo"),
        ("en", "xx", "en"),
    ],
)
def test_the_address_decides_the_language_then_the_browser(site, accepted, asked, tag):
    response = site.get("/", headers={"Accept-Language": accepted}, lang=asked)
    assert parse(response).root.attrs["lang"] == tag


def test_dates_and_numbers():
    written = [language.date("2017-06-22T10:00:00Z") for language in LANGUAGES.values()]
    assert written == ["༢༠༡༧ ཟླ་༦ ཚེས་༢༢", "2017年6月22日", "22 Jun 2017"]
    assert LANGUAGES["bo"].number(1024) == "༡,༠༢༤"
