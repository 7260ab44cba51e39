import pytest

from tests.support.websites import Operator


@pytest.fixture
def operator(tmp_path):
    with Operator(tmp_path / "data") as opened:
        yield opened
