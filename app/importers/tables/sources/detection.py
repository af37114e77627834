"""Which kind of file holds the table, told by its content."""

import codecs
import math
from dataclasses import replace

from charset_normalizer import from_bytes

from ....domain import limits
from ....domain.errors import AnswerNeeded, InputError, TooLarge
from ....domain.language import _
from ....domain.options import ImportOptions
from ...files import InputFile
from ..grid import Table
from ..vocabulary import role_of
from ..votes.headers import names_votes
from .delimited import opening_rows, read_delimited, separator_of
from .documents import has_table, read_document
from .header import find_header, trimmed
from .records import holds_records, read_records
from .workbooks import is_workbook, read_workbook

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
_DELIMITED = (".csv", ".tsv", ".tab")
_DOCUMENTS = (".md", ".markdown", ".html", ".htm")
_PARQUET = b"PAR1"


def holds_table(file: InputFile) -> bool:
    suffix = file.path.suffix.lower()
    if file.head.startswith(_PARQUET) or is_workbook(file) or suffix in _DELIMITED or file.path.name == "pasted.txt":
        return True
    if holds_records(file):
        return True
    if suffix in _DOCUMENTS:
        with file.location.open(encoding="latin-1") as stream:
            return has_table(stream.read(limits.DOCUMENT_BYTES).replace("\0", ""))
    if suffix not in ("", ".txt", ".dat", ".xls") or file.first_value is not None:
        return False
    text = str(from_bytes(file.head, cp_isolation=ENCODINGS).best() or file.head.decode("utf-8", "replace"))
    header = find_header(opening_rows(text, separator_of(text)))
    return has_table(text) or (
        header is not None and len(header.names) > 1 and (any(map(role_of, header.names)) or names_votes(header.names))
    )


def tables_of(file: InputFile, options: ImportOptions) -> list[Table]:
    if is_workbook(file):
        return read_workbook(file, options.get("sheet"))
    if file.head.startswith(_PARQUET):
        from .bulk import read_parquet

        return [trimmed(read_parquet(file.location))]
    if holds_records(file):
        return [trimmed(table) for table in read_records(file, options.get("sheet"))]
    text, encoding = _decoded(file, options.get("encoding"))
    suffix = file.path.suffix.lower()
    is_document = suffix in _DOCUMENTS or (suffix not in _DELIMITED and has_table(text[: len(file.head)]))
    return [replace(table, encoding=encoding) for table in (read_document if is_document else read_delimited)(text)]


def _decoded(file: InputFile, encoding: str | None) -> tuple[str, str]:
    if file.size > limits.TABLE_BYTES:
        raise TooLarge(
            _("A table can have at most {limit:,} MB. Split it.", limit=limits.TABLE_BYTES // limits.MEGABYTE)
        )
    data = file.location.read_bytes()
    if encoding is None:
        matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        # A table has too few words to rank encodings by, and bytes are hardly ever valid UTF-8 by chance.
        match = next((each for each in matches if "utf_8" in each.could_be_from_charset), matches.best())
        if match is None:
            message = _("It is not text in a known encoding. Save it as UTF-8, or name its encoding.")
            raise InputError(message, options=["encoding=NAME"])
        return str(match), codecs.lookup(match.encoding).name
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError) as error:
        message = _("It cannot be read as “{name}”. Name another encoding.", name=encoding)
        raise AnswerNeeded(message, field="encoding", options=["encoding=cp949"]) from error
