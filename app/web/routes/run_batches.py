"""Many runs at once: filling in conditions, stating a direction, archiving and pooling."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...analysis.poolability import poolable
from ...analysis.queries import Name
from ...domain import limits
from ...domain.conditions import Conditions, ConditionValue
from ...domain.errors import InputError
from ...domain.language import _, ngettext
from ...domain.text import digest
from ...ingest.corrections.changes import DirectionChange
from ...ingest.corrections.conditions import Conflict, checked_conditions, known_conditions
from ...ingest.corrections.runs import Changed, Filled, archive_runs, conflicts_with, fill_runs, state_direction
from ...ingest.pooling import pool_runs
from ...ingest.records.options import Delivery
from ...store.database import Database, Transaction
from ...store.presets import get_preset, list_presets, save_preset
from ...store.runs import get_run, require_runs
from ...views.runs.known_conditions import known_values
from ...views.runs.summaries import RunSummary, summarise
from ..dependencies import Snapshot, Store
from ..forms import Fields, Posted, complaints
from ..outcomes import saying
from ..rendering import render
from ..run_forms import shown_conditions, typed_conditions
from ..security.access import EDITORS, Author
from ..security.returning import next_path, onward

router = APIRouter(dependencies=[EDITORS], tags=["runs"])


class Batch(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    runs: Annotated[list[Name], Field(min_length=1, max_length=limits.RUNS, description="Run ids.")]


class Filling(Batch):
    conditions: dict[str, ConditionValue | None] = {}
    preset: Name = Field("", description="A saved preset. `conditions` are laid over it.")
    overwrite: bool = Field(False, description="Also replace known values, even those read from files.")


class Archiving(Batch):
    archived: bool = Field(True, description="False restores them.")


class _FillingForm(Filling):
    save_as: Name = ""


@router.get("/runs/edit", include_in_schema=False)
def fill_page(request: Request, tx: Snapshot) -> Response:
    return _form(request, tx, request.query_params)


@router.post("/runs/edit", include_in_schema=False)
def fill_page_for_many(request: Request, tx: Snapshot, fields: Posted) -> Response:
    """The same form: hundreds of ids do not fit in an address."""
    return _form(request, tx, fields)


@router.post("/runs/conditions", include_in_schema=False)
def fill(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    """Where known values differ from the typed ones, the form comes back to ask which shall stand."""
    ticked, answer = ticked_runs(fields), fields.get("known")
    try:
        typed = {"conditions": typed_conditions(fields), "preset": fields.get("preset", "")}
        form = _FillingForm.model_validate(typed | {"runs": ticked, "save_as": fields.get("save_as", "")})
        with database.write() as tx:
            conditions = _conditions(tx, form)
            conflicts = [] if answer == "keep" else conflicts_with(tx, ticked, conditions)
            # Leave to replace holds only for the values that were shown: the form may have been changed since.
            if conflicts and (answer != "replace" or fields.get("asked") != _digest_of(conflicts)):
                return _form(request, tx, fields, conflicts=conflicts)
            filled = fill_runs(tx, ticked, conditions, answer == "replace", author)
            if form.save_as:
                _check_unused(tx, form.save_as, conditions)
                save_preset(tx, form.save_as, conditions)
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            return _form(request, tx, fields, complaints(error))
    return saying(request, runs_changed(filled), onward(request, fields, "/runs"))


@router.post("/api/v1/runs/conditions")
def fill_conditions(database: Store, author: Author, body: Filling) -> Filled:
    """Fill in unknown conditions on many runs. Known values that differ are kept and listed, unless `overwrite`."""
    with database.write() as tx:
        return fill_runs(tx, body.runs, _conditions(tx, body), body.overwrite, author)


@router.post("/runs/direction", include_in_schema=False)
def direction_from_notice(
    request: Request, database: Store, author: Author, fields: Posted, change: Annotated[DirectionChange, Query()]
) -> Response:
    sentence = runs_changed(direction(database, author, change))
    return saying(
        request, sentence, onward(request, fields, "/leaderboard", benchmark=change.benchmark, metric=change.metric)
    )


@router.post("/api/v1/runs/direction")
def direction(database: Store, author: Author, body: DirectionChange) -> Changed:
    """State which way a metric runs, for every run of the benchmark where that was only assumed."""
    with database.write() as tx:
        return state_direction(tx, body, author)


@router.post("/runs/archive", include_in_schema=False)
def archive(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    count = len(archive_many(database, author, Archiving(runs=ticked_runs(fields), archived=True)).changed)
    sentence = ngettext("{count:,} run was archived.", "{count:,} runs were archived.", count)
    return saying(request, sentence, onward(request, fields, "/runs"))


@router.post("/runs/restore", include_in_schema=False)
def restore(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    count = len(archive_many(database, author, Archiving(runs=ticked_runs(fields), archived=False)).changed)
    sentence = ngettext("{count:,} run was restored.", "{count:,} runs were restored.", count)
    return saying(request, sentence, onward(request, fields, "/runs"))


@router.post("/api/v1/runs/archive")
def archive_many(database: Store, author: Author, body: Archiving) -> Changed:
    """Archive runs, or restore them."""
    with database.write() as tx:
        return archive_runs(tx, body.runs, body.archived, author)


@router.post("/runs/pool", include_in_schema=False)
def pool(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    run_id, _is_new = _pooled(database, ticked_runs(fields), author)
    return saying(request, _("The ticked runs are pooled into this one."), onward(request, fields, f"/runs/{run_id}"))


@router.post("/api/v1/runs/pool", status_code=201)
def pool_many(database: Store, author: Author, response: Response, body: Batch) -> RunSummary:
    """Make one new run whose repeats are these runs' attempts. The status is 200 if it was made before."""
    run_id, is_new = _pooled(database, body.runs, author)
    response.status_code = 201 if is_new else 200
    with database.read() as tx:
        return summarise(tx, [get_run(tx, run_id)])[0]


