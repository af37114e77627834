"""One family of errors. Where the server refused, the message is its own sentence."""

from __future__ import annotations


class EvalmarginError(Exception):
    """`status` is the HTTP status, or None where there was no answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class InvalidInput(EvalmarginError):
    """What was given cannot be used. Nothing was stored."""


class NotFound(EvalmarginError):
    """No such run, model, benchmark, series or baseline is stored."""


class AccessDenied(EvalmarginError):
    """The token is missing or wrong, or its account may not do this."""


class ServerUnavailable(EvalmarginError):
    """The server could not be reached, or could not answer."""


class EvalmarginWarning(UserWarning):
    """Takes an error's place where the client was made with `on_error="warn"`."""


def error_for(status: int, message: str) -> EvalmarginError:
    if status >= 500 or status == 429:
        return ServerUnavailable(message, status)
    return {401: AccessDenied, 403: AccessDenied, 404: NotFound}.get(status, InvalidInput)(message, status)
