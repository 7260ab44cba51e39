"""What each of the query's words was searched as, and which played no part."""

from tshol.search.core.index_view import IndexView
from tshol.search.core.results import Why, WordReading
from tshol.search.interpret.additions import Step
from tshol.search.interpret.interpretation import Interpretation
from tshol.text.grammar.questions import question_places
from tshol.text.tokens import is_syllable, spell, words


def word_readings(meaning: Interpretation) -> list[WordReading]:
    readings = {
        word.typed: [
            spell(phrase) if is_syllable(phrase[0]) or phrase != words(word.typed) else word.typed
            for phrase, _, _ in word.wordings
        ]
        for word in meaning.words
        if word.wordings
    }
    return [WordReading(typed, list(dict.fromkeys(found))) for typed, found in readings.items()]


def ignored_words(meaning: Interpretation, exact_total: int, index: IndexView) -> list[str]:
    return list(dict.fromkeys((*meaning.passed_over, *_unused(meaning, exact_total, index))))


def _unused(meaning: Interpretation, exact_total: int, index: IndexView) -> list[str]:
    """An exact hit has every word, so then each has played its part."""
    if exact_total:
        return []
    rewritten = [
        leaf for level in meaning.levels if level.step > Step.CLOSE for leaf in level.rewrites
    ]
    if meaning.words:
        # A reading of the whole by ear, or a correction, has used the words that no list knows.
        is_used = any(leaf.why is not Why.WORDS for leaf in rewritten)
        unused = [w.typed for w in meaning.words if not w.wordings and (w.is_light or not is_used)]
    elif meaning.in_part and not rewritten:
        unused = [
            word
            for phrase in (leaf.words for leaf in meaning.chosen)
            for asking in [question_places(phrase)]
            for at, word in enumerate(phrase)
            if at in asking or not index.last_frequencies([(word,)])[0]
        ]
    else:
        unused = []
    return unused
