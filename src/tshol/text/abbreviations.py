"""Scribes' contractions, clipped compounds and whole-word variants, from model-written tables."""

from collections import defaultdict
from functools import cache

from tshol.text.structure import split_onset
from tshol.text.tokens import words

_Phrase = tuple[str, ...]
_Index = dict[str, list[tuple[_Phrase, _Phrase]]]

# One entry between commas: the full form, then its short forms.
_ABBREVIATIONS = """
བཀྲ་ཤིས བཀྲིས, ཐམས་ཅད ཐམད ཐཾད ཐཾཅད, སེམས་ཅན སེཾན སེམན སེཾཅན, སངས་རྒྱས སངྱས སརྒྱས སངརྒྱས, ཡེ་ཤེས ཡཻས ཡེས ཡེཤེས,
རྡོ་རྗེ རྡོེ རྡོརྗེ, རིན་པོ་ཆེ རིནོེ རིོེ རིནཆེ, རིན་ཆེན རིེན, བྱང་ཆུབ བྱུབ བྱངུབ བྱཆུབ, ཡོན་ཏན ཡོཏན ཡོནན,
མཁའ་འགྲོ མཁྲོ མཁའགྲོ, ཕུན་ཚོགས ཕོུགས ཕོུཊ ཕུནོགས, བསོད་ནམས བསོདཾས བསོཾས བསོནམས, ཐུགས་རྗེ ཐེུ ཐུཊེ ཐུགྗེ,
དཀྱིལ་འཁོར དཀྱིོར དཀྱོར, དཀོན་མཆོག དཀོག དཀོནོག, བཅོམ་ལྡན་འདས བཅོཾས བཅོམདས བཅོཾལྡས, རྣལ་འབྱོར རྣོར རྣལྱོར,
ཤེས་རབ ཤེབ ཤེརབ, ཚུལ་ཁྲིམས ཚིུམས ཚིུཾས, རྒྱ་མཚོ རྒྱོ རྒྱམཚོ, རྒྱལ་མཚན རྒྱལན རྒྱཚན, འཇིག་རྟེན འཇིེན, བདེ་ཆེན བདཻན,
བདེ་ལེགས བདེགས བདེཊ, དངོས་གྲུབ དངོུབ, ཕྱག་འཚལ ཕྱལ ཕྱགཚལ, ཕྱག་རྒྱ ཕྱརྒྱ, ཡི་གེ ཡིེ, ཉི་མ ཉིཾ, བླ་མ བླཾ,
ཟླ་བ ཟླབ, འོད་ཟེར འོེར, ཀུན་བཟང ཀུནང, རང་བཞིན རངིན, སྙིང་པོ སྙིོ སྙིངོ, སྙིང་རྗེ སྙིེ, དབང་ཕྱུག དབྱུག,
ཕྲིན་ལས ཕྲིནས, སྣ་ཚོགས སྣོགས སྣོཊ, ལ་སོགས ལསོགས ལསོཊ ལོཊ, ངོ་མཚར ངོཚར, མྱ་ངན མྱན, བྱིན་རླབས བྱིབས,
སྡུག་བསྔལ སྡུལ སྡུགལ, ཉོན་མོངས ཉོངས ཉོཾངས, འཁོར་ལོ འཁོོར, རྣམ་ཤེས རྣེས, ཚེ་རིང ཚིེང, དོན་གྲུབ དོུབ,
ཆོས་སྐུ ཆོུ, ལོངས་སྤྱོད ལོངྱོད, མཆོད་རྟེན མཆོེན, གཉིས་ཀ གཉིསྐ, རྒྱལ་པོ རྒྱལོ, ཆེན་པོ ཆེནོ ཆེོ, བདུད་རྩི བདིུད,
བཞུགས་སོ བཞུགསྷོ བཞུཊོ བཞུཊྷོ, ལགས་སོ ལགསྷོ ལཊོ, རྫོགས་སོ རྫོགསྷོ རྫོཊོ, གསུངས་སོ གསུངསྷོ,
སློབ་གྲྭ་ཆེན་མོ སློབ་ཆེན, སློབ་གྲྭ་འབྲིང་བ སློབ་འབྲིང, སློབ་གྲྭ་ཆུང་བ སློབ་ཆུང, ཀྲུང་གོ་གུང་ཁྲན་ཏང ཀྲུང་གུང,
ཤེས་རབ་ཀྱི་ཕ་རོལ་ཏུ་ཕྱིན་པ ཤེར་ཕྱིན, ཕ་རོལ་ཏུ་ཕྱིན་པ ཕར་ཕྱིན, བྱང་ཆུབ་སེམས་དཔའ བྱང་སེམས, ཤེས་རབ་སྙིང་པོ ཤེར་སྙིང,
རྫོགས་པ་ཆེན་པོ རྫོགས་ཆེན, ཕྱག་རྒྱ་ཆེན་པོ ཕྱག་ཆེན, ཐེག་པ་ཆེན་པོ ཐེག་ཆེན, ཐེག་པ་དམན་པ ཐེག་དམན, རྣམ་པར་ཐར་པ རྣམ་ཐར,
རྣམ་པར་ཤེས་པ རྣམ་ཤེས, མྱ་ངན་ལས་འདས་པ མྱང་འདས, རྟེན་ཅིང་འབྲེལ་བར་འབྱུང་བ རྟེན་འབྲེལ, དེ་བཞིན་གཤེགས་པ དེ་གཤེགས,
བདེ་བར་གཤེགས་པ བདེ་གཤེགས, ལམ་གྱི་རིམ་པ ལམ་རིམ, དགེ་བའི་བཤེས་གཉེན དགེ་བཤེས, སྤྲུལ་པའི་སྐུ སྤྲུལ་སྐུ,
ལོ་ཙཱ་བ་ཆེན་པོ ལོ་ཆེན, པཎྜི་ཏ་ཆེན་པོ པཎ་ཆེན, ཚན་རིག་དང་ལག་རྩལ ཚན་རྩལ, ཚན་རིག་ལག་རྩལ ཚན་རྩལ
"""
# One word between commas, in spellings that no rule connects.
_RESPELLINGS = """
སོགས སྩོགས སྩོག, ལ་སོགས ལས་སྩོགས ལསྩོགས, ཆེན་པོ ཆེད་པོ ཆེན་ཕོ ཅེན་པོ, ཆེན ཅེན, ཅིག ཆིག, ཅིང ཆིང,
ཐམས་ཅད ཐམས་ཆད ཐམ་ཅད, བཙན་པོ བརྩན་པོ, ཕྱིར པྱིར, ཁྱོད ཀྱོད, ཡི་དམ ཡིད་དམ, ཨོ་རྒྱན ཨུ་རྒྱན, ཌཱ་ཀི་ནཱི ཌཱཀྐི་ནཱི,
བཛྲ བཛྲཱ བཛར བེན་ཛ བཛྫྲ, པདྨ པད་མ, ཤཱཀྱ ཤག་ཀྱ ཤཱཀ་ཀྱ ཤཱཀ, མཎྜལ མཎྜ་ལ མན་ཌལ, ཧཱུཾ ཧཱུང ཧུང, སྭཱ་ཧཱ སྭཧཱ སོ་ཧཱ,
ཏཱ་ལའི ཏཱ་ལཱ ཏཱ་ལས ཏ་ལེ, ཙནྡན ཙན་དན, ཨུཏྤལ ཨུཏྤ་ལ ཨུད་པལ, བཻ་ཌཱུརྱ བཻ་ཌཱུ་རྱ བཻཌཱུརྱ, སེང་གེ སེངྒེ སེངྒཻ, ལོ་ཙཱ ལོ་ཙྪ ལོཙྪ
"""


