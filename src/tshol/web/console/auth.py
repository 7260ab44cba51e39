"""The console's password and sessions. They are files, so that every serving process agrees."""

import hashlib
import hmac
import math
import secrets
import shutil
import time
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from tshol import locks
from tshol.errors import TsholError
from tshol.web.console.reports import Report

SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1000
SESSION_SECONDS = 7 * 24 * 3600
FREE_GUESSES = 5
LONGEST_WAIT_SECONDS = 60


class TooManyGuessesError(TsholError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many wrong passwords. Try again in {seconds} s.")
        self.seconds = seconds


def _hash(password: str, salt: bytes) -> str:
    # Keyboards differ in how they compose the same letters.
    typed = unicodedata.normalize("NFKC", password).encode()
    return hashlib.scrypt(typed, salt=salt, n=2**14, r=8, p=5, dklen=32).hex()


@dataclass(frozen=True)
class Session:
    """Its file is named by the token's hash. Files beside it hold the latest form's answer."""

    token: str
    path: Path

    @property
    def form_token(self) -> str:
        """Forms carry this. Another site can neither read nor work it out."""
        return hmac.new(self.token.encode(), b"form", "sha256").hexdigest()

    def leave_notice(self, notice: Report) -> None:
        """For the next page to show."""
        self._write(".notice", notice)

    def take_notice(self) -> Report | None:
        notice: Report | None = self._read(".notice")
        self.path.with_suffix(".notice").unlink(missing_ok=True)
        return notice

    def remember_answer(self, fingerprint: str, answer: Report) -> None:
        self._write(".answer", {fingerprint: answer} if fingerprint else {})

    def answer_to(self, fingerprint: str) -> Report | None:
        """If that form is the one that was sent last."""
        answers: dict[str, Report] = self._read(".answer") or {}
        return answers.get(fingerprint)

    def _write(self, suffix: str, value: object) -> None:
        with suppress(FileNotFoundError):  # The password was changed meanwhile.
            self.path.with_suffix(suffix).write_bytes(orjson.dumps(value))

    def _read(self, suffix: str) -> Any:
        with suppress(FileNotFoundError, ValueError):
            return orjson.loads(self.path.with_suffix(suffix).read_bytes())
        return None

    def end(self) -> None:
        self.path.unlink(missing_ok=True)


class Auth:
    def __init__(self, data_directory: Path) -> None:
        self._directory = data_directory / "console"
        self._password = self._directory / "password"
        # Backups leave out names that start with a dot, so a restore revives no session.
        self._guesses = self._directory / ".guesses"
        self._sessions = self._directory / ".sessions"

    @property
    def enabled(self) -> bool:
        return self._password.is_file()

    def set_password(self, password: str) -> None:
        """Also ends every session, and any wait after wrong guesses."""
        if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
            raise TsholError(
                f"The password must have {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters."
            )
        salt = secrets.token_bytes(16)
        record = f"scrypt {salt.hex()} {_hash(password, salt)}\n"
        self.disable()
        self._directory.mkdir(mode=0o700, parents=True)
        self._password.touch(mode=0o600)
        self._password.write_text(record)

    def disable(self) -> None:
        if self._directory.exists():
            shutil.rmtree(self._directory)

    def sign_in(self, password: str) -> Session | None:
        """A new session, or None if the password is wrong."""
        self._count_guess()
        try:
            _, salt, expected = self._password.read_text().split()
            right = hmac.compare_digest(_hash(password, bytes.fromhex(salt)), expected)
        except ValueError:
            raise TsholError("The password file is damaged. Run `tshol password`.") from None
        if not right:
            return None
        self._guesses.unlink(missing_ok=True)
        self._sessions.mkdir(exist_ok=True)
        for path in filter(_expired, self._sessions.iterdir()):
            path.unlink(missing_ok=True)
        session = self._session(secrets.token_urlsafe(32))
        session.path.touch()
        return session

    def find_session(self, token: str) -> Session | None:
        session = self._session(token)
        return None if _expired(session.path) else session

    def _session(self, token: str) -> Session:
        return Session(token, self._sessions / hashlib.sha256(token.encode()).hexdigest())

    def _count_guess(self) -> None:
        """Counted before it is checked, so that parallel guesses gain nothing.

        There is one count for everyone: addresses are not kept, and a proxy hides them anyway.
        """
        with locks.hold(self._directory.parent, "guesses"):
            self._guesses.open("a").close()
            status = self._guesses.stat()
            if status.st_size >= FREE_GUESSES:
                wait = min(2 ** min(status.st_size - FREE_GUESSES + 2, 16), LONGEST_WAIT_SECONDS)
                if 0 < (left := status.st_mtime + wait - time.time()) <= LONGEST_WAIT_SECONDS:
                    raise TooManyGuessesError(math.ceil(left))
            with self._guesses.open("a") as tally:
                tally.write("|")


def _expired(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime > SESSION_SECONDS
    except FileNotFoundError:
        return True
