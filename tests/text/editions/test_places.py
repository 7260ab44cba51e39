import pytest

from tshol.text.editions.places import (
    Place,
    find_place,
    label_at,
    locator_at,
    page_label,
    places_of,
)

TEXT = "ཀ [56b.7]ཁ\n[57a]\n[57a.1]ག [57a.3]{D13}ང [F.58.b]ཅ [༥༩ན]ཆ [139a] [p. 139] [x]"
PLACES = [*places_of(TEXT, []), Place(900, "Chapter 4: The Lotus"), Place(950, "ལེའུ་ལྔ་པ།")]


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        *((typed, "f. 57a") for typed in ("57a", "57", "57ན", "༥༧་ན", "fol. 57r", "57A")),
        *((typed, "f. 57a.3") for typed in ("f. 57a.3", "57a3", "[57a.3]", "༥༧ན༣", "57a, line 3")),
        ("58བ.4", "f. 58b"),
        *((typed, "f. 57a.3") for typed in ("57a3-5", "ff. 57a.3–58b.1")),
        ("59a", "f. 59a"),
        ("p. 139", "p. 139"),
        ("139", "p. 139"),
        ("139a", "f. 139a"),
        ("4", "Chapter 4: The Lotus"),
        ("the lotus", "Chapter 4: The Lotus"),
        ("ལྔ་པ", "ལེའུ་ལྔ་པ།"),
        *((typed, None) for typed in ("5", "3", "57b", "f", "?", "9" * 999)),
    ],
)
def test_a_place_is_found_as_readers_type_it(typed, label):
    found = find_place(PLACES, typed)
    assert (found and found.label) == label


@pytest.mark.parametrize(
    ("listed", "last"),
    [
        ([], "p. 139"),
        ([Place(0, "f. 56b.6")], "p. 139"),
        ([Place(0, "One"), Place(30, "Two")], "p. 139"),
        ([Place(0, "p. 1"), Place(30, "p. 2")], "p. 2"),
    ],
)
def test_one_offset_has_the_locator_that_the_whole_list_gives(listed, last):
    places = places_of(TEXT, listed)
    assert places[-1].label == last
    for offset in range(len(TEXT) + 1):
        assert locator_at(TEXT, listed, offset) == label_at(places, offset)


@pytest.mark.parametrize(
    ("written", "label"),
    [
        *((written, "f. 57a.3") for written in ("F.57.a.3", "057a3", "vol. 2, ༥༧ན༣ (ka)")),
        ("57v", "f. 57v"),
        ("Page xii", "p. xii"),
        ("12 and 13", "p. 12 and 13"),
    ],
)
def test_a_documents_own_page_number_is_cited_as_a_marker_is(written, label):
    assert page_label(written) == label
