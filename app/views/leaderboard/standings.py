"""One group's runs in order, with the tests that its ranks, its matrix and every other page come from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from itertools import pairwise as adjacent
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...analysis.alignment import Alignment
from ...analysis.comparability import Group, doubted, partial_notice
from ...analysis.errored import errors_decide
from ...analysis.excerpts import excerpts
from ...analysis.measurements import Measurement, with_errors_failed
from ...analysis.scores import ScoredRun, scored_runs, small_sample_notices
from ...analysis.sentences import step_mark
from ...analysis.statuses import Status
from ...domain.conditions import value_text
from ...domain.items import Floats
from ...domain.language import SOURCE_LANGUAGE, speaking
from ...domain.lazy import cached_property
from ...domain.notices import Notice, ranked
from ...domain.notices.comparing import PROTOCOL_UNSTATED
from ...domain.notices.judging import CORRECTION_CHANGES_RANKS
from ...domain.notices.ranking import NOT_REWEIGHTED
from ...domain.runs import Run
from ...domain.units import Units
from ...stats import Pairwise, RankRange, level_with_first, outcomes, pairwise, rank_ranges
from ...store.cache import Cache
from ..inputs import BYTES_PER_ROW
from .groups import GroupView, Row
from .query import LeaderboardQuery

# The cells grow with the square of the runs, so only those of the best are kept, and laid out.
MATRIX_RUNS = 500

T = TypeVar("T")


class GroupTests(NamedTuple):
    # [i, j] is 1 where run i's row shows it better than run j, −1 where worse, and otherwise 0.
    outcomes: NDArray[np.int8]
    of_the_best: Pairwise
    # Of each run against the next.
    neighbours_p: Floats

    @property
    def size_bytes(self) -> int:
        return self.outcomes.nbytes + 2 * self.of_the_best.p_value.nbytes


@dataclass(frozen=True, eq=False)
class Standing:
    group: Group
    query: LeaderboardQuery
    # Where the pages of one group find each other's scores and tests.
    cache: Cache | None = None

    @property
    def sign(self) -> int:
        return 1 if self.group.members[0].metric.higher_is_better else -1

    @cached_property
    def scored(self) -> dict[Measurement, ScoredRun]:
        """The best score first."""
        runs = self._shared(
            "scores",
            lambda: scored_runs(list(self._in_scope.values()), self.query.inference),
            lambda runs: BYTES_PER_ROW * len(runs),
        )
        scored = dict(zip(self.group.members, runs, strict=True))

        def place(member: Measurement) -> tuple[float, str, str]:
            # Equal means of different items can differ in their last bits.
            return round(-self.sign * (scored[member].score.value or 0), 12), member.run.model, member.run.id

        return {member: scored[member] for member in sorted(scored, key=place)}

    @cached_property
    def ranked(self) -> list[Measurement]:
        """The complete runs that have an interval, the best score first. The matrices below are in this order."""
        complete = set(self.group.complete)
        return [member for member, run in self.scored.items() if member in complete and run.score.has_interval]

    @cached_property
    def aligned(self) -> Alignment:
        return Alignment([self._in_scope[member] for member in self.ranked])

    @cached_property
    def tests(self) -> GroupTests:
        return self._shared("tests", lambda: self._tests(self.aligned), lambda tests: tests.size_bytes)

    @property
    def outcomes(self) -> NDArray[np.int8]:
        return self.tests.outcomes

    @cached_property
    def doubts(self) -> list[Notice]:
        """The group's, and any that only its ranks can show."""
        if self._as_judged:
            # Nobody grades an attempt that errored, so only the judge's scores can show whether errors matter.
            return self._as_judged.doubts
        runs = self.aligned.measurements
        if self.query.errors_fail or len(runs) < 2 or not any(each.errors for each in runs):
            return self.group.doubts

        def ranks_change() -> bool:
            return not np.array_equal(self._tests(Alignment(with_errors_failed(runs))).outcomes, self.outcomes)

        return self.group.doubts + errors_decide(self._shared("errors decide", ranks_change, lambda _flag: 0))

    @property
    def status(self) -> Status:
        return doubted(self.group.status, self.doubts)

    @cached_property
    def _as_judged(self) -> "Standing | None":
        """None unless the group is corrected."""
        members = self.group.members
        if not members[0].is_corrected:
            return None
        return Standing(replace(self.group, members=[each.as_judged for each in members]), self.query, self.cache)

    @cached_property
    def ranks(self) -> dict[str, RankRange]:
        """By run id."""
        return dict(zip((each.run.id for each in self.ranked), rank_ranges(self.outcomes), strict=True))

    def _changed_by_correction(self) -> list[Notice]:
        judged = self._as_judged
        moved = [
            each.run for each in self.ranked if judged and judged.ranks.get(each.run.id) != self.ranks[each.run.id]
        ]
        return [CORRECTION_CHANGES_RANKS(models=list(dict.fromkeys(run.model for run in moved)))] if moved else []

    @cached_property
    def _in_scope(self) -> dict[Measurement, Measurement]:
        these_items = self.query.these_items
        return {each: replace(each, these_items=True) if these_items else each for each in self.group.members}

    def _shared(self, name: str, compute: Callable[[], T], size_bytes: Callable[[T], int]) -> T:
        if self.cache is None:
            return compute()
        # The group stands for these two, whether the address names them or not.
        options = self.query.board.model_copy(update={"benchmark": None, "metric": None})
        return self.cache.through((name, self.group.fingerprint, options), compute, size_bytes)

    def _tests(self, aligned: Alignment) -> GroupTests:
        if len(self.ranked) < 2:
            tests = Pairwise(np.zeros((len(self.ranked),) * 2), np.full((len(self.ranked),) * 2, np.nan))
        else:
            tests = pairwise(aligned.pairable_samples, aligned.paired, self.query.inference)
        if self.query.these_items:
            # Each score is on its run's own items, so only runs with the same ones can be told apart.
            codes: dict[bytes, int] = {}
            kinds = np.array([codes.setdefault(each.tobytes(), len(codes)) for each in aligned.scored_places])
            tests.p_value[kinds[:, None] != kinds] = np.nan
        best = slice(MATRIX_RUNS), slice(MATRIX_RUNS)
        return GroupTests(
            outcomes(tests, self.query.inference.alpha, self.sign > 0, self.query.simultaneous),
            Pairwise(tests.difference[best].copy(), tests.p_value[best].copy()),
            tests.p_value.diagonal(1).copy(),
        )

    @cached_property
    def level_with_leader(self) -> list[Measurement]:
        """The ranked runs that are not shown to be worse than the first."""
        return list(compress(self.ranked, level_with_first(self.outcomes)))

    def view(self, among: Sequence[Group] = ()) -> GroupView:
        """`among` are all the groups on the page, of which the first is the one to differ from."""
        shown, first = self.group, self.group.members[0]
        notices = self.doubts + self.small_sample() + self._not_reweighted() + self._changed_by_correction()
        if shown.source_bound and any(other.members[0].run.source != first.run.source for other in among):
            notices.append(PROTOCOL_UNSTATED())
        return GroupView(
            status=self.status,
            conditions={key: values[0] for key, values in shown.values.items() if len(values) == 1},
            waived_values={key: values for key, values in shown.values.items() if len(values) > 1},
            waivers=shown.waivers,
            unknown=shown.unknown,
            settings=shown.settings.open,
            differing=shown.differences_from(among[0]) if among and shown is not among[0] else [],
            source=_source_name([member.run for member in shown.members]) if shown.source_bound else None,
            units=Units.of(first.metric),
            notices=ranked(notices),
            rows=self._shared("rows", self._rows, lambda rows: BYTES_PER_ROW * len(rows)),
        )

    def _rows(self) -> list[Row]:
        marks = _marks(self.group)
        rows = {
            member: Row(**vars(run), mark=marks.get(member), cost=member.run.cost, tokens=member.run.tokens)
            for member, run in self.scored.items()
        }
        expected = self.group.expected_items
        for member, row in rows.items():
            if notice := partial_notice(member, expected):
                row.notices = [notice, *row.notices]
        if self.ranked:
            for member in self.ranked:
                rows[member].rank = self.ranks[member.run.id]
            for member in self.level_with_leader:
                rows[member].level_with_leader = True
        return sorted(rows.values(), key=lambda row: row.rank is None)

    def small_sample(self) -> list[Notice]:
        for above, below in adjacent(self.ranked):
            gap = (self.scored[above].score.value or 0) - (self.scored[below].score.value or 0)
            if notices := small_sample_notices(gap, (above.n, below.n), above.metric.bounds):
                return notices
        return []

    def _not_reweighted(self) -> list[Notice]:
        wanted, found = self.query.weighting, self.group.values.get("aggregation")
        return (
            [NOT_REWEIGHTED()] if wanted and not self.query.within_one_subject and found != [wanted.aggregation] else []
        )


