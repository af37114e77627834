"""Write a multipart upload straight into a private folder.

FastAPI's own form parsing would take the whole body before it checks who sent it, hold a descriptor or a megabyte for
every file, and leave a second copy to be made. As a dependency, this runs after the route's access rule.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import IO, Annotated

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header
from starlette.requests import ClientDisconnect

from ..domain import limits
from ..domain.errors import InputError, TooLarge
from ..domain.language import _
from ..importers.files import InputFile
from ..ingest.staging import Stage, new_stage
from .body_limit import allow_upload

TEXT_BYTES = 4 * limits.MEGABYTE
PATH_LENGTH = 4096


@dataclass
class Received:
    stage: Stage
    files: list[InputFile] = field(default_factory=list)
    # The values of the field `set`.
    answers: list[str] = field(default_factory=list)


def _stage() -> Iterator[Stage]:
    with new_stage() as stage:
        yield stage


Staged = Annotated[Stage, Depends(_stage, scope="function")]


async def _received(request: Request, stage: Staged) -> Received:
    kind, parameters = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data" or not parameters.get(b"boundary"):
        raise InputError(_("Send the files as multipart/form-data, each in a field named files."), field="files")
    allow_upload(request)
    parts = _Parts(Received(stage))
    try:
        parser = parts.parser(parameters[b"boundary"])
        async for chunk in request.stream():
            await run_in_threadpool(parser.write, chunk)
    except FormParserError as error:
        raise InputError(_("The upload is not well-formed multipart/form-data."), field="files") from error
    except ClientDisconnect:
        pass
    finally:
        parts.target.close()
    if not parts.ended:
        raise InputError(_("The upload broke off before its end, so nothing was stored. Send it again."), field="files")
    return parts.received


Upload = Annotated[Received, Depends(_received)]


class _Parts:
    """The parser's callbacks. One file is open at a time."""

    def __init__(self, received: Received) -> None:
        self.received = received
        self.target: IO[bytes] = BytesIO()
        self.ended = False
        self._folder = received.stage.folder
        self._header_name = self._header_value = self._disposition = b""
        self._field = b""
        self._text_bytes = self._count = 0

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": self._on_header_name,
                "on_header_value": self._on_header_value,
                "on_header_end": self._on_header_end,
                "on_headers_finished": self._on_headers_finished,
                "on_part_data": self._on_data,
                "on_part_end": self._on_part_end,
                "on_end": self._on_end,
            },
        )

    def _on_header_name(self, data: bytes, start: int, end: int) -> None:
        self._header_name += data[start:end]

    def _on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._header_value += data[start:end]

    def _on_header_end(self) -> None:
        if self._header_name.lower() == b"content-disposition":
            self._disposition = self._header_value
        self._header_name = self._header_value = b""

    def _on_headers_finished(self) -> None:
        parameters = parse_options_header(self._disposition)[1]
        self._field, self._disposition = parameters.get(b"name", b""), b""
        self._count += 1
        # A file picker that was left alone sends a file with no name.
        is_file = self._field == b"files" and bool(parameters.get(b"filename"))
        if len(self.received.files) + is_file > limits.FILES or self._count > limits.FILES + limits.RUNS:
            raise TooLarge(_("One import can hold at most {limit:,} files. Import them in parts.", limit=limits.FILES))
        self.target = self._new_file(parameters[b"filename"]).open("wb") if is_file else BytesIO()

    def _new_file(self, sent_name: bytes) -> Path:
        # Browsers escape a quotation mark so, and Windows programs write folders with backslashes.
        name = sent_name[-PATH_LENGTH:].decode(errors="replace").replace("%22", '"').replace("\\", "/")
        suffix = re.search(r"\.[A-Za-z0-9]{1,10}\Z", name)
        location = self._folder / f"file-{self._count}{suffix[0] if suffix else ''}"
        self.received.files.append(InputFile(name, location))
        return location

    def _on_data(self, data: bytes, start: int, end: int) -> None:
        if isinstance(self.target, BytesIO):
            if self._field not in (b"set", b"files"):
                return
            self._text_bytes += end - start
            if self._text_bytes > TEXT_BYTES:
                megabytes = TEXT_BYTES // limits.MEGABYTE
                raise TooLarge(_("The text fields of an upload can hold {limit} MB in all.", limit=megabytes))
        self.target.write(memoryview(data)[start:end])

    def _on_part_end(self) -> None:
        text = self.target.getvalue().decode(errors="replace") if isinstance(self.target, BytesIO) else ""
        self.target.close()
        if text and self._field == b"files":
            raise InputError(_("Each file must be sent with its name."), field="files")
        if text:
            self.received.answers.append(text)

    def _on_end(self) -> None:
        self.ended = True
