import os
import subprocess
import sys
import time

import pytest

from tests.support.web import PASSWORD, Client, parse, texts
from tshol.web.console import auth
from tshol.web.console.actions import ACTIONS
from tshol.web.console.auth import Auth
from tshol.web.console.pages import DOWNLOADS, PAGES
from tshol.web.console.reports import report


def test_it_is_off_until_there_is_a_password(site):
    assert texts(site.page("/console"), "h1") == ["The console is off"]
    assert site.post("/console/sign-in", password="").status == 404
    assert site.post("/console/sites", action="add", addresses="a.example").status == 404


def test_every_page_and_form_needs_a_session(console):
    console.sign_in().cookie += "x"
    for page in (*PAGES, *DOWNLOADS):
        assert console.get(f"/console/{page}").status == 401
    for page, actions in {**ACTIONS, "piece": [""]}.items():
        for action in actions:
            response = console.post(f"/console/{page}", token=console.token, action=action)
            assert response.status == 401


def test_a_form_from_elsewhere_changes_nothing(console):
    other = Client(console.url).sign_in()
    console.sign_in()
    for token, headers in (
        ("", {}),
        ("ཀ", {}),
        (other.token, {}),
        (console.token, {"Sec-Fetch-Site": "same-site"}),
    ):
        form = {"token": token, "action": "add", "addresses": "a.example"}
        for page in ("sites", "piece", "sign-out"):
            assert console.post(f"/console/{page}", headers, **form).status == 403
    assert "a.example" not in console.page("/console/sites").text()


def test_the_cookie_is_guarded_and_signing_in_leads_only_to_the_console(console):
    response = console.post(
        "/console/sign-in", {"X-Forwarded-Proto": "https"}, password=PASSWORD, after="//a.example"
    )
    assert response.headers["Location"] == "overview"
    assert {"HttpOnly", "SameSite=Strict", "Secure"} <= {
        *response.headers["Set-Cookie"].split("; ")
    }
    assert console.get("/console").headers["Cache-Control"] == "no-store"


def test_signing_out_or_a_new_password_ends_the_session(console, tmp_path):
    console.sign_in().post("/console/sign-out", token=console.token)
    assert console.get("/console").status == 401
    console.sign_in()
    Auth(tmp_path).set_password("another password")
    assert console.get("/console").status == 401


def test_guessing_meets_a_wait_that_spares_open_sessions(console, tmp_path):
    console.sign_in()
    guesser = Client(console.url)
    for _ in range(auth.FREE_GUESSES):
        assert guesser.post("/console/sign-in", password="wrong").status == 401
    tally = tmp_path / "console" / ".guesses"
    tally.write_text("|" * 20)  # the longest wait, so that a slow machine cannot outlast it
    refused = guesser.post("/console/sign-in", password=PASSWORD)
    assert (refused.status, guesser.cookie) == (429, "")
    assert "Too many" in texts(parse(refused), ".error")[0]
    assert console.get("/console").status == 200
    os.utime(tally, (0, 0))
    guesser.sign_in()


def test_the_wait_starts_after_the_free_guesses(tmp_path, monkeypatch):
    gate = Auth(tmp_path)
    gate.set_password(PASSWORD)
    assert not any(gate.sign_in("wrong") for _ in range(auth.FREE_GUESSES))
    last_guess = (tmp_path / "console" / ".guesses").stat().st_mtime
    monkeypatch.setattr(time, "time", lambda: last_guess + 1)
    with pytest.raises(auth.TooManyGuessesError, match="3 s"):
        gate.sign_in(PASSWORD)


def test_work_that_ends_after_signing_out_does_not_revive_the_session(tmp_path):
    gate = Auth(tmp_path)
    gate.set_password(PASSWORD)
    session = gate.sign_in(PASSWORD)
    session.end()
    session.leave_notice(report())
    assert gate.find_session(session.token) is None


def test_a_session_expires(tmp_path):
    gate = Auth(tmp_path)
    gate.set_password(PASSWORD)
    session = gate.sign_in(PASSWORD)
    assert gate.find_session(session.token) == session
    os.utime(session.path, (0, time.time() - auth.SESSION_SECONDS - 1))
    assert gate.find_session(session.token) is None


def test_malformed_and_oversized_forms_are_refused(console):
    assert console.post("/console/sign-in", password="x" * 17_000).status == 413
    console.sign_in()
    for kind in ("multipart/form-data", "multipart/form-data; boundary=x", "text/plain"):
        response = console.request("POST", "/console/sites", {"Content-Type": kind}, body=b"\xff")
        assert response.status in (400, 403)
    assert console.post("/console/sites", token=console.token, action="explode").status == 400
    assert console.get("/console/frame").status == 404
    assert console.page("/console/frame").css(".tabs")


def test_every_page_opens_in_every_language_under_a_prefix(console):
    console.sign_in().submit("sites", "add", addresses="news.example")
    asked = {"url": "news.example", "site": "news.example", "outcome": "kept"}
    for page in PAGES:
        for language in ("bo", "zh", "en"):
            prefix = {"X-Forwarded-Prefix": "/in"}
            response = console.get(f"/in/console/{page}", prefix, lang=language, **asked)
            assert response.status == 200, page
            assert b"`" not in response.data
            for node in parse(response).css("a, form[method]"):
                address = node.attrs.get("href") or node.attrs["action"]
                assert address.startswith(("/in/", "?")), address
                assert "lang=" in address, address


def test_serving_loads_neither_the_store_nor_the_crawler():
    script = "import sys, tshol.web.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"tshol.store", "tshol.crawl", "sqlite3", "pycurl"} & set(loaded)
