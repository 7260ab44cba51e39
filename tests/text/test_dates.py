import random
from datetime import date, timedelta

import pytest

from tshol.text.dates import find_date, parse_date

DAY = date(2017, 6, 22)
SPELLINGS = [
    "2017-06-22",
    "2017/6/22",
    "2017.06.22",
    "2017-06-22T23:30:00+08:00",
    "2017-06-22 09:05",
    "22/06/2017",
    "6/22/2017 9:05:00 PM",
    "22.06.2017",
    "22-Jun-2017",
    "June 22nd, 2017",
    "22 JUNE 2017",
    "Thu, 22 Jun 2017 10:00:00 +0000",
    "Thursday, June 22, 2017 at 9:05 am",
    "2017年06月22日",
    "2017年6月22日 星期四 09:05",
    "２０１７年６月２２日",
    "二〇一七年六月二十二日",
    "༢༠༡༧།༠༦།༢༢",
    "༢༠༡༧/༦/༢༢",
    "ཕྱི་ལོ་༢༠༡༧ ཟླ་༦ ཚེས་༢༢",
    "སྤྱི་ལོ་2017ལོའི་ཟླ་6པའི་ཚེས་22ཉིན།",
    "༢༠༡༧ ལོའི་ཟླ་བ་དྲུག་པའི་ཚེས་ཉེར་གཉིས།",
    "2017ལོའི་06ཟླའི་22ཉིན",
    "ཕྱི་ཟླ་༦ ཚེས་༢༢ ལོ་༢༠༡༧",
    "ཟླ་དྲུག་པ། 22, 2017",
    "ཚེས་༢༢ ཟླ་༦ ལོ་༢༠༡༧",
]


@pytest.mark.parametrize("written", SPELLINGS)
def test_each_spelling_is_found_and_parsed(written):
    assert parse_date(f" {written} ") == DAY
    assert find_date(f"Tel: 0891-6322017 © 2009 | {written} | 1998") == DAY


@pytest.mark.parametrize(
    "text",
    [
        "© 2009-2017",
        "0891-2017-06-22",
        "+86 20170622",
        "10.2017.6.22",
        "2017-02-30",
        "2017年6月",
        "June 2017",
        "01/02/2017",
        "བོད་རྒྱལ་ལོ་༢༡༤༤ ཟླ་༤ ཚེས་༢༨",
        "༢༠༡༧ བོད་ཟླ་༤ ཚེས་༢༨",
    ],
)
def test_what_is_no_whole_gregorian_date_is_not_found(text):
    assert find_date(text) is None


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/02/2017", "2017-01-02 or 2017-02-01"),
        ("2017-02-30", "not a day"),
        ("22/06/17", "four-digit year"),
        ("2017", "not a date"),
        ("2017-06-22 or 2017-06-23", "not a date"),
        ("9" * 10_000, "not a date"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(value, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(value)


def test_a_whole_value_may_be_compact_or_old():
    assert parse_date("20170622") == DAY
    assert parse_date("1733-05-01") == date(1733, 5, 1)
    assert parse_date("05/05/2017") == date(2017, 5, 5)


def test_random_days_round_trip():
    rng = random.Random(2)
    tibetan = str.maketrans("0123456789", "༠༡༢༣༤༥༦༧༨༩")
    for _ in range(500):
        day = date(1950, 1, 1) + timedelta(rng.randrange(40_000))
        form = rng.choice(["{}-{}-{}", "{}年{}月{}日", "ལོ་{} ཟླ་{} ཚེས་{}", "{}།{:02}།{:02}"])
        written = form.format(day.year, day.month, day.day)
        assert find_date(written) == find_date(written.translate(tibetan)) == day


def test_damaged_dates_never_crash_and_the_two_parsers_agree():
    rng = random.Random(3)
    alphabet = "".join(SPELLINGS) + "²٣İſK\0\ud800"
    for _ in range(5000):
        letters = list(rng.choice(SPELLINGS))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(letters))
            letters[place : place + rng.randint(0, 1)] = rng.choices(alphabet, k=rng.randint(0, 2))
        written = "".join(letters)
        found = find_date(written)
        try:
            parsed = parse_date(written)
        except ValueError as error:
            assert "YYYY-MM-DD" in str(error) or "not a day" in str(error)
        else:
            assert found in (parsed, None), written
