"""Whether scores may be compared. Every page, chart, export and command obeys what is decided here."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from pydantic import BaseModel, TypeAdapter

from ..domain.conditions import (
    CORE_KEYS,
    HARNESS_OPTIONS,
    ITEM_WEIGHTED,
    NOT_SET,
    SUBJECT_WEIGHTED,
    ConditionValue,
    as_compared,
    in_display_order,
)
from ..domain.grades import CORRECTION, JUDGE
from ..domain.items import ItemScores
from ..domain.lazy import cached_property
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.metrics import Metric
from ..domain.notices import Notice
from ..domain.notices.comparing import (
    CONDITIONS_DIFFER,
    CONFOUNDED,
    ERRORS_NOT_COUNTED,
    ITEMS_DIFFER,
    NOT_THE_SAME_TEST,
    PARTIAL_RUN,
    PROTOCOL_UNSTATED,
    QUESTIONS_DIFFER,
    SETTINGS_DIFFER,
    UNKNOWN_CONDITIONS,
    VARY_WITHOUT_DIFFERENCE,
    WEIGHTINGS_DIFFER,
)
from ..domain.notices.judging import CORRECTION_DIFFERS, JUDGE_VARIED
from ..domain.runs import Run
from ..domain.text import digest
from ..domain.waivers import Waiver, pipeline_waivers
from .alignment import attempted_the_same, different_questions
from .conflicts import mixes_weightings, same_scale, without_conflicts
from .measurements import Measurement, on_one_range
from .pass_at_k import metric_named
from .statuses import Status, weakest
from .unclassified import DifferingSettings, differing_settings

# A run that scored less than this share of its group's items is partial.
COMPLETE_SHARE = 0.9
# In memory, with its run and without its scores.
BYTES_PER_MEMBER = 9000
_RUNS = TypeAdapter(list[Run])


class ConditionState(StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    UNKNOWN = "unknown"
    WAIVED = "waived"
    VARIED = "varied"


class ConditionPair(BaseModel):
    key: str
    base: ConditionValue | None
    new: ConditionValue | None
    state: ConditionState


@dataclass(frozen=True)
class Assessment:
    status: Status
    # Whether a verdict, a difference's interval, a p-value or a shared rank may be shown.
    allows_verdict: bool
    conditions: list[ConditionPair]
    differing: list[str]
    unknown: list[str]
    # Unclassified settings that differ, and were neither waived nor varied.
    settings: list[str]
    varied: list[str]
    waivers: list[Waiver]
    notices: list[Notice]

    def doubting(self, doubts: Sequence[Notice]) -> "Assessment":
        """With what only the scores could show."""
        return replace(self, status=doubted(self.status, doubts), notices=[*self.notices, *doubts])


def doubted(status: Status, doubts: Sequence[Notice]) -> Status:
    return weakest([status, Status.UNVERIFIED]) if doubts else status


def uncounted_errors(measurements: Sequence[Measurement]) -> list[Notice]:
    """Errors were to count as failures, and could not."""
    uncounted = any(each.errors_fail and each.errors and not each.counts_errors for each in measurements)
    if not uncounted or as_in_1_0(MethodChange.ERRORS):
        return []
    return [ERRORS_NOT_COUNTED(metric=measurements[0].metric.name)]


class WholeRuns(BaseModel):
    """What two compared scores cannot show by themselves."""

    # Of the largest stored run in their groups: a run is partial by that.
    expected_items: int = 0
    # Found on the whole runs, where a slice of them is compared. A slice hides no difference between the runs.
    notices: list[Notice] = []


def assess(
    base: Measurement,
    new: Measurement,
    waivers: Sequence[Waiver] = (),
    vary: Sequence[str] = (),
    whole: WholeRuns | None = None,
) -> Assessment:
    whole = whole or WholeRuns()
    one_model = base.run.model == new.run.model
    pairs = _side_by_side(base, new, waivers, vary)
    unrecorded = [
        pair.key for pair in pairs if (pair.state, pair.base, pair.new) == (ConditionState.UNKNOWN, None, None)
    ]
    by_pipeline = pipeline_waivers([base.run, new.run], [key for key in unrecorded if key not in vary])
    for pair in pairs:
        if any(waiver.key == pair.key for waiver in by_pipeline):
            pair.state = ConditionState.WAIVED
    by_state = {state: [pair.key for pair in pairs if pair.state is state] for state in ConditionState}
    unchanged = [key for key in vary if key in by_state[ConditionState.SAME]]
    confounded = [] if one_model else [key for key in vary if key not in unchanged]
    changed = [key for key in by_state[ConditionState.DIFFERS] if key not in confounded]
    unknown = [key for key in by_state[ConditionState.UNKNOWN] if key not in confounded]
    other_test = ["benchmark"] * (base.run.benchmark != new.run.benchmark)
    other_test += ["metric"] * (not same_scale(base, new))
    beyond = [notice for notice in whole.notices if notice.code == QUESTIONS_DIFFER.code]
    questions = [] if other_test else beyond or _question_notices(base, new)

    mixes_corrections = base.is_corrected != new.is_corrected
    invalid = [NOT_THE_SAME_TEST(conditions=other_test)] if other_test else []
    invalid += [CONFOUNDED(conditions=confounded)] if confounded else []
    invalid += [CONDITIONS_DIFFER(conditions=changed)] if changed else []
    invalid += [WEIGHTINGS_DIFFER()] if mixes_weightings(base, new) else []
    invalid += [CORRECTION_DIFFERS()] * mixes_corrections + questions
    unstated = not (base.run.protocol_stated and new.run.protocol_stated) and base.run.source != new.run.source
    doubts = [PROTOCOL_UNSTATED()] if unstated else []
    doubts += [UNKNOWN_CONDITIONS(conditions=unknown)] if unknown else []
    settings, waived_settings = differing_settings([base.run, new.run], waivers)
    settings = [name for name in settings if name not in vary]
    if not invalid:
        doubts += [SETTINGS_DIFFER(settings=settings)] if settings else []
        doubts += _item_doubts([base, new], whole)

    waived = by_state[ConditionState.WAIVED] + waived_settings
    return Assessment(
        status=_status(bool(invalid), bool(doubts), bool(waived)),
        allows_verdict=not invalid and not unstated,
        conditions=pairs,
        differing=other_test
        + in_display_order({*confounded, *changed})
        + ["questions"] * bool(questions)
        + [CORRECTION] * mixes_corrections,
        unknown=unknown,
        settings=settings,
        varied=by_state[ConditionState.VARIED],
        waivers=[waiver for waiver in waivers if waiver.values is None or waiver.key in waived] + by_pipeline,
        notices=invalid
        + doubts
        + ([VARY_WITHOUT_DIFFERENCE(conditions=unchanged)] if unchanged else [])
        + [JUDGE_VARIED()] * (JUDGE in by_state[ConditionState.VARIED]),
    )


@dataclass(frozen=True)
class Group:
    """Runs of one benchmark and metric that may share a ranking: `assess` allows a verdict on any two of them."""

    members: list[Measurement]
    offered_waivers: Sequence[Waiver]
    # The items of the largest run, where that is not among the members.
    least_expected: int = 0

    @cached_property
    def expected_items(self) -> int:
        return max(self.least_expected, *(member.metric.attempted for member in self.members))

    @property
    def size_bytes(self) -> int:
        return sum(BYTES_PER_MEMBER + (each.stored.size_bytes if each.stored else 0) for each in self.members)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same inputs under one query. A run's document holds the digests of its items and scores."""
        documents = hashlib.sha256(_RUNS.dump_json([each.run for each in self.members], exclude_computed_fields=True))
        metrics = [(each.metric.name, each.metric.bounds, each.errors_fail) for each in self.members]
        # Grades are stored apart from their run, and bring notices of their own.
        grading = [
            (each.run.id, each.grades is not None and ItemScores.one_each(each.grades).checksum, each.metric.notices)
            for each in self.members
            if each.is_corrected or each.metric.notices
        ]
        return digest(self.least_expected, self.offered_waivers, documents.hexdigest(), metrics, grading)

    @cached_property
    def complete(self) -> list[Measurement]:
        expected = self.expected_items
        return [member for member in self.members if not partial_notice(member, expected)]

    @cached_property
    def values(self) -> dict[str, list[ConditionValue | None]]:
        """Each condition's values among the members. Only a waived one has several."""
        keys = in_display_order({*CORE_KEYS, *(key for member in self.members for key in member.conditions)})
        spellings = {key: dict.fromkeys(member.conditions.get(key) for member in self.members) for key in keys}
        return {key: list({as_compared(key, each): each for each in its}.values()) for key, its in spellings.items()}

    @cached_property
    def settings(self) -> DifferingSettings:
        return differing_settings([member.run for member in self.complete], self.offered_waivers)

    @cached_property
    def waived(self) -> list[str]:
        by_pipeline = [waiver.key for waiver in self._pipeline_waivers]
        return [key for key in self.values if key in self._waived_by_a_person or key in by_pipeline]

    @cached_property
    def _pipeline_waivers(self) -> list[Waiver]:
        unrecorded = [key for key, values in self.values.items() if values == [None]]
        keys = [key for key in unrecorded if key not in self._waived_by_a_person]
        return pipeline_waivers([member.run for member in self.members], keys)

    @cached_property
    def _waived_by_a_person(self) -> list[str]:
        varying = {key: values for key, values in self.values.items() if len(values) > 1 or values == [None]}
        return [key for key, values in varying.items() if joined_values(key, values[0], self.offered_waivers)]

    @property
    def waivers(self) -> list[Waiver]:
        used = self._waived_by_a_person + self.settings.waived
        return [
            each for each in self.offered_waivers if each.values is None or each.key in used
        ] + self._pipeline_waivers

    @property
    def unknown(self) -> list[str]:
        return [key for key, values in self.values.items() if values == [None] and key not in self.waived]

    @cached_property
    def doubts(self) -> list[Notice]:
        doubts = [UNKNOWN_CONDITIONS(conditions=self.unknown)] if self.unknown else []
        doubts += [SETTINGS_DIFFER(settings=self.settings.open)] if self.settings.open else []
        return (
            doubts + ([] if attempted_the_same(self.complete) else [ITEMS_DIFFER()]) + uncounted_errors(self.complete)
        )

    @property
    def status(self) -> Status:
        """Of the ranking, which leaves partial runs out."""
        return _status(False, bool(self.doubts) or not self.complete, bool(self.waived or self.settings.waived))

    @property
    def source_bound(self) -> bool:
        return not all(member.run.protocol_stated for member in self.members)

    def differences_from(self, other: "Group") -> list[str]:
        """Why the two are ranked apart."""
        mine, theirs = self.members[0], other.members[0]
        keys = in_display_order({*mine.conditions, *theirs.conditions})
        apart = [
            key
            for key in keys
            if counted_as(key, mine.conditions.get(key), self.offered_waivers)
            != counted_as(key, theirs.conditions.get(key), self.offered_waivers)
            or (key == "aggregation" and mixes_weightings(mine, theirs))
        ]
        if (self.source_bound or other.source_bound) and mine.run.source != theirs.run.source:
            apart.append("reported_by")
        if mine.is_corrected != theirs.is_corrected:
            apart.append(CORRECTION)
        return apart or ["questions" if all(same_scale(mine, member) for member in other.members) else "metric"]


