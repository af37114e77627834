"""The share and comment forms are checked by their handlers, so that a refused one comes back as it was typed."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import ValidationError

from ..domain.errors import UserError
from ..domain.shares import TooManyComments
from ..domain.text import storable
from ..domain.validation import field_errors
from .errors import status_of


async def _typed(request: Request) -> dict[str, str]:
    async with request.form() as form:
        return {storable(key): storable(value) for key, value in form.items() if isinstance(value, str)}


Typed = Annotated[dict[str, str], Depends(_typed)]


def refusal_status(error: UserError) -> int:
    return 429 if isinstance(error, TooManyComments) else status_of(error)


def complaints(error: ValidationError | UserError) -> tuple[int, dict[str, str]]:
    """The status, and the message for each field. One that concerns no field is under the empty name."""
    if isinstance(error, ValidationError):
        return 422, field_errors(error.errors())
    return refusal_status(error), {getattr(error, "field", None) or "": str(error)}
