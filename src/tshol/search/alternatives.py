"""What may stand for one syllable in a generation, whatever its neighbours."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import wraps
from math import log
from sys import intern
from weakref import WeakKeyDictionary

from tshol.search.corpus import Corpus, Words
from tshol.search.lattice import Rewrite
from tshol.search.results import Why
from tshol.text import slips
from tshol.text.abbreviations import is_shorthand, shorthand_forms
from tshol.text.allomorphs import SEPARATE_FORMS, allomorphs, particles_after
from tshol.text.fusion import fuse, unfuse
from tshol.text.sounds import sound_key
from tshol.text.structure import split_onset
from tshol.text.tokens import is_syllable
from tshol.text.variants import lenient_key
from tshol.text.verbs import other_stems

Options = tuple[Rewrite, ...]

# On the scale of `text.slips`, where the likeliest typo costs about 3.
TSHEG = 0.3
FUSED = 0.5
SPELLING = 1.0
ALLOMORPH = 1.5
PARTICLE = 2.0
VERB = 2.5

_CACHED_SYLLABLES = 2000
_LONGEST_SYLLABLE = 40
_MOST_OPTIONS = 120
_MOST_RUN_TOGETHER = 4
_AS_A_SLIP = 2.8
"""Added to a variant's cost where it competes with typos."""
_COMMONNESS = 0.7
"""How much a nat of frequency counts against a nat of cost."""

_known: WeakKeyDictionary[Corpus, frozenset[str]] = WeakKeyDictionary()


def known_syllables(corpus: Corpus) -> frozenset[str]:
    """Those of the index, and those that it holds only with a genitive fused to them."""
    if (known := _known.get(corpus)) is None:
        genitives = [syllable for syllable in corpus.syllables if syllable.endswith("འི")]
        stems = [stem for syllable in genitives for stem, _ in unfuse(syllable)]
        known = _known[corpus] = corpus.syllables.union(stems)
    return known


def _per_syllable(
    compute: Callable[[str, Corpus], Iterable[Rewrite]],
) -> Callable[[str, Corpus], Options]:
    """A bounded cache that goes with its generation. Other words have no options."""
    caches: WeakKeyDictionary[Corpus, dict[str, Options]] = WeakKeyDictionary()

    @wraps(compute)
    def cached(word: str, corpus: Corpus) -> Options:
        cache = caches.get(corpus)
        if cache is None or len(cache) > _CACHED_SYLLABLES:
            cache = caches[corpus] = {}
        if (options := cache.get(word)) is None:
            if not is_syllable(word) or len(word) > _LONGEST_SYLLABLE:
                return ()
            first: dict[Words, Rewrite] = {}
            for option in compute(word, corpus):
                first.setdefault(option.words, option)
            options = cache[word] = tuple(first.values())[:_MOST_OPTIONS]
        return options

    return cached


def _options(syllables: Iterable[str], cost: float, why: Why) -> list[Rewrite]:
    return [Rewrite((intern(syllable),), cost, why) for syllable in syllables]


def _held(options: Iterable[Rewrite], syllable: str, corpus: Corpus) -> list[Rewrite]:
    known = known_syllables(corpus)
    kept = [o for o in options if known.issuperset(o.words) and o.words != (syllable,)]
    return sorted(kept, key=lambda option: (option.cost, option.words))


def _other_fusions(syllable: str) -> list[str]:
    """The syllable with another fused particle, or with none."""
    stems = [stem for stem, _ in unfuse(syllable)]
    forms = [fuse(stem, particle) for stem in (syllable, *stems) for particle in ("ར", "ས", "འི")]
    return stems + [form for form in forms if form and form != syllable]


def _run_together(text: str, known: Set[str], most: int = _MOST_RUN_TOGETHER) -> list[Words]:
    """The fewest known syllables that make up these letters."""
    if (found := slips.cuts(text, known)) or most == 2:
        return list(found)
    heads = [text[:at] for at in range(min(len(text) - 2, 8), 0, -1) if text[:at] in known]
    return [(h, *rest) for h in heads for rest in _run_together(text[len(h) :], known, most - 1)]


@_per_syllable
def closest_options(syllable: str, corpus: Corpus) -> list[Rewrite]:
    """Another fused particle or none, and the tshegs that an ill-formed syllable lacks."""
    # A bare stem is kept even if the index lacks it: it may be there with another particle.
    stems = [stem for stem, _ in unfuse(syllable)]
    held = [form for form in _other_fusions(syllable) if form in corpus.syllables]
    found = _options(stems + held, FUSED, Why.FUSED)
    if not split_onset(syllable):
        parts = _run_together(syllable, known_syllables(corpus))
        found += [Rewrite(words, TSHEG, Why.SPELLING) for words in parts]
    return found


