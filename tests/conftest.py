import os

import pytest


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
