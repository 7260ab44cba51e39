import multiprocessing

from tshol.web.durations import Durations, memory_for

ADD_ONE = """
from tshol.web.durations import Durations
Durations(memory.descriptor).add("/a", 404, 6)
"""


def test_a_process_writes_to_a_table_of_its_own():
    with memory_for(2) as memory:
        durations = Durations(memory.descriptor)
        # The other process adds its row after this one has looked for rows.
        other = multiprocessing.get_context("spawn").Process(
            target=exec, args=(ADD_ONE, {"memory": memory})
        )
        other.start()
        other.join(60)
        durations.add("/b", 200, 0.001)
        durations.add("/a", 404, 7)
        assert list(durations.totals()) == [
            (("/a", 404), [0, 0, 0, 0, 0, 0, 0, 0, 2], 13),
            (("/b", 200), [1, 0, 0, 0, 0, 0, 0, 0, 0], 0.001),
        ]
