"""One file of an import, on disk, under the name that it was uploaded with."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from ..domain import limits
from ..domain.errors import InputError, TooLarge
from ..domain.language import _
from ..domain.runs import SourceFile

HEAD_BYTES = 64 * 1024


@dataclass(frozen=True, eq=False)
class InputFile:
    # May hold folders: sometimes the path is the only record of the model or the task.
    name: str
    location: Path

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def size(self) -> int:
        return self.location.stat().st_size

    @cached_property
    def source(self) -> SourceFile:
        with self.location.open("rb") as stream:
            return SourceFile(name=self.name, size=self.size, sha256=hashlib.file_digest(stream, "sha256").hexdigest())

    @cached_property
    def head(self) -> bytes:
        with self.location.open("rb") as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def first_value(self) -> Any:
        """For recognising a format: a JSON file's document, or a JSON Lines file's first row. Otherwise None."""
        try:
            return next(self.json_values())[1]
        except (InputError, StopIteration):
            return None

    def has_keys(self, *keys: str) -> bool:
        return isinstance(self.first_value, dict) and all(key in self.first_value for key in keys)

    def json_values(self) -> Iterator[tuple[int, Any]]:
        """Each JSON value in the file with the line that it starts on, however the values are laid out."""
        decoder = json.JSONDecoder()
        if self.size > limits.JSON_DOCUMENT_BYTES:
            raise TooLarge(_("too large"))
        text = self.location.read_text("utf-8-sig", "replace")
        position = 0
        while text[position:].strip():
            position += len(text[position:]) - len(text[position:].lstrip())
            try:
                value, end = decoder.raw_decode(text, position)
            except ValueError as error:
                raise InputError(str(error)) from error
            yield text.count("\n", 0, position) + 1, value
            position = end
