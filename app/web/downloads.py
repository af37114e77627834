"""Responses that a browser saves as a file."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from fastapi.responses import Response, StreamingResponse

NAME_LENGTH = 120


def file_stem(title: str) -> str:
    return re.sub(r"[^\w.+@-]+", "-", title).strip("-.")[:NAME_LENGTH] or "evalmargin"


def download(content: str | bytes | Iterator[str] | Iterator[bytes], name: str, media_type: str) -> Response:
    """`name` may hold users' text. An iterator is sent after the handler returns, so it must need no transaction."""
    stem, _dot, suffix = name.rpartition(".")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(f'{file_stem(stem)}.{suffix}')}"}
    if isinstance(content, str | bytes):
        return Response(content, headers=headers, media_type=media_type)
    return StreamingResponse(content, headers=headers, media_type=media_type)
