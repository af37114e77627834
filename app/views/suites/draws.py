"""What a part draws on: one group, and in it one run for each model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import Field

from ...analysis.choosing import by_model, latest_complete
from ...analysis.comparability import Group, group
from ...analysis.folding import FoldQuery, fold_together, series_folded
from ...analysis.measurements import Measurement, measure, with_errors_failed
from ...analysis.queries import AnalysisQuery
from ...analysis.shared_questions import question_overlap
from ...domain.items import Floats
from ...domain.lazy import cached_property
from ...domain.metrics import UNIT, Bounds, MetricKind
from ...domain.notices import Notice
from ...domain.notices.suites import (
    PART_ARCHIVED,
    PART_ELSEWHERE,
    PART_EMPTY,
    PART_IS_A_SHARE,
    PART_MISSING,
    PART_MOVED,
    PART_OUT_OF_RANGE,
    PART_PARTIAL,
    PART_RENAMED,
    PART_SD_TOO_LARGE,
    PART_UNBOUNDED,
)
from ...domain.suites import Part, Suite
from ...store.database import Transaction
from ...store.runs import RunFilter, find_runs, get_runs
from ..inputs import HIDDEN, Context, Inputs
from ..leaderboard import groups_of
from ..sizes import check_suite_size
from .assumptions import assuming

PERCENT: Bounds = (0.0, 100.0)


@dataclass(frozen=True, eq=False)
class Draw:
    part: Part
    # On the part's range. None where its runs are gone.
    group: Group | None
    # Each model's runs in the group, the latest last.
    tries: dict[str, list[Measurement]]
    # Why the part gives no model a score.
    problem: Notice | None = None
    # Between all the suite's parts, where some share their questions.
    overlap: Floats | None = None

    @cached_property
    def stated(self) -> dict[str, Measurement]:
        """Each model's latest complete run, as it is stored."""
        return dict(sorted(latest_complete(self.group).items())) if self.group and not self.problem else {}

    @cached_property
    def used(self) -> dict[str, Measurement]:
        """The same runs, with the part's assumptions."""
        return {model: assuming(each, self.part.assumed_n, self.part.assumed_sd) for model, each in self.stated.items()}

    @property
    def run_ids(self) -> list[str]:
        return [each.run.id for its in self.tries.values() for each in its]

    def need(self, model: str) -> Notice | None:
        """What keeps this model from having the part."""
        if self.problem or self.group is None or model in self.stated:
            return self.problem
        names = {"model": model, "benchmark": self.part.benchmark, "metric": self.part.metric}
        if model in self.tries:
            return PART_PARTIAL(**names, scored=self.tries[model][-1].n or 0, expected=self.group.expected_items)
        return PART_MISSING(**names)


class SuiteContext(Context):
    # It names no account, and remembers only the first run of each group.
    suite: Suite
    # On parts that have moved to another group, and series that are folded.
    notices: list[Notice] = Field(default_factory=list)

    def naming_only(self, run_ids: Collection[str]) -> Self:
        pins = {benchmark: its[0] for benchmark, its in self.suite.known_runs.items() if its}
        parts = [
            part
            if part.group in (None, *run_ids)
            else part.model_copy(update={"group": pins.get(part.benchmark, HIDDEN)})
            for part in self.suite.parts
        ]
        return self.model_copy(update={"suite": self.suite.model_copy(update={"parts": parts})})


def load_suite(
    tx: Transaction, suite: Suite, query: AnalysisQuery, models: Collection[str] = ()
) -> Inputs[SuiteContext]:
    """Each part's group, unless its runs are gone. With `models`, only theirs."""
    found = [part_groups(tx, part, suite.known_runs.get(part.benchmark, []), query) for part in suite.parts]
    whole = [_of_models(chosen, models) for chosen, _others in found if chosen]
    groups = fold_together(whole, query) if isinstance(query, FoldQuery) and not models else whole
    check_suite_size(groups)
    first_runs = {each.members[0].run.benchmark: [each.members[0].run.id] for each in groups}
    shown = suite.model_copy(update={"known_runs": first_runs, "updated_by": None})
    moved = [notice for part, its in zip(suite.parts, found, strict=True) for notice in _moves(tx, suite, part, *its)]
    context = SuiteContext(suite=shown, notices=moved + series_folded(whole, groups))
    if models:
        return Inputs(groups, context)
    on_the_page = {member.run.model for each in groups for member in each.members}
    notices = [
        notice
        for part, (chosen, others) in zip(suite.parts, found, strict=True)
        if others or _is_missing_runs(suite, part, chosen)
        for notice in _whereabouts(tx, suite, draw(part, chosen), others, on_the_page)
    ]
    return Inputs(groups, context, {"whereabouts": notices})


def _is_missing_runs(suite: Suite, part: Part, chosen: Group | None) -> bool:
    present = {each.run.id for each in chosen.members} if chosen else set()
    return not present.issuperset(suite.known_runs.get(part.benchmark, []))


def draws_of(inputs: Inputs[SuiteContext]) -> list[Draw]:
    groups = {each.members[0].run.benchmark: each for each in inputs.groups}
    draws = [draw(part, groups.get(part.benchmark)) for part in inputs.context.suite.parts]
    overlap = question_overlap([list(each.stated.values()) for each in draws]).likely
    return draws if overlap is None else [replace(each, overlap=overlap) for each in draws]


def with_failures(draws: Sequence[Draw]) -> list[Draw] | None:
    """With errors counted as failures, for the same runs. None where no error was left out."""
    if not any(each.errors and not each.errors_fail for drawn in draws for each in drawn.stated.values()):
        return None

    def failed(drawn: Draw) -> Draw:
        members = with_errors_failed(list(drawn.stated.values()))
        return replace(drawn, group=drawn.group and replace(drawn.group, members=members))

    return list(map(failed, draws))


