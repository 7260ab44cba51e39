import json
import random
from pathlib import Path

import pytest

from tshol.text.legacy import convert_query
from tshol.text.normalize import normalize_syllable
from tshol.text.pronunciation import sound_key
from tshol.text.spelling import Fault, fault
from tshol.text.variants import lenient_key

CASES = Path(__file__).parents[1] / "cases" / "spelling.jsonl"


@pytest.mark.parametrize("case", [*map(json.loads, CASES.read_text("utf-8").splitlines())], ids=str)
def test_shared_cases(case):
    assert (fault(normalize_syllable(case["syllable"])) is None) == case["valid"]


VALID = """
ཀརྨ སརྦ ཙཀྲ པུཏྲ རཏྣ མངྒ ཨུཏྤལ བུདྡྷ སྭཱ ཧྲཱིཿ ཨཱཿ ཨོཾ ཀྵ ཛྙཱ བཻ པདྨའི ཀརྨས སིདྡྷི པཎྜི སཏྭ མཉྫུ ཀཱི བྷ ཌཱ སེངྒེ ཙནྡན
ཧྥུ ཧྥེ ཧྥིན ཧྥྲན ཐའེ ཀྲའོའི ཞའོ ཧྲི ཧྲུའུ ཁྲུའུ ཀྭན ཧྭང ཡུའན ལིའུ ཨའོ ཅིའུ ཝང ཏིང ཕ༹ བསྭོ བཅྭ ཨོཌྱན ཏྰ ངྷི ཀྱྀ
བརྡ བརླབས བསྙལ དཔྱིད ལྷག ཕྱྭ དྭངས རྩྭ མཐའི བྱིའུའི མིའམ བཀའོ དགས ཨ
"""


@pytest.mark.parametrize("syllable", VALID.split())
def test_sanskrit_loans_and_rare_native_syllables_are_valid(syllable):
    assert fault(normalize_syllable(syllable)) is None


@pytest.mark.parametrize(
    ("syllables", "expected"),
    [
        ("ིཀ ྐད ོ", Fault.STRAY_MARK),
        ("ཡིོད མིོ", Fault.VOWELS),
        ("ལྑང ཅྱུང ཞྲིང རྕོད ཟྱ སྕོད ལྙ ཆྲ", Fault.STACK),
        ("རགྱུས སགྲུབ ཁཡེ བསགྲུབས", Fault.UNSTACKED),
        ("གཀའ བཔོ དཏོང མཞིན འསྐད བསྤྱོད གཕྱི དཅིག འམི", Fault.PREFIX),
        ("བོཅ ལོཔ ཆུཚ", Fault.SUFFIX),
        ("སྐདས ཡིནས བོདག རྒྱལས ཚོགསས", Fault.SECOND_SUFFIX),
        ("བོདཡིག ལོརྒྱུས བོདསྐད སློབགྲྭ ཉིམའི", Fault.MISSING_TSHEG),
        ("ཀུནད གྱུརད སྩལད པའ", Fault.ARCHAIC),
        ("ཀཀཀ", Fault.MALFORMED),
    ],
)
def test_fault_is_named(syllables, expected):
    found = {syllable: fault(normalize_syllable(syllable)) for syllable in syllables.split()}
    assert found == dict.fromkeys(found, expected)
    assert expected.message.endswith(".")


def test_every_stack_of_extension_b_is_accepted():
    stacks = {convert_query(chr(code)) for code in range(0xF0000, 0xF1700)}
    assert [s for s in stacks if s < "က" and fault(normalize_syllable(s))] == ["ཨྠིྀ"]  # two vowels


@pytest.mark.parametrize("syllable", ["ལྩོད", "ལྫོང", "ངྱིད", "བལྩོན", "མྟོང", "རྑང", "ཧྐད"])
def test_a_rare_stack_does_not_excuse_a_slip_in_a_native_word(syllable):
    assert fault(syllable) == Fault.STACK


def test_an_operators_stack_is_accepted():
    assert fault("ཞྲིང", frozenset({"ཞྲི"})) is None


def test_any_run_of_tibetan_letters_is_judged_and_keyed():
    rng = random.Random(1)
    characters = [chr(code) for code in (*range(0xF40, 0xF6D), *range(0xF71, 0xFBD), 0xF39)]
    characters = [*filter(normalize_syllable, characters)]
    for _ in range(3000):
        syllable = normalize_syllable("".join(rng.choices(characters, k=rng.randint(1, 7))))
        assert fault(syllable) in (None, *Fault)
        assert lenient_key(syllable)
        assert sound_key(syllable)
