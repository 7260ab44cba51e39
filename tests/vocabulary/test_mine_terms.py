import io
import random

from tests.support.collections import store_pages
from tshol.store.database import Store
from tshol.text.structure import onsets
from tshol.vocabulary.csv_file import import_vocabulary
from tshol.vocabulary.mine_terms import Suggestion, suggest_terms, write_suggestions


def test_suggestions_are_new_whole_terms_and_can_be_imported(tmp_path):
    rng = random.Random(3)
    syllables = [onset + "ོང" for onset in onsets()]

    def filler():
        return "་".join(rng.choices(syllables, k=30))

    texts = [f"{filler()}་ཟངས་དཀར་ཕུག་གི་{filler()}་ལྷ་ས་{filler()}།" for _ in range(4)]
    texts += [f"{filler()}་ཟངས་དཀར་ཕུག་{filler()}།" for _ in range(4)]
    texts += [f"ལྷ་ས་(拉萨) {filler()}། ལི་ཨན་(李安)"]
    with Store(tmp_path) as store:
        store_pages(store, [{"text": text} for text in texts])
        found = suggest_terms(store, 10)
        assert found == [Suggestion("ལི་ཨན", "李安", 1), Suggestion("ཟངས་དཀར་ཕུག", "", 8)]
        stream = io.BytesIO()
        write_suggestions(stream, found)
        assert import_vocabulary(store, stream.getvalue()).changed == 2
        assert suggest_terms(store, 10) == []
