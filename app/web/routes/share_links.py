"""What a share's link opens, without an account. Nothing here leads to the rest of the server."""

import mimetypes
from base64 import b64encode
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from pydantic import BaseModel, ValidationError

from ...domain.errors import InputError, Throttled
from ...domain.language import _
from ...domain.shares import Comment, LinkClosed, NewComment, Share
from ...exports import ExportFormat, export
from ...sharing.changes import RunChange, changes_since, verdicts_behind
from ...sharing.contents import Contents
from ...sharing.corrections import corrections_of
from ...store.database import Database, Transaction
from ...store.shares import add_comment, comments_on, open_share, share_contents, share_evidence
from ..assets import STATIC
from ..dependencies import Snapshot, Store
from ..downloads import download
from ..errors import status_of
from ..forms import Posted, complaints
from ..rendering import render, url
from ..security.access import ANYONE

router = APIRouter(prefix="/s", dependencies=[ANYONE], tags=["shares"])


class Updates(BaseModel):
    changes: list[RunChange]
    comments: list[Comment]
    # Sentences on any method that has been corrected since, with today's finding.
    method_corrections: list[str]
    # Whether the votes or the human grades behind the page have changed since.
    verdicts_changed: bool


@router.get("/{token}.json")
def shared_json(tx: Snapshot, token: str) -> JSONResponse:
    """The page's own JSON as it was when shared, and a `share` object. It never changes."""
    return JSONResponse(_contents(tx, open_share(tx, token)).document)


@router.get("/{token}.html", response_class=Response)
def shared_file(request: Request, tx: Snapshot, token: str) -> Response:
    """The page as one file that needs no server."""
    context = _context(tx, open_share(tx, token))
    page = render(request, "shares/page.html", **context | {"token": None, "static": _embedded, "fragment": False})
    return download(bytes(page.body), f"{context['view'].title}.html", "text/html")


@router.get("/{token}.{suffix}", response_class=Response)
def shared_export(tx: Snapshot, token: str, suffix: str) -> Response:
    """The page as `csv`, `md` or `tex`."""
    view = _contents(tx, open_share(tx, token)).view
    if suffix not in list(ExportFormat):
        raise LinkClosed
    file_format = ExportFormat(suffix)
    return download(export(view, file_format), f"{view.title}.{file_format}", file_format.media_type)


@router.get("/{token}", include_in_schema=False)
def shared_page(request: Request, tx: Snapshot, token: str) -> HTMLResponse:
    return render(request, "shares/page.html", **_context(tx, open_share(tx, token)))


@router.get("/{token}/evidence.json", response_class=Response)
def shared_evidence(tx: Snapshot, token: str) -> Response:
    """The inputs and the numbers, for `evalmargin verify`."""
    return download(share_evidence(tx, open_share(tx, token)), "evidence.json", "application/json")


@router.get("/{token}/updates.json")
def shared_updates(tx: Snapshot, token: str) -> Updates:
    """What has happened since: corrected methods, runs that were corrected, archived or superseded, and comments."""
    share = open_share(tx, token)
    return _updates(tx, share, _contents(tx, share))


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
            context = _context(tx, open_share(tx, token)) | {"typed": typed, "errors": complaints(error)}
        return render(request, "shares/page.html", status_of(error), **context)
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
    with database.write(changes_results=False) as tx:
        return add_comment(tx, open_share(tx, token), comment, once)


def _contents(tx: Transaction, share: Share) -> Contents:
    return Contents.model_validate_json(share_contents(tx, share))


def _updates(tx: Transaction, share: Share, contents: Contents) -> Updates:
    changes = changes_since(tx, contents.about.runs, contents.baseline, share.facts.created_at)
    corrections = corrections_of(tx, share)
    sentences = corrections.sentences if corrections else []
    then = contents.baseline.verdicts
    return Updates(
        changes=changes,
        comments=comments_on(tx, [share])[share.token],
        method_corrections=sentences,
        verdicts_changed=then is not None and then != verdicts_behind(tx, contents.view),
    )


def _context(tx: Transaction, share: Share) -> dict[str, Any]:
    contents = _contents(tx, share)
    return {
        "live": False,
        "can_edit": False,
        "token": share.token,
        "view": contents.view,
        "about": contents.about,
        "updates": _updates(tx, share, contents),
        "typed": {},
        "errors": {},
    }


def _embedded(name: str) -> str:
    """Stands in for a template's `static`, so that the file holds whatever the page loads."""
    encoded = b64encode((STATIC / name).read_bytes()).decode()
    return f"data:{mimetypes.guess_type(name)[0]};charset=utf-8;base64,{encoded}"
