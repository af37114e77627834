"""Tags, a note, a series, a pipeline, n and scale for many runs at once, or for all of an upload."""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import Field, ValidationError

from ...analysis.queries import Name
from ...domain import limits
from ...domain.conditions import KINDS
from ...domain.errors import InputError
from ...domain.options import parse_count
from ...domain.tags import parse_tags
from ...ingest.corrections.changes import SharedChanges
from ...ingest.corrections.runs import Stated, correct_runs
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs, require_runs
from ...store.uploads import run_ids_of
from ..dependencies import Snapshot, Store
from ..forms import Fields, Posted, complaints
from ..outcomes import saying
from ..rendering import render
from ..security.access import EDITORS, Author
from ..security.returning import next_path, onward
from .run_batches import runs_changed, ticked_runs

router = APIRouter(dependencies=[EDITORS], tags=["runs"])


class ManyRuns(SharedChanges):
    runs: Annotated[list[Name], Field(min_length=1, max_length=limits.RUNS, description="Run ids.")]


@router.get("/runs/describe", include_in_schema=False)
def describe_page(request: Request, tx: Snapshot) -> Response:
    return _form(request, tx, request.query_params)


@router.post("/runs/describe", include_in_schema=False)
def describe_page_for_many(request: Request, tx: Snapshot, fields: Posted) -> Response:
    """The same form: hundreds of ids do not fit in an address."""
    return _form(request, tx, fields)


@router.post("/runs/described", include_in_schema=False)
def describe(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    try:
        with database.write() as tx:
            stated = correct_runs(tx, ticked_runs(fields), _changes_in(fields), author)
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            return _form(request, tx, fields, complaints(error))
    if stated.unsuited:
        with database.read() as tx:
            return _form(request, tx, fields, stated=stated)
    return saying(request, runs_changed(stated), onward(request, fields, "/runs"))


@router.patch("/api/v1/runs")
def patch_runs(database: Store, author: Author, body: ManyRuns) -> Stated:
    """State the same of many runs. `n` never replaces a file's own, and `scale` passes over what is no proportion."""
    with database.write() as tx:
        return correct_runs(tx, body.runs, body, author)


def _changes_in(fields: Fields) -> SharedChanges:
    """A blank field changes nothing."""
    changes: dict[str, Any] = {
        name: text
        for name in ("note", "pipeline", "scale", "series", "step", "date")
        if (text := fields.get(name, "").strip())
    }
    changes["tags"] = dict.fromkeys(fields.getlist("untag")) | parse_tags(fields.get("tags", ""))
    if n := fields.get("n", "").strip():
        changes |= {"n": parse_count(n[: limits.NAME_LENGTH]), "n_basis": fields.get("n_basis", "stated")}
    withdrawn = dict.fromkeys(name for name in ("pipeline", "series") if f"no_{name}" in fields)
    turned = {"to_tags": fields.getlist("to_tag"), "to_point": fields.getlist("to_point")}
    return SharedChanges.model_validate(withdrawn | changes | turned)


def _form(
    request: Request,
    tx: Transaction,
    fields: Fields,
    errors: Mapping[str, str] | None = None,
    stated: Stated | None = None,
) -> Response:
    if fields.get("of_series"):
        runs = find_runs(tx, RunFilter(series=fields["of_series"]))
    else:
        runs = require_runs(tx, run_ids_of(tx, fields["upload"]) if fields.get("upload") else ticked_runs(fields))
    return render(
        request,
        "pages/runs_describe.html",
        422 if errors else 200,
        runs=runs,
        tag_keys=sorted({key for run in runs for key in run.tags}),
        own_conditions=sorted({key for run in runs for key in run.conditions if key not in KINDS}),
        typed=fields,
        errors=errors or {},
        stated=stated,
        next=next_path(fields),
    )
