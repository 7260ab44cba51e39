import pytest

from tests.support.collections import run_tshol
from tshol.web.console.auth import Auth

PASSWORD = "གསང་གྲངས་ with spaces"


@pytest.mark.parametrize(
    "piped",
    [
        PASSWORD.encode(),
        f"{PASSWORD}\n".encode(),
        f"{PASSWORD}\r\n\r\n".encode("utf-8-sig"),
        f"{PASSWORD}\r\n".encode("utf-16"),
    ],
    ids=["bare", "line", "notepad", "powershell"],
)
def test_a_piped_password_is_kept_hashed_and_private(tmp_path, piped):
    assert run_tshol("password", "--data", tmp_path, input=piped, text=False).returncode == 0
    stored = tmp_path / "console" / "password"
    assert "with spaces" not in stored.read_text()
    assert stored.stat().st_mode & 0o077 == 0
    assert Auth(tmp_path).sign_in(PASSWORD)


@pytest.mark.parametrize("piped", ["", "\n", "short\n"])
def test_a_weak_password_is_refused_and_the_old_one_stays(tmp_path, piped):
    Auth(tmp_path).set_password(PASSWORD)
    result = run_tshol("password", "--data", tmp_path, input=piped)
    assert (result.returncode, "8 to" in result.stderr) == (1, True)
    assert Auth(tmp_path).sign_in(PASSWORD)


def test_off(tmp_path):
    Auth(tmp_path).set_password(PASSWORD)
    assert run_tshol("password", "--off", "--data", tmp_path).returncode == 0
    assert not Auth(tmp_path).enabled
