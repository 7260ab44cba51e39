"""The indexed syllables that one typed syllable may stand for, regardless of its neighbours."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import wraps
from math import log
from sys import intern
from weakref import WeakKeyDictionary

from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.text import typo_model
from tshol.text.abbreviations import is_shorthand, shorthand_forms
from tshol.text.grammar.allomorphs import SEPARATE_FORMS, allomorphs, particles_after
from tshol.text.grammar.fusion import fuse, unfuse, without_fused
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.verbs import other_stems
from tshol.text.pronunciation import sound_key
from tshol.text.structure import FUSED_LETTERS, split_onset
from tshol.text.tokens import is_syllable
from tshol.text.variants import lenient_key

Options = tuple[Rewrite, ...]

# On the scale of `text.typo_model`, where the likeliest typo costs about 3.
TSHEG = 0.3
FUSED = 0.5
SPELLING = 1.0
ALLOMORPH = 1.5
PARTICLE = 2.0
VERB = 2.5

_NOMINALISERS = ("པ", "བ", "པོ", "བོ")
_CACHED_SYLLABLES = 2000
_LONGEST_SYLLABLE = 40
_MOST_OPTIONS = 120
_MOST_RUN_TOGETHER = 4
_VARIANT_AS_TYPO_COST = 2.8
"""Added to a variant's cost where it competes with typos."""
_COMMONNESS = 0.7
"""How much a nat of frequency counts against a nat of cost."""

_known: WeakKeyDictionary[IndexView, frozenset[str]] = WeakKeyDictionary()


def known_syllables(index: IndexView) -> frozenset[str]:
    """Those of the index, and those that it holds only with a genitive fused to them."""
    if (known := _known.get(index)) is None:
        genitives = [syllable for syllable in index.syllables if syllable.endswith("འི")]
        stems = [stem for syllable in genitives for stem, _ in unfuse(syllable)]
        known = _known[index] = index.syllables.union(stems)
    return known


def _per_syllable(
    compute: Callable[[str, IndexView], Iterable[Rewrite]],
) -> Callable[[str, IndexView], Options]:
    """A bounded cache that goes with its generation. Other words have no options."""
    caches: WeakKeyDictionary[IndexView, dict[str, Options]] = WeakKeyDictionary()

    @wraps(compute)
    def cached(word: str, index: IndexView) -> Options:
        cache = caches.get(index)
        if cache is None or len(cache) > _CACHED_SYLLABLES:
            cache = caches[index] = {}
        if (options := cache.get(word)) is None:
            if not is_syllable(word) or len(word) > _LONGEST_SYLLABLE:
                return ()
            first: dict[Words, Rewrite] = {}
            for option in compute(word, index):
                first.setdefault(option.words, option)
            options = cache[word] = tuple(first.values())[:_MOST_OPTIONS]
        return options

    return cached


def _options(syllables: Iterable[str], cost: float, why: Why) -> list[Rewrite]:
    return [Rewrite((intern(syllable),), cost, why) for syllable in syllables]


def _held(options: Iterable[Rewrite], syllable: str, index: IndexView) -> list[Rewrite]:
    known = known_syllables(index)
    kept = [o for o in options if known.issuperset(o.words) and o.words != (syllable,)]
    return sorted(kept, key=lambda option: (option.cost, option.words))


def _other_fusions(syllable: str) -> list[str]:
    """The syllable with another fused particle, or with none."""
    stems = [stem for stem, _ in unfuse(syllable)]
    particles = (*FUSED_LETTERS, "འི")
    forms = [fuse(stem, particle) for stem in (syllable, *stems) for particle in particles]
    return stems + [form for form in forms if form and form != syllable]


def plain_variants(word: str) -> list[str]:
    """The forms that count as the word in ranking. Itself and its stem are first."""
    stem = without_fused(word)
    if word.isdigit():
        return [word, word, *(words[0] for _, words in number_forms((word,), 0) if not words[1:])]
    if not is_syllable(word):
        return [word, word]
    same = [stem, *shorthand_forms(stem), *other_stems(stem)]
    endings = ["འི", "འོ", "འང"]
    bare = next((bare for bare, _ in unfuse(stem)), stem)
    # With -r or -s, most other syllables are words of their own.
    if bare in _NOMINALISERS:
        same += (bare, *allomorphs(bare))
        endings += FUSED_LETTERS
    fused = (fuse(form, ending) for form in same for ending in endings)
    return [word, *same, *filter(None, fused)]


def _run_together(text: str, known: Set[str], most: int = _MOST_RUN_TOGETHER) -> list[Words]:
    """The fewest known syllables that make up these letters."""
    if (found := typo_model.cuts(text, known)) or most == 2:
        return list(found)
    heads = [text[:at] for at in range(min(len(text) - 2, 8), 0, -1) if text[:at] in known]
    return [(h, *rest) for h in heads for rest in _run_together(text[len(h) :], known, most - 1)]


