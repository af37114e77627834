"""Correcting one run, and deleting it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError

from ...analysis.queries import Name
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...ingest.corrections.changes import RunChanges
from ...ingest.corrections.removing import delete_for_good
from ...ingest.corrections.runs import correct_run
from ...ingest.corrections.same_way import state_same_way
from ...sharing.holding import release_run
from ...store.database import Database, Transaction
from ...store.runs import get_run
from ...views.runs.detail import RunDetail, RunQuery, chosen_measurement, run_detail
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..outcomes import saying
from ..rendering import redirect, render
from ..run_forms import changes_in, shown_conditions, shown_fields, shown_marks
from ..security.access import ADMINS, EDITORS, Author
from ..security.returning import next_path, onward

router = APIRouter(dependencies=[EDITORS], tags=["runs"])


class OtherRun(BaseModel):
    model_config = ConfigDict(extra="forbid")

    other: Name


@router.get("/runs/{run_id}/edit", include_in_schema=False)
def edit_run_page(request: Request, tx: Snapshot, run_id: str, query: Annotated[RunQuery, Query()]) -> Response:
    return _form(request, tx, run_id, query.metric, {"next": request.query_params.get("next", "")})


@router.post("/runs/{run_id}/edit", include_in_schema=False)
def edit_run(request: Request, database: Store, author: Author, run_id: str, fields: Posted) -> Response:
    metric_name = RunQuery.model_validate({"metric": fields.get("metric", "")}).metric
    try:
        with database.write() as tx:
            before = run = get_run(tx, run_id)
            metric = chosen_measurement(tx, run, metric_name).metric
            changes = changes_in(fields, run, metric)
            run = correct_run(tx, run, changes, author)
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            return _form(request, tx, run_id, metric_name, fields, complaints(error))
    name = changes.metric_name or metric.name
    if other := fields.get("switch"):
        # What was typed would be lost with the page, so it is saved first.
        other = name if other == metric.name else other
        switched = redirect(request, f"/runs/{run.id}/edit", metric=other, next=next_path(fields))
        return saying(request, _("Your changes were saved."), switched) if run != before else switched
    return onward(request, fields, f"/runs/{run.id}", metric=None if name == run.headline.name else name)


@router.patch("/api/v1/runs/{run_id}")
def patch_run(database: Store, author: Author, run_id: str, changes: RunChanges) -> RunDetail:
    """Correct names, conditions or what a score means, or archive the run. All of it is recorded, or none."""
    with database.write() as tx:
        correct_run(tx, get_run(tx, run_id), changes, author)
    return _detail(database, run_id, changes.metric_name or changes.metric)


@router.post("/runs/{run_id}/delete", dependencies=[ADMINS], include_in_schema=False)
def delete_from_form(request: Request, database: Store, run_id: str) -> Response:
    # A second click finds it gone, which is what was asked for.
    with suppress(NotFound):
        delete_run(database, run_id)
    return saying(request, _("The run was deleted."), redirect(request, "/runs"))


@router.delete("/api/v1/runs/{run_id}", dependencies=[ADMINS], status_code=204)
def delete_run(database: Store, run_id: str) -> None:
    """For good, with its scores, texts and history. The status is 409 while open shares hold it."""
    with database.write() as tx:
        run = get_run(tx, run_id)
        release_run(tx, run.id)
        delete_for_good(tx, run)


@router.post("/runs/{run_id}/same-as", include_in_schema=False)
def same_as(request: Request, database: Store, author: Author, run_id: str, fields: Posted) -> Response:
    other = OtherRun.model_validate({"other": fields.get("other")}).other
    with database.write() as tx:
        run = state_same_way(tx, run_id, other, author)
    return onward(request, fields, f"/runs/{run.id}")


@router.post("/runs/{run_id}/same-as/withdraw", include_in_schema=False)
def withdraw_same_as(request: Request, database: Store, author: Author, run_id: str, fields: Posted) -> Response:
    with database.write() as tx:
        run = correct_run(tx, get_run(tx, run_id), RunChanges(same_as=None), author)
    return onward(request, fields, f"/runs/{run.id}")


@router.post("/api/v1/runs/{run_id}/same-as")
def state_same_as(database: Store, author: Author, run_id: str, body: OtherRun) -> RunDetail:
    """State that this run was measured the same way as another, whose conditions fill its unknown ones."""
    with database.write() as tx:
        state_same_way(tx, run_id, body.other, author)
    return _detail(database, run_id)


def _detail(database: Database, run_id: str, metric: str | None = None) -> RunDetail:
    with database.read() as tx:
        return run_detail(tx, get_run(tx, run_id), RunQuery.model_validate({"metric": metric}))


def _form(
    request: Request,
    tx: Transaction,
    run_id: str,
    metric_name: str | None,
    typed: Mapping[str, str],
    errors: Mapping[str, str] | None = None,
) -> Response:
    run = get_run(tx, run_id)
    chosen = chosen_measurement(tx, run, metric_name)
    return render(
        request,
        "pages/run_edit.html",
        422 if errors else 200,
        run=run,
        metric=chosen.metric,
        labels=sorted(chosen.items.labels) if chosen.items else [],
        fields={name: typed.get(name, text) for name, text in shown_fields(run, chosen.metric).items()},
        conditions=chosen.conditions | shown_conditions(typed),
        typed=typed,
        errors=errors or {},
        shown=typed.get("shown") or shown_marks(run, chosen.metric),
        next=next_path(typed),
    )
