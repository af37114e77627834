"""Make, list and revoke shares. What a link opens is in `share_links.py`."""

from contextlib import suppress
from datetime import datetime
from math import ceil
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from ...analysis import queries
from ...domain.errors import Conflicting, NotFound, UserError
from ...domain.language import _, current_language
from ...domain.shares import Comment, NewShare, Share, ShareFacts, ShareState
from ...settings import is_loopback
from ...sharing.format_1 import Surplus, surplus_of
from ...sharing.freezing import create_share
from ...store.database import Transaction
from ...store.shares import comments_on, count_shares, find_share, newest_shares, remove_comment, revoke_share
from ..dependencies import Snapshot, Store
from ..errors import status_of
from ..forms import Posted, complaints
from ..outcomes import saying
from ..rendering import public_url, redirect, render
from ..security.access import EDITORS, VIEWERS, Author
from ..security.returning import own_path

router = APIRouter(tags=["shares"])

PAGE_SIZE = 50

ReviewNumber = Annotated[int, Path(ge=1, le=1_000_000_000)]


class SharesQuery(queries.Query):
    page: int = Field(1, ge=1, le=1_000_000)


class ListedShare(ShareFacts):
    token: str
    url: str
    state: ShareState
    revoked_at: datetime | None
    # The live page that was shared.
    path: str
    page_title: str
    comments: list[Comment]
    # What an open link of release 1.0 holds beyond its page.
    holds_more: list[Surplus]

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")


class ShareList(BaseModel):
    shares: list[ListedShare]
    next: str | None


@router.get("/shares", dependencies=[VIEWERS], include_in_schema=False)
def shares_page(request: Request, tx: Snapshot, query: Annotated[SharesQuery, Query()]) -> HTMLResponse:
    pages = ceil(count_shares(tx) / PAGE_SIZE)
    return render(request, "pages/shares.html", shares=list_shares(request, tx, query).shares, query=query, pages=pages)


@router.get("/shares/{token}", dependencies=[VIEWERS], include_in_schema=False)
def share_page(request: Request, tx: Snapshot, token: str) -> HTMLResponse:
    return render(request, "pages/share.html", share=read_share(request, tx, token))


@router.post("/shares", dependencies=[EDITORS], include_in_schema=False)
def share_from_form(request: Request, database: Store, author: Author, typed: Posted) -> Response:
    try:
        asked = NewShare.model_validate({name: text for name, text in typed.items() if name != "seen"})
        share = create_share(database, asked, author, typed.get("seen", ""))
    except (ValidationError, UserError) as error:
        changed_page = own_path(typed.get("path", "")) if isinstance(error, Conflicting) else None
        state = {"typed": typed, "errors": complaints(error), "changed_page": changed_page}
        return render(request, "pages/share_again.html", status_of(error), **state)
    return redirect(request, f"/shares/{share.token}")


@router.post("/shares/{token}/revoke", dependencies=[EDITORS], include_in_schema=False)
def revoke_from_form(request: Request, database: Store, token: str) -> RedirectResponse:
    revoke(database, token)
    return redirect(request, "/shares")


@router.post("/shares/{token}/comments/{number}/remove", dependencies=[EDITORS], include_in_schema=False)
def remove_review_from_form(request: Request, database: Store, token: str, number: ReviewNumber) -> RedirectResponse:
    with suppress(NotFound):
        remove_review(database, token, number)
    return saying(request, _("The review was removed."), redirect(request, f"/shares/{token}"))


@router.post("/api/v1/shares", dependencies=[EDITORS], status_code=201)
def share_a_page(request: Request, database: Store, author: Author, asked: NewShare) -> ListedShare:
    """Freeze a page of results behind a link that opens without an account."""
    return _listed(request, create_share(database, asked, author), [], [])


@router.get("/api/v1/shares", dependencies=[VIEWERS])
def list_shares(request: Request, tx: Snapshot, query: Annotated[SharesQuery, Query()]) -> ShareList:
    """The newest first, with those that have expired or were revoked."""
    shares = newest_shares(tx, PAGE_SIZE, PAGE_SIZE * (query.page - 1))
    comments = comments_on(tx, shares)
    more = count_shares(tx) > PAGE_SIZE * query.page
    return ShareList(
        shares=[_listed(request, share, comments[share.token], _surplus(tx, share)) for share in shares],
        next=f"{public_url(request, '/api/v1/shares')}?page={query.page + 1}" if more else None,
    )


@router.get("/api/v1/shares/{token}", dependencies=[VIEWERS])
def read_share(request: Request, tx: Snapshot, token: str) -> ListedShare:
    share = _stored(tx, token)
    return _listed(request, share, comments_on(tx, [share])[share.token], _surplus(tx, share))


@router.delete("/api/v1/shares/{token}", dependencies=[EDITORS], status_code=204)
def revoke(database: Store, token: str) -> None:
    """Close the link for good. It stays in the list."""
    with database.write() as tx:
        revoke_share(tx, _stored(tx, token))


@router.delete("/api/v1/shares/{token}/comments/{number}", dependencies=[EDITORS], status_code=204)
def remove_review(database: Store, token: str, number: ReviewNumber) -> None:
    with database.write() as tx:
        if not remove_comment(tx, _stored(tx, token), number):
            raise NotFound(_("There is nothing at this address."))


def _stored(tx: Transaction, token: str) -> Share:
    share = find_share(tx, token)
    if share is None:
        raise NotFound(_("There is no such share."))
    return share


def _surplus(tx: Transaction, share: Share) -> list[Surplus]:
    return surplus_of(tx, share) if share.state is ShareState.OPEN else []


def _listed(request: Request, share: Share, comments: list[Comment], holds_more: list[Surplus]) -> ListedShare:
    return ListedShare(
        **dict(share.facts),
        token=share.token,
        url=public_url(request, f"/s/{share.token}"),
        state=share.state,
        revoked_at=share.revoked_at,
        path=share.path,
        page_title=share.page_titles.get(current_language.get(), share.page_title),
        comments=comments,
        holds_more=holds_more,
    )
