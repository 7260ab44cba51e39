from falcon.testing import TestClient as AppClient

from tshol.settings import load_settings
from tshol.web import assets
from tshol.web.app import create_app
from tshol.web.context import Context
from tshol.web.durations import Durations, memory_for


def test_a_static_file_that_fails_is_not_cached(tmp_path, monkeypatch):
    with memory_for(1) as memory:
        app = create_app(Context(load_settings(tmp_path)), Durations(memory.descriptor))
    assert "immutable" in AppClient(app).get("/static/site.css").headers["Cache-Control"]
    monkeypatch.setattr(assets, "send_compressed", lambda *_: 1 / 0)
    response = AppClient(app).get("/static/site.css")
    assert (response.status_code, response.headers["Cache-Control"]) == (500, "no-store")
