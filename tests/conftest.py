import os
from contextlib import ExitStack

import pytest

from tests.support.clock import MovedClock
from tests.support.collections import build_collection
from tests.support.opensearch import on_cluster
from tests.support.websites import Operator
from tshol.settings import load_settings


@pytest.fixture(autouse=True, scope="session")
def no_real_data(tmp_path_factory):
    """No test may reach the data or the cluster of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TSHOL_DATA", str(tmp_path_factory.mktemp("default-data")))
        for name in [name for name in os.environ if name.startswith("TSHOL_OPENSEARCH")]:
            patch.delenv(name)
        yield


def pytest_sessionfinish(session):
    """CI installs all that the tests need, so there a skip means that something is broken."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TSHOL_TEST_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="module", params=["embedded", "opensearch"])
def new_collection(request, tmp_path_factory):
    """Makes the settings of an empty collection. A test that uses it runs on both engines."""
    with ExitStack() as cleanup:

        def make():
            directory = tmp_path_factory.mktemp("collection")
            clustered = request.param == "opensearch"
            url = cleanup.enter_context(on_cluster(directory)) if clustered else None
            return load_settings(directory, opensearch=url)

        yield make


@pytest.fixture(scope="module")
def collect(new_collection):
    """Publishes pages, given as texts or as dicts, and returns a Searcher."""

    def publish(*pages):
        settings = new_collection()
        documents = [{"text": page} if isinstance(page, str) else page for page in pages]
        return build_collection(settings.directory, documents, settings.opensearch.url)

    return publish


@pytest.fixture
def clock():
    with MovedClock() as moved:
        yield moved


@pytest.fixture
def operator(tmp_path):
    with Operator(tmp_path / "data") as opened:
        yield opened


def pytest_collection_modifyitems(items):
    """Whatever needs a browser or a cluster is slow. Other slow tests are marked where they are."""
    for item in items:
        if "browser" in item.fixturenames or "opensearch" in item.name.partition("[")[2]:
            item.add_marker(pytest.mark.slow)