@_per_syllable
def added_particles(syllable: str, corpus: Corpus) -> list[Rewrite]:
    """What a page may have after this syllable, likeliest first."""
    held = [particle for particle in particles_after(syllable) if particle in corpus.syllables]
    return _options(held, PARTICLE, Why.PARTICLE)


def _respellings(syllable: str, corpus: Corpus) -> Iterator[Rewrite]:
    found = corpus.filed_under("l:" + lenient_key(syllable))
    if genitive := fuse(syllable, "འི"):
        fused = corpus.filed_under("l:" + lenient_key(genitive))
        found += [stem for form in fused for stem, _ in unfuse(form)]
    for other in found:
        if other != syllable:
            short = is_shorthand(syllable, other) or is_shorthand(other, syllable)
            yield Rewrite((other,), SPELLING, Why.ABBREVIATION if short else Why.SPELLING)


def _same_word(syllable: str, corpus: Corpus) -> list[Rewrite]:
    return [
        *_respellings(syllable, corpus),
        *_options(shorthand_forms(syllable), SPELLING, Why.ABBREVIATION),
        *_options(allomorphs(syllable), ALLOMORPH, Why.PARTICLE),
        *_options(other_stems(syllable), VERB, Why.VERB),
    ]


def _taken_apart(syllable: str, corpus: Corpus) -> list[Rewrite]:
    found = [
        Rewrite((stem, separate), ALLOMORPH, Why.PARTICLE)
        for stem, particle in unfuse(syllable)
        for separate in SEPARATE_FORMS.get(particle, ())
    ]
    if not split_onset(syllable):
        unstacked = slips.cuts(lenient_key(syllable), known_syllables(corpus))
        found += [Rewrite(words, SPELLING, Why.SPELLING) for words in unstacked]
        # One letter may end a syllable and also start the next, as in ནམཁའ.
        shared = [(syllable[: at + 1], syllable[at:]) for at in range(1, len(syllable) - 1)]
        found += [Rewrite(words, ALLOMORPH, Why.ABBREVIATION) for words in shared]
    return found


@_per_syllable
def variant_options(syllable: str, corpus: Corpus) -> list[Rewrite]:
    """Forms that are no mistake, or one that every reader passes over."""
    same = _same_word(syllable, corpus)
    also_fused = [
        Rewrite((form,), cost + FUSED, why)
        for (other,), cost, why in same
        if why == Why.SPELLING or (why == Why.PARTICLE and other[0] in "པབ")
        for form in _other_fusions(other)
    ]
    closest = [option._replace(cost=SPELLING) for option in closest_options(syllable, corpus)]
    return _held([*closest, *same, *also_fused, *_taken_apart(syllable, corpus)], syllable, corpus)


@_per_syllable
def slip_options(syllable: str, corpus: Corpus) -> list[Rewrite]:
    """What a slip may have made into this syllable, or of it; likeliest first."""
    known = known_syllables(corpus)
    costs = slips.intended(syllable, known)
    sounds = set(corpus.filed_under("s:" + sound_key(syllable)))
    for alike in sounds:
        costs[alike] = min(costs[alike], slips.SILENT) if alike in costs else slips.SOUND_ALIKE
    found = [
        Rewrite((intern(meant),), cost, Why.SOUND if meant in sounds else Why.TYPO)
        for meant, cost in costs.items()
    ]
    found += [o._replace(cost=o.cost + _AS_A_SLIP) for o in _same_word(syllable, corpus)]
    found += [
        Rewrite(words, slips.MISSING_TSHEG * (len(words) - 1), Why.SPELLING)
        for words in (slips.cuts if split_onset(syllable) else _run_together)(syllable, known)
    ]
    if not split_onset(syllable):
        parts = slips.cuts_at_a_letter(syllable, known)
        found += [Rewrite(words, slips.ANY_SIGN, Why.TYPO) for words in parts]
    options = _held(found, syllable, corpus)
    pages = corpus.frequencies([option.words[:1] for option in options])
    odds = {
        option: _COMMONNESS * log(count + 1) - option.cost
        for option, count in zip(options, pages, strict=True)
    }
    return sorted(options, key=odds.__getitem__, reverse=True)
