"""One benchmark's rows of a per-item table, gathered into runs."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....domain.conditions import kind_of
from ....domain.errors import InputError
from ....domain.items import Floats, Integers, ItemScores, ItemSet
from ....domain.language import _
from ....domain.metrics import Aggregate, MetricKind
from ....domain.notices import Notice
from ....domain.notices.changes import REPEATS_NEVER_VARY
from ....domain.notices.tables import (
    EMPTY_PREDICTIONS,
    ERRORS_SCORED,
    NEAR_MISSES,
    NO_ITEM_IDS,
    ROWS_UNSCORED,
    STRAY_SCORES,
)
from ....domain.options import ImportOptions
from ....domain.text import clean_name
from ...collector import check_run_count
from ...exported import DETAILS
from ...known_metrics import known_metric
from ...parsed import UNNAMED_METRIC, ParsedMetric, ParsedRun, guessed_range
from ..cells import plain
from ..context import (
    VARIANT,
    Context,
    Meaning,
    at_line,
    cell_at,
    condition_columns,
    listed,
    read_conditions,
    require_filled,
    split_conditions,
)
from ..grid import Codes, Column, Groups
from ..layout import MODELS_IN_COLUMNS, Layout
from ..points import POINT_ROLES
from ..vocabulary import without_role, word_of
from .classes import class_recalls
from .grades import add_grades, grade_columns
from .ids import identify
from .meanings import meanings_of
from .repeats import are_identical, from_counts
from .scores import RowScores, check_range, errored, in_own_units, numbers_in, row_scores, stray_lines
from .sets import CLUSTER, ItemSets
from .weights import weighted_mean

# A run's items, and for each metric its rows in their order, with each item's number of attempts.
_ByItem = tuple[ItemSet, list[tuple[Codes, Integers]]]


def names_in(layout: Layout, role: str) -> Column | None:
    column = layout.one(role)
    if column is None or not column.filled:
        return None
    require_filled(column, layout)
    names = column.map(clean_name)
    bare = names.map(plain)
    # `**base**` may be `base` in bold, but to join their rows would be a guess.
    return bare if len(bare.values) == len(names.values) else names


class BenchmarkRows:
    def __init__(self, layout: Layout, context: Context, model: str | None, name: str | None) -> None:
        self.layout, self.context, self.model, self.name = layout, context, model, name
        self.models = names_in(layout, "model")
        self.metrics = layout.one("metric")
        self.conditions = {key: self._normalised(key, column) for key, column in condition_columns(layout).items()}
        self.surrounding = {key: str(value) for key, value in context.surrounding_conditions(layout).items()}
        self.scores = row_scores(layout)
        self.grades = grade_columns(layout)
        self.errored = errored(layout)
        self.means_of_repeats: set[str] = set()
        self._last_by_item: tuple[int, _ByItem] | None = None
        self.groups = self._group_runs()
        self.meanings = dict(self._convert_scales())
        self.identified = identify(layout, self.groups, self.scores, context, name)
        self.item_sets = ItemSets(layout, self.identified.ids, self.errored) if self.identified.ids else None
        self.repeat_order = self._numbers(layout.one("repeat"))
        self.weights = self._numbers(layout.one("weight"))
        self.costs = self._numbers(layout.one("cost"))
        totals = [each for each in layout.all("tokens") if word_of(each.header) in ("tokens", "totaltokens")]
        self.tokens = [self._numbers(column) for column in totals[:1] or layout.all("tokens")]

    def _normalised(self, key: str, column: Column) -> Column:
        """Spellings of one value become the first of them."""
        first: dict[str, str] = {}
        check_run_count(len(column.values))

        def spelling(text: str) -> str:
            try:
                return first.setdefault(repr(read_conditions({key: text})), text)
            except InputError:
                with at_line(self.layout.table.lines[column.where(text.__eq__)][0]):
                    raise

        return column.map(spelling)

    def _numbers(self, column: Column | None) -> Floats | None:
        return None if column is None else numbers_in(column, self.layout)

    def _metric_name(self, scores: RowScores, row: int) -> str:
        in_row, in_header = clean_name(self.metrics[row]) if self.metrics else "", scores.heading.metric
        if in_row and in_header and len(self.scores) > 1:
            return f"{in_row} ({in_header})"
        return in_row or in_header or UNNAMED_METRIC

    def _convert_scales(self) -> Iterator[tuple[tuple[RowScores, str, int | None], Meaning]]:
        parts = Groups.of(len(self.layout.table), self.metrics).rows() if self.metrics else [None]
        check_run_count(len(parts))
        for scores in self.scores:
            for rows in parts:
                name = self._metric_name(scores, 0 if rows is None else int(rows[0]))
                options = self.context.options.within(self.name, name)
                of_metric = slice(None) if rows is None else rows
                found = meanings_of(self.layout, of_metric, self.groups, scores.heading, options)
                for run, (its, meaning) in found.items():
                    scale = in_own_units(scores, its, name, meaning, options, self.name)
                    self._check_values(scores.values[its], self.layout.table.lines[its], name, meaning, options)
                    yield (scores, name, run), replace(_with_stated(meaning, name, options), scale=scale)

    def _check_values(self, values: Floats, lines: Codes, name: str, meaning: Meaning, options: ImportOptions) -> None:
        check_range(values, lines, name, meaning, options)
        known = known_metric(name)
        if not (known or meaning.bounds or options.bounds) and (strays := stray_lines(values, lines)):
            self.context.notices.append(STRAY_SCORES(metric=name, lines=listed(strays)))
        # A pass rate of 0.7 on one item is the mean of repeats that the table does not count. That holds for all of
        # its runs, or one whose items all happened to score 0 or 1 would be set apart.
        if known and known.kind is MetricKind.PROPORTION and np.any(values % 1 > 0):
            self.means_of_repeats.add(name)

    def _group_runs(self) -> Groups:
        """A metric's own conditions, such as its judge, part runs only where one metric has several."""
        of_run = [column for key, column in self.conditions.items() if not kind_of(key).of_metric]
        named = (self.models, *self.layout.all("run", "reported_by", "tag", VARIANT, *POINT_ROLES))
        groups = Groups.of(len(self.layout.table), *named, *of_run)
        for column in (column for key, column in self.conditions.items() if kind_of(key).of_metric):
            varies = groups.split(self.metrics).varies(column)
            parting = Column("", ["", *column.values], np.where(varies, column.codes + 1, 0))
            groups = groups.split(parting.take(np.arange(len(varies))))
        check_run_count(groups.count)
        return groups

    def runs(self) -> Iterator[ParsedRun]:
        # Columns that differ in model or conditions are different runs; the others are one run's metrics.
        by_run: dict[tuple[str, str], list[RowScores]] = {}
        for scores in self.scores:
            model = scores.heading.name if self.layout.shape == MODELS_IN_COLUMNS else ""
            by_run.setdefault((model, repr(scores.heading.conditions)), []).append(scores)
        if self.layout.shape == MODELS_IN_COLUMNS and len(by_run) < len(self.scores):
            twice = next(model for (model, _conditions), columns in by_run.items() if len(columns) > 1)
            raise InputError(_("Two columns are headed “{column}”. Rename one of them.", column=twice))
        check_run_count(self.groups.count * len(by_run))
        for rows in self.groups.rows():
            for (model, _conditions), columns in by_run.items():
                yield self._run(rows, model or (self.models[int(rows[0])] if self.models else self.model), columns)

    def _run(self, rows: Codes, model: str | None, columns: list[RowScores]) -> ParsedRun:
        run = self.context.new_run(self.layout, int(rows[0]), model, self.name)
        run.notices = self.identified.notices_for(rows, self.layout)
        if self.identified.copies is not None:
            rows = rows[~self.identified.copies[rows]]
        run.recorded = {
            without_role(column.header): cell_at(column, int(rows[0]))
            for column in self.layout.all("recorded", "run", *POINT_ROLES)
            if (column.codes[rows] == column.codes[rows[0]]).all() or without_role(column.header) == DETAILS
        }
        parts = (
            [rows[part] for part in Groups.of(len(rows), self.metrics.take(rows)).rows()] if self.metrics else [rows]
        )
        repeats = self._add_items(run, rows, parts, columns) if self.item_sets else self._add_means(run, parts, columns)
        run.conditions = split_conditions(self._conditions(int(rows[0]), model, columns[0]))[0]
        run.conditions.setdefault("repeats", repeats)
        if run.conditions.get("temperature") != 0 and (first := run.metrics[0].scores) and are_identical(first):
            self.context.notices.append(REPEATS_NEVER_VARY(model=run.model or "?"))
        # Each metric's rows repeat what the attempt cost.
        run.cost = _total(self.costs, parts[0])
        tokens = [total for column in self.tokens if (total := _total(column, parts[0])) is not None]
        run.tokens = round(sum(tokens)) if tokens else None
        return run

    def _conditions(self, row: int, model: str | None, scores: RowScores) -> dict[str, object]:
        cells = self.surrounding | {key: str(value) for key, value in scores.heading.conditions.items()}
        return read_conditions(cells | {key: each[row] for key, each in self.conditions.items() if each[row]}, model)

    def _metric(self, scores: RowScores, rows: Codes) -> ParsedMetric:
        name = self._metric_name(scores, int(rows[0]))
        run = int(self.groups.codes[rows[0]])
        meaning = self.meanings.get((scores, name, None)) or self.meanings[scores, name, run]
        conditions = split_conditions(self._conditions(int(rows[0]), None, scores))[1]
        notices: list[Notice] = []
        if scores.unanswered is not None and (count := int(scores.unanswered[rows].sum())):
            notices.append(EMPTY_PREDICTIONS(count=count))
        if scores.near_misses is not None and len(near := rows[scores.near_misses[rows]]):
            notices.append(NEAR_MISSES(count=len(near), lines=listed(self.layout.table.lines[near[:9]].tolist())))
        if count := int(np.count_nonzero(~np.isnan(scores.values[rows[self.errored[rows]]]))):
            notices.append(ERRORS_SCORED(count=count))
        return ParsedMetric(
            name,
            None,
            None,
            meaning.kind,
            meaning.bounds,
            meaning.higher_is_better,
            conditions,
            notices,
            scale=meaning.scale,
        )

    def _by_item(self, rows: Codes, parts: list[Codes]) -> _ByItem:
        """With models in columns, every run has the same rows, which are sorted once."""
        assert self.identified.ids is not None and self.item_sets is not None
        if self._last_by_item is None or self._last_by_item[0] != rows[0]:
            ids, ordered_parts = self.identified.ids.codes, []
            items, firsts = np.unique(ids[rows], return_index=True)
            for part in parts:
                keys = (ids[part],) if self.repeat_order is None else (self.repeat_order[part], ids[part])
                ordered = part[np.lexsort(keys)]
                attempts = np.bincount(np.searchsorted(items, ids[ordered]), minlength=len(items)).astype(np.int64)
                ordered_parts.append((ordered, attempts))
            self._last_by_item = rows[0], (self.item_sets.at(rows[firsts]), ordered_parts)
        return self._last_by_item[1]

    def _add_items(self, run: ParsedRun, rows: Codes, parts: list[Codes], columns: list[RowScores]) -> int | None:
        """Gives the repeats that the rows show."""
        assert self.identified.ids is not None and self.item_sets is not None
        ids = self.identified.ids.codes
        run.items, by_item = self._by_item(rows, parts)
        run.cluster = CLUSTER if CLUSTER in run.items.labels else None
        is_counted = bool(self.layout.one("successes"))
        with_rows = []
        for part, (ordered, attempts) in zip(parts, by_item, strict=True):
            for scores in columns:
                metric = self._metric(scores, ordered)
                metric.scores = ItemScores(scores.values[ordered], attempts)
                with_rows.append((metric, part))
                metric.classes = class_recalls(self.layout, ordered, ids, metric.scores.values)
                weighted = None if self.weights is None else weighted_mean(metric, self.weights[ordered])
                if scores.attempts is not None:
                    unfolded = from_counts(metric.scores.values, scores.attempts[ordered], attempts)
                    metric.scores, is_counted = unfolded or metric.scores, unfolded is None
                run.metrics += [weighted, replace(metric, name=f"{metric.name} (unweighted)")] if weighted else [metric]
            if part is parts[0]:
                run.texts = self.item_sets.texts(ordered)
        add_grades(with_rows, self.grades, self.identified.ids)
        name, first = next((metric.name, metric.scores) for metric in run.metrics if metric.scores is not None)
        return None if name in self.means_of_repeats or is_counted else first.repeats

    def _add_means(self, run: ParsedRun, parts: list[Codes], columns: list[RowScores]) -> int | None:
        """Without ids, only the mean can be kept."""
        if self.weights is not None and np.nanmin(self.weights) < np.nanmax(self.weights):
            raise InputError(_("Weights need an id for each item. Add an item_id column."), field="item_id")
        if self.layout.all("human"):
            raise InputError(_("Human grades need an id for each item. Add an item_id column."), field="item_id")
        run.notices.append(NO_ITEM_IDS())
        repeat, subject = self.layout.one("repeat"), self.layout.one("subject")
        repeats = len(np.unique(repeat.codes[parts[0]])) if repeat else 1
        for part in parts:
            for scores in columns:
                metric = self._metric(scores, part)
                scored = part[~np.isnan(scores.values[part])]
                values = scores.values[scored]
                if len(scored) < len(part):
                    metric.notices.append(ROWS_UNSCORED(count=len(part) - len(scored), rows=len(part)))
                if len(scored):
                    groups = Groups.of(len(scored), subject.take(scored)).rows() if subject else []
                    subjects = {cell_at(subject, int(scored[each[0]])): _mean(values[each], repeats) for each in groups}
                    metric.reported = _mean(values, repeats).model_copy(update={"subjects": subjects})
                    metric.kind = MetricKind.PROPORTION if np.isin(values, (0, 1)).all() else MetricKind.GRADED
                    metric.bounds = metric.bounds or guessed_range(values.min(), values.max())
                run.metrics.append(metric)
        return repeats


def _with_stated(meaning: Meaning, name: str, options: ImportOptions) -> Meaning:
    """A stated range or direction fills in for a metric whose name says nothing."""
    if known_metric(name):
        return meaning
    higher = options.higher_is_better if meaning.higher_is_better is None else meaning.higher_is_better
    return replace(meaning, bounds=meaning.bounds or options.bounds, higher_is_better=higher)


def _mean(values: Floats, repeats: int) -> Aggregate:
    """Repeats are counted as if they always agreed, which can only widen the interval."""
    n = math.ceil(len(values) / repeats)
    return Aggregate(value=float(values.mean()), n=n, stderr=float(values.std()) / math.sqrt(n - 1) if n > 1 else None)


def _total(numbers: Floats | None, rows: Codes) -> float | None:
    return None if numbers is None or np.isnan(numbers[rows]).all() else float(np.nansum(numbers[rows]))
