"""The limits on the console's forms, as a browser without JavaScript sends them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from urllib3 import encode_multipart_formdata

from benchmarks.limits.trial import CAP_CPU_SECONDS, Outcome, Trial, request
from benchmarks.peers.ours import serving
from benchmarks.peers.timing import Server
from tests.support.collections import run_tshol
from tests.support.web import PASSWORD, Client

_ENGLISH = {"Accept-Language": "en"}


def _sign_in(server: Server, size: int) -> Outcome:
    body = f"password={PASSWORD}&after=".ljust(size, "a").encode()
    return request(server.url, server.pids[0], "/console/sign-in", body, _ENGLISH)


def _upload(server: Server, count: int, size: int = 0) -> Outcome:
    """Pictures, which the import passes over. The last pads the form to `size`."""
    client = Client(server.url).sign_in()
    fields = {"token": client.token, "action": "upload", "shown": "", "shelf": "", "base_url": ""}

    def form(padding: int) -> tuple[bytes, str]:
        files = [("file", (f"{n}.png", b"." * (padding if n == 0 else 1))) for n in range(count)]
        return encode_multipart_formdata([*fields.items(), *files, ("file", ("", b""))])

    body, kind = form(max(size - len(form(0)[0]), 1))
    headers = _ENGLISH | {"Content-Type": kind, "Cookie": client.cookie}
    return request(server.url, server.pids[0], "/console/documents", body, headers, CAP_CPU_SECONDS)


def limits(folder: Path) -> Iterator[Trial]:
    run_tshol("--data", folder, "password", input=PASSWORD)
    with serving("--data", folder, "--workers", 1) as server:
        for name, send, limit, refusal in (
            ("sign-in, bytes", partial(_sign_in, server), 16_000, "^HTTP 413"),
            ("upload, bytes", partial(_upload, server, 1), 64_000_000, "^HTTP 413.*(64 MB)"),
            ("upload, files", partial(_upload, server), 10_000, "^HTTP 413.*(10,?000 files)"),
        ):
            for size, expected in ((limit, "^HTTP 303"), (limit + 1, refusal)):
                yield Trial(f"{name}: {size:,}", partial(send, size), expected)
