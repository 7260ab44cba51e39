"""Model-written passages, and made-up text to set them in."""

import random

from tshol.text.tokens import BREAK, spell

VERSE = (
    "གངས་རིའི་རྩེ་ལ་ཉི་མ་ཤར། །མཚོ་ཡི་ངོས་སུ་པདྨ་བཞད། །ནགས་ཀྱི་ཚལ་ན་ཁུ་བྱུག་གྲགས། །"
    "ཡིད་ཀྱི་མུན་པ་རིང་དུ་བསལ། །དགའ་བའི་གླུ་དབྱངས་ལེན་པར་འོས།"
)
QUOTED = (
    "གངས་རི་ཡི་རྩེ་ལ་ཟླ་བ་ཤར། །མཚོ་ཡི་ངོས་སུ་པད་མ་བཞད། །ནགས་གི་ཚལ་ན་ཁུ་བྱུག་ཀྱང་གྲགས། །"
    "ཡིད་ཀྱི་མུན་པ་བསལ། །དགའ་བར་གླུ་དབྱངས་ལེན་པར་འོས།"
)
"""The verse with a difference of each kind."""
_SYLLABLES = [
    root + vowel + suffix
    for root in "ཀཁགཅཆཇཉཏཐཕཙཚཞཟཤཧ"
    for vowel in ("ི", "ུ", "ེ", "ོ")
    for suffix in "གངདནབམལ"
]


def syllables(rng, count):
    return rng.choices(_SYLLABLES, k=count)


def written(words):
    clauses = [(*words[at : at + 9], BREAK) for at in range(0, len(words), 9)]
    return spell(tuple(word for clause in clauses for word in clause))


def filler(seed, count=90):
    return written(syllables(random.Random(str(seed)), count))
