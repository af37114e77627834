"""Failures as answers: `{"detail": "…"}` for programs, and a page that says what to do next for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from ..domain import limits
from ..domain.errors import InputError, NotFound, StorageUnavailable, TooLarge, UserError
from ..domain.language import _
from ..domain.text import storable
from ..domain.validation import field_errors
from .rendering import render

_STATUSES = {InputError: 422, NotFound: 404, TooLarge: 413, StorageUnavailable: 503}
RETRY_SECONDS = 5


def status_of(error: UserError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def refusal(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    response: Response
    if path.startswith(("/api/", "/healthz")) or path.endswith(".json"):
        response = JSONResponse({"detail": storable(message)}, status)
    else:
        response = render(request, "pages/error.html", status, status=status, message=storable(message))
    response.headers.update(headers or {})
    return response


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    def user_error(request: Request, error: UserError) -> Response:
        retry = {"Retry-After": str(RETRY_SECONDS)} if isinstance(error, StorageUnavailable) else None
        return refusal(request, status_of(error), str(error), retry)

    @app.exception_handler(RequestValidationError)
    @app.exception_handler(ValidationError)
    def invalid_fields(request: Request, error: RequestValidationError | ValidationError) -> Response:
        return refusal(request, 422, _listed(error.errors()))

    @app.exception_handler(HTTPException)
    def http_error(request: Request, error: HTTPException) -> Response:
        plain = {
            404: _("There is nothing at this address."),
            405: _("This address does not take that kind of request."),
            413: _(
                "That is more than this server takes at once. An upload can have at most {limit:,} MB.",
                limit=limits.UPLOAD_BYTES // limits.MEGABYTE,
            ),
        }
        return refusal(request, error.status_code, plain.get(error.status_code, error.detail), error.headers)


def _listed(errors: Sequence[Any]) -> str:
    return "\n".join(f"{field}: {message}" for field, message in field_errors(errors).items())