def part_groups(
    tx: Transaction, part: Part, known: Sequence[str], query: AnalysisQuery
) -> tuple[Group | None, list[Group]]:
    """The part's own and the benchmark's others. `known` are the ids of runs that were in the part's group."""
    groups = candidate_groups(tx, part.benchmark, part.metric or "", query)
    found = next(iter(groups), None) if part.group is None else remembered_group(tx, groups, known or [part.group])
    return found, [each for each in groups if each is not found]


def _moves(tx: Transaction, suite: Suite, part: Part, chosen: Group | None, others: Sequence[Group]) -> list[Notice]:
    if part.group or not chosen or not others:
        return []
    when_saved = remembered_group(tx, [chosen, *others], suite.known_runs.get(part.benchmark, []))
    if when_saved is None or when_saved is chosen:
        return []
    return [PART_MOVED(benchmark=part.benchmark, conditions=chosen.differences_from(when_saved))]


def _of_models(whole: Group, models: Collection[str]) -> Group:
    members = [each for each in whole.members if each.run.model in models]
    return Group(members, whole.offered_waivers, whole.expected_items) if members else whole


def draw(part: Part, found: Group | None) -> Draw:
    if found is None:
        return Draw(part, None, {}, PART_EMPTY(benchmark=part.benchmark, metric=part.metric))
    is_share = any(each.metric.kind is MetricKind.PROPORTION for each in found.members)
    # A share is shown as a percentage, so that is how people write its range.
    bounds = UNIT if is_share and part.range == PERCENT else part.range or _usual_range(found)
    misfit = is_share and bounds != UNIT
    ranged = replace(found, members=[each if misfit else _on_range(each, bounds) for each in found.members])
    drawn = Draw(part, ranged, dict(sorted(by_model(ranged.members).items())))
    problem = PART_IS_A_SHARE(benchmark=part.benchmark, metric=part.metric) if misfit else _range_problem(drawn, bounds)
    return replace(drawn, problem=problem)


def candidate_groups(tx: Transaction, benchmark: str, metric: str, query: AnalysisQuery) -> list[Group]:
    runs = find_runs(tx, RunFilter(benchmark=benchmark, tags=query.tags))
    return groups_of(tx, runs, metric, query) if any(run.metric(metric) for run in runs) else []


def remembered_group(tx: Transaction, groups: Sequence[Group], known: Sequence[str]) -> Group | None:
    """The one that holds most of the known runs or, if all were archived, the one that they would join."""
    wanted = set(known)
    held = [sum(each.run.id in wanted for each in candidate.members) for candidate in groups]
    if any(held):
        return groups[held.index(max(held))]
    archived = sorted((run for run in get_runs(tx, known).values() if run.archived), key=lambda run: run.id)
    for candidate in groups:
        member = candidate.members[0]
        for former in measure(tx, archived, member.metric.name):
            if len(group([member, former], candidate.offered_waivers)) == 1:
                return candidate
    return None


def _usual_range(found: Group) -> Bounds | None:
    """A total needs a range for each part, so here one that all the scores happen to fit will do."""
    ranges = {each.metric.bounds or each.metric.guessed_bounds for each in found.members}
    return ranges.pop() if len(ranges) == 1 else None


def _on_range(measurement: Measurement, bounds: Bounds | None) -> Measurement:
    """Unlike `with_bounds`, this keeps the metric's kind: a range does not make a corpus metric a mean of items."""
    if bounds == measurement.metric.bounds:
        return measurement
    if measurement.metric.guessed_bounds:
        return measurement.with_bounds(bounds)
    return replace(measurement, metric=measurement.metric.model_copy(update={"bounds": bounds}))


def _range_problem(drawn: Draw, bounds: Bounds | None) -> Notice | None:
    part = drawn.part
    if bounds is None:
        return PART_UNBOUNDED(benchmark=part.benchmark, metric=part.metric)
    low, high = bounds
    for model, each in drawn.stated.items():
        if each.stored and each.stored.are_passes_and_failures and low <= 0 and high >= 1:
            continue
        values = each.stored.values if each.stored else np.array([each.sample.moments.mean])
        outside = values[(values < low) | (values > high)]
        if len(outside):
            return PART_OUT_OF_RANGE(model=model, score=float(outside[0]), benchmark=part.benchmark, low=low, high=high)
    if part.assumed_sd and part.assumed_sd > (high - low) / 2:
        return PART_SD_TOO_LARGE(benchmark=part.benchmark, low=low, high=high, sd=part.assumed_sd)
    return None


def _whereabouts(
    tx: Transaction, suite: Suite, drawn: Draw, others: Sequence[Group], models: Collection[str]
) -> Iterator[Notice]:
    """Where the runs that the suite lacks have gone. `models` are those on the page."""
    benchmark = drawn.part.benchmark
    absent = set(suite.known_runs.get(benchmark, [])).difference(drawn.run_ids)
    lost = [run for run in get_runs(tx, absent).values() if run.model not in drawn.tries]
    if names := sorted({run.benchmark for run in lost if not run.archived} - {benchmark}):
        yield PART_RENAMED(benchmark=benchmark, names=names)
    if archived := sorted({run.model for run in lost if run.archived}):
        yield PART_ARCHIVED(benchmark=benchmark, models=archived)
    for other in others:
        elsewhere = sorted({each.run.model for each in other.members}.intersection(models) - set(drawn.stated))
        if elsewhere and drawn.group and not drawn.problem:
            yield PART_ELSEWHERE(benchmark=benchmark, models=elsewhere, conditions=other.differences_from(drawn.group))
