import random
import time

import pytest

from tests.support.index_views import counter, index_of
from tshol.search.core.results import Why
from tshol.search.rewrite.sanskrit import sanskrit_readings
from tshol.text.tokens import spell

WRITTEN = {
    "prajñāpāramitā": "པྲཛྙཱ་པཱ་ར་མི་ཏཱ",
    "prajna paramita": "པྲཛྙཱ་པཱ་ར་མི་ཏཱ",
    "om mani padme hum": "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུྃ",
    "Laṅkāvatāra": "ལང་ཀ་ཨ་བ་ཏཱ་ར",
    "Lankavatara": "ལང་ཀ་ཨ་བ་ཏཱ་ར",
    "Vimalakirti-nirdesha": "བི་མ་ལ་ཀཱིར་ཏི་ནི་ར་དེ་ཤ",
    "Vajracchedikā": "བཛྲ་ཙྪིད་ཀནཱ",
    "Suvarnaprabhasa": "སུ་ཝརྞྞ་པྲ་བྷཱ་སོཏྟ",
    "Amoghapāśa": "མོ་གྷ་པཱ་ཤ",
    "uṣṇīṣavijaya": "ཏོཥྞཱི་ཥ་བི་ཛ་ཡ",
    "anusmrti": "ཨ་ནུ་སྨྲྀ་ཏི",
    "vaipulya": "བཻ་པུ་ལྱཾ",
    "maṅgalam": "མཾ་ག་ལ",
    "Triskandhakaḥ": "ཏྲི་སྐནདྷ་ཀ",
    "Śākyamuni": "ཤཱཀྱ་མུ་ནི",
}
TEXTS = [*(phrase + "།" for phrase in set(WRITTEN.values()) - {"ཤཱཀྱ་མུ་ནི"}), "ཤཱཀྱ་མུ་ནིའི། ནི།"]
TEXTS += ["ནཱ་ཏུ་རེ། དཱ་ཏ། པཱ་ར་དེ། བ་ན་ན།"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("sanskrit"), TEXTS)


def read(text, index):
    return [(spell(r.words), r.cost) for r in sanskrit_readings(text, index, counter(index))]


@pytest.mark.parametrize("typed", WRITTEN)
def test_sanskrit_is_found_as_scribes_write_it(index, typed):
    best = sanskrit_readings(typed, index, counter(index))[0]
    assert (spell(best.words), best.cost, best.why) == (WRITTEN[typed], 1.0, Why.TRANSLITERATION)


@pytest.mark.parametrize(
    "typed", ["Lankavatara sutra", "āryalaṅkāvatārasūtra", "guru Lankavatara", "Lankavatara gatha"]
)
def test_a_long_part_costs_more(index, typed):
    assert read(typed, index)[0] == ("ལང་ཀ་ཨ་བ་ཏཱ་ར", 3.0)


@pytest.mark.parametrize(
    "typed", ["nature", "data", "parade", "banana", "the vaipulya", "", "-", "ḥ", "ཀ", "ā" * 999]
)
def test_other_text_has_no_reading(index, typed):
    assert read(typed, index) == []


@pytest.mark.parametrize("typed", [*WRITTEN, "arya Lankavatara mahayana sutra"])
def test_the_phrases_counted_are_few_and_do_not_depend_on_the_counts(index, typed):
    rehearsed, asked = [], []
    assert not sanskrit_readings(typed, index, lambda words: rehearsed.append(words) or 0)
    sanskrit_readings(typed, index, lambda words: asked.append(words) or 1)
    assert rehearsed == asked
    assert len(asked) <= 10


def test_a_word_is_found_however_tshegs_and_spaces_fall(tmp_path):
    rng = random.Random(1)
    stacks = {"ka": "ཀ", "dhī": "དྷཱི", "pra": "པྲ", "ṇu": "ཎུ", "śo": "ཤོ", "me": "མེ", "jra": "ཛྲ"}
    words = {tuple(rng.sample(sorted(stacks), 6)) for _ in range(30)}
    written = {
        word: "".join(stacks[s] + rng.choice(["་", "་", ""]) for s in word).rstrip("་")
        for word in sorted(words)
    }
    index = index_of(tmp_path, list(written.values()))
    for word, tibetan in written.items():
        typed = "".join(part + rng.choice(["", "", " ", "-"]) for part in word)
        assert tibetan in dict(read(typed, index)), typed


def test_any_letters_are_read_in_bounded_time(index):
    rng, began = random.Random(2), time.process_time()
    for _ in range(300):
        typed = "".join(rng.choices("aaaāiumnrhkyvśṃḥṛ -", k=rng.choice([1, 2, 5, 12, 160])))
        assert len(read(typed, index)) <= 6
    assert time.process_time() - began < 10


def test_a_part_may_end_in_a_shared_syllable(index):
    assert read("Vajracchedikā sūtra", index)[0] == ("བཛྲ་ཙྪིད་ཀནཱ", 3.0)
