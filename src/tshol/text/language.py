"""Whether a text is Tibetan, Dzongkha or something else. The word lists are model-written."""

import re
from typing import Literal, get_args

Language = Literal["bo", "dz", "other"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_SCRIPT_SAMPLE = 400
_WINDOW = 200
# A parallel text in three languages still counts; a Tibetan menu or quotation does not.
_LEAST_TIBETAN_SHARE = 0.28
# Beside phonetics and a translation the share is less. Then whole clauses in lines of their own
# count, which the items of a menu and the terms in a gloss are not.
_CLAUSE = re.compile("(?<![ཀ-ྼ])(?:[ཀ-ྼ]++[་༌]){5,}+[ཀ-ྼ]*+")
_TIBETAN_LINE = re.compile(r"^[\d. ]*+[ༀ-ྼ].*", re.MULTILINE)
_CLAUSE_SAMPLE = 40_000
_LEAST_INTERLINEAR_SHARE = 0.12
_FEWEST_INTERLINEAR_CLAUSES = 3
_SUBSTANTIAL_TEXT = 1500

# The two share a script and most roots, and differ in their grammatical words. Dzongkha has
# its own copula, plural and light verb, and writes a nominaliser into the verb's syllable.
_ONLY_DZONGKHA = """
    ཨིནམ ཨིནམས ཨིནན ཨིནཔས ཚུ ཚུའི སྦེ ཡོདཔ མེདཔ འབདཝ འབདཝད འབདན ཟེརཝ སླབཔ ཨིནམོ དགོཔ འོངམ
    འགྱོཝ བཏངམ ཡོདཔས མེདཔས ཐོནམ བྱིནམ ཚུགསཔ བཟུམ ཕོགཔ ཐོབཔ སྡོདཔ ཤེསཔ ལེཤ ཧེམ ནུག མཐོངམ
    ཡོདན མེདན བཀོདཔ གནངམ བལྟཝ ཟེརཝད འགྱོཝད བཞགཔ བཙུགསཔ ལུསཔ ཟཝ མནོཝ བཏུབཔ ལེགསཔ
"""
_MOSTLY_DZONGKHA = "ལུ འབད འགྱོ སླབ སྦོམ"
# The particles, auxiliaries and verbs that Dzongkha has replaced.
_MOSTLY_TIBETAN = """
    རེད ཡིན བྱེད བྱས ཞིག ཞེས ཅེས རྣམས ནས དུ ལ ཏུ སུ རུ ཀྱང བ བར བས པར པས དེར དེས དག ཚོ ཚོས ཚོའི
    ཅིང ཞིང བྱུང གྱུར བཞིན རྒྱུའི ཡིས
"""
_WEIGHTS = {
    **dict.fromkeys(_MOSTLY_TIBETAN.split(), -1),
    **dict.fromkeys(_MOSTLY_DZONGKHA.split(), 1),
    **dict.fromkeys(_ONLY_DZONGKHA.split(), 4),
    "ཨིན": 2,  # Tibetan has it in names, such as that of England.
}
_DZONGKHA = frozenset(word for word, weight in _WEIGHTS.items() if weight > 0)
_LEAST_DZONGKHA_SCORE = 2

_NOT_ASCII_LETTERS = bytes(b for b in range(256) if not (b < 128 and chr(b).isalpha()))
# High bytes in UTF-16: Chinese, Japanese and Korean; alphabets other than Latin and Tibetan.
_SCRIPT_OF_HIGH_BYTE = bytes(
    ord("c" if 0x34 <= b <= 0xD7 else "a" if 0x01 <= b <= 0x1F and b != 0x0F else "-")
    for b in range(256)
)


def tibetan_share(text: str) -> float:
    """The share of a text that is in Tibetan script, from 0 to 1, judged on an even sample."""
    sample = text[:: len(text) // _SCRIPT_SAMPLE + 1]
    high_bytes = sample.encode("utf-16-le", "surrogatepass")[1::2]
    tibetan = high_bytes.count(0x0F)
    if not tibetan:
        return 0.0
    scripts = high_bytes.translate(_SCRIPT_OF_HIGH_BYTE)
    latin = len(sample.encode("ascii", "ignore").translate(None, _NOT_ASCII_LETTERS))
    # One Chinese character says about as much as a syllable, or four letters.
    return tibetan / (tibetan + latin + scripts.count(b"a") + 4 * scripts.count(b"c"))


def detect_language(text: str) -> Language:
    """The cost does not grow with the text."""
    if tibetan_share(text) < _LEAST_TIBETAN_SHARE and not (text := _tibetan_clauses(text)):
        return "other"
    if _DZONGKHA.isdisjoint(_sample_syllables(text, 3)):
        return "bo"
    score = sum(filter(None, map(_WEIGHTS.get, _sample_syllables(text, 12))))
    return "dz" if score >= _LEAST_DZONGKHA_SCORE else "bo"


def _tibetan_clauses(text: str) -> str:
    """Those of a text that is mostly in other scripts. Empty if they are too few to count."""
    if len(text) > _CLAUSE_SAMPLE:
        starts = range(0, len(text), len(text) // 10)
        text = "\n".join(text[start : start + _CLAUSE_SAMPLE // 10] for start in starts)
    if "་" not in text:
        return ""
    lines = "\n".join(_TIBETAN_LINE.findall(text))
    found = _CLAUSE.findall(lines)
    clauses = "།".join(found)
    is_interlinear = (
        len(found) >= _FEWEST_INTERLINEAR_CLAUSES
        and tibetan_share(text) >= _LEAST_INTERLINEAR_SHARE
    )
    return clauses if is_interlinear or len(clauses) >= _SUBSTANTIAL_TEXT else ""


def _sample_syllables(text: str, windows: int) -> list[str]:
    if len(text) > windows * _WINDOW:
        step = len(text) // windows
        starts = range((step - _WINDOW) // 2, step * windows, step)
        # The hyphen sticks to the syllables that were cut, so that none passes for a word.
        text = "-".join([text[start : start + _WINDOW] for start in starts])
    for separator in "༌། \n":
        text = text.replace(separator, "་")
    return text.split("་")
