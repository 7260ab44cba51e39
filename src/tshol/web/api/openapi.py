"""The OpenAPI description. Its schemas are read off the result types, so they cannot drift."""

import dataclasses
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from falcon import Request, Response

from tshol import __version__
from tshol.search.core.results import Mode, Results, Sort
from tshol.search.parallels.results import LONGEST_TEXT, Parallels
from tshol.search.searcher import DEEPEST_OFFSET, MOST_HITS
from tshol.web.api.endpoints import LONGEST_TYPED, MOST_COMPLETIONS, send_json
from tshol.web.context import Context

Schema = dict[str, Any]
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def _schema(kind: Any) -> Schema:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(argument) for argument in arguments]}
    if origin is list:
        return {"type": "array", "items": _schema(arguments[0])}
    if origin is tuple:
        items = [_schema(argument) for argument in arguments]
        return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}
    if origin is dict:
        return {"type": "object", "additionalProperties": _schema(arguments[1])}
    if dataclasses.is_dataclass(kind):
        return _object(**get_type_hints(kind))
    assert issubclass(kind, Enum), kind
    return {"type": "string", "enum": [member.value for member in kind]}


def _object(**fields: Any) -> Schema:
    properties = {name: _schema(kind) for name, kind in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields)}


def _parameter(name: str, kind: Any, description: str, **constraints: Any) -> Schema:
    return {
        "name": name,
        "in": "path" if name == "key" else "query",
        "required": "default" not in constraints,
        "description": description,
        "schema": _schema(kind) | constraints,
    }


def _get(name: str, summary: str, answer: Schema, *parameters: Schema) -> Schema:
    def response(description: str, schema: Schema) -> Schema:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    error = {"$ref": "#/components/schemas/Error"}
    responses = {
        "200": response(summary, answer),
        "400": response("The query or a parameter cannot be used.", error),
        "503": response("No index, a query past its deadline, or too many requests.", error),
    }
    operation = {"operationId": name, "summary": summary, "parameters": list(parameters)}
    return {"get": operation | {"responses": responses}}


def _parallels() -> Schema:
    limit = "Hits to return: 10, or 3 for each stretch of a whole text."
    parameters = (
        _parameter("q", str, "A passage or a whole text.", default="", maxLength=LONGEST_TEXT),
        _parameter("key", str, "A page to leave out. Without `q`, it is the text.", default=""),
        _parameter("site", str, "Look on this site only.", default=""),
        _parameter("filters", str, "Filters, written as in a query.", default=""),
        _parameter("limit", int, limit, minimum=1, maximum=MOST_HITS) | {"required": False},
        _parameter("collapse", bool, "Fold near-duplicates into one hit.", default=True),
        _parameter("format", Literal["json", "csv"], "The form of the answer.", default="json"),
    )
    summary = "Where else a passage stands, or each stretch of a whole text."
    get = _get("parallels", summary, {"$ref": "#/components/schemas/Parallels"}, *parameters)["get"]
    get["responses"]["200"]["content"]["text/csv"] = {}
    fields = {"type": "object", "properties": {each["name"]: each["schema"] for each in parameters}}
    content = {
        "application/json": {"schema": fields},
        "application/x-www-form-urlencoded": {"schema": fields},
        "text/plain": {"schema": _schema(str)},
    }
    body = {"required": True, "content": content}
    return {"get": get, "post": get | {"operationId": "parallelsOfText", "requestBody": body}}


def _paths() -> Schema:
    results = {"$ref": "#/components/schemas/Results"}
    typed = _parameter("q", str, "What has been typed so far.", maxLength=LONGEST_TYPED)
    return {
        "/api/search": _get(
            "search",
            "Hits for a query. Highlights are code-point offsets into the snippet.",
            results,
            _parameter("q", str, "The query.", minLength=1),
            _parameter("site", str, "Only these sites, with commas between.", default=""),
            _parameter("limit", int, "Hits to return.", default=10, minimum=0, maximum=MOST_HITS),
            _parameter(
                "offset", int, "Hits to skip.", default=0, minimum=0, maximum=DEEPEST_OFFSET
            ),
            _parameter("mode", Mode, "How far to look for near matches.", default="auto"),
            _parameter("sort", Sort, "The order of the hits.", default="relevance"),
            _parameter("collapse", bool, "Fold near-duplicates into one hit.", default=True),
            _parameter("narrow", bool, "Also fill `facets` and `related`.", default=False),
        ),
        "/api/similar/{key}": _get(
            "similar",
            "Pages like a given one.",
            results,
            _parameter("key", str, "A hit's `key`."),
            _parameter("limit", int, "Hits to return.", default=10, minimum=1, maximum=MOST_HITS),
        ),
        "/api/parallels": _parallels(),
        "/api/complete": _get(
            "complete",
            "Ways to finish a query, from the collection and never from other readers.",
            _object(completions=list[str]),
            typed,
            _parameter("limit", int, "How many.", default=8, minimum=1, maximum=MOST_COMPLETIONS),
        ),
        "/api/wylie": _get(
            "wylie",
            "Wylie in Tibetan script; empty if the text is not Wylie.",
            _object(tibetan=str),
            typed,
        ),
        "/healthz": _get(
            "health",
            "Whether the index can be reached and is sound, and its live generation.",
            _object(status=Literal["ok", "empty"], generation=int | None, pages=int),
        ),
    }


class OpenApi:
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_get(self, request: Request, response: Response) -> None:
        schemas = {
            "Results": _schema(Results),
            "Parallels": _schema(Parallels),
            "Error": _object(error=str),
        }
        description = {
            "openapi": "3.1.0",
            "info": {"title": self._context.settings.server.name, "version": __version__},
            "servers": [{"url": self._context.addresses.absolute_root(request).rstrip("/")}],
            "paths": _paths(),
            "components": {"schemas": schemas},
        }
        send_json(response, description)