def group(measurements: Sequence[Measurement], waivers: Sequence[Waiver] = ()) -> list[Group]:
    """Split runs of one benchmark and metric into groups, the largest first."""
    alike: dict[Hashable, list[Measurement]] = {}
    keys: dict[Hashable, Hashable] = {}
    for each in measurements:
        # Most runs spell their conditions as another does.
        run, conditions = each.run, each.conditions
        spelled = run.benchmark, each.metric.name, run.source, repr(conditions), run.protocol_stated
        if spelled not in keys:
            keys[spelled] = group_key(run, each.metric, waivers)
        alike.setdefault(keys[spelled], []).append(each)
    parts = [part for members in alike.values() for part in without_conflicts(members)]
    groups = [Group(on_one_range(part), waivers) for part in parts]
    return sorted(groups, key=lambda each: (-len(each.members), -each.expected_items))


def group_key(run: Run, metric: Metric, waivers: Sequence[Waiver] = ()) -> Hashable:
    """Equal for runs with identical conditions, counting unknown as a value of its own."""
    conditions = run.conditions_of(metric)
    keys = {*conditions, *(waiver.key for waiver in waivers)}
    counted = {(key, counted_as(key, conditions.get(key), waivers)) for key in keys}
    return run.benchmark, metric.name, frozenset(counted), None if run.protocol_stated else run.source


