"""Every request to the console passes here: is it on, who is asking, and from which site.

The store and the crawler are imported late, so a server with an idle console never loads them.
"""

import hashlib
import hmac
import secrets
from urllib.parse import parse_qsl, unquote, urlencode

import falcon
from falcon import Request, Response

from tshol import locks
from tshol.errors import TsholError, user_message
from tshol.web import parameters
from tshol.web.console.auth import SESSION_SECONDS, Auth, Session, TooManyGuessesError
from tshol.web.console.forms import MOST_FILES, Form, read_form
from tshol.web.console.reports import M, Message, Report, cause
from tshol.web.console.words import TABS, words_in
from tshol.web.context import Context
from tshol.web.view import View

LARGEST_SIGN_IN = 16_000
LARGEST_FORM = 64_000_000
"""It is held in memory. The page's script sends files in pieces, and so has no such limit."""
WAIT_SECONDS = 20
"""For a job to end before the page is shown. With the script, which shows progress, it is less."""
WAIT_SECONDS_WITH_SCRIPT = 1.5
_FAILURES = {
    403: M("This form did not come from the console, so nothing was changed."),
    404: M("There is no such page."),
    413: M(
        "Without JavaScript, one upload may have %(count)s MB and %(files)s files. Send fewer.",
        count=LARGEST_FORM // 1_000_000,
        files=MOST_FILES,
    ),
    500: M("Something went wrong. The server's log has the details."),
    503: M("The server is busy. Try again in a moment."),
}
_OUT_OF_DATE = cause("This form is out of date. Try again.")


