"""All of one model's runs, and how far its score moves on each benchmark that measured it in several ways."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import Field

from ...analysis.comparability import Group, among_peers, partial_notice
from ...analysis.measurements import measure_each
from ...analysis.queries import AnalysisQuery, Name
from ...analysis.scores import ScoredRun, scored_run
from ...analysis.statuses import Status, weakest
from ...domain.conditions import CORE_KEYS, ConditionValue
from ...domain.errors import NotFound
from ...domain.language import _, ngettext
from ...domain.runs import Run
from ...domain.units import Units
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs, larger_runs
from ...store.waivers import waivers_by_benchmark
from ..inputs import Context, Inputs, live_view
from ..leaderboard.boards import benchmark_runs, groups_of, metric_names
from ..leaderboard.query import LeaderboardQuery
from ..leaderboard.standings import Standing
from ..sizes import check_rankable
from ..view import View
from .effects import Effects, effects, linked


class ModelQuery(AnalysisQuery):
    name: Name = Field(description="The model's name, as its runs spell it.")


class ModelContext(Context):
    # How many of the groups are the model's own runs, one in each. The rest are the setups that it was measured in.
    runs: int


class ModelRun(ScoredRun):
    """By its headline metric."""

    units: Units
    conditions: dict[str, ConditionValue | None]


class ModelView(View):
    name: str
    query: ModelQuery
    # The widest spread, as a share of its metric's range, first.
    benchmarks: list[Effects]
    runs: list[ModelRun]
    # Of comparing the model's scores across setups. None where no benchmark has two.
    status: Status | None

    @property
    def run_ids(self) -> list[str]:
        """With the other models' runs that the gaps between models come from."""
        beside = [run_id for each in self.benchmarks for run_id in each.run_ids]
        return list(dict.fromkeys([run.run_id for run in self.runs] + beside))

    @property
    def named_run_ids(self) -> list[str]:
        return [run.run_id for run in self.runs]

    @property
    def metrics_by_run(self) -> dict[str, str]:
        compared = {run_id: each.units.metric for each in self.benchmarks for run_id in each.run_ids}
        return {run.run_id: run.units.metric for run in self.runs} | compared

    @property
    def has_errors(self) -> bool:
        return any(run.counts.errors for run in self.runs)

    @property
    def title(self) -> str:
        return _("{model}: runs and conditions", model=self.name)

    @property
    def summary(self) -> str:
        if self.benchmarks:
            return self.benchmarks[0].finding()
        return ngettext(
            "{count:,} run, and no benchmark measured in two ways.",
            "{count:,} runs, and no benchmark measured in two ways.",
            len(self.runs),
        )


def model_view(tx: Transaction, query: ModelQuery) -> ModelView:
    return live_view(tx, query, load_model, compute_model)


def load_model(tx: Transaction, query: ModelQuery) -> Inputs[ModelContext]:
    by_benchmark: dict[str, list[Run]] = {}
    for run in sorted(find_runs(tx, RunFilter(model=query.name, tags=query.tags)), key=lambda run: run.benchmark):
        by_benchmark.setdefault(run.benchmark, []).append(run)
    if not by_benchmark:
        raise NotFound(_("No run of the model “{name}” is stored.", name=query.name))
    own = _each_alone(tx, by_benchmark, query)
    setups = [group for runs in by_benchmark.values() for group in _setups(tx, runs, query)]
    check_rankable(setups)
    return Inputs(own + setups, ModelContext(runs=len(own)))


def compute_model(inputs: Inputs[ModelContext], query: ModelQuery) -> ModelView:
    ranking = LeaderboardQuery.model_validate(query.model_dump(exclude={"name"}))
    setups = groupby(inputs.groups[inputs.context.runs :], lambda group: group.members[0].run.benchmark)
    standings = ([Standing(group, ranking, inputs.cache) for group in groups] for _benchmark, groups in setups)
    found = [effects(its, query.name) for its in standings]
    return ModelView(
        name=query.name,
        query=query,
        status=weakest(each.status for each in found) if found else None,
        benchmarks=sorted(found, key=_share_of_range, reverse=True),
        runs=[_model_run(alone, query) for alone in inputs.groups[: inputs.context.runs]],
    )


def _setups(tx: Transaction, runs: Sequence[Run], query: ModelQuery) -> list[Group]:
    """On the metric that most of these runs have."""
    if len(runs) < 2:
        return []
    metric = max(metric_names(runs), key=lambda name: sum(run.metric(name) is not None for run in runs))
    return linked(groups_of(tx, benchmark_runs(tx, runs[0].benchmark, query.tags), metric, query), query.name)


def _each_alone(tx: Transaction, by_benchmark: dict[str, list[Run]], query: ModelQuery) -> list[Group]:
    saved = waivers_by_benchmark(tx, by_benchmark)
    runs = [run for its in by_benchmark.values() for run in its]
    peers = larger_runs(tx, runs, query.tags)
    return [
        among_peers([each], peers[each.run.benchmark], query.waivers + saved[each.run.benchmark])
        for each in measure_each(tx, [(run, run.headline) for run in runs], query.errors_fail)
    ]


def _model_run(alone: Group, query: ModelQuery) -> ModelRun:
    [measurement] = alone.members
    scored = scored_run(measurement, query.inference)
    if partial := partial_notice(measurement, alone.expected_items):
        scored.notices.insert(0, partial)
    conditions = dict.fromkeys(CORE_KEYS) | measurement.conditions
    return ModelRun(**dict(scored), units=Units.of(measurement.metric), conditions=conditions)


def _share_of_range(found: Effects) -> float:
    bounds = found.units.bounds
    return found.models[0].spread / (bounds[1] - bounds[0]) if bounds else 0.0
