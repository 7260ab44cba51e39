"""Tibetan and Chinese names that a text gives side by side: ཆབ་མདོ་(昌都), or a glossary's lines."""

import re
from collections.abc import Iterator

from tshol.text.grammar.fusion import without_fused
from tshol.text.grammar.particles import PARTICLES
from tshol.text.tokens import BREAK, is_syllable, spell, tokenize, words

NEVER_IN_A_NAME = frozenset({"གིས", "ཀྱིས", "གྱིས", "ཡིས", "ནས", "སྟེ", "དང", "ཞེས", "ཅེས", "ཞིག"})

_CONTEXT = 120
_CHINESE = "[\u3400-\u9fff][\u3400-\u9fff·]{1,15}"
_TIBETAN = "[\u0f40-\u0f6c][\u0f0b\u0f0c\u0f39\u0f40-\u0fbc]{0,80}+།?"
_OPEN, _CLOSE = "[(（༼] {0,2}", " {0,2}[)）༽]"
_GLOSS_IN_CHINESE = re.compile(f"{_OPEN}({_CHINESE})[A-Za-z ]{{0,40}}{_CLOSE}")
_GLOSS_IN_TIBETAN = re.compile(f"{_OPEN}(?:藏[文语語][:：] ?)?({_TIBETAN}){_CLOSE}")
_BETWEEN = r"[ \t\u3000:：=—–/|-]{0,8}"
_GLOSSARY_LINE = re.compile(
    rf"[\d.、) ]{{0,8}}(?:({_TIBETAN}){_BETWEEN}({_CHINESE})|({_CHINESE}){_BETWEEN}({_TIBETAN}))"
)
_ANY_CHINESE = re.compile("[\u3400-\u9fff]")
_QUOTED = re.compile(f"[“‘《〈«]({_TIBETAN})[”’》〉»][་ ]{{0,3}}$")
_CHINESE_BEFORE = re.compile("[^\\W\\d_a-zA-Z\u0f00-\u0fff的了是在和与到从于]{2,}(?=[》” ]?$)")


def _is_boundary(word: str) -> bool:
    # ཉིན closes a date.
    return not is_syllable(word) or word in PARTICLES or word == "ཉིན" or without_fused(word) != word


def _tibetan_before(text: str, characters: int) -> str:
    """Nothing marks where the name starts, but it has about a syllable for each character."""
    if quoted := _QUOTED.search(text):
        return quoted[1]
    before = [BREAK, *(token.word for token in tokenize(text.rstrip(" །")))]
    fitting = (
        length
        for length in (characters, characters + 1, characters - 1)
        if 1 < length < len(before) and _is_boundary(before[-length - 1])
    )
    name = before[-next(fitting, characters) :]
    while not all(is_syllable(word) and word not in NEVER_IN_A_NAME for word in name):
        del name[0]
    return spell(tuple(name)) if name and not _is_boundary(name[-1]) else ""


def _chinese_before(text: str, syllables: int) -> str:
    run = _CHINESE_BEFORE.search(text[-24:])
    if run is None or not _ANY_CHINESE.match(run[0]):
        return ""
    return run[0] if len(run[0]) <= syllables + 1 else run[0][-max(syllables, 2) :]


def _written_pairs(line: str) -> Iterator[tuple[str, str]]:
    if listed := _GLOSSARY_LINE.fullmatch(line):
        yield listed[1] or listed[4], listed[2] or listed[3]
    for gloss in _GLOSS_IN_CHINESE.finditer(line):
        before = line[max(gloss.start() - _CONTEXT, 0) : gloss.start()]
        yield _tibetan_before(before, len(words(gloss[1]))), gloss[1]
    for gloss in _GLOSS_IN_TIBETAN.finditer(line):
        before = line[max(gloss.start() - _CONTEXT, 0) : gloss.start()]
        yield gloss[1], _chinese_before(before, len(words(gloss[1])))


def find_pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each Tibetan name, in its normal form, with its Chinese one."""
    for line in text.splitlines():
        if _ANY_CHINESE.search(line):
            for tibetan, chinese in _written_pairs(line.strip()):
                if tibetan and chinese:
                    yield spell(words(tibetan)), chinese
