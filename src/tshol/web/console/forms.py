"""A submitted form, read within a limit."""

import hashlib
from dataclasses import dataclass, field
from io import BytesIO

import falcon
import orjson
from falcon import Request
from falcon.media import MultipartFormHandler

from tshol.web.bodies import read_body

MOST_FILES = 10_000
_MOST_OTHER_PARTS = 100


@dataclass
class Form:
    fields: dict[str, str] = field(default_factory=dict)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    """The name and content of each."""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    @property
    def fingerprint(self) -> str:
        """Equal when one form of one showing of a page is sent twice. Empty if that is unknown."""
        sent = orjson.dumps([self.fields, [(name, len(body)) for name, body in self.files]])
        return self["shown"] and hashlib.sha256(sent).hexdigest()


def read_form(request: Request, most_bytes: int) -> Form:
    """Change nothing before calling this: see `read_body`."""
    body = read_body(request, most_bytes)
    if not (request.content_type or "").startswith(falcon.MEDIA_MULTIPART):
        values = falcon.uri.parse_query_string(body.decode(errors="replace"))
        return Form({name: value for name, value in values.items() if isinstance(value, str)})
    form, handler = Form(), MultipartFormHandler()
    handler.parse_options.max_body_part_count = MOST_FILES + _MOST_OTHER_PARTS
    for part in handler.deserialize(BytesIO(body), request.content_type, len(body)):
        if part.name != "file":
            form.fields[part.name or ""] = part.text or ""
        elif part.filename:
            if len(form.files) == MOST_FILES:
                raise falcon.HTTPContentTooLarge
            form.files.append((part.filename, part.stream.read()))
    return form
