"""The table's rows and columns, and the group that each column draws on."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain
from typing import Self

from pydantic import BaseModel, Field

from ...analysis.choosing import by_model, latest_complete, oldest_first, recency
from ...analysis.comparability import Group, among_peers, group
from ...analysis.folding import folded_notices
from ...analysis.measurements import measure
from ...analysis.pass_at_k import offered_passes
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.runs import Run
from ...domain.text import natural_order
from ...store.database import Transaction
from ...store.run_tables import benchmark_topics
from ...store.runs import RunFilter, larger_runs, model_counts, runs_of_models
from ...store.uploads import get_upload
from ...store.waivers import saved_waivers
from ..benchmark_choice import (
    choice_notices,
    chosen_benchmarks,
    has_metric,
    measured_as_asked,
    other_setups_notice,
    with_metrics_for_all,
)
from ..inputs import Context, Inputs
from ..leaderboard.boards import metric_names, no_such_metric
from .query import TableQuery
from .rows import Rows, chosen_points, default_rows, with_points

# The home page is a first look. Chosen models, or an upload, get more columns.
HOME_BENCHMARKS, USUAL_BENCHMARKS = 20, 100
MOST_CELLS = 20_000


class Gap(BaseModel):
    """Why a model that has a run of a benchmark has no number in its column."""

    run_id: str | None
    # What keeps the run out of the column's group. Empty where it is in that group, but partial.
    differing: list[str]


class ColumnContext(BaseModel):
    """A column takes one of the inputs' groups, unless no model has a complete run."""

    benchmark: str
    metric: str | None
    has_scores: bool
    # By model.
    gaps: dict[str, Gap] = {}
    # The models that have a newer run than the one shown.
    outdated: list[str] = []
    notices: list[Notice] = []


class TableContext(Context):
    models: list[str]
    # By run id, the rows that are points of a series.
    point_rows: dict[str, str] = Field(default_factory=dict)
    columns: list[ColumnContext]
    notices: list[Notice] = Field(default_factory=list)
    # Whether the defaults left any out.
    more_models: bool
    more_benchmarks: bool

    def row_of(self, run: Run) -> str:
        return self.point_rows.get(run.id, run.model)

    def naming_only(self, run_ids: Collection[str]) -> Self:
        columns = [
            column.model_copy(
                update={
                    "gaps": {model: Gap(run_id=None, differing=gap.differing) for model, gap in column.gaps.items()}
                }
            )
            for column in self.columns
        ]
        point_rows = {run_id: name for run_id, name in self.point_rows.items() if run_id in run_ids}
        return self.model_copy(
            update={"columns": columns, "point_rows": point_rows, "more_models": False, "more_benchmarks": False}
        )