class Console:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._directory = context.settings.directory
        self._auth = Auth(self._directory)
        # Browsers share cookies between ports, so each collection needs a name of its own.
        self._cookie = "tshol-" + hashlib.sha256(bytes(self._directory)).hexdigest()[:8]

    def on_get(self, request: Request, response: Response, page: str = "overview") -> None:
        session = self._admit(request, response)
        if session and page in ("sign-in", "sign-out"):
            _go_to(request, response, "overview")
        elif session:
            self._show(request, response, session, page, Form())
        elif self._auth.enabled:
            self._send(request, response, "sign-in", 401, after=_address(request, page))

    def on_post(self, request: Request, response: Response, page: str = "overview") -> None:
        session = self._admit(request, response)
        if not self._auth.enabled:
            return
        origin = request.get_header("Sec-Fetch-Site")
        if origin in ("cross-site", "same-site"):
            raise falcon.HTTPForbidden
        if page == "sign-in":
            self._sign_in(request, response)
        elif session is None and page == "sign-out":
            _go_to(request, response, "overview")
        elif session is None:
            error = M("You are not signed in, so nothing was changed.")
            after = _address(request, page)
            self._send(request, response, "sign-in", 401, error=error, after=after)
        else:
            form = read_form(request, LARGEST_FORM)
            is_ours = hmac.compare_digest(form["token"].encode(), session.form_token.encode())
            # An older tab has the token of an earlier session, but the browser vouches for it.
            if page == "sign-out" and (is_ours or origin == "same-origin"):
                session.end()
                _go_to(request, response, "overview")
            elif is_ours:
                self._act(request, response, session, page, form)
            else:
                page = "overview" if page in ("sign-out", "piece") else page
                self._show(request, response, session, page, form, _OUT_OF_DATE, 403)

    def send_failure(
        self, request: Request, response: Response, status: int, error: Exception
    ) -> None:
        """The console's own page for what no other part of it has handled."""
        session = self._find_session(request)
        message = _FAILURES.get(status, _OUT_OF_DATE)
        if session and (known := user_message(error)):
            message = cause(known)
        token = session.form_token if session else ""
        self._send(request, response, "failure", status, error=message, token=token)

    def _find_session(self, request: Request) -> Session | None:
        tokens = request.get_cookie_values(self._cookie) or ()
        return next(filter(None, map(self._auth.find_session, tokens)), None)

    def _admit(self, request: Request, response: Response) -> Session | None:
        response.set_header("Cache-Control", "no-store")
        if not self._auth.enabled:
            self._send(request, response, "off", 404)
            return None
        return self._find_session(request)

    def _sign_in(self, request: Request, response: Response) -> None:
        form = read_form(request, LARGEST_SIGN_IN)
        session, status, error = None, 401, M("That is not the password.")
        try:
            session = self._auth.sign_in(form.fields.get("password", ""))
        except TooManyGuessesError as refusal:
            response.retry_after, status = refusal.seconds, 429
            error = M("Too many wrong passwords. Try again in %(count)s s.", count=refusal.seconds)
        except TsholError:
            error = M("Whoever runs the server can set a new password.")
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
        from tshol.web.console.pages import FRAGMENTS, PAGES

        page, _, query = form["after"].partition("?")
        if page not in PAGES or page in FRAGMENTS:
            page, query = "overview", ""
        _go_to(request, response, page, dict(parse_qsl(query)))

    def _show(
        self,
        request: Request,
        response: Response,
        session: Session,
        page: str,
        form: Form,
        error: Message | None = None,
        status: int = 200,
    ) -> None:
        from tshol.collection import Collection
        from tshol.web.console import jobs, pages

        if page not in pages.PAGES and page not in pages.DOWNLOADS:
            raise falcon.HTTPNotFound
        notice = None if page in (*pages.FRAGMENTS, *pages.DOWNLOADS) else session.take_notice()
        # Before the page's values are read, so that a job which has ended shows in them.
        asked = {*parameters.text(request, "job").split(), notice["job"] if notice else ""}
        shown = [j.state() for j in jobs.all_jobs(self._directory) if j.id in asked or j.is_running]
        with Collection(self._context.settings) as collection:
            if page in pages.DOWNLOADS:
                response.content_type = "text/csv; charset=utf-8"
                response.downloadable_as = page
                response.data = pages.DOWNLOADS[page](collection)
                return
            try:
                values = pages.PAGES[page](collection, request)
            except TsholError as failure:
                values, error, status = {}, error or cause(failure), 400
            is_paused = collection.publishing_paused
        self._send(
            request,
            response,
            page,
            status,
            **values,
            loaded=bool(values),
            form=form,
            token=session.form_token,
            notice=notice,
            jobs=shown,
            publishing_paused=is_paused,
            error=error,
        )

    def _act(
        self, request: Request, response: Response, session: Session, page: str, form: Form
    ) -> None:
        from tshol.collection import Collection
        from tshol.web.console import actions, jobs

        action = actions.ACTIONS.get(page, {}).get(form["action"])
        if action is None and page != "piece":
            raise falcon.HTTPBadRequest
        try:
            if action is None:
                actions.receive_piece(self._context.settings, form)
                response.status = 204
                return
            # The second click of a double one waits here, and gets the answer of the first.
            with locks.hold(self._directory, "console"):
                report: Report | None = session.answer_to(form.fingerprint)
                if report is None:
                    with Collection(self._context.settings) as collection:
                        report = action(collection, form)
                    session.remember_answer(form.fingerprint, report)
        except (TsholError, OSError) as failure:
            error = cause(user_message(failure))
            if action is None:
                self._send(request, response, "failure", 400, error=error)
            else:
                self._show(request, response, session, page, form, error, 400)
            return
        if job := jobs.find_job(self._directory, report["job"]):
            job.wait(WAIT_SECONDS_WITH_SCRIPT if form["script"] else WAIT_SECONDS)
        session.leave_notice(report)
        _go_to(request, response, page, _parameters(request) | {"job": job.id if job else ""})

    def _send(
        self, request: Request, response: Response, page: str, status: int, /, **values: object
    ) -> None:
        # Never compressed: the sizes would let an eavesdropper work out the form token.
        view = View(self._context, request)
        response.status = status
        if status == 401:
            response.set_header("WWW-Authenticate", "Cookie")
        response.content_type = falcon.MEDIA_HTML
        common = {
            "page": page,
            "tabs": TABS,
            "readable": unquote,
            "_": words_in(view.language),
            "given": {k: v for k, v in _parameters(request).items() if k not in ("job", "lang")},
            "shown": secrets.token_hex(8),
        }
        unset = dict.fromkeys(("token", "error", "notice", "jobs", "loaded", "publishing_paused"))
        response.data = view.render(f"console/{page}.html", **common | unset | values)


def _parameters(request: Request) -> dict[str, str]:
    return {name: parameters.text(request, name) for name in request.params}


def _address(request: Request, page: str) -> str:
    return f"{page}?{request.query_string}"


def _go_to(
    request: Request, response: Response, page: str, values: dict[str, str] | None = None
) -> None:
    """To a page of the console, in the language that was chosen."""
    values = {**(values or {}), "lang": parameters.text(request, "lang")}
    query = urlencode({name: value for name, value in values.items() if value})
    response.status = 303
    response.set_header("Location", f"{page}?{query}".rstrip("?"))
