"""Every request to the console passes here: is it on, who is asking, and from which site."""

import hashlib
import hmac

import falcon
from falcon import Request, Response

from tshol.errors import TsholError
from tshol.web.console.auth import SESSION_SECONDS, Auth, Session, TooManyGuessesError
from tshol.web.console.forms import Form, read_form
from tshol.web.context import Context
from tshol.web.languages import SOURCE
from tshol.web.view import View

LARGEST_SIGN_IN = 16_000
LARGEST_FORM = 20_000_000
_FORGED = "This form did not come from the console, or is out of date. Reload it and try again."


class Console:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._auth = Auth(context.settings.directory)
        # Browsers share cookies between ports, so each collection needs a name of its own.
        self._cookie = "tshol-" + hashlib.sha256(bytes(context.settings.directory)).hexdigest()[:8]

    def on_get(self, request: Request, response: Response, page: str = "overview") -> None:
        if session := self._admit(request, response):
            self._show(request, response, session, page, Form())
        elif self._auth.enabled:
            self._send(request, response, "sign-in", 401, error="", after=page)

    def on_post(self, request: Request, response: Response, page: str = "overview") -> None:
        session = self._admit(request, response)
        if not self._auth.enabled:
            return
        if request.get_header("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise falcon.HTTPForbidden(description=_FORGED)
        if page == "sign-in":
            self._sign_in(request, response)
            return
        if session is None:
            error = "You are not signed in, so nothing was changed."
            self._send(request, response, "sign-in", 401, error=error, after=page)
            return
        form = read_form(request, LARGEST_FORM)
        if not hmac.compare_digest(form["token"].encode(), session.form_token.encode()):
            raise falcon.HTTPForbidden(description=_FORGED)
        if page == "sign-out":
            session.end()
            _go_to(response, "overview")
        else:
            self._act(request, response, session, page, form)

    def _admit(self, request: Request, response: Response) -> Session | None:
        response.set_header("Cache-Control", "no-store")
        if not self._auth.enabled:
            self._send(request, response, "off", 404)
            return None
        tokens = request.get_cookie_values(self._cookie) or ()
        return next(filter(None, map(self._auth.find_session, tokens)), None)

    def _sign_in(self, request: Request, response: Response) -> None:
        form = read_form(request, LARGEST_SIGN_IN)
        session, status, error = None, 401, "That is not the password."
        try:
            session = self._auth.sign_in(form.fields.get("password", ""))
        except TooManyGuessesError as refusal:
            response.retry_after = refusal.seconds
            status, error = 429, str(refusal)
        if session is None:
            self._send(request, response, "sign-in", status, error=error, after=form["after"])
            return
        # With no Path, the cookie covers the folder of this address: the console, under any prefix.
        response.set_cookie(
            self._cookie,
            session.token,
            max_age=SESSION_SECONDS,
            secure=self._context.addresses.absolute_root(request).startswith("https:"),
            same_site="Strict",
        )
        from tshol.web.console.pages import TABS

        _go_to(response, form["after"] if form["after"] in TABS else "overview")

    def _show(
        self,
        request: Request,
        response: Response,
        session: Session,
        page: str,
        form: Form,
        error: str = "",
    ) -> None:
        # Imported here, so that a server whose console is idle never loads the store or crawler.
        from tshol.collection import Collection
        from tshol.web.console import pages

        if page not in pages.PAGES and page not in pages.DOWNLOADS:
            raise falcon.HTTPNotFound
        with Collection(self._context.settings) as collection:
            if page in pages.DOWNLOADS:
                response.content_type = "text/csv; charset=utf-8"
                response.downloadable_as = page
                response.data = pages.DOWNLOADS[page](collection)
                return
            try:
                values = pages.PAGES[page](collection, request)
            except TsholError as failure:
                values, error = {}, str(failure)
        self._send(
            request,
            response,
            page,
            400 if error else 200,
            **values,
            loaded=bool(values),
            tabs=pages.TABS,
            form=form,
            token=session.form_token,
            notice=session.take_notice() if page in pages.TABS else "",
            error=error,
        )

    def _act(
        self, request: Request, response: Response, session: Session, page: str, form: Form
    ) -> None:
        from tshol.collection import Collection
        from tshol.web.console.actions import ACTIONS

        action = ACTIONS.get(page, {}).get(form["action"])
        if action is None:
            raise falcon.HTTPBadRequest(description="The console has no such action.")
        try:
            with Collection(self._context.settings) as collection:
                session.leave_notice(action(collection, form))
        except TsholError as error:
            self._show(request, response, session, page, form, str(error))
        else:
            _go_to(response, f"{page}?{request.query_string}".rstrip("?"))

    def _send(
        self, request: Request, response: Response, page: str, status: int, /, **values: object
    ) -> None:
        # Never compressed: the sizes would let an eavesdropper work out the form token.
        view = View(self._context, request, SOURCE)
        response.status = status
        if status == 401:
            response.set_header("WWW-Authenticate", "Cookie")
        response.content_type = falcon.MEDIA_HTML
        response.data = view.render(f"console/{page}.html", page=page, **values)


def _go_to(response: Response, page: str) -> None:
    response.status = 303
    response.location = page
