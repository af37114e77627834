"""The score on each row of a per-item table: from a score column, from counts, or by marking a prediction."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ....domain.errors import AnswerNeeded, InputError
from ....domain.items import Floats
from ....domain.language import _
from ....domain.metrics import UNIT, MetricKind
from ....domain.options import ImportOptions
from ...known_metrics import known_metric
from ...parsed import UNNAMED_METRIC
from ..cells import is_error, is_missing, letter_grades, parse_score, parse_whole
from ..context import Meaning, at_line, metric_heading, not_a_score, outside_range, scoped
from ..grid import Codes, Column, Mask
from ..headings import Heading, read_model
from ..layout import MODELS_IN_COLUMNS, Layout
from ..roles.predictions import marked, nearly_equal
from ..vocabulary import without_role

_NO_ERROR = {"0", "0.0", "false", "no", "ok", "x"}
_STRAY_SHARE = 0.05

T = TypeVar("T", bound=np.generic)


class RowValues(Generic[T]):
    """A value for each row. While they are as a column's cells spell them, they take no memory of their own."""

    def __init__(self, values: NDArray[T], codes: Codes | None = None) -> None:
        self._values, self._codes = values, codes

    def __getitem__(self, rows: Codes | slice) -> NDArray[T]:
        return self._values[rows if self._codes is None else self._codes[rows]]

    def __setitem__(self, rows: Codes | slice, values: NDArray[T]) -> None:
        self._values, self._codes = self[:], None
        self._values[rows] = values


@dataclass(frozen=True, eq=False)
class RowScores:
    """One score column. NaN is an attempt with no score."""

    heading: Heading
    values: RowValues[np.float64]
    # Rows whose cell had a unit of its own, and is a fraction already.
    as_fraction: RowValues[np.bool_]
    # Rows marked wrong because their prediction is empty.
    unanswered: Mask | None = None
    # The 5 of `4/5`, where every such cell has the same.
    out_of: float | None = None
    # How many attempts each row's value is the share of passes in.
    attempts: Floats | None = None
    # Predictions marked wrong that differ from the answer only in punctuation.
    near_misses: Mask | None = None


def row_scores(layout: Layout) -> list[RowScores]:
    target, prediction = layout.one("target"), layout.one("prediction")
    if columns := [column for column in layout.all("score") if column.filled or not (target and prediction)]:
        scores = [from_cells(column, layout) for column in columns]
        if (tops := layout.one("max_score")) is not None:
            scores = [each if _is_named(each, layout) else _out_of(each, tops, layout) for each in scores]
        return scores if layout.shape == MODELS_IN_COLUMNS else _as_metrics(scores, columns)
    if target is not None and prediction is not None:
        return [_marked(target, prediction, layout)]
    successes, counts = layout.one("successes"), layout.one("n")
    return [_from_counts(successes, counts, layout)] if successes is not None and counts is not None else []


def numbers_in(column: Column, layout: Layout) -> Floats:
    """NaN for a cell that is none."""
    cells = [parse_score(text.lstrip("$"), layout.decimal_mark or ".") for text in column.values]
    return np.array([float(cell.number) if cell else np.nan for cell in cells])[column.codes]


def _is_named(scores: RowScores, layout: Layout) -> bool:
    """A latency beside the score is not out of its highest possible one."""
    return layout.shape != MODELS_IN_COLUMNS and scores.heading.metric is not None and len(layout.all("score")) > 1


def _out_of(scores: RowScores, column: Column, layout: Layout) -> RowScores:
    values, tops = scores.values[:], np.where(scores.as_fraction[:], 1, numbers_in(column, layout))
    wrong = ~np.isnan(values) & ~((tops > 0) & (values <= tops))
    if wrong.any():
        with at_line(layout.table.lines[wrong][0]):
            message = _("“{column}” must be a number above 0, and no less than the score.", column=column.header)
            raise InputError(message)
    with np.errstate(invalid="ignore"):
        out_of = float(tops[0]) if (tops == tops[0]).all() else None
        return replace(
            scores, values=RowValues(values / tops), as_fraction=RowValues(np.ones_like(wrong)), out_of=out_of
        )


def errored(layout: Layout) -> Mask:
    column = layout.one("error")
    if column is None:
        return np.zeros(len(layout.table), dtype=np.bool_)
    return column.where(lambda text: is_error(text) or not (is_missing(text) or text.casefold() in _NO_ERROR))


def in_own_units(
    scores: RowScores, rows: Codes | slice, name: str, meaning: Meaning, options: ImportOptions, benchmark: str | None
) -> int:
    """Turn one metric's percentages into fractions, in place, and give 100. Any other number stays, and gives 1."""
    known = known_metric(name)
    stated = None if known and known.is_a_cost else options.bounds
    bounds = meaning.bounds or stated or (known.bounds if known else None)
    values, as_fraction = scores.values[rows], scores.as_fraction[rows]
    if bounds and bounds[1] == scores.out_of:
        scores.values[rows] = np.where(as_fraction, np.round(values * bounds[1], 9), values)
    if bounds not in (None, UNIT) or (known and bounds is None) or (meaning.scale is None and not np.any(values > 1)):
        return 1
    written = values[~as_fraction & ~np.isnan(values)]
    fits = bool(written.size) and written.min() >= 0 and written.max() <= 100
    is_share = bounds == UNIT or bool(as_fraction.any())
    scale = 100 if meaning.headed_percent and np.any(values > 1) else meaning.scale
    if scale is None and is_share and fits and np.any((written > 0) & (written <= 1)):
        option = scoped("scale", benchmark)
        message = _(
            "The item scores of {metric} run up to {highest:g}, yet some are at most 1. Correct them, or say that "
            "all are percentages, or give their range.",
            metric=name,
            highest=written.max(),
        )
        raise AnswerNeeded(message, field=option, options=[f"{option}=100", "range=1..10"])
    # A stated scale may be meant for other files of the upload: a column of 0 and 1 holds no percentages.
    is_percent = scale == 100 or (scale is None and is_share)
    if fits and is_percent and not np.isin(written, (0, 1)).all():
        scores.values[rows] = np.where(as_fraction, values, values / 100)
        return 100
    return 100 if as_fraction.any() and not written.size and not scores.out_of else 1


