"""The pages that may hold a window of the passage, by its rare pairs and runs of syllables."""

from tshol.index.plan import Combined, Constant, Plan
from tshol.search.core.index_view import phrase_plan
from tshol.search.parallels.passage import Passage

_PAIRS = 32
_RUN_LENGTH = 4
_RUN_STEP = 3
_SCALE = 1000


def seed_plan(passage: Passage, window: range) -> Plan | None:
    """Scores are constants, as BM25 would bury a long work, and whole, so that engines agree."""
    words, pages, rarity = passage.words, passage.pair_pages, passage.rarity
    held = [at for at in window[:-1] if pages[at]]
    seeds = {
        tuple(words[at : at + 2]): float(rarity[at])
        for at in sorted(held, key=pages.__getitem__)[:_PAIRS]
    }
    # A long work has most pairs somewhere, and a formula has only common ones. Runs tell more.
    last = window.start - _RUN_STEP
    for at in held:
        pairs = slice(at, at + _RUN_LENGTH - 1)
        if at >= last + _RUN_STEP and pairs.stop < window.stop and all(pages[pairs]):
            seeds[tuple(words[at : at + _RUN_LENGTH])] = 0.5 + float(rarity[pairs].sum()) / 2
            last = at
    plans = [Constant(phrase_plan(seed), round(_SCALE * weight)) for seed, weight in seeds.items()]
    return Combined(should=tuple(plans)) if plans else None
