"""Running the WSGI application on Granian's own interface, RSGI.

Under Granian's WSGI, reading a body blocks one of the few threads, with no time limit.
"""

import io
import string
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote

from granian.rsgi import HTTPProtocol, Scope, impl

from tshol.web.bodies import BODY, LIMIT
from tshol.web.errors import log_unexpected
from tshol.web.server.uploads import Uploads

Environ = dict[str, Any]


class Gateway:
    def __init__(self, app: Callable[[Environ, Any], Iterable[bytes]]) -> None:
        self._app = app
        self._uploads = Uploads()

    def install(self) -> None:
        """Take Granian's requests directly.

        Its adapter for threads hides the callbacks that read a body, and ends each request when
        the application returns. It has no option for another adapter.
        """
        impl.SyncRSGIApp.on_request = staticmethod(self)  # type: ignore[method-assign,assignment]

    def __call__(self, protocol: HTTPProtocol, scope: Scope, body: bytes | None = None) -> None:
        head: list[Any] = []
        try:
            environ = _environ(scope)
            if body is not None:
                environ[BODY] = body
            content = b"".join(self._app(environ, lambda *parts: head.extend(parts)))
            if body is None and LIMIT in environ:
                self._uploads.add(protocol, environ[LIMIT], partial(self, protocol, scope))
            else:
                # Granian sends it from its own thread, however slowly the client reads.
                protocol.write_bytes(int(head[0][:3]), head[1], content)
        except Exception as error:
            log_unexpected(error)
            protocol.close()


_NO_INPUT = io.BytesIO()


def _environ(scope: Scope) -> Environ:
    """What Falcon needs of a WSGI environ. The client's address is left out."""
    path, query = scope.path, scope.query_string
    environ: Environ = {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": path if path.isascii() else path.encode().decode("latin-1"),
        # curl sends Tibetan unescaped.
        "QUERY_STRING": query if query.isascii() else quote(query, safe=string.punctuation),
        "wsgi.url_scheme": "http",
        "wsgi.input": _NO_INPUT,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if (key := _environ_key(name)) in environ:
            value = f"{environ[key]}{';' if name == 'cookie' else ','}{value}"
        environ[key] = value
    if "HTTP_HOST" not in environ:
        environ["HTTP_HOST"] = scope.authority or scope.server
    return environ


@lru_cache(maxsize=128)
def _environ_key(header: str) -> str:
    key = header.upper().replace("-", "_")
    return key if header in ("content-type", "content-length") else f"HTTP_{key}"
