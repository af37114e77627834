"""JSON values from a stream of text, however they are laid out: one document, one to a line, or indented in a row."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from pydantic_core import from_json

from ..domain import limits
from ..domain.errors import InputError, TooLarge
from ..domain.language import _

_DECODER = json.JSONDecoder()
_BATCH_CHARACTERS = 64 * 1024
# A byte order mark lands between values when files are concatenated.
_GAP = re.compile("[ \t\r\n\ufeff]*")


def values_in(stream: TextIO, name: str, size: int) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on. `size` is the stream's length in bytes.

    Only the first value can be a whole document, so only it may be longer than a line's limit.
    """
    allowance = size + 1 if size <= limits.JSON_DOCUMENT_BYTES else limits.LINE_BYTES
    # `text` always ends at a line's end, and no JSON token spans lines, so an unfinished value fails at its very end.
    text, position, line, extended, is_first = "", 0, 1, False, True
    while True:
        start = _GAP.match(text, position).end()  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        if start == len(text):
            text, position = "" if is_first else stream.read(min(_BATCH_CHARACTERS, allowance)), 0
            begun = len(text) - text.rfind("\n") - 1
            text += _rest_of_line(stream, allowance - begun, name, line + text.count("\n"))
            if not text:
                return
            if not is_first and (values := _one_on_each_line(text)):
                yield from enumerate(values, start=line)
                text, line = "", line + len(values)
            continue
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            unfinished = error.pos >= len(text)
            more = stream.read(allowance) if unfinished else ""
            if not more:
                raise _broken(line + text.count("\n", start, min(error.pos, len(text) - 1))) from error
            if extended:
                raise _too_long(name, line) from error
            text = text[start:] + more + _rest_of_line(stream, limits.LINE_BYTES, name, line)
            position, extended = 0, True
            del more
            continue
        except RecursionError as error:
            raise InputError(_("The JSON on line {line:,} is nested too deeply to be read.", line=line)) from error
        except ValueError as error:
            raise _broken(line) from error
        first_line, line = line, line + text.count("\n", start, position)
        if position > len(text) // 2:
            # The text of a large document is let go before its value is worked on.
            text, position = text[position:], 0
        allowance, extended, is_first = limits.LINE_BYTES, False, False
        yield first_line, value


def _one_on_each_line(text: str) -> list[Any] | None:
    """Many short lines are parsed several times as fast together. None if they need reading one by one."""
    lines = text.removesuffix("\n")
    try:
        values: list[Any] = from_json("[" + lines.replace("\n", ",\n") + "]")
    except ValueError:
        return None
    return values if len(values) == lines.count("\n") + 1 else None


def _rest_of_line(stream: TextIO, allowance: int, name: str, line: int) -> str:
    text = stream.readline(allowance + 1)
    if len(text) > allowance:
        raise _too_long(name, line)
    return text


def _broken(line: int) -> InputError:
    return InputError(
        _("The JSON is broken or cut short on line {line:,}. Upload the whole file as it was written.", line=line)
    )


def _too_long(name: str, line: int) -> TooLarge:
    return TooLarge(
        _(
            "In {file}, the JSON on line {line:,} is too long. A row can have at most {row:,} MB, "
            "and a file that is one JSON document at most {document:,} MB.",
            file=name,
            line=line,
            row=limits.LINE_BYTES // limits.MEGABYTE,
            document=limits.JSON_DOCUMENT_BYTES // limits.MEGABYTE,
        )
    )
