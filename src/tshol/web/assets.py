"""Static files, held in memory under addresses that change with their content."""

import gzip
import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import falcon
from falcon import Request, Response

DIRECTORY = Path(__file__).parent / "static"
FONT = "noto-serif-tibetan.woff2"
JAVASCRIPT = "text/javascript; charset=utf-8"
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": JAVASCRIPT,
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}


class _Asset(NamedTuple):
    content_type: str
    body: bytes
    version: str


@cache
def _assets() -> dict[str, _Asset]:
    bodies = {path: path.read_bytes() for path in DIRECTORY.iterdir() if path.suffix in _TYPES}
    return {
        path.name: _Asset(_TYPES[path.suffix], body, hashlib.sha256(body).hexdigest()[:8])
        for path, body in bodies.items()
    }


def asset_path(name: str) -> str:
    return f"static/{name}?v={_assets()[name].version}"


def send_compressed(request: Request, response: Response, body: bytes) -> None:
    response.append_header("Vary", "Accept-Encoding")
    if "gzip" in request.get_header("Accept-Encoding", default=""):
        response.set_header("Content-Encoding", "gzip")
        body = gzip.compress(body, compresslevel=3, mtime=0)
    response.data = body


class Assets:
    def on_get(self, request: Request, response: Response, name: str) -> None:
        asset = _assets().get(name)
        if asset is None:
            raise falcon.HTTPNotFound
        response.content_type = asset.content_type
        response.set_header("Cache-Control", "public, max-age=31536000, immutable")
        if name.endswith(".woff2"):
            response.data = asset.body
        else:
            send_compressed(request, response, asset.body)
