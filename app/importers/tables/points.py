"""The series, step and date that a table's row gives its run."""

import re
from dataclasses import replace
from datetime import datetime

from ...domain.notices import Notice
from ...domain.notices.tables import DATES_UNREAD, STEPS_UNREAD
from ...domain.series import DATE, SERIES, STEP, Step, date_in, date_text, step_in
from ..parsed import ParsedRun
from .cells import is_missing, parse_whole
from .grid import Column
from .layout import Layout
from .vocabulary import word_of

POINT_ROLES = (SERIES, STEP, DATE)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(.*)")


def dates_of(column: Column) -> dict[str, datetime]:
    """By cell. Empty unless all can be read, and in only one way: 03/04/2026 alone may be March or April."""
    readings = []
    for order in (r"\3-\2-\1\4", r"\3-\1-\2\4"):
        dates = {}
        for cell in (each for each in column.values if not is_missing(each)):
            parts = _YEAR_LAST.fullmatch(cell)
            if (date := date_in(parts.expand(order) if parts else cell)) is None:
                break
            dates[cell] = date
        else:
            readings.append(dates)
    return readings[0] if readings and readings[0] == readings[-1] else {}


def set_point(run: ParsedRun, layout: Layout, row: int) -> None:
    if (series := layout.one(SERIES)) and not is_missing(series[row]):
        run.series = series[row]
    if steps := layout.one(STEP):
        run.step = _step(steps[row], layout)
    if dates := layout.one(DATE):
        run.date = date_in(dates[row])


def with_plain_dates(layout: Layout) -> Layout:
    """Only the whole column shows which of 03/04 is the day, and a benchmark's rows are read by themselves."""
    dates = layout.one(DATE)
    if dates is None or not any(map(_YEAR_LAST.fullmatch, dates.values)):
        return layout
    read = dates_of(dates)
    plain = dates.map(lambda cell: date_text(read[cell]) if cell in read else cell)
    columns = [plain if each is dates else each for each in layout.table.columns]
    return replace(layout, table=replace(layout.table, columns=columns))


def point_notices(layout: Layout, file: str) -> list[Notice]:
    steps = [cell for column in layout.all(STEP) for cell in column.values if not is_missing(cell)]
    unread = [cell for cell in steps if _step(cell, layout) is None]
    dated = [each for each in layout.all("recorded") if word_of(each.header) in ("date", "날짜", "일자")]
    undated = [each for each in dated + layout.all(DATE) if len(each.filled) > 1 and not dates_of(each)]
    notices = [STEPS_UNREAD(file=file, cells=unread[:100])] if unread else []
    return notices + [DATES_UNREAD(file=file, header=column.header) for column in undated]


def _step(cell: str, layout: Layout) -> Step | None:
    whole = parse_whole(cell, layout.decimal_mark)
    return step_in(cell.replace(",", ".") if layout.decimal_mark == "," else cell) if whole is None else whole
