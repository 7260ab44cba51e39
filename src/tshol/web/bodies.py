"""How a responder gets a request's body without waiting for the client.

A request first runs without its body. If the responder asks for it, that run ends with status
100; the server collects the body, and runs the request again.
"""

import falcon
from falcon import Request

BODY = "tshol.body"
"""In the environ of the second run: the body, cut off somewhere past the limit."""
LIMIT = "tshol.body_limit"
"""In the environ after a first run that asked for the body: the most bytes to accept."""


def read_body(request: Request, most_bytes: int) -> bytes:
    """Whatever the responder does before this call, it does twice."""
    body: bytes | None = request.env.get(BODY)
    if max(request.content_length or 0, len(body or b"")) > most_bytes:
        raise falcon.HTTPContentTooLarge(description=f"The limit is {most_bytes:,} bytes.")
    if body is None:
        request.env[LIMIT] = most_bytes
        raise falcon.HTTPStatus(100)
    return body
