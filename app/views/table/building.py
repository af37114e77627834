"""From each column's runs to the table."""

import math
from collections.abc import Callable, Sequence

from ...analysis.measurements import Measurement
from ...analysis.queries import assigned
from ...analysis.shared_questions import overlap_notices, question_overlap
from ...analysis.statuses import weakest
from ...domain.estimates import Estimate
from ...domain.items import Floats
from ...domain.notices import Severity
from ...domain.notices.comparing import MISSING_N, NO_INTERVAL
from ...domain.notices.reporting import OLDER_RUN_USED
from ...domain.runs import Run
from ...domain.units import Units
from ...stats import Composite, Inference, estimate, flipped
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from ..leaderboard.query import LeaderboardQuery
from ..leaderboard.standings import Standing
from ..series_sides import point_label
from .loading import ColumnContext, TableContext, load_table
from .query import AVERAGE, TableQuery
from .view import ModelTable, TableCell, TableColumn, TableRow

# The table's key says these once.
_SHOWN_BY_THE_CELL = (MISSING_N.code, NO_INTERVAL.code)


def model_table(tx: Transaction, query: TableQuery) -> ModelTable:
    return live_view(tx, query, load_table, compute_table)


def compute_table(inputs: Inputs[TableContext], query: TableQuery) -> ModelTable:
    context, remaining = inputs.context, iter(inputs.groups)
    labels = assigned(query.label, {*context.models, *(column.benchmark for column in context.columns)})
    groups = [next(remaining) if column.has_scores else None for column in context.columns]
    ranking = LeaderboardQuery(level=query.level, method=query.method)
    built = [
        _column(column, Standing(group, ranking, inputs.cache) if group else None, labels, context.row_of)
        for column, group in zip(context.columns, groups, strict=True)
    ]
    columns = [column for column, _cells in built]
    by_model = [{context.row_of(each.run): each for each in group.members} if group else {} for group in groups]
    complete = {model: its for model in context.models if (its := _complete_row(model, by_model))}
    overlap = question_overlap([list(each.values()) for each in by_model]).likely if complete else None
    points = set(context.point_rows.values())
    rows = [
        TableRow(
            model=model,
            label=labels.get(model, point_label(model) if model in points else model),
            is_point=model in points,
            cells=[cells.get(model) for _column, cells in built],
            average=_average(complete[model], overlap, query.inference) if model in complete else None,
        )
        for model in context.models
    ]
    statuses = [column.status for column in columns if column.status]
    return ModelTable(
        query=query,
        status=weakest(statuses) if statuses else None,
        benchmarks=columns,
        rows=_sorted(rows, columns, query.sort),
        notices=context.notices + overlap_notices(overlap, [each.label for each in columns]),
        more_models=context.more_models,
        more_benchmarks=context.more_benchmarks,
    )


def _column(
    context: ColumnContext,
    standing: Standing | None,
    labels: dict[str, str],
    row_of: Callable[[Run], str],
) -> tuple[TableColumn, dict[str, TableCell]]:
    """Its cells are by model."""
    column = TableColumn(
        name=context.benchmark, label=labels.get(context.benchmark, context.benchmark), metric=context.metric
    )
    cells = {
        model: TableCell(run_id=gap.run_id, score=None, apart=bool(gap.differing), differing=gap.differing)
        for model, gap in context.gaps.items()
    }
    if standing is None:
        return column, cells
    group, best = standing.group, next(iter(standing.scored))
    # If the best score has no interval, nothing can be said to be level with it.
    leading = standing.level_with_leader if standing.ranked[:1] == [best] else []
    warnings = {
        member: [
            each for each in run.notices if each.severity is not Severity.INFO and each.code not in _SHOWN_BY_THE_CELL
        ]
        for member, run in standing.scored.items()
    }
    common = [notice for notice in warnings[best] if all(notice in its for its in warnings.values())]
    for member, run in standing.scored.items():
        own = [notice for notice in warnings[member] if notice not in common]
        row = row_of(member.run)
        own += [OLDER_RUN_USED(model=run.model, benchmark=run.benchmark)] if row in context.outdated else []
        cells[row] = TableCell(
            run_id=run.run_id, score=run.score, leading=member in leading, step=member.run.step, notices=own
        )
    shown = {
        "status": standing.status,
        "units": Units.of(best.metric),
        "conditions": group.values,
        "best_run": best.run.id,
    }
    notices = context.notices + standing.doubts + standing.small_sample() + common
    return column.model_copy(update={**shown, "waivers": group.waivers, "notices": notices}), cells


def _complete_row(model: str, columns: Sequence[dict[str, Measurement]]) -> list[Measurement]:
    """Empty unless the model has a score with a range in every column, of two or more."""
    whole = [each for column in columns if (each := column.get(model)) and each.metric.bounds]
    return whole if len(whole) >= max(2, len(columns)) else []


def _average(whole: Sequence[Measurement], overlap: Floats | None, inference: Inference) -> Estimate:
    parts = [each.sample if each.metric.higher_is_better else flipped(each.sample) for each in whole]
    return estimate(Composite(parts, [1] * len(parts), overlap=overlap), inference)


def _sorted(rows: list[TableRow], columns: Sequence[TableColumn], by: str | None) -> list[TableRow]:
    """Rows with no number there keep their order, below the others."""
    place = next((place for place, column in enumerate(columns) if column.name == by), None)
    if place is None and by != AVERAGE:
        return rows
    units = None if place is None else columns[place].units
    sign = 1 if units and not units.higher_is_better else -1

    def key(row: TableRow) -> float:
        score = row.average if place is None else cell.score if (cell := row.cells[place]) else None
        return math.inf if score is None or score.value is None else sign * round(score.value, 12)

    return sorted(rows, key=key)
