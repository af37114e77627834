"""Failures as answers: `{"detail": "…"}` for programs, and a page that says what to do next for people."""

from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.errors import ServerErrorMiddleware

from ..domain.errors import (
    Conflicting,
    InputError,
    NotFound,
    SliceMissing,
    StorageUnavailable,
    Throttled,
    TooLarge,
    UserError,
)
from ..domain.language import _
from ..domain.text import storable
from ..domain.validation import field_errors
from .body_limit import BodyLimit
from .outcomes import saying
from .rendering import here, render, url
from .security.addresses import is_share_link, route_path

_STATUSES = {
    NotFound: 404,
    Conflicting: 409,
    TooLarge: 413,
    InputError: 422,
    ValidationError: 422,
    Throttled: 429,
    StorageUnavailable: 503,
}
STORAGE_RETRY_SECONDS = 5


def status_of(error: UserError | ValidationError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def retry_header(error: UserError) -> dict[str, str]:
    if isinstance(error, StorageUnavailable):
        return {"Retry-After": str(STORAGE_RETRY_SECONDS)}
    return {"Retry-After": str(error.retry_seconds)} if isinstance(error, Throttled) and error.retry_seconds else {}


def answers_in_json(request: Request) -> bool:
    path = route_path(request)
    return path.startswith(("/api/", "/healthz")) or path.endswith(".json")


def refusal(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    response: Response
    if answers_in_json(request):
        response = JSONResponse({"detail": storable(message)}, status)
    else:
        # A link's holder is shown no way into the rest of the server.
        template = "shares/closed.html" if is_share_link(request) else "pages/error.html"
        response = render(request, template, status, status=status, message=storable(message))
    response.headers.update(headers or {})
    return response


def refusal_for(request: Request, error: UserError) -> Response:
    if isinstance(error, SliceMissing) and request.method == "GET" and not answers_in_json(request):
        whole = RedirectResponse(url(request, "") + here(request, slice=None, slice_by=None), 303)
        return saying(request, _("{problem} So this page shows all items.", problem=error), whole)
    return refusal(request, status_of(error), str(error), retry_header(error))


def handle_errors(app: FastAPI, body_bytes: int) -> None:
    """Middleware that is added after this gives its language and headers to every failure, even an unexpected one."""
    app.exception_handler(UserError)(refusal_for)
    app.exception_handler(RequestValidationError)(_invalid_fields)
    app.exception_handler(ValidationError)(_invalid_fields)
    app.exception_handler(HTTPException)(_http_error)
    app.add_middleware(BodyLimit, limit_bytes=body_bytes)
    # A handler for `Exception` would run outside all middleware. This raises the error again, for the server's log.
    app.add_middleware(ServerErrorMiddleware, handler=_unexpected)


def _invalid_fields(request: Request, error: RequestValidationError | ValidationError) -> Response:
    return refusal(request, 422, "\n".join(f"{name}: {text}" for name, text in field_errors(error.errors()).items()))


def _http_error(request: Request, error: HTTPException) -> Response:
    plain = {404: _("There is nothing at this address."), 405: _("This address does not take that kind of request.")}
    return refusal(request, error.status_code, plain.get(error.status_code, error.detail), error.headers)


def _unexpected(request: Request, _error: Exception) -> Response:
    message = _("evalmargin ran into a fault of its own. Please report it, with the details from the server's log.")
    return refusal(request, 500, message)
