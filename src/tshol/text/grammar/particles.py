"""Stop words: particles, and other words that carry little meaning.

The lists are model-written.
"""


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


PARTICLES = _listed(
    "གི ཀྱི གྱི ཡི གིས ཀྱིས གྱིས ཡིས ལ ན ཏུ དུ རུ སུ ནས ལས དང ནི ཀྱང ཡང སྟེ ཏེ ཅིང ཞིང ཅེས ཞེས"
    " ཅིག ཞིག ཤིག གམ ངམ ནམ བམ མམ རམ སམ ཏམ སོ ཏོ ནོ དོ"
)
"""Case and clause particles."""

LIGHT_WORDS = _listed(
    "པ བ པོ བོ མོ པའི བའི པར བར པས བས པོའི པོས པོར དེ འདི དེའི འདིའི དེར དེས འདིར འདིས རྣམས དག ཚོ ཚོས"
    " ཡིན རེད ཡོད འདུག སོང བྱུང བྱས བྱེད གནང བཞིན རྒྱུ སོགས བཅས"
    " the of and a an in to is are was were for on 的 了 是 在 和 年"
)
"""Nominalisers, pronouns, auxiliaries and light verbs, and their like in other languages."""

QUESTION_WORDS = _listed(
    "ཅི གང སུས སུའི ཇི ཨེ what who when where which why how does did 吗 呢 哪 谁 什 幺"
)
"""In their normal forms, in which 么 is 幺."""
QUESTION_ENDINGS = _listed("གམ ངམ ནམ བམ མམ རམ སམ ཏམ")
QUESTION_PHRASES = frozenset(
    tuple(phrase.split("་"))
    for phrase in _listed(
        "ག་རེ ག་རེས ག་རེའི ག་རེར ག་དུས ག་པར ག་ནས ག་ཚོད ག་འདྲ ག་གི ག་ལ ག་སྟེ ག་ཚད ཇི་ལྟར ཇི་འདྲ ཇི་ཙམ ཇི་སྙེད"
        " ཅི་ལྟར ཅི་འདྲ ཅི་ཙམ ཅི་ཕྱིར ཅིའི་ཕྱིར ཆི་ཞིག གང་འདྲ གང་ཙམ གང་དག གང་ལྟར དུ་ཡོད"
    )
)


def is_light(word: str) -> bool:
    return word in PARTICLES or word in LIGHT_WORDS
