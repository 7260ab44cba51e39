"""A submitted form, read within a limit."""

from dataclasses import dataclass, field

import falcon
from falcon import Request
from falcon.media import MultipartFormHandler


@dataclass
class Form:
    fields: dict[str, str] = field(default_factory=dict)
    upload: bytes = b""
    upload_name: str = ""

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").strip()


def read_form(request: Request, most_bytes: int) -> Form:
    length = request.content_length or 0
    if length > most_bytes:
        raise falcon.HTTPContentTooLarge(description=f"The limit is {most_bytes:,} bytes.")
    if not (request.content_type or "").startswith(falcon.MEDIA_MULTIPART):
        values = falcon.uri.parse_query_string(
            request.bounded_stream.read().decode(errors="replace")
        )
        return Form({name: value for name, value in values.items() if isinstance(value, str)})
    form = Form()
    for part in MultipartFormHandler().deserialize(
        request.bounded_stream, request.content_type, length
    ):
        if part.name == "file":
            form.upload, form.upload_name = part.stream.read(), part.filename or ""
        else:
            form.fields[part.name or ""] = part.text or ""
    return form
