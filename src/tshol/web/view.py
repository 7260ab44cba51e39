"""One request as its templates see it: the language, the links, and the rendering."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus, urlencode

import falcon
import jinja2
from falcon import Request, Response
from jinja2 import runtime
from markupsafe import Markup

from tshol.web import labels, parameters, typesetting
from tshol.web.addresses import is_web_link
from tshol.web.assets import asset_path, send_compressed
from tshol.web.context import Context
from tshol.web.languages import (
    LANGUAGES,
    Language,
    chosen_language,
    preferred_language,
    translations,
)

TEMPLATES = Path(__file__).parent / "templates"


class _DirectCalls(runtime.Context):
    """Jinja's own `call` inspects each callee twice, which takes longer than most of them."""

    def call(
        self,
        callee: Any,
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **kwargs: Any,
    ) -> Any:
        if not hasattr(callee, "jinja_pass_arg"):
            return callee(*args, **kwargs)
        return super().call(callee, *args, _loop_vars=_loop_vars, _block_vars=_block_vars, **kwargs)


def _translator(language: Language) -> Callable[..., Markup]:
    """Like Jinja's `_`, but it remembers the messages that have no variables."""

    def filled(message: str, /, **variables: object) -> Markup:
        return Markup(translations(language).gettext(message)) % variables

    fixed = lru_cache(maxsize=1 << 10)(filled)
    return lambda message, /, **given: filled(message, **given) if given else fixed(message)


@cache
def _environment(language: Language) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.i18n"],
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.install_gettext_translations(translations(language), newstyle=True)  # type: ignore[attr-defined]
    environment.context_class = _DirectCalls
    environment.globals.update(_=_translator(language), labels=labels, languages=LANGUAGES.values())
    environment.tests["web_link"] = is_web_link
    environment.filters.update(
        date=language.date,
        number=language.number,
        numerals=language.numerals,
        heading=typesetting.heading,
        marked=typesetting.marked,
        readable_host=typesetting.readable_host,
        readable_url=typesetting.readable_url,
        shortened=typesetting.shortened,
        script=typesetting.script,
        short_address=typesetting.short_address,
    )
    return environment


class View:
    def __init__(
        self, context: Context, request: Request, language: Language | None = None
    ) -> None:
        self._context = context
        self._request = request
        self._quoted = cache(quote_plus)  # Most links repeat the query's words.
        self.name = context.settings.server.name
        self.root = context.addresses.root(request)
        self.chosen = chosen_language(request)
        self.language = language or self.chosen or preferred_language(request)

    def link(self, path: str = "", /, **values: object) -> str:
        """The address of one of our pages. Parameters that are None or empty are left out."""
        return self.root + self._path(path, values)

    def absolute_link(self, path: str = "", /, **values: object) -> str:
        return self._context.addresses.absolute_root(self._request) + self._path(path, values)

    def permalink(self, path: str) -> str:
        """An absolute address that is the same for every reader."""
        return self._context.addresses.absolute_root(self._request) + path

    def parameter(self, name: str) -> str:
        return parameters.text(self._request, name)

    def asset(self, name: str) -> str:
        return self.root + asset_path(name)

    def in_language(self, language: Language) -> str:
        """This page's address in another language."""
        return "?" + urlencode({**self._request.params, "lang": language.code}, doseq=True)

    def render(self, template: str, /, **values: object) -> bytes:
        text = _environment(self.language).get_template(template).render(view=self, **values)
        return typesetting.printable(text).encode()

    def send(self, response: Response, template: str, /, **values: object) -> None:
        response.content_type = falcon.MEDIA_HTML
        response.set_header("Vary", "Accept-Language")
        send_compressed(self._request, response, self.render(template, **values))

    def _path(self, path: str, values: dict[str, object]) -> str:
        everything = {**values, "lang": self.chosen and self.chosen.code}
        given = [
            f"{name}={'+'.join(map(self._quoted, str(value).split(' ')))}"
            for name, value in everything.items()
            if value not in (None, "")
        ]
        return f"{path}?{'&'.join(given)}" if given else path
