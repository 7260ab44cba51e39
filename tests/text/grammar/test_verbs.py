from tshol.text.grammar.verbs import _stems, other_stems
from tshol.text.spelling import fault


def test_a_stem_leads_to_the_stems_of_each_verb_that_has_it():
    assert {"བཅུག", "ཞུགས"} <= set(other_stems("འཇུག"))
    assert "ཞུགས" not in other_stems("བཅུག")


def test_every_stem_is_well_formed():
    assert [stem for stem in _stems() if fault(stem)] == []