def load_table(tx: Transaction, query: TableQuery) -> Inputs[TableContext]:
    benchmarks, metrics = chosen_benchmarks(tx, query)
    asked_for = set(benchmarks)
    offered = RunFilter(tags=query.tags, upload=query.upload and get_upload(tx, query.upload).id)
    rows = Rows(list(query.model), set()) if query.model else default_rows(tx, offered, benchmarks, query)
    at_points = {run.id: (run, name) for name, its in chosen_points(tx, query).items() for run in its}
    models = [*rows.names, *{run.model for run, _name in at_points.values()}]
    counts = {} if benchmarks else model_counts(tx, offered, models)
    usual = sorted(counts, key=lambda name: (-counts[name], natural_order(name), name))
    columns_wanted = USUAL_BENCHMARKS if query.model or query.upload else HOME_BENCHMARKS
    benchmarks = benchmarks or usual[: min(columns_wanted, MOST_CELLS // max(1, len(rows.names)))]
    _check_size(rows.names, benchmarks)
    of_models = runs_of_models(tx, RunFilter(tags=query.tags), rows.names, benchmarks)
    rows, point_rows = with_points(rows, [run for run in of_models if run.id not in at_points], query)
    _check_size(rows.names, benchmarks)
    point_rows |= {run_id: name for run_id, (_run, name) in at_points.items()}
    context = TableContext(
        models=rows.names,
        point_rows=point_rows,
        columns=[],
        notices=folded_notices(rows.folded),
        more_models=rows.more,
        more_benchmarks=len(usual) > len(benchmarks),
    )
    by_benchmark: dict[str, list[Run]] = {name: [] for name in benchmarks}
    every_run = {run.id: run for run in (*of_models, *(run for run, _name in at_points.values()))}
    for run in measured_as_asked([run for run in every_run.values() if run.benchmark in by_benchmark], query):
        by_benchmark[run.benchmark].append(run)
    if not query.model:
        # Models that share a column stand together, so that unrelated results do not scatter the first screen.
        last_first = reversed(list(enumerate(by_benchmark.values())))
        first = {context.row_of(run): place for place, runs in last_first for run in runs}
        context.models.sort(key=lambda model: first.get(model, len(benchmarks)))
    metrics = with_metrics_for_all(metrics, by_benchmark, query)
    chosen = {name: _metric(runs, metrics.get(name), query) for name, runs in by_benchmark.items() if runs}
    groups = []
    # With one query, and not one for each column.
    tx.topics.revisions(benchmark_topics(by_benchmark))
    for name, runs in by_benchmark.items():
        # Most columns stay as they are when one benchmark gets a run.
        key = "column", query, name, chosen.get(name), tuple((run.id, context.row_of(run)) for run in runs)
        load = partial(_load_column, tx, name, chosen.get(name), runs, query, context.row_of)
        shown, column = tx.remembered(
            key, load, lambda found: found[0].size_bytes if found[0] else 0, holds_scores=True
        )
        groups += [shown] if shown else []
        context.columns += [column] if runs or name in asked_for else []
    return Inputs(groups, context, {"pass_metrics": offered_passes(chain(*by_benchmark.values()))})


def _check_size(rows: Sequence[str], benchmarks: Sequence[str]) -> None:
    if len(rows) * len(benchmarks) > MOST_CELLS:
        raise InputError(_("A table can have at most {limit:,} cells. Choose fewer rows or columns.", limit=MOST_CELLS))


def _metric(runs: Sequence[Run], wanted: str | None, query: TableQuery) -> str:
    if wanted and not has_metric(runs, wanted) and not query.suite:
        raise NotFound(no_such_metric(runs, wanted))
    return wanted or metric_names(runs)[0]


def _load_column(
    tx: Transaction,
    benchmark: str,
    metric: str | None,
    runs: Sequence[Run],
    query: TableQuery,
    row_of: Callable[[Run], str],
) -> tuple[Group | None, ColumnContext]:
    """Reading the benchmark's waivers makes it rest on all of the benchmark, and so on any change to `runs`."""
    waivers, peers = query.waivers + saved_waivers(tx, benchmark), larger_runs(tx, runs, query.tags)[benchmark]
    measured = measure(tx, runs, metric, query.errors_fail) if metric else []
    ways = [among_peers(each.members, peers, waivers) for each in group(measured, waivers)]
    return _column(benchmark, metric, oldest_first(runs), ways, query, row_of)


def _column(
    benchmark: str,
    metric: str | None,
    runs: Sequence[Run],
    groups: Sequence[Group],
    query: TableQuery,
    row_of: Callable[[Run], str],
) -> tuple[Group | None, ColumnContext]:
    """Each model's latest complete run, in the group that has the most of them. `runs` come oldest first."""
    newest = {row_of(run): run for run in runs}
    gaps = {model: Gap(run_id=run.id, differing=["metric"]) for model, run in newest.items()}
    if not groups:
        return None, ColumnContext(benchmark=benchmark, metric=metric, has_scores=False, gaps=gaps)
    places = {run.id: place for place, run in enumerate(runs)}
    latest = [(each, latest_complete(each, row_of)) for each in groups]
    # Of two groups with as many models, the one with the newest run, as in a report.
    best, shown = max(latest, key=lambda pair: (len(pair[1]), max(places[each.run.id] for each in pair[0].members)))
    for other in sorted(groups, key=lambda each: each is best):
        differing = [] if other is best else other.differences_from(best)
        gaps |= {
            model: Gap(run_id=its[-1].run.id, differing=differing)
            for model, its in by_model(other.members, row_of).items()
        }
    if not shown:
        return None, ColumnContext(benchmark=benchmark, metric=metric, has_scores=False, gaps=gaps)
    members = list(shown.values())
    rivals = [next(iter(its.values())) for each, its in latest if each is not best and len(its) == len(shown)]
    return Group(members, best.offered_waivers, best.expected_items), ColumnContext(
        benchmark=benchmark,
        metric=metric,
        has_scores=True,
        gaps={model: gap for model, gap in gaps.items() if model not in shown},
        outdated=[model for model, each in shown.items() if _is_older(each.run, newest[model])],
        notices=choice_notices(query) + other_setups_notice(members[0], rivals),
    )


def _is_older(shown: Run, newest: Run) -> bool:
    return (recency(shown), shown.step) != (recency(newest), newest.step)
