"""Templates, and what they may call. They format numbers but never derive them."""

from collections.abc import Callable, Hashable, Mapping
from sys import getsizeof
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from ..analysis.sentences import level_mark, pipeline_sentences, tags_sentence, training_sentence
from ..domain import conditions, units
from ..domain.choices import choices_in
from ..domain.conversations import conversation_in
from ..domain.items import SUBJECT
from ..domain.language import LANGUAGES, _, current_language, translations
from ..domain.series import step_text
from ..domain.text import abridged, natural_order
from ..settings import VERSION, bundled
from ..store.cache import Cache
from ..views.report.sides import side_of_model
from ..views.view import View
from .assets import STYLESHEETS, asset_version
from .charts import chart_functions
from .outcomes import outcome_in, said
from .paging import Paging
from .security.access import can_edit, is_admin
from .security.addresses import is_share_link

T = TypeVar("T")

_WITHOUT_TAGS = ("/static/", "/api/", "/s/", "/login", "/logout", "/openapi")


def tag_filter(request: Request) -> list[str]:
    return list(dict.fromkeys(filter(str.strip, request.query_params.getlist("tag"))))


def url(request: Request, path: str, /, params: Mapping[str, object] | None = None, **more: object) -> str:
    """A link within the app, under its path prefix. Parameters that are None are left out.

    A tag filter keeps a team's projects apart, so it stays on from page to page unless a link sets `tag` itself.
    """
    kept = {"tag": tag_filter(request)} if path and not path.startswith(_WITHOUT_TAGS) else {}
    query = urlencode(
        {key: value for key, value in {**kept, **(params or {}), **more}.items() if value is not None}, True
    )
    return f"{request.scope.get('root_path', '')}{quote(path)}{'?' if query else ''}{query}"


def public_url(request: Request, path: str) -> str:
    """An absolute link, to be sent to someone else."""
    origin = request.app.state.reach.public_origin or f"{request.url.scheme}://{request.url.netloc}"
    return f"{origin}{url(request, path, tag=None)}"


def render(request: Request, template: str, status_code: int = 200, /, **context: object) -> HTMLResponse:
    return page_response(request, rendered(request, template, **context), status_code)


def is_fragment(request: Request) -> bool:
    return request.headers.get("hx-request-type") == "partial"


def rendered(request: Request, template: str, /, **context: object) -> str:
    """The whole page, or only what is inside `<main>` where htmx asks for a part."""
    shared = {
        "request": request,
        "fragment": is_fragment(request),
        "live": True,
        "paged": Paging(request.query_params, lambda pages: url(request, "") + here(request, **pages)),
        "can_edit": can_edit(request),
        "is_admin": is_admin(request),
        "outcome": "" if is_share_link(request) else outcome_in(request),
    }
    return templates.get_template(template).render(shared | context)


def page_response(request: Request, html: str | bytes, status_code: int = 200) -> HTMLResponse:
    headers = {"Vary": "HX-Request-Type, Accept-Language, Cookie", "Cache-Control": "no-cache"}
    return said(request, HTMLResponse(html, status_code, headers))


def redirect(request: Request, path: str, /, **params: object) -> RedirectResponse:
    return RedirectResponse(url(request, path, params), 303)


def _once(request: Request, view: View, *also_on: Hashable, caller: Callable[[], str]) -> str:
    """For `{% call once(view) %}` around a page's body, which takes longer to write than the rest of a repeat visit.

    What it encloses may depend on the view, the address, the language, whether the reader can edit, and `also_on`.
    """
    reader = url(request, ""), here(request), current_language.get(), can_edit(request)
    cache: Cache = request.app.state.database.caches.computed
    return cache.through(("page body", view.query, view.fingerprint, reader, also_on), caller, getsizeof)


def _gettext(message: str, /, **fields: object) -> Markup:
    """The sentence and its fields are escaped, except a field that is markup already, such as a link."""
    return escape(translations().gettext(message)).format(**fields)


def _ngettext(singular: str, plural: str, count: int, /, **fields: object) -> Markup:
    return escape(translations().ngettext(singular, plural, count)).format(count=count, **fields)


def _with_request(function: Callable[..., T]) -> Callable[..., T]:
    @pass_context
    def called(context: Context, /, *args: Any, **kwargs: Any) -> T:
        return function(context["request"], *args, **kwargs)

    return called


def _static(request: Request, name: str) -> str:
    return url(request, f"/static/{name}", v=asset_version(name))


def here(request: Request, /, **changed: object) -> str:
    """This page's address without the path prefix, as shares and exports take it."""
    kept = [(key, value) for key, value in request.query_params.multi_items() if key not in changed and value]
    query = urlencode(kept + [(key, value) for key, value in changed.items() if value is not None], True)
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    return f"{quote(path)}{'?' if query else ''}{query}"


def _direction_choices(assumed: str) -> list[tuple[str, str]]:
    """Turning it round comes first."""
    if assumed == "higher":
        return [("lower", _("No, lower is better")), ("higher", _("Yes, higher is better"))]
    return [("higher", _("No, higher is better")), ("lower", _("Yes, lower is better"))]


templates = Environment(
    loader=FileSystemLoader(bundled("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    _=_gettext,
    ngettext=_ngettext,
    url=_with_request(url),
    static=_with_request(_static),
    tag_filter=_with_request(tag_filter),
    here=_with_request(here),
    once=_with_request(_once),
    language=current_language.get,
    LANGUAGES=LANGUAGES,
    VERSION=VERSION,
    STYLESHEETS=STYLESHEETS,
    pipeline_sentences=pipeline_sentences,
    tags_sentence=tags_sentence,
    training_sentence=training_sentence,
    level_mark=level_mark,
    direction_choices=_direction_choices,
    conversation_in=conversation_in,
    choices_in=choices_in,
    zip=zip,
    SHARE=units.SHARE,
    CONDITION_KINDS=conditions.KINDS,
    charts=chart_functions(),
)
templates.filters.update(
    abridged=abridged,
    naturally=lambda rows, name: sorted(rows, key=lambda row: natural_order(getattr(row, name))),
    thousands="{:,}".format,
    date=lambda moment: f"{moment:%Y-%m-%d}",
    time=lambda moment: f"{moment:%Y-%m-%d %H:%M} UTC",
    condition_label=conditions.label_of,
    condition_value=conditions.value_text,
    label_name=lambda label: {SUBJECT: _("subject"), "cluster": _("cluster")}.get(label, label),
    level=units.level_text,
    method=units.method_name,
    p_value=units.p_text,
    rank=units.rank_text,
    side=side_of_model,
    step=step_text,
    relative=units.relative,
    relative_interval=units.relative_interval,
)
