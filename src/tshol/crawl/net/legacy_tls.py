"""Connecting to servers that lack secure renegotiation (RFC 5746), as browsers do.

OpenSSL 3 refuses them, and libcurl has no option for it, so OpenSSL's own default is changed.
"""

import _ssl
import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import as_file, files

import pycurl

REFUSAL = "unsafe legacy renegotiation"
"""In libcurl's message."""


@cache
def allow_legacy_servers() -> None:
    """Does nothing if the operator has configured OpenSSL, or Python uses the same copy of it."""
    if "OPENSSL_CONF" in os.environ:
        return
    with suppress(OSError, AttributeError):
        curls, pythons = (
            ctypes.CDLL(getattr(module, "__file__", None))
            for module in (sys.modules.get("pycurl._pycurl", pycurl), _ssl)
        )
        load = curls.CONF_modules_load_file
        if _address(load) != _address(getattr(pythons, "CONF_modules_load_file", None)):
            with as_file(files("tshol.crawl.net") / "legacy_tls.cnf") as path:
                load(os.fsencode(path), b"tshol", ctypes.c_ulong(0))


def _address(function: "ctypes._CData | None") -> int | None:
    return ctypes.cast(function, ctypes.c_void_p).value if function else None
