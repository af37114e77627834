"""What a share's link opens, without an account. Nothing here leads to the rest of the server."""

import mimetypes
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from pydantic import ValidationError

from ...domain.errors import InputError, Throttled
from ...domain.language import _
from ...domain.shares import Comment, LinkClosed, NewComment
from ...domain.text import digest
from ...exports import ExportFormat, export
from ...sharing.opening import OpenedShare, Updates
from ...store.database import Database
from ...store.shares import add_comment, open_share, share_evidence
from ..assets import STATIC
from ..dependencies import Snapshot, Store
from ..downloads import download
from ..errors import status_of
from ..forms import Posted, complaints
from ..paging import EVERY_ROW, Paging, page_number
from ..rendering import is_fragment, page_response, rendered, url
from ..security.access import ANYONE

router = APIRouter(prefix="/s", dependencies=[ANYONE], tags=["shares"])


@router.get("/{token}.json", response_class=JSONResponse)
def shared_json(tx: Snapshot, token: str) -> Response:
    """The page's own JSON as it was when shared, and a `share` object. It never changes."""
    opened = OpenedShare(tx, open_share(tx, token))
    body = opened.once("json", lambda: bytes(JSONResponse(opened.contents.document).body), len)
    return Response(body, media_type="application/json")


@router.get("/{token}.html", response_class=Response)
def shared_file(request: Request, tx: Snapshot, token: str) -> Response:
    """The page as one file that needs no server."""
    opened = OpenedShare(tx, open_share(tx, token))
    as_a_file = {"token": None, "static": _embedded, "fragment": False, "paged": Paging({}, None)}
    return _download(opened, "html", "text/html", lambda: _page(request, opened, **as_a_file), _updates_key(opened))


@router.get("/{token}.{suffix}", response_class=Response)
def shared_export(tx: Snapshot, token: str, suffix: str) -> Response:
    """The page as `csv`, `md` or `tex`."""
    opened = OpenedShare(tx, open_share(tx, token))
    if suffix not in list(ExportFormat):
        raise LinkClosed
    file_format = ExportFormat(suffix)
    return _download(opened, suffix, file_format.media_type, lambda: export(opened.view, file_format))


@router.get("/{token}", include_in_schema=False)
def shared_page(request: Request, tx: Snapshot, token: str) -> HTMLResponse:
    opened = OpenedShare(tx, open_share(tx, token))

    def with_pages(asked: Mapping[str, str]) -> tuple[bytes, dict[str, int]]:
        def write() -> tuple[bytes, dict[str, int]]:
            paged = _paging(request, token, asked)
            return _page(request, opened, paged=paged).encode(), paged.counts

        key = url(request, ""), is_fragment(request), tuple(asked.items()), _updates_key(opened)
        return opened.once(key, write, lambda written: len(written[0]))

    # Anyone may hold the link, so nothing else in the address can make the page be written again.
    html, counts = with_pages({})
    numbers = {name: page_number(request.query_params.get(name, ""), count) for name, count in counts.items()}
    asked = {name: str(number or EVERY_ROW) for name, number in numbers.items() if number != 1}
    return page_response(request, with_pages(asked)[0] if asked else html)


@router.get("/{token}/evidence.json", response_class=Response)
def shared_evidence(tx: Snapshot, token: str) -> Response:
    """The inputs and the numbers, for `evalmargin verify`."""
    return download(share_evidence(tx, open_share(tx, token)), "evidence.json", "application/json")


@router.get("/{token}/updates.json")
def shared_updates(tx: Snapshot, token: str) -> Updates:
    """What has happened since: corrected methods, runs that were corrected, archived or superseded, and comments."""
    return OpenedShare(tx, open_share(tx, token)).updates


@router.post("/{token}/comments.json", status_code=201)
def comment_on_share(database: Store, token: str, typed: NewComment) -> Comment:
    """Where the author allows it. The status is 429 when too many come at once."""
    return _comment(database, token, dict(typed))


@router.post("/{token}/comments", include_in_schema=False)
def comment_from_form(request: Request, database: Store, token: str, typed: Posted) -> Response:
    try:
        _comment(database, token, dict(typed), once=True)
    except (ValidationError, InputError, Throttled) as error:
        with database.read() as tx:
            refused = {"typed": typed, "errors": complaints(error), "paged": _paging(request, token, {})}
            html = _page(request, OpenedShare(tx, open_share(tx, token)), **refused)
        return page_response(request, html, status_of(error))
    return to_the_comments(request, token)


@router.get("/{token}/comments", include_in_schema=False)
def to_the_comments(request: Request, token: str) -> RedirectResponse:
    """A refused review leaves the browser at this address."""
    return RedirectResponse(f"{url(request, f'/s/{token}')}#comments", 303)


def _comment(database: Database, token: str, typed: dict[str, Any], once: bool = False) -> Comment:
    # A stranger's request waits for the writers' lock only once its link is known to take comments.
    with database.read() as tx:
        if not open_share(tx, token).facts.allows_comments:
            raise InputError(_("This page does not take comments."))
    comment = NewComment.model_validate(typed)
    with database.write() as tx:
        return add_comment(tx, open_share(tx, token), comment, once)


def _page(request: Request, opened: OpenedShare, **changed: object) -> str:
    shown = {"token": opened.share.token, "view": opened.view, "about": opened.about, "updates": opened.updates}
    context = {"live": False, "can_edit": False, "typed": {}, "errors": {}, **shown}
    # The page is kept for other readers, so nothing of this one's query or cookies may reach it.
    anyone = Request({**request.scope, "query_string": b"", "headers": []})
    return rendered(anyone, "shares/page.html", **context | {"fragment": is_fragment(request)} | changed)


def _paging(request: Request, token: str, asked: Mapping[str, str]) -> Paging:
    return Paging(asked, lambda pages: url(request, f"/s/{token}", {**asked, **pages}))


def _updates_key(opened: OpenedShare) -> str:
    return digest(opened.updates.model_dump_json())


def _download(
    opened: OpenedShare, suffix: str, media_type: str, write: Callable[[], str], also_on: str = ""
) -> Response:
    def with_name() -> tuple[bytes, str]:
        return write().encode(), f"{opened.view.title}.{suffix}"

    return download(*opened.once((suffix, also_on), with_name, lambda written: len(written[0])), media_type)


def _embedded(name: str) -> str:
    """Stands in for a template's `static`, so that the file holds whatever the page loads."""
    encoded = b64encode((STATIC / name).read_bytes()).decode()
    return f"data:{mimetypes.guess_type(name)[0]};charset=utf-8;base64,{encoded}"
