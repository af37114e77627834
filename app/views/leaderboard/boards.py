"""Which runs a query puts on a board, and in which groups."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeVar

from ...analysis.comparability import Group, group
from ...analysis.cuts import Slicer, weighted
from ...analysis.folding import fold_each, series_folded
from ...analysis.grades import corrected
from ...analysis.measurements import Measurement, measure
from ...analysis.queries import AnalysisQuery
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.notices import Notice
from ...domain.notices.ranking import NOT_IN_SLICE
from ...domain.runs import Run
from ...domain.tags import NO_TAGS, TagFilter
from ...store.database import Transaction
from ...store.runs import RunFilter, benchmark_counts, find_runs
from ...store.waivers import saved_waivers
from ..inputs import Context
from .query import LeaderboardQuery

Q = TypeVar("Q", bound=LeaderboardQuery)


class BoardContext(Context):
    benchmark: str
    metric: str
    # On runs that lack the slice, or are folded away.
    left_out: list[Notice]

    def resolved(self, query: Q) -> Q:
        return query.model_copy(update={"benchmark": self.benchmark, "metric": self.metric})

    def view_fields(self, query: LeaderboardQuery) -> dict[str, Any]:
        """Those of a `BoardView`."""
        return {
            "benchmark": self.benchmark,
            "metric": self.metric,
            "query": self.resolved(query),
            "notices": [*self.left_out],
        }


@dataclass(frozen=True)
class Board:
    benchmark: str
    metric: str
    metrics: list[str]
    without_metric: int
    # Each group of whole runs, with what the query's slice leaves of it.
    cut: list[tuple[Group, Group]]
    # The same groups, before any series was folded.
    unfolded: list[Group]

    @property
    def groups(self) -> list[Group]:
        """The largest first, but corrected scores before those that could not be corrected."""
        groups = (shown for _whole, shown in self.cut if shown.members)
        return sorted(groups, key=lambda each: (not each.members[0].is_corrected, -len(each.members)))

    @property
    def size_bytes(self) -> int:
        sliced = (shown for whole, shown in self.cut if shown is not whole)
        return sum(each.size_bytes for each in (*self.unfolded, *sliced))

    def group_of(self, run_id: str | None) -> Group:
        """The largest, where no run is named."""
        if run_id is None:
            return self.groups[0]
        for whole, (_folded, shown) in zip(self.unfolded, self.cut, strict=True):
            if shown.members and any(member.run.id == run_id for member in whole.members):
                return shown
        raise NotFound(_("The run “{id}” is in no group of this leaderboard. Choose another.", id=run_id))

    def left_out(self, of_groups: Sequence[Group] | None = None, of_models: Collection[str] = ()) -> list[Notice]:
        """A word on the runs that lack the slice or are folded away: all, or those of these groups or models."""
        models: set[str] = set()
        unfolded = []
        for before, (whole, shown) in zip(self.unfolded, self.cut, strict=True):
            kept = {member.run.id for member in shown.members}
            lacking = {member.run.model for member in whole.members if member.run.id not in kept}
            wanted = of_groups is None or any(shown is each for each in of_groups)
            models |= lacking if wanted else lacking.intersection(of_models)
            unfolded += [before] if wanted else []
        folded = series_folded(unfolded, [whole for whole, _shown in self.cut])
        return ([NOT_IN_SLICE(models=sorted(models))] if models else []) + folded


def named_in_full(tx: Transaction, query: Q) -> Q:
    """With the benchmark and the metric that it leaves to their defaults, so that both spellings share one page."""

    def usual() -> tuple[str, str]:
        runs = benchmark_runs(tx, query.benchmark, query.tags)
        return runs[0].benchmark, metric_names(runs)[0]

    if query.benchmark and query.metric:
        return query
    benchmark, metric = tx.remembered(("usual metric", query.benchmark, query.tags), usual, lambda _names: 0)
    return query.model_copy(update={"benchmark": benchmark, "metric": query.metric or metric})


def load_board(tx: Transaction, query: LeaderboardQuery) -> Board:
    """Once for all the pages that grow from it."""
    board = named_in_full(tx, query.board)
    return tx.remembered((Board, board), lambda: _board(tx, board), lambda found: found.size_bytes, holds_scores=True)


def _board(tx: Transaction, query: LeaderboardQuery) -> Board:
    runs = benchmark_runs(tx, query.benchmark, query.tags)
    metrics = metric_names(runs)
    metric = query.metric or metrics[0]
    measurements = [weighted(each, query) for each in _measured(tx, runs, metric, query)]
    measurements = [corrected(tx, each) for each in measurements] if query.corrected else measurements
    slicer = Slicer(query.slice_by, query.slice) if query.slice else None
    # Whole runs are grouped, so that a slice cannot hide a difference in their questions.
    groups = group(measurements, query.waivers + saved_waivers(tx, runs[0].benchmark))
    apart = (one.differences_from(other) for one, other in combinations(groups, 2))
    if "aggregation" in query.waive and ["aggregation"] in apart:
        message = _("A mean of items and a mean of subjects never share a ranking. Choose a weighting instead.")
        raise InputError(message, field="waive")
    cut = [(each, _sliced(each, slicer)) for each in fold_each(groups, query)]
    return Board(runs[0].benchmark, metric, metrics, len(runs) - len(measurements), cut, groups)


def benchmark_runs(tx: Transaction, benchmark: str | None, tags: TagFilter = NO_TAGS) -> list[Run]:
    benchmark = benchmark or only_benchmark(tx, tags)
    if benchmark is None:
        raise InputError(_("Choose a benchmark."), field="benchmark")
    runs = find_runs(tx, RunFilter(benchmark=benchmark, tags=tags))
    if not runs and tags.wanted:
        raise NotFound(
            _("No run of the benchmark “{name}” is tagged {tags}.", name=benchmark, tags=", ".join(tags.pairs))
        )
    if not runs:
        raise NotFound(_("No run of the benchmark “{name}” is stored.", name=benchmark))
    return runs


def only_benchmark(tx: Transaction, tags: TagFilter) -> str | None:
    stored = list(benchmark_counts(tx, RunFilter(tags=tags)))
    return stored[0] if len(stored) == 1 else None


def metric_names(runs: Sequence[Run]) -> list[str]:
    """The headline metric of most runs first."""
    headlines = [name for name, _count in Counter(run.headline.name for run in runs).most_common()]
    return list(dict.fromkeys(headlines + [metric.name for run in runs for metric in run.metrics]))


def no_such_metric(runs: Sequence[Run], name: str) -> str:
    return _(
        "No run of {benchmark} has the metric “{name}”. Its metrics are: {metrics}.",
        benchmark=runs[0].benchmark,
        name=name,
        metrics=", ".join(metric_names(runs)),
    )


def groups_of(tx: Transaction, runs: Sequence[Run], metric: str, query: AnalysisQuery) -> list[Group]:
    """The groups of one benchmark's runs, with the query's waivers and those saved for the benchmark."""
    return group(_measured(tx, runs, metric, query), query.waivers + saved_waivers(tx, runs[0].benchmark))


def _measured(tx: Transaction, runs: Sequence[Run], metric: str, query: AnalysisQuery) -> list[Measurement]:
    measurements = measure(tx, runs, metric, errors_fail=query.errors_fail)
    if not measurements:
        raise NotFound(no_such_metric(runs, metric))
    return measurements


def _sliced(whole: Group, slicer: Slicer | None) -> Group:
    if slicer is None:
        return whole
    return Group([cut for member in whole.members if (cut := slicer.of(member))], whole.offered_waivers)
