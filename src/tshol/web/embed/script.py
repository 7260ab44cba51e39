"""/embed.js: the box's code, with its styles, strings and settings put in front."""

import hashlib
import zlib
from collections.abc import Iterable
from pathlib import Path

import falcon
import orjson
from falcon import Request, Response

from tshol.search.query.parser import LONGEST_QUERY
from tshol.search.searcher import DEEPEST_OFFSET
from tshol.web.assets import FONT, JAVASCRIPT, asset_path, send_compressed
from tshol.web.languages import LANGUAGES

DIRECTORY = Path(__file__).parent


def _script(origins: Iterable[str]) -> bytes:
    strings = orjson.loads((DIRECTORY / "strings.json").read_bytes())
    config = {
        # A refusal by CORS looks like an outage to a script, so the box checks its own origin.
        # Checksums serve for that, and do not publish the list. They guard nothing.
        "origins": sorted(zlib.crc32(origin.encode()) for origin in origins),
        "languages": {
            code: {"tag": language.tag, "digits": language.digits, "strings": strings[code]}
            for code, language in LANGUAGES.items()
        },
        "styles": (DIRECTORY / "box.css").read_text("utf-8"),
        "font": asset_path(FONT),
        "longestQuery": LONGEST_QUERY,
        "deepestOffset": DEEPEST_OFFSET,
    }
    code = (DIRECTORY / "box.js").read_bytes()
    return b'(() => {\n"use strict";\nconst CONFIG = %b;\n%b})();\n' % (orjson.dumps(config), code)


class EmbedScript:
    """Served while embedding is off too, so that the box can say why it does not work."""

    def __init__(self, origins: Iterable[str]) -> None:
        self._body = _script(origins)
        self._version = hashlib.sha256(self._body).hexdigest()[:16]

    def on_get(self, request: Request, response: Response) -> None:
        # Its address never changes, and a newly listed site must work at once.
        response.set_header("Cache-Control", "public, no-cache")
        response.set_header("ETag", f'W/"{self._version}"')
        response.set_header("Cross-Origin-Resource-Policy", "cross-origin")
        if self._version in (request.if_none_match or ()):
            response.status = falcon.HTTP_NOT_MODIFIED
            response.set_header("Vary", "Accept-Encoding")
        else:
            response.content_type = JAVASCRIPT
            send_compressed(request, response, self._body)
