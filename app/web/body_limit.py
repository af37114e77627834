"""Refuse a request's body that is too large, as soon as a handler reads past the limit.

Starlette's own limiter replaces the answer with bare text whenever the length was declared.
"""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..domain import limits
from ..domain.language import _


def allow_upload(request: Request, limit_bytes: int | None = None) -> None:
    """Give this request the larger limit. Call it before reading the body."""
    request.state.upload_bytes = limit_bytes or limits.UPLOAD_BYTES


class BodyLimit:
    def __init__(self, app: ASGIApp, limit_bytes: int) -> None:
        self._app = app
        self._limit_bytes = limit_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, size = Request(scope), 0
        declared = request.headers.get("content-length", "")

        async def receive_within_limit() -> Message:
            nonlocal size
            self._check(request, int(declared) if declared.isdecimal() else 0)
            message = await receive()
            size += len(message.get("body", b""))
            self._check(request, size)
            return message

        return await self._app(scope, receive_within_limit, send)

    def _check(self, request: Request, size: int) -> None:
        limit = getattr(request.state, "upload_bytes", self._limit_bytes)
        if size <= limit:
            return
        megabytes = limit // limits.MEGABYTE
        if limit == limits.UPLOAD_BYTES:
            message = _("An upload can have at most {limit:,} MB. Pack it, or send it in parts.", limit=megabytes)
        else:
            message = _("A form or a JSON body can have at most {limit:,} MB. Upload more as a file.", limit=megabytes)
        # FastAPI turns any other error in reading a body into a 400.
        raise HTTPException(413, message)
