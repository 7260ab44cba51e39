from tshol.store import copies


def test_a_text_read_in_slices_has_the_same_sketch(monkeypatch):
    text = "".join(f"ཚིག་{number}{'།。'[number % 2]} " for number in range(500))
    whole = copies.sketch("ལྷ་ས", text)
    monkeypatch.setattr(copies, "_CHARACTERS_AT_ONCE", 20)
    assert copies.sketch("ལྷ་ས", text) == whole
    assert len(whole) == 4 * copies.SKETCH_SIZE
