"""Excel workbooks: each visible sheet is read as a CSV file would be."""

import re
import zipfile
import zlib
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ....domain import limits
from ....domain.errors import AnswerNeeded, InputError, TooLarge
from ....domain.language import _
from ...files import InputFile
from ..grid import Table
from .header import tables_in

_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']""")
# Word's and PowerPoint's old files begin so too.
_OLD_FORMAT = b"\xd0\xcf\x11\xe0"
_DAMAGED = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def is_workbook(file: InputFile) -> bool:
    if file.head.startswith(_OLD_FORMAT):
        return file.path.suffix.lower() == ".xls"
    return file.head.startswith(b"PK") and (b"xl/" in file.head or file.path.suffix.lower() in (".xlsx", ".xlsm"))


def read_workbook(file: InputFile, wanted: str | None) -> list[Table]:
    try:
        _check_size(file)
        with file.location.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            return [table for name in _sheet_names(workbook, wanted) for table in _tables(workbook, name)]
    except _DAMAGED as error:
        raise InputError(_("This workbook is damaged or locked. Save it again as .xlsx or as CSV.")) from error


def _sheet_names(workbook: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets if sheet.name.strip().casefold() == wanted.casefold()]
    if not names:
        message = _(
            "It has no sheet “{name}”. Choose one of these: {names}.",
            name=wanted,
            names=", ".join(sheet.name for sheet in sheets),
        )
        raise AnswerNeeded(message, field="sheet", options=["sheet=NAME"])
    return names


def _tables(workbook: CalamineWorkbook, name: str) -> list[Table]:
    sheet = workbook.get_sheet_by_name(name)
    top, left = sheet.start or (0, 0)
    grid = [list(map(_spelled, cells)) for cells in sheet.to_python()]
    # A cell merged downwards, such as a model's name beside its results, holds for each of its rows.
    for (first, column), (last, _right) in sheet.merged_cell_ranges or ():
        if 0 <= first - top < len(grid) and 0 <= column - left < len(grid[0]):
            for cells in grid[first - top + 1 : last - top + 1]:
                cells[column - left] = grid[first - top][column - left]
    return [replace(table, sheet=name, decimal_mark=".") for table in tables_in(list(enumerate(grid, start=top + 1)))]


def _spelled(value: object) -> str:
    # Excel keeps 15 digits, and stores the id 7 as 7.0.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _check_size(file: InputFile) -> None:
    """Calamine fills in the whole rectangle between a sheet's cells, so two far-apart cells could exhaust memory."""
    if file.head.startswith(_OLD_FORMAT):
        # Its sheets have at most 256 columns and 65,536 rows.
        if file.size > limits.WORKBOOK_BYTES:
            raise _too_large()
        return
    with zipfile.ZipFile(file.location) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise _too_large()
        for member in archive.infolist():
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            width = height = 0
            for cell in _CELL.finditer(content) if b"sheetData" in content else ():
                width, height = max(width, _column_number(cell[1])), max(height, int(cell[2]))
            if width * height > limits.SHEET_CELLS:
                raise TooLarge(_("A sheet can span at most {limit:,} cells. Save it as CSV.", limit=limits.SHEET_CELLS))


def _too_large() -> TooLarge:
    limit = limits.WORKBOOK_BYTES // limits.MEGABYTE
    return TooLarge(_("A workbook can unpack to at most {limit} MB. Save it as CSV.", limit=limit))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper()[:8])))
