import random

import pytest

from tshol.index.table import Table, build_table


@pytest.mark.parametrize("seed", range(6))
def test_rows_are_found_across_the_edges_of_blocks(seed):
    rng = random.Random(seed)

    def key():
        return "".join(rng.choices("abཀ ", k=rng.randint(1, 5)))

    blob = b""
    for _ in range(4):  # So a key may have several lines.
        lengths = [0, 1, 20, rng.randint(380, 420), 900]
        rows = {key(): ["x" * n for n in rng.sample(lengths, rng.randint(0, 2))] for _ in range(90)}
        blob = build_table(rows, blob)
    lines = [line.split("\t") for line in blob.decode().splitlines()]
    table = Table(memoryview(blob))
    for asked in ["", "!", "ཨ", *(key() for _ in range(150))]:
        found = [(first, values) for first, *values in lines if first.startswith(asked)]
        assert table.starting_with(asked) == found
        assert table.starting_with(asked, limit := rng.randint(0, 5)) == found[:limit]
        assert table.has_prefix(asked) == bool(found)
        assert table.get(asked) == [v for first, values in found if first == asked for v in values]


def test_an_empty_table_has_no_rows():
    table = Table(b"")
    assert (table.get(""), table.starting_with(""), table.has_prefix("")) == ([], [], False)