def check_range(values: Floats, lines: Codes, name: str, meaning: Meaning, options: ImportOptions) -> None:
    known = known_metric(name)
    is_share = known.kind is MetricKind.PROPORTION if known else meaning.scale == 100 and name == UNNAMED_METRIC
    if known and not is_share:
        return
    ranges = [each for each in (UNIT if is_share else None, meaning.bounds, options.bounds) if each]
    if is_share and np.nanmax(values, initial=0) > 1 and (meaning.scale == 100 or np.nanmedian(values) > 1):
        # Percentages were left as they are written, because one of them is none.
        ranges.append((0.0, 100.0))
    outside = [(values < low) | (values > high) for low, high in ranges]
    if outside and all(each.any() for each in outside):
        row = int(np.argmax(outside[-1]))
        raise outside_range(int(lines[row]), f"{values[row]:g}", ranges[-1])


def stray_lines(values: Floats, lines: Codes) -> list[int]:
    """The few scores outside 0 to 1, such as a -1 that stands for an error."""
    outside = (values < 0) | (values > 1)
    count = int(np.count_nonzero(outside))
    return lines[outside][:9].tolist() if 0 < count <= max(1, _STRAY_SHARE * len(values)) < len(values) else []


def _as_metrics(scores: list[RowScores], columns: list[Column]) -> list[RowScores]:
    """Only the first plain score column is the unnamed metric, and a latency or a loss is no headline."""
    unnamed = [pair for pair in zip(scores, columns, strict=True) if pair[0].heading.metric is None]
    names = set()
    for each, column in sorted(unnamed, key=lambda pair: pair[1].header.lower() != "score")[1:]:
        each.heading.metric = without_role(column.header)
    for each, column in zip(scores, columns, strict=True):
        identity = (each.heading.metric or "score", repr(each.heading.conditions))
        if identity in names:
            raise InputError(_("Two columns are headed “{column}”. Rename one of them.", column=column.header))
        names.add(identity)
    return sorted(scores, key=lambda each: _standing(each.heading.metric))


def _standing(metric: str | None) -> int:
    known = known_metric(metric or "")
    return 0 if metric is None else 1 if known is None else 0 if known.bounds else 2


def from_cells(column: Column, layout: Layout) -> RowScores:
    values, as_fraction = np.full(len(column.values), np.nan), np.zeros(len(column.values), dtype=np.bool_)
    first_lines = np.empty(len(column.values), dtype=np.int64)
    first_lines[column.codes[::-1]] = layout.table.lines[::-1]
    grades = letter_grades(column.values)
    tops: set[Decimal | None] = set()
    for code, text in enumerate(column.values):
        if text in grades:
            values[code], as_fraction[code] = grades[text], True
        elif re.fullmatch(r"-?\d{1,15}(\.\d{1,2}|\.\d{4,20})?|0\.\d{3}", text):
            values[code] = float(text)
        elif not is_missing(text):
            with at_line(first_lines[code]):
                cell = parse_score(text, layout.decimal_mark)
                if cell is None or cell.plus_minus is not None:
                    raise not_a_score(text, column)
            if cell.percent and not 0 <= cell.number <= 100 and not _may_pass_100(column):
                raise outside_range(int(first_lines[code]), text, (0, 100))
            values[code] = cell.number / (cell.out_of or (100 if cell.percent else 1))
            as_fraction[code] = bool(cell.percent or cell.out_of or cell.is_outcome)
            tops |= {cell.out_of} if as_fraction[code] else set()
    heading = read_model(column.header) if layout.shape == MODELS_IN_COLUMNS else metric_heading(column)
    out_of = float(top) if len(tops) == 1 and (top := tops.pop()) else None
    return RowScores(heading, RowValues(values, column.codes), RowValues(as_fraction, column.codes), out_of=out_of)


def _may_pass_100(column: Column) -> bool:
    """A word error rate can."""
    known = known_metric(metric_heading(column).metric or "")
    return known is not None and known.bounds is None


def _from_counts(successes: Column, counts: Column, layout: Layout) -> RowScores:
    part, whole = (
        np.array([parse_whole(text, layout.decimal_mark) for text in column.values], dtype=np.float64)[column.codes]
        for column in (successes, counts)
    )
    wrong = ~((part <= whole) & (whole > 0)) & ~successes.where(is_missing)
    if wrong.any():
        with at_line(layout.table.lines[wrong][0]):
            raise InputError(_("An item's successes must be a whole number, and no more than its attempts."))
    return RowScores(Heading(), RowValues(part / whole), RowValues(np.ones(len(part), dtype=np.bool_)), attempts=whole)


def _marked(target: Column, prediction: Column, layout: Layout) -> RowScores:
    values, empty = marked(target, prediction, errored(layout))
    as_fraction, near = np.ones(len(values), dtype=np.bool_), nearly_equal(target, prediction) & (values == 0)
    return RowScores(Heading(), RowValues(values), RowValues(as_fraction), empty & ~np.isnan(values), near_misses=near)