def can_waive(key: str, value: ConditionValue | None) -> bool:
    """A mean of subjects counts as the same as nothing else: `weighting` recomputes the scores instead."""
    return (key, value) != ("aggregation", SUBJECT_WEIGHTED)


def partial_notice(measurement: Measurement, expected_items: int) -> Notice | None:
    scores, model, items = measurement.scores, measurement.run.model, measurement.n or 0
    if scores is None:
        return None
    if items < COMPLETE_SHARE * expected_items - 1e-9:
        return PARTIAL_RUN(model=model, scored=items, expected=expected_items)
    if not measurement.errors or scores.repeats == 1:
        return None
    # An item that was not attempted lacks as many attempts as the others have.
    attempts = round(len(scores.values) * max(expected_items / scores.attempted, 1))
    scored = int(np.count_nonzero(~np.isnan(scores.values)))
    if scored >= COMPLETE_SHARE * attempts - 1e-9 or as_in_1_0(MethodChange.ERRORS):
        return None
    return PARTIAL_RUN(model=model, scored=scored, expected=attempts, attempts=attempts)


def most_items(compared: Sequence[Measurement], peers: Sequence[Run], waivers: Sequence[Waiver]) -> int:
    most = max(each.metric.attempted for each in compared)
    groups = {group_key(each.run, each.metric, waivers) for each in compared}
    name = compared[0].metric.name
    larger = [(run, its) for run in peers if (its := metric_named(run, name)) and its.attempted > most]
    return max([most, *(its.attempted for run, its in larger if group_key(run, its, waivers) in groups)])