def _index(table: str) -> _Index:
    found: _Index = defaultdict(list)
    for entry in table.split(","):
        forms = dict.fromkeys(map(words, entry.split()))
        for form in forms:
            found[form[0]] += [(form, other) for other in forms if other != form]
    return dict(found)


@cache
def abbreviations() -> _Index:
    """By first syllable: a full or short form, and another form of the same words."""
    return _index(_ABBREVIATIONS)


@cache
def respellings() -> _Index:
    """By first syllable: a spelling of a word, and another."""
    return _index(_RESPELLINGS)


def is_shorthand(short: str, full: str) -> bool:
    """Whether `short` writes the མ of a native syllable as a circle, as in ཐཾས."""
    return short.replace("\u0f7e", "མ") == full and split_onset(full) is not None


def shorthand_forms(syllable: str) -> list[str]:
    """The syllable with a final གས written as a reversed ta, or the other way about."""
    if syllable.endswith("གས"):
        return [syllable[:-2] + "ཊ", syllable[:-2] + "ཌ"]
    return [syllable[:-1] + "གས"] if syllable[1:].endswith(("ཊ", "ཌ")) else []


def written_out(syllable: str) -> str:
    """With གས for the reversed ta that may stand for it."""
    return syllable[:-1] + "གས" if syllable[1:].endswith("ཊ") else syllable
