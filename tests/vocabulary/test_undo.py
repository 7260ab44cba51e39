import random
from contextlib import suppress

import pytest

from tshol.errors import TsholError
from tshol.index.word_lists.vocabulary import current_entries
from tshol.store.database import Store
from tshol.store.vocabulary import version
from tshol.vocabulary.edit import add_term, remove_term
from tshol.vocabulary.undo import undo


def test_undoing_passes_through_every_earlier_state(tmp_path):
    rng = random.Random(3)
    with Store(tmp_path) as store:
        states = [current_entries(store)]
        while len(states) < 15:
            term, name = rng.choice(["ལྷ་ས", "ཀ་ཁ"]), rng.choice(["Lhasa", "abc", "def"])
            with suppress(TsholError):
                if rng.random() < 0.5:
                    add_term(store, term, {"en": [name]})
                else:
                    remove_term(store, term, rng.choice([[], [name]]))
            if (state := current_entries(store)) != states[-1]:
                states.append(state)
        with pytest.raises(TsholError, match="has changed since"):
            undo(store, version(store) - 1)
        for state in reversed(states[:-1]):
            undo(store)
            assert current_entries(store) == state
        with pytest.raises(TsholError, match="no edit"):
            undo(store)
