import random

import numpy as np

from tshol.index.building.byte_table import ByteTable


def test_joining_equals_that_of_bytes():
    rng, table, values = random.Random(1), ByteTable(), []
    for count in (0, 1, 2, 50, 20_000):
        more = [rng.randbytes(rng.choice([0, 1, 5, 15, 16, 17, 32, 33, 200])) for _ in range(20)]
        table.extend(more)
        values += more
        numbers = rng.choices(range(len(values)), k=count)
        joined, edges = table.join(np.array(numbers, np.intp))
        assert joined == b"".join(values[number] for number in numbers)
        assert np.diff(edges).tolist() == [len(values[number]) for number in numbers]