def runs_changed(changed: Changed) -> str:
    count = len(changed.changed)
    return (
        ngettext("{count:,} run was changed.", "{count:,} runs were changed.", count)
        if count
        else _("No run needed a change.")
    )


def ticked_runs(fields: Fields) -> list[str]:
    if not fields.getlist("run"):
        raise InputError(_("Tick at least one run."))
    return Batch(runs=fields.getlist("run")).runs


def _pooled(database: Database, run_ids: Sequence[str], author: str | None) -> tuple[str, bool]:
    with database.write() as tx:
        return pool_runs(tx, *poolable(tx, run_ids), Delivery(author))


def _conditions(tx: Transaction, filling: Filling) -> Conditions:
    typed = {key: value for key, value in checked_conditions(filling.conditions).items() if value is not None}
    return known_conditions((get_preset(tx, filling.preset) if filling.preset else {}) | typed)


def _digest_of(conflicts: Sequence[Conflict]) -> str:
    return digest([(each.run_id, each.key, each.metric, each.value) for each in conflicts])


def _check_unused(tx: Transaction, name: str, conditions: Conditions) -> None:
    if list_presets(tx).get(name, conditions) != conditions:
        raise InputError(_("A preset with other conditions has that name. Choose another."), field="save_as")


def _form(
    request: Request,
    tx: Transaction,
    fields: Fields,
    errors: Mapping[str, str] | None = None,
    conflicts: Sequence[Conflict] = (),
) -> Response:
    runs = require_runs(tx, ticked_runs(fields))
    known = known_values(runs)
    return render(
        request,
        "pages/runs_fill.html",
        422 if errors else 409 if conflicts else 200,
        runs=runs,
        known=known,
        presets=list_presets(tx),
        conditions=dict.fromkeys(known, "") | shown_conditions(fields),
        typed=fields,
        errors=errors or {},
        conflicts=conflicts,
        asked=_digest_of(conflicts),
        next=next_path(fields),
    )
