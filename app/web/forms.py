"""Posted forms. Their handlers check them, not FastAPI, so that a refused one comes back as it was typed."""

from typing import Annotated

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
