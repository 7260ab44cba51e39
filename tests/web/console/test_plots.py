from types import SimpleNamespace

from tests.support.collections import store_pages
from tshol.store.database import Store
from tshol.web.console import plots


def test_growth_rises_when_pages_were_stored(tmp_path, monkeypatch):
    with Store(tmp_path) as store:
        assert plots.growth(store) is None
        store_pages(store, [{"text": str(number)} for number in range(4)])
        store.db.execute(
            "UPDATE pages SET first_stored_at ="
            " iif(id = 1, '1970-01-02T00:00:00Z', '1970-01-03T00:00:00Z')"
        )
        monkeypatch.setattr(plots.time, "time", lambda: 3 * 86400)
        growth = plots.growth(store)
    heights = [100 - float(point.split(",")[1]) for point in growth.points.split()]
    assert (growth.pages, heights[::25]) == (4, [0, 25, 25, 100, 100])


def test_outcomes_fill_each_bar():
    outcomes = {"failed": 1, "kept": 5, "not found": 1, "trap": 3}
    (bar,) = plots.outcome_bars([SimpleNamespace(outcomes={}), SimpleNamespace(outcomes=outcomes)])
    assert bar.segments == [("kept", 0, 50), ("skipped", 50, 30), ("failed", 80, 20)]
