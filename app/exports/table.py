"""The table of models by benchmarks as a document. Its LaTeX is a paper's main table."""

import re
from collections.abc import Sequence

from ..analysis.sentences import caveats, listed, short_value, waiver_sentences
from ..domain.conditions import CORE_KEYS, NOT_APPLICABLE, ConditionValue, ValueType, kind_of
from ..domain.escaping import CsvValue
from ..domain.estimates import Estimate
from ..domain.language import _
from ..domain.units import MISSING, Units, level_text
from ..views.table import ModelTable
from ..views.table.view import TableCell, TableColumn, TableRow
from ..views.tally import some_names
from .documents import (
    Document,
    Section,
    document_of,
    estimate_cells,
    group_condition_cells,
)
from .latex import latex_cell

# What a paper's reader needs. The CSV file has every condition.
NOTED_CONDITIONS = (*CORE_KEYS, "chain_of_thought", "chat_template", "judge")
_COMPACT = re.compile(r"(\S+) (?:±(\S+)|\+(\S+)/−(\S+))")


@document_of.register
def table_document(view: ModelTable) -> Document:
    header = [_("Model"), *map(_heading, view.benchmarks), *[_("Average")] * view.has_averages]
    rows = [
        [
            f"{row.label} ({row.mark})" if row.mark else row.label,
            *map(_cell_text, view.benchmarks, row.cells),
            *[_compact(row.average, view.average_units)] * view.has_averages,
        ]
        for row in view.rows
    ]
    bold = {
        (place, column)
        for place, row in enumerate(view.rows)
        for column, cell in enumerate(row.cells, start=1)
        if cell and cell.leading
    }
    intervals = _(
        "Each score is followed by the reach of its {level} interval. Shares of items are in percent.",
        level=level_text(view.query.level),
    )
    section = Section(
        view.title,
        [view.summary, intervals],
        header,
        rows,
        [*view.key, *_conditions_note(view), *caveats(view.notices)],
        bold=bold,
    )
    records = [record for row in view.rows for record in _records(view, row)]
    return Document([section], records, is_a_papers_table=True, latex_score=_latex_cell)


def _heading(column: TableColumn) -> str:
    return column.label + (" ↓" if column.units and not column.units.higher_is_better else "")


def _cell_text(column: TableColumn, cell: TableCell | None) -> str:
    if cell is None:
        return MISSING
    return _compact(cell.score, column.units) if cell.score and column.units else cell.mark


def _compact(score: Estimate | None, units: Units) -> str:
    """`61.4 ±3.1`, or `98.0 +1.6/−8.5` where the interval is lopsided."""
    if score is None or score.value is None:
        return MISSING
    if score.low is None or score.high is None:
        return units.number(score.value)
    up, down = units.number(score.high - score.value), units.number(score.value - score.low)
    return f"{units.number(score.value)} ±{up}" if up == down else f"{units.number(score.value)} +{up}/−{down}"


def _conditions_note(view: ModelTable) -> list[str]:
    columns = [column for column in view.benchmarks if column.units]
    told = {_("metric"): [column.metric or "" for column in columns]}
    told |= {
        listed([key]): [_value_text(key, column.conditions.get(key, [None])) for column in columns]
        for key in NOTED_CONDITIONS
    }
    parts = [f"{label}: {text}" for label, values in told.items() if (text := _by_column(values, columns))]
    notes = [_("Conditions: {listed}.", listed="; ".join(parts))] if parts else []
    if view.provisional:
        notes.append(
            _(
                "Not known to be measured the same way, and so provisional: {names}.",
                names=some_names([each.label for each in view.provisional]),
            )
        )
    warned: dict[str, dict[str, None]] = {}
    for column, cell in view.cells:
        for notice in (*column.notices, *cell.notices):
            warned.setdefault(notice.title, {})[column.label] = None
    caveats = "; ".join(f"{title} ({some_names(list(names))})" for title, names in warned.items())
    return notes + waiver_sentences(view.waivers) + ([_("Caveats: {listed}.", listed=caveats)] if caveats else [])


def _value_text(key: str, values: Sequence[ConditionValue | None]) -> str:
    """Empty where it would tell a reader nothing. A template is too long for a note."""
    known = [value for value in values if value not in (None, NOT_APPLICABLE)]
    is_plain = (known == [False] and kind_of(key).value_type is ValueType.SWITCH) or (key, known) == ("repeats", [1])
    return "" if is_plain or kind_of(key).value_type is ValueType.LONG_TEXT else ", ".join(map(short_value, known))


def _by_column(values: Sequence[str], columns: Sequence[TableColumn]) -> str:
    """The usual value bare, and each other one with its columns."""
    by_value: dict[str, list[str]] = {}
    for value, column in zip(values, columns, strict=True):
        by_value.setdefault(value, []).append(column.label)
    if not any(by_value):
        return ""
    usual, *others = sorted(by_value, key=lambda value: -len(by_value[value]))
    exceptions = [f"{value or MISSING} ({', '.join(by_value[value])})" for value in others]
    if not usual or not exceptions:
        return usual or ", ".join(exceptions)
    return _("{usual}, but {exceptions}", usual=usual, exceptions=", ".join(exceptions))


def _records(view: ModelTable, row: TableRow) -> list[dict[str, CsvValue]]:
    names: dict[str, CsvValue] = {"model": row.model, "model_label": row.label}
    records: list[dict[str, CsvValue]] = [
        {
            **names,
            "benchmark": column.name,
            "benchmark_label": column.label,
            "metric": column.metric,
            "higher_is_better": column.units.higher_is_better if column.units else None,
            **estimate_cells("score", cell.score),
            "n": cell.score.n if cell.score else None,
            "level": view.query.level,
            **cell.model_dump(include={"leading", "apart", "run_id"}),
            **({} if cell.step is None else {"step": cell.step}),
            "reason": None if cell.score else cell.reason,
            **(_column_cells(column, cell) if cell.score else {}),
        }
        for column, cell in zip(view.benchmarks, row.cells, strict=True)
        if cell
    ]
    average: dict[str, CsvValue] = {
        **names,
        "metric": "average",
        **estimate_cells("score", row.average),
        "level": view.query.level,
        "status": view.status,
    }
    return records + [average] * bool(row.average)


def _column_cells(column: TableColumn, cell: TableCell) -> dict[str, CsvValue]:
    notices = " ".join(notice.code for notice in (*column.notices, *cell.notices))
    return {
        "status": column.status,
        **group_condition_cells(column.conditions),
        "waivers": " ".join(waiver_sentences(column.waivers)),
        "notices": notices,
    }


def _latex_cell(text: str, is_bold: bool) -> str:
    match = _COMPACT.fullmatch(text)
    score = latex_cell(match[1] if match else text, is_bold)
    if match is None:
        return score
    both, up, down = (reach and reach.replace(",", "{,}") for reach in match.groups()[1:])
    return f"{score}$_{{\\pm {both}}}$" if both else f"{score}$^{{+{up}}}_{{-{down}}}$"