@_per_syllable
def closest_options(syllable: str, index: IndexView) -> list[Rewrite]:
    """Another fused particle or none, and the tshegs that an ill-formed syllable lacks."""
    # A bare stem is kept even if the index lacks it: it may be there with another particle.
    stems = [stem for stem, _ in unfuse(syllable)]
    held = [form for form in _other_fusions(syllable) if form in index.syllables]
    found = _options(stems + held, FUSED, Why.FUSED)
    if not split_onset(syllable):
        parts = _run_together(syllable, known_syllables(index))
        found += [Rewrite(words, TSHEG, Why.SPELLING) for words in parts]
    return found


@_per_syllable
def added_particles(syllable: str, index: IndexView) -> list[Rewrite]:
    """What a page may have after this syllable, likeliest first."""
    held = [particle for particle in particles_after(syllable) if particle in index.syllables]
    return _options(held, PARTICLE, Why.PARTICLE)


def _respellings(syllable: str, index: IndexView) -> Iterator[Rewrite]:
    found = index.syllables_by_key("l:" + lenient_key(syllable))
    if genitive := fuse(syllable, "འི"):
        fused = index.syllables_by_key("l:" + lenient_key(genitive))
        found += [stem for form in fused for stem, _ in unfuse(form)]
    for other in found:
        if other != syllable:
            short = is_shorthand(syllable, other) or is_shorthand(other, syllable)
            yield Rewrite((other,), SPELLING, Why.ABBREVIATION if short else Why.SPELLING)


def _same_word(syllable: str, index: IndexView) -> list[Rewrite]:
    return [
        *_respellings(syllable, index),
        *_options(shorthand_forms(syllable), SPELLING, Why.ABBREVIATION),
        *_options(allomorphs(syllable), ALLOMORPH, Why.PARTICLE),
        *_options(other_stems(syllable), VERB, Why.VERB),
    ]


def _taken_apart(syllable: str, index: IndexView) -> list[Rewrite]:
    found = [
        Rewrite((stem, separate), ALLOMORPH, Why.PARTICLE)
        for stem, particle in unfuse(syllable)
        for separate in SEPARATE_FORMS.get(particle, ())
    ]
    if not split_onset(syllable):
        unstacked = typo_model.cuts(lenient_key(syllable), known_syllables(index))
        found += [Rewrite(words, SPELLING, Why.SPELLING) for words in unstacked]
        # One letter may end a syllable and also start the next, as in ནམཁའ.
        shared = [(syllable[: at + 1], syllable[at:]) for at in range(1, len(syllable) - 1)]
        found += [Rewrite(words, ALLOMORPH, Why.ABBREVIATION) for words in shared]
    return found


@_per_syllable
def variant_options(syllable: str, index: IndexView) -> list[Rewrite]:
    """Other accepted spellings and forms of the same word."""
    same = _same_word(syllable, index)
    also_fused = [
        Rewrite((form,), cost + FUSED, why)
        for (other,), cost, why in same
        if why == Why.SPELLING or (why == Why.PARTICLE and other[0] in "པབ")
        for form in _other_fusions(other)
    ]
    closest = [option._replace(cost=SPELLING) for option in closest_options(syllable, index)]
    return _held([*closest, *same, *also_fused, *_taken_apart(syllable, index)], syllable, index)


@_per_syllable
def typo_options(syllable: str, index: IndexView) -> list[Rewrite]:
    """Syllables one typo away, in the query or on a page, and homophones; likeliest first."""
    known = known_syllables(index)
    costs = typo_model.intended(syllable, known)
    sounds = set(index.syllables_by_key("s:" + sound_key(syllable)))
    for alike in sounds:
        costs[alike] = (
            min(costs[alike], typo_model.SILENT) if alike in costs else typo_model.SOUND_ALIKE
        )
    found = [
        Rewrite((intern(meant),), cost, Why.SOUND if meant in sounds else Why.TYPO)
        for meant, cost in costs.items()
    ]
    found += [o._replace(cost=o.cost + _VARIANT_AS_TYPO_COST) for o in _same_word(syllable, index)]
    found += [
        Rewrite(words, typo_model.MISSING_TSHEG * (len(words) - 1), Why.SPELLING)
        for words in (typo_model.cuts if split_onset(syllable) else _run_together)(syllable, known)
    ]
    if not split_onset(syllable):
        parts = typo_model.cuts_at_a_letter(syllable, known)
        found += [Rewrite(words, typo_model.ANY_SIGN, Why.TYPO) for words in parts]
    options = _held(found, syllable, index)
    pages = index.frequencies([option.words[:1] for option in options])
    odds = {
        option: _COMMONNESS * log(count + 1) - option.cost
        for option, count in zip(options, pages, strict=True)
    }
    return sorted(options, key=odds.__getitem__, reverse=True)
