"""Forms. Their handlers check them, not FastAPI, so that a refused one comes back as it was typed."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from pydantic import ValidationError
from starlette.datastructures import ImmutableMultiDict

from ..domain import limits
from ..domain.errors import InputError, UserError
from ..domain.text import storable
from ..domain.validation import field_errors

# A tick for every run of the largest import, and the form's own fields.
MOST_FIELDS = limits.RUNS + 500
FIELD_BYTES = 4 * limits.MEGABYTE

# A mistake in one of these is shown beside its field, on the page that is left without the fields named here.
_CORRECTABLE = {
    "margin": ("margin",),
    "margin_points": ("margin_points",),
    "reason": ("reason", "waive"),
    "level": ("level",),
    "corrected": ("corrected",),
    "slice_by": ("slice_by",),
}

T = TypeVar("T")
Fields = ImmutableMultiDict[str, str]


async def _posted(request: Request) -> Fields:
    """As it was sent: a field that is blank differs from one that is absent."""
    form = await request.form(max_files=0, max_fields=MOST_FIELDS, max_part_size=FIELD_BYTES)
    return Fields([(storable(name), storable(str(value))) for name, value in form.multi_items()])


Posted = Annotated[Fields, Depends(_posted)]


def complaints(error: UserError | ValidationError) -> dict[str, str]:
    """The message for each field. One that concerns no field is under the empty name."""
    if isinstance(error, ValidationError):
        return field_errors(error.errors())
    field = error.field if isinstance(error, InputError) else None
    return {field or "": str(error)}


def despite_mistakes(build: Callable[[dict[str, Any]], T], typed: dict[str, Any]) -> tuple[T, dict[str, str]]:
    """A page's view, and the message for each field of its query that had to be left out."""
    try:
        return build(typed), {}
    except (InputError, ValidationError) as error:
        errors = complaints(error)
        dropped = {key for field in errors for key in _CORRECTABLE.get(field, ())} & typed.keys()
        if not dropped:
            raise
    view, others = despite_mistakes(build, {key: value for key, value in typed.items() if key not in dropped})
    return view, errors | others
