"""Named sets of conditions."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError

from ...analysis.queries import Name
from ...domain.conditions import Conditions, ConditionValue
from ...domain.errors import InputError
from ...domain.language import _
from ...ingest.corrections.conditions import known_conditions
from ...store.database import Transaction
from ...store.presets import get_preset, list_presets, remove_preset, save_preset
from ..dependencies import Snapshot, Store
from ..forms import Posted, complaints
from ..rendering import render
from ..run_forms import shown_conditions, typed_conditions
from ..security.access import EDITORS, VIEWERS
from ..security.returning import next_path, onward

router = APIRouter(tags=["presets"])


class Preset(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: Name
    conditions: Mapping[str, ConditionValue | None]


class Presets(BaseModel):
    presets: list[Preset]


@router.get("/presets", dependencies=[VIEWERS], include_in_schema=False)
def presets_page(request: Request, tx: Snapshot, name: Annotated[Name, Query()] = "") -> Response:
    """`name` opens that preset in the form."""
    typed = {"name": name, "next": request.query_params.get("next", "")}
    return _page(request, tx, typed, get_preset(tx, name) if name else {})


@router.get("/api/v1/presets", dependencies=[VIEWERS])
def read_presets(tx: Snapshot) -> Presets:
    """Every saved preset, by name."""
    return Presets(presets=[Preset(name=name, conditions=saved) for name, saved in list_presets(tx).items()])


@router.post("/presets", dependencies=[EDITORS], include_in_schema=False)
def save(request: Request, database: Store, fields: Posted) -> Response:
    try:
        put_preset(database, Preset(name=fields.get("name", ""), conditions=typed_conditions(fields)))
    except (InputError, ValidationError) as error:
        with database.read() as tx:
            return _page(request, tx, fields, dict(shown_conditions(fields)), complaints(error))
    return onward(request, fields, "/presets")


@router.post("/api/v1/presets", dependencies=[EDITORS])
def put_preset(database: Store, preset: Preset) -> Preset:
    """Save a preset, in place of any with that name. Runs that it was applied to stay as they are."""
    if not preset.name:
        raise InputError(_("A name cannot be empty."), field="name")
    conditions = known_conditions(preset.conditions)
    with database.write() as tx:
        save_preset(tx, preset.name, conditions)
    return Preset(name=preset.name, conditions=conditions)


@router.post("/presets/delete", dependencies=[EDITORS], include_in_schema=False)
def delete(request: Request, database: Store, fields: Posted) -> Response:
    delete_preset(database, fields.get("name", ""))
    return onward(request, fields, "/presets")


@router.delete("/api/v1/presets", dependencies=[EDITORS], status_code=204)
def delete_preset(database: Store, name: Annotated[Name, Query()]) -> None:
    """Delete a preset. Runs that it was applied to stay as they are."""
    with database.write() as tx:
        get_preset(tx, name)
        remove_preset(tx, name)


def _page(
    request: Request,
    tx: Transaction,
    typed: Mapping[str, str],
    conditions: Conditions,
    errors: Mapping[str, str] | None = None,
) -> Response:
    return render(
        request,
        "pages/presets.html",
        422 if errors else 200,
        presets=list_presets(tx),
        typed=typed,
        conditions=conditions,
        errors=errors or {},
        next=next_path(typed),
    )
