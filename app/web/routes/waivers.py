"""Save, list and remove a benchmark's waivers."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field, ValidationError

from ...analysis import queries
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.waivers import Waiver
from ...store.waivers import remove_waiver
from ...views.leaderboard.waiving import NewWaiver, Waivers, save_ticked, save_waiver, waivers_of
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..rendering import render
from ..security.access import EDITORS, VIEWERS, Author
from ..security.returning import onward

router = APIRouter(tags=["waivers"])


class WaiversQuery(queries.Query):
    benchmark: queries.Name | None = Field(None, description="May be left out while only one is stored.")


class _WaiverForm(WaiversQuery):
    reason: queries.Reason = ""


@router.get("/waivers", dependencies=[VIEWERS], include_in_schema=False)
def waivers_page(request: Request, tx: Snapshot, query: Annotated[WaiversQuery, Query()]) -> HTMLResponse:
    return render(request, "pages/waivers.html", view=waivers_of(tx, query.benchmark), typed={}, ticked=[], errors={})


@router.post("/waivers", dependencies=[EDITORS], include_in_schema=False)
def save_from_form(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    """The leaderboard's form is also sent by GET, to waive on one page, so what only saving needs is in the address."""
    benchmark = WaiversQuery(benchmark=fields.get("benchmark", "")).benchmark
    ticked = [*fields.getlist("value"), *request.query_params.getlist("value")]
    keys = set(fields.getlist("waive")).difference(request.query_params.getlist("on_the_page"))
    try:
        form = _WaiverForm(reason=fields.get("reason", ""))
        with database.write() as tx:
            save_ticked(tx, benchmark, keys, set(ticked), form.reason, author)
    except (ValidationError, InputError) as error:
        errors = complaints(error)
        with database.read() as tx:
            view = waivers_of(tx, benchmark)
        return render(request, "pages/waivers.html", 422, view=view, typed=fields, ticked=ticked, errors=errors)
    return onward(request, request.query_params, "/waivers", benchmark=benchmark)


@router.post("/waivers/{waiver_id}/remove", dependencies=[EDITORS], include_in_schema=False)
def remove_from_form(request: Request, database: Store, waiver_id: str, fields: Posted) -> RedirectResponse:
    remove(database, waiver_id)
    return onward(request, fields, "/")


@router.get("/api/v1/waivers", dependencies=[VIEWERS])
def list_waivers(tx: Snapshot, query: Annotated[WaiversQuery, Query()]) -> Waivers:
    """A benchmark's saved waivers, and the values that another could join."""
    return waivers_of(tx, query.benchmark)


@router.post("/api/v1/waivers", dependencies=[EDITORS], status_code=201)
def save(database: Store, author: Author, asked: NewWaiver) -> Waiver:
    """Count some values of one condition as the same, wherever this benchmark's runs are compared."""
    with database.write() as tx:
        return save_waiver(tx, asked, author)


@router.delete("/api/v1/waivers/{waiver_id}", dependencies=[EDITORS], status_code=204)
def remove(database: Store, waiver_id: str) -> None:
    """Shares that were made with it keep it."""
    with database.write() as tx:
        if not remove_waiver(tx, waiver_id):
            raise NotFound(_("There is no such waiver. It may have been removed already."))
