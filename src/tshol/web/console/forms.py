"""A submitted form, read within a limit."""

from dataclasses import dataclass, field
from io import BytesIO

import falcon
from falcon import Request
from falcon.media import MultipartFormHandler

from tshol.web.bodies import read_body


@dataclass
class Form:
    fields: dict[str, str] = field(default_factory=dict)
    upload: bytes = b""
    upload_name: str = ""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()


def read_form(request: Request, most_bytes: int) -> Form:
    """Change nothing before calling this: see `read_body`."""
    body = read_body(request, most_bytes)
    if not (request.content_type or "").startswith(falcon.MEDIA_MULTIPART):
        values = falcon.uri.parse_query_string(body.decode(errors="replace"))
        return Form({name: value for name, value in values.items() if isinstance(value, str)})
    form = Form()
    for part in MultipartFormHandler().deserialize(BytesIO(body), request.content_type, len(body)):
        if part.name == "file":
            form.upload, form.upload_name = part.stream.read(), part.filename or ""
        else:
            form.fields[part.name or ""] = part.text or ""
    return form
