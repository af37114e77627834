"""A benchmark's runs, ranked within groups that were measured the same way."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise as adjacent

from pydantic import BaseModel, Field

from ..domain.conditions import ConditionValue
from ..domain.errors import InputError, NotFound
from ..domain.language import _, ngettext
from ..domain.notices import Notice, ranked
from ..domain.notices.comparing import PROTOCOL_UNSTATED, SMALL_SAMPLE
from ..domain.runs import Run
from ..domain.units import Units
from ..domain.waivers import Waiver
from ..stats import Inference, RankRange, pairwise, rank_ranges, separations
from ..store.database import Transaction
from ..store.runs import RunFilter, benchmark_counts, find_runs
from ..store.waivers import saved_waivers
from .alignment import Alignment
from .comparability import Group, Status, group, partial_notice
from .measurements import Measurement, measure
from .queries import AnalysisQuery, Name
from .scores import ScoredRun, is_small_claim, scored_run
from .views import View

BYTES_PER_ROW = 4000
NAMED_AT_MOST = 3


class LeaderboardQuery(AnalysisQuery):
    benchmark: Name | None = Field(None, description="May be left out while only one is stored.")
    metric: Name | None = Field(None, description="By default, the headline metric of most runs.")


class Row(ScoredRun):
    rank: RankRange | None = None
    # Ranked, and not shown to be worse than the run with the best score.
    level_with_leader: bool = False


class GroupView(BaseModel):
    status: Status
    # A waived condition with several values is listed under `waived_values` instead.
    conditions: dict[str, ConditionValue | None]
    waived_values: dict[str, list[ConditionValue | None]]
    waivers: list[Waiver]
    unknown: list[str]
    # What keeps this group apart from the first.
    differing: list[str]
    # Who reported the runs, or the file that they came in, where that is part of the group.
    source: str | None
    units: Units
    notices: list[Notice]
    rows: list[Row]

    @property
    def summary(self) -> str:
        """Who cannot be separated from the leader."""
        ranked_rows = [row for row in self.rows if row.rank]
        if len(ranked_rows) < 2:
            alone = _("One run, with nothing measured the same way to rank it against.")
            return alone if len(self.rows) == 1 else _("No ranking: that takes two complete runs with intervals.")
        leader, *level = [row.model for row in ranked_rows if row.level_with_leader]
        if not level:
            sentence = _("{leader} leads, and is separated from every other run.", leader=leader)
        elif len(level) <= NAMED_AT_MOST:
            sentence = _(
                "{leader} has the best score, but cannot be separated from {others}.",
                leader=leader,
                others=", ".join(level),
            )
        else:
            sentence = ngettext(
                "{leader} has the best score, but cannot be separated from {count:,} other run.",
                "{leader} has the best score, but cannot be separated from {count:,} other runs.",
                len(level),
                leader=leader,
            )
        return _("Provisional: {sentence}", sentence=sentence) if self.status is Status.UNVERIFIED else sentence


class Leaderboard(View):
    benchmark: str
    metric: str
    metrics: list[str]
    query: LeaderboardQuery
    groups: list[GroupView]

    @property
    def run_ids(self) -> list[str]:
        return [row.run_id for each in self.groups for row in each.rows]

    @property
    def has_errors(self) -> bool:
        return any(row.counts.errors for each in self.groups for row in each.rows)

    @property
    def title(self) -> str:
        return _("{benchmark} leaderboard", benchmark=self.benchmark)

    @property
    def summary(self) -> str:
        if len(self.groups) == 1:
            return self.groups[0].summary
        return _(
            "These runs were measured in {count:,} different ways, and are ranked only within each. "
            "In the largest group: {finding}",
            count=len(self.groups),
            finding=self.groups[0].summary,
        )


def leaderboard(tx: Transaction, query: LeaderboardQuery) -> Leaderboard:
    return tx.remembered(query, lambda: _build(tx, query), lambda board: BYTES_PER_ROW * len(board.run_ids))


def benchmark_runs(tx: Transaction, benchmark: str | None) -> list[Run]:
    if benchmark is None:
        stored = list(benchmark_counts(tx, RunFilter()))
        if len(stored) != 1:
            raise InputError(_("Choose a benchmark."), field="benchmark")
        benchmark = stored[0]
    runs = find_runs(tx, RunFilter(benchmark=benchmark))
    if not runs:
        raise NotFound(_("No run of the benchmark “{name}” is stored.", name=benchmark))
    return runs


def metric_names(runs: Sequence[Run]) -> list[str]:
    """The headline metric of most runs first."""
    headlines = [name for name, _count in Counter(run.headline.name for run in runs).most_common()]
    return list(dict.fromkeys(headlines + [metric.name for run in runs for metric in run.metrics]))


def groups_of(tx: Transaction, runs: Sequence[Run], metric: str, query: AnalysisQuery) -> list[Group]:
    """The groups of one benchmark's runs, with the query's waivers and those saved for the benchmark."""
    measurements = measure(tx, runs, metric, errors_fail=query.errors == "fail")
    if not measurements:
        message = _(
            "No run of {benchmark} has the metric “{name}”. Its metrics are: {metrics}.",
            benchmark=runs[0].benchmark,
            name=metric,
            metrics=", ".join(metric_names(runs)),
        )
        raise NotFound(message)
    return group(measurements, query.waivers + saved_waivers(tx, runs[0].benchmark))


def _build(tx: Transaction, query: LeaderboardQuery) -> Leaderboard:
    runs = benchmark_runs(tx, query.benchmark)
    metrics = metric_names(runs)
    metric = query.metric or metrics[0]
    groups = groups_of(tx, runs, metric, query)
    return Leaderboard(
        benchmark=runs[0].benchmark,
        metric=metric,
        metrics=metrics,
        query=query.model_copy(update={"benchmark": runs[0].benchmark, "metric": metric}),
        groups=[_group_view(each, groups, query.inference) for each in groups],
    )


def _group_view(shown: Group, groups: Sequence[Group], inference: Inference) -> GroupView:
    first = shown.members[0]
    sign = -1 if first.metric.higher_is_better else 1
    rows = {member: Row(**dict(scored_run(member, inference))) for member in shown.members}
    order = sorted(rows, key=lambda member: (sign * (rows[member].score.value or 0), member.run.model, member.run.id))
    for member in order:
        if notice := partial_notice(member, shown.expected_items):
            rows[member].notices.insert(0, notice)
    complete = set(shown.complete)
    rankable = [member for member in order if member in complete and rows[member].score.has_interval]
    _rank(rankable, rows, inference)

    notices = shown.doubts + _small_sample(rankable, rows)
    if shown.source_bound and len(groups) > 1:
        notices.append(PROTOCOL_UNSTATED())
    return GroupView(
        status=shown.status,
        conditions={key: values[0] for key, values in shown.values.items() if len(values) == 1},
        waived_values={key: values for key, values in shown.values.items() if len(values) > 1},
        waivers=shown.waivers,
        unknown=shown.unknown,
        differing=[] if shown is groups[0] else shown.differences_from(groups[0]),
        source=_source_name(first.run) if shown.source_bound else None,
        units=Units.of(first.metric),
        notices=ranked(notices),
        rows=sorted((rows[member] for member in order), key=lambda row: row.rank is None),
    )


def _rank(members: Sequence[Measurement], rows: dict[Measurement, Row], inference: Inference) -> None:
    """`members` come best score first."""
    if not members:
        return
    aligned = Alignment(members)
    tests = pairwise(aligned.samples, aligned.paired, inference)
    higher_is_better = members[0].metric.higher_is_better
    behind = tests.difference[:, 0] * (1 if higher_is_better else -1) < 0
    shown_worse = separations(tests, inference.alpha)[:, 0] & behind
    for member, rank, worse in zip(
        members, rank_ranges(tests, inference.alpha, higher_is_better), shown_worse, strict=True
    ):
        rows[member].rank = rank
        rows[member].level_with_leader = not worse


def _small_sample(members: Sequence[Measurement], rows: dict[Measurement, Row]) -> list[Notice]:
    for above, below in adjacent(members):
        gap = (rows[above].score.value or 0) - (rows[below].score.value or 0)
        n = min(filter(None, (above.n, below.n)), default=None)
        if is_small_claim(gap, n, above):
            return [SMALL_SAMPLE(n=n)]
    return []


def _source_name(run: Run) -> str:
    return run.reported_by or (run.files[0].name if run.files else run.import_id)
