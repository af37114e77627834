"""People's grades in a per-item table. `human` grades the headline metric, and `human:METRIC` another."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ....domain.errors import InputError
from ....domain.language import _
from ...parsed import ParsedMetric
from ..grid import Codes, Column
from ..layout import LONG, Layout
from ..roles.grades import says_human
from ..vocabulary import without_role
from .scores import RowScores, from_cells


@dataclass(frozen=True, eq=False)
class GradeColumn:
    # It stands for the rater.
    header: str
    metric: str | None
    grades: RowScores


def grade_columns(layout: Layout) -> list[GradeColumn]:
    if layout.shape != LONG and layout.all("human"):
        raise InputError(_("Human grades need a row for each model's answer, and this table has models in columns."))
    scores = layout.all("score")
    as_metrics = [each for each in scores if says_human(each)] if layout.shape == LONG else []
    columns = layout.all("human") + (as_metrics if len(as_metrics) < len(scores) else [])
    return [
        GradeColumn(
            each.header, name if (name := without_role(each.header)) != each.header else None, from_cells(each, layout)
        )
        for each in columns
    ]


def add_grades(metrics: list[tuple[ParsedMetric, Codes]], columns: list[GradeColumn], ids: Column) -> None:
    """Each metric comes with its rows. The grades of an item's repeats are averaged."""
    judged = [pair for pair in metrics if all(pair[0].name != each.header for each in columns)]
    for column in columns:
        named = [pair for pair in judged if column.metric and pair[0].name.casefold() == column.metric.casefold()]
        if column.metric and not named:
            names = ", ".join(metric.name for metric, _rows in judged)
            raise InputError(
                _("“{column}” names no metric of the table, which has: {names}.", column=column.header, names=names)
            )
        # Where each metric has rows of its own, a grade is of the score beside it.
        beside = {id(rows): (metric, rows) for metric, rows in reversed(judged)}
        for metric, rows in named or beside.values():
            if by_item := _by_item(column.grades, metric, rows, ids):
                metric.grades["human" if column.metric else column.header] = by_item


def _by_item(grades: RowScores, metric: ParsedMetric, rows: Codes, ids: Column) -> dict[str, float]:
    filled = rows[~np.isnan(grades.values[rows])]
    values, as_fraction = grades.values[filled], grades.as_fraction[filled]
    if metric.bounds and grades.out_of == metric.bounds[1]:
        values = np.where(as_fraction, np.round(values * metric.bounds[1], 9), values)
    elif metric.scale == 100 and not np.isin(values[~as_fraction], (0, 1)).all():
        values = np.where(as_fraction, values, values / 100)
    found = defaultdict(list)
    for item_id, value in zip(ids.cells(filled), values.tolist(), strict=True):
        found[item_id].append(value)
    return {item_id: fmean(its) for item_id, its in found.items()}
