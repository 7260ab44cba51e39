"""The routes."""

from typing import Any

import falcon
from falcon import Request, Response

from tshol.errors import QueryError, TsholError
from tshol.web.api import Api, send_json
from tshol.web.site import Site


def create_app(site: Site) -> falcon.App[Request, Response]:
    app = falcon.App()
    api = Api(site)
    app.add_route("/api/search", api, suffix="search")
    app.add_route("/healthz", api, suffix="health")
    app.add_error_handler(TsholError, _refuse)
    return app


def _refuse(request: Request, response: Response, error: TsholError, _: dict[str, Any]) -> None:
    response.status = 400 if isinstance(error, QueryError) else 503
    send_json(response, {"error": str(error)})
