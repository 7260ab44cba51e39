from tshol.store import near_duplicates


def test_a_text_read_in_slices_has_the_same_sketch(monkeypatch):
    text = "".join(f"ཚིག་{number}{'།。'[number % 2]} " for number in range(500))
    whole = near_duplicates.sketch("ལྷ་ས", text)
    monkeypatch.setattr(near_duplicates, "_CHARACTERS_AT_ONCE", 20)
    assert near_duplicates.sketch("ལྷ་ས", text) == whole
    assert len(whole) == 4 * near_duplicates.SKETCH_SIZE