def among_peers(members: list[Measurement], peers: Sequence[Run], waivers: Sequence[Waiver]) -> Group:
    """Of some runs that were measured alike. One is partial by the largest like it, which may be among `peers`."""
    largest = max(members, key=lambda each: each.metric.attempted)
    return Group(members, waivers, most_items([largest], peers, waivers) if peers else 0)


def _status(invalid: bool, doubtful: bool, waived: bool) -> Status:
    applies = {Status.INVALID: invalid, Status.UNVERIFIED: doubtful, Status.WAIVED: waived, Status.VALID: True}
    return next(status for status in Status if applies[status])


def whole_runs(
    sides: Sequence[Measurement], peers: Sequence[Run], waivers: Sequence[Waiver], sliced: bool
) -> WholeRuns:
    """`peers` are the benchmark's stored runs."""
    expected = most_items(sides, peers, waivers)
    if not sliced:
        return WholeRuns(expected_items=expected)
    partial = [notice for each in sides if (notice := partial_notice(each, expected))]
    # A complete run shows how large the slice is. Two partial ones do not, and stay partial.
    return WholeRuns(notices=_question_notices(*sides) + (partial if len(partial) == len(sides) else []))


def _question_notices(base: Measurement, new: Measurement) -> list[Notice]:
    ids = different_questions(base.items, new.items)
    return [QUESTIONS_DIFFER(count=len(ids), example=ids[0])] if ids else []


def _item_doubts(sides: Sequence[Measurement], whole: WholeRuns) -> list[Notice]:
    expected = max(whole.expected_items, *(each.metric.attempted for each in sides))
    partial = [notice for notice in whole.notices if notice.code == PARTIAL_RUN.code]
    partial = partial or [notice for each in sides if (notice := partial_notice(each, expected))]
    return ([] if attempted_the_same(sides) else [ITEMS_DIFFER()]) + partial


def _side_by_side(
    base: Measurement, new: Measurement, waivers: Sequence[Waiver], vary: Sequence[str]
) -> list[ConditionPair]:
    keys = in_display_order({*CORE_KEYS, *base.conditions, *new.conditions, *vary})
    varied = vary if base.run.model == new.run.model else ()
    pairs = {key: _paired(key, base, new, waivers, varied) for key in keys}
    if mixes_weightings(base, new):
        one, other = (SUBJECT_WEIGHTED if each.weighs_subjects else ITEM_WEIGHTED for each in (base, new))
        pairs["aggregation"] = ConditionPair(key="aggregation", base=one, new=other, state=ConditionState.DIFFERS)
    return list(pairs.values())


def _paired(
    key: str, base: Measurement, new: Measurement, waivers: Sequence[Waiver], vary: Sequence[str]
) -> ConditionPair:
    one, other = base.conditions.get(key), new.conditions.get(key)
    shown = _shown(key, base, new), _shown(key, new, base)
    if one is not None and as_compared(key, one) == as_compared(key, other):
        state = ConditionState.SAME
    elif key in vary:
        state = ConditionState.VARIED
    elif joined_values(key, one, waivers) and joined_values(key, one, waivers) == joined_values(key, other, waivers):
        state = ConditionState.WAIVED
    else:
        state = ConditionState.UNKNOWN if None in shown else ConditionState.DIFFERS
    return ConditionPair(key=key, base=shown[0], new=shown[1], state=state)


def _shown(key: str, side: Measurement, other: Measurement) -> ConditionValue | None:
    """An option that one harness wrote for the other run was not set for this one, if its file was searched for it."""
    is_written = key in HARNESS_OPTIONS and key in other.conditions and key not in other.run.stated
    was_searched = side.run.unclassified is not None and side.conditions.get("harness") == other.conditions.get(
        "harness"
    )
    return side.conditions.get(key, NOT_SET if is_written and was_searched else None)


def joined_values(key: str, value: ConditionValue | None, waivers: Sequence[Waiver]) -> frozenset[Hashable] | None:
    """The values that waivers count as the same as this one, or None if no waiver covers it."""
    lists = [waiver.values for waiver in waivers if waiver.key == key and can_waive(key, value)]
    if None in lists:
        return frozenset([key])
    joined: set[Hashable] = {value}
    # Waivers that share a value chain: if A counts as B and B as C, then A counts as C.
    while wider := [values for values in lists if values and joined & set(values) and not joined >= set(values)]:
        joined.update(*wider)
    return frozenset(joined) if len(joined) > 1 else None


def counted_as(key: str, value: ConditionValue | None, waivers: Sequence[Waiver]) -> Hashable:
    return (waivers and joined_values(key, value, waivers)) or as_compared(key, value)
