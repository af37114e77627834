"""Spellings of one model or benchmark, and merging them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...analysis.queries import Name
from ...domain import limits
from ...domain.errors import InputError, NotFound, UserError
from ...domain.language import _
from ...domain.text import clean_name
from ...ingest.corrections.runs import Changed, merge_names
from ...store.database import Transaction
from ...store.renames import forget_rename
from ...views.runs.spellings import NameField, NamesQuery, Suggestions, suggestion_page
from ..dependencies import Snapshot, Store
from ..errors import status_of
from ..forms import Fields, Posted, complaints
from ..outcomes import saying
from ..rendering import render
from ..security.access import EDITORS, VIEWERS, Author
from ..security.returning import next_path, onward
from .run_batches import runs_changed

router = APIRouter(tags=["names"])


class Merge(BaseModel):
    model_config = ConfigDict(extra="forbid")

    field: NameField
    names: Annotated[list[Name], Field(min_length=1, max_length=limits.RUNS, description="The names to replace.")]
    into: Name = Field(description="The name that their runs get. It may be new.")


@router.get("/names", dependencies=[VIEWERS], include_in_schema=False)
def names_page(request: Request, tx: Snapshot, query: Annotated[NamesQuery, Query()]) -> Response:
    return _page(request, tx, query, request.query_params)


@router.get("/api/v1/names", dependencies=[VIEWERS])
def suggest_merges(tx: Snapshot, query: Annotated[NamesQuery, Query()]) -> Suggestions:
    """Names that differ only in letter case or separators, and the renames that later imports follow."""
    return suggestion_page(tx, query)


@router.post("/names/merge", dependencies=[EDITORS], include_in_schema=False)
def merge(request: Request, database: Store, author: Author, fields: Posted) -> Response:
    typed = {"field": fields.get("field"), "names": fields.getlist("name"), "into": fields.get("into")}
    try:
        if not typed["names"]:
            raise InputError(_("Tick the names to merge."))
        changed = merge_spellings(database, author, Merge.model_validate(typed))
    except (InputError, NotFound, ValidationError) as error:
        with database.read() as tx:
            return _page(request, tx, NamesQuery(), fields, error)
    return saying(request, runs_changed(changed), onward(request, fields, "/names"))


@router.post("/names/forget", dependencies=[EDITORS], include_in_schema=False)
def forget_from_form(request: Request, database: Store, fields: Posted) -> Response:
    with database.write() as tx:
        forget_rename(tx, clean_name(fields.get("field", "")), fields.get("name", ""))
    return onward(request, fields, "/names")


@router.delete("/api/v1/names/renames", dependencies=[EDITORS], status_code=204)
def forget(database: Store, field: NameField, name: Name) -> None:
    """Later imports keep this old name. Runs that were renamed stay so."""
    with database.write() as tx:
        if not forget_rename(tx, field, name):
            raise NotFound(_("No rename of “{name}” is remembered.", name=name))


@router.post("/api/v1/names/merge", dependencies=[EDITORS])
def merge_spellings(database: Store, author: Author, body: Merge) -> Changed:
    """Rename a model or a benchmark in all its runs, and in later imports. Each run's history records it."""
    with database.write() as tx:
        return merge_names(tx, body.field, body.names, body.into, author)


def _page(
    request: Request,
    tx: Transaction,
    query: NamesQuery,
    typed: Fields,
    error: UserError | ValidationError | None = None,
) -> Response:
    state = {"typed": typed, "errors": complaints(error) if error else {}, "next": next_path(typed)}
    status = status_of(error) if error else 200
    return render(request, "pages/names.html", status, view=suggestion_page(tx, query), query=query, **state)
