"""The reader's main path in Firefox, which Marionette drives."""

import re
import shutil
import socket

import pytest


@pytest.fixture
def firefox(tmp_path):
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    if not binary:
        pytest.skip("firefox-esr is not on PATH")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    log = str(tmp_path / "gecko.log")
    driver = Marionette(bin=binary, port=port, headless=True, gecko_log=log, workspace=tmp_path)
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


@pytest.mark.slow
def test_a_reader_searches_steps_through_a_copy_and_changes_its_script(site, firefox):
    from marionette_driver import By, Wait, errors
    from marionette_driver.keys import Keys

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def wait_for(selector, text):
        loading = (errors.NoSuchElementException, errors.StaleElementException)
        wait = Wait(firefox, timeout=60, ignored_exceptions=loading)
        wait.until(lambda _: find(selector).text.strip() == text, message=f"{selector}: {text}")

    def evaluate(expression):
        return firefox.execute_script(f"return {expression}")

    firefox.navigate(f"{site.url}/?lang=en")
    find("[name=q]").send_keys("zho ston")
    wait_for(".preview output", "ཞོ་སྟོན")
    find("[name=q]").send_keys(Keys.ENTER)
    wait_for(".hit mark", "ཞོ་སྟོན")
    assert re.search("Exact only|Narrow the search", evaluate("document.body.innerText"))
    assert evaluate("document.documentElement.scrollWidth <= innerWidth")
    find(".hit .actions a").click()
    wait_for(".position", "1 /")
    assert evaluate(
        "document.fonts.ready.then(fonts => fonts.check('20px \"Noto Serif Tibetan\"', 'ཀ'))"
    )
    find(".jump [rel=next]").click()
    wait_for(".position", "2 /")
    find(".tools .switch a:last-child").click()
    wait_for("#m2:target", "zho ston")