def _marks(group: Group) -> dict[Measurement, str]:
    """For several runs of one model, the first thing that tells them all apart. For a lone one, its step."""
    by_model = defaultdict(list)
    for member in group.members:
        by_model[member.run.model].append(member)
    marks: dict[Measurement, str] = {}
    # Marks are stored with a share, and so are in one language.
    with speaking(SOURCE_LANGUAGE):
        for alike in by_model.values():
            if len(alike) == 1 and (step := step_mark(alike[0].run.model, alike[0].run.step)):
                marks[alike[0]] = step
            elif len(alike) > 1:
                telling = next(texts for texts in _descriptions(group, alike) if len(set(texts) - {""}) == len(alike))
                marks.update(zip(alike, telling, strict=True))
    return marks


def _descriptions(group: Group, alike: Sequence[Measurement]) -> Iterator[list[str]]:
    runs = [member.run for member in alike]
    steps = [step_mark(run.model, run.step) for run in runs]
    yield steps
    for key in group.waived:
        yield [f"{key}={text}" for text in excerpts([value_text(each.conditions.get(key)) for each in alike])]
    yield [run.reported_by or "" for run in runs]
    yield [", ".join(filter(None, (run.series, step))) for run, step in zip(runs, steps, strict=True)]
    for key in sorted(key for key in runs[0].recorded if "seed" in key):
        yield [f"{key}={run.recorded[key]}" if key in run.recorded else "" for run in runs]
    yield [f"{run.measured_at:%Y-%m-%d}" for run in runs]
    yield [f"{run.measured_at:%Y-%m-%d %H:%M}" for run in runs]
    yield excerpts([run.files[0].name if run.files else "" for run in runs])
    yield [run.id for run in runs]


def _source_name(runs: Sequence[Run]) -> str:
    if runs[0].pipeline and not runs[0].same_as:
        return runs[0].pipeline
    first, *more = sorted({run.files[0].name for run in runs if run.files}) or [runs[0].import_id]
    return runs[0].reported_by or (f"{first} (+{len(more)})" if more else first)
