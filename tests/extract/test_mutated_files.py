import random
from contextlib import suppress

import pytest

from tests.support.mutations import FILES, changed_file, mutated
from tests.support.office import read
from tshol.extract import sandbox
from tshol.extract.extracted import Unreadable


@pytest.mark.parametrize("kind", FILES)
def test_a_mutated_file_is_read_or_refused(monkeypatch, kind):
    monkeypatch.setattr(sandbox, "_is_child", True)
    chance, accepted = random.Random(1), 0
    assert "ལྷ་ས" in read(FILES[kind], content_type=kind.value).text
    for _ in range(150):
        with suppress(Unreadable):
            whole = read(changed_file(FILES[kind], mutated, chance), content_type=kind.value)
            accepted += 1
            for page in (whole, *(part.document for part in whole.parts)):
                offsets = [0, *(place.offset for place in page.places), len(page.text)]
                assert offsets == sorted(offsets)
                (page.title + page.text).encode()
    assert accepted > 15
