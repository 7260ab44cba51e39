"""The words that make a phrase a question, which an answer would not contain."""

from itertools import pairwise, takewhile

from tshol.text.grammar.particles import (
    QUESTION_ENDINGS,
    QUESTION_PHRASES,
    QUESTION_WORDS,
    is_light,
)


def question_places(phrase: tuple[str, ...]) -> set[int]:
    asking = {at for at, word in enumerate(phrase) if word in QUESTION_WORDS}
    for at, pair in enumerate(pairwise(phrase)):
        if pair in QUESTION_PHRASES:
            asking.update((at, at + 1))
    if asking or phrase[-1] in QUESTION_ENDINGS:
        # The auxiliaries that end a question go too.
        from_the_end = range(len(phrase) - 1, 0, -1)
        asking.update([*takewhile(lambda at: at in asking or is_light(phrase[at]), from_the_end)])
    return asking
