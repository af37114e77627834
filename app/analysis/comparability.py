"""Whether scores may be compared. Every page, chart, export and command obeys what is decided here."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pydantic import BaseModel

from ..domain.conditions import CORE_KEYS, Conditions, ConditionValue, in_display_order
from ..domain.language import N_, _
from ..domain.metrics import Metric
from ..domain.notices import Notice
from ..domain.notices.comparing import (
    CONDITIONS_DIFFER,
    CONFOUNDED,
    ITEMS_DIFFER,
    NOT_THE_SAME_TEST,
    PARTIAL_RUN,
    PROTOCOL_UNSTATED,
    QUESTIONS_DIFFER,
    UNKNOWN_CONDITIONS,
    VARY_WITHOUT_DIFFERENCE,
)
from ..domain.runs import Run
from ..domain.waivers import Waiver
from .alignment import attempted_the_same, different_questions
from .measurements import Measurement, on_one_range

# A run that scored less than this share of its group's items is partial.
COMPLETE_SHARE = 0.9


class Status(StrEnum):
    """The weakest first."""

    INVALID = "invalid"
    UNVERIFIED = "unverified"
    WAIVED = "waived"
    VALID = "valid"

    @property
    def label(self) -> str:
        return _(_STATUS_WORDS[self][0])

    @property
    def meaning(self) -> str:
        return _(_STATUS_WORDS[self][1])


_STATUS_WORDS = {
    Status.INVALID: (N_("Invalid"), N_("Measured differently, so the scores cannot be compared.")),
    Status.UNVERIFIED: (N_("Unverified"), N_("Not known to be measured the same way, so any result is provisional.")),
    Status.WAIVED: (N_("Waived"), N_("A person accepted differences in how the scores were measured.")),
    Status.VALID: (N_("Valid"), N_("Measured the same way.")),
}


def weakest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)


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
    varied: list[str]
    waivers: list[Waiver]
    notices: list[Notice]


def assess(
    base: Measurement,
    new: Measurement,
    waivers: Sequence[Waiver] = (),
    vary: Sequence[str] = (),
    peers: Sequence[Run] = (),
) -> Assessment:
    """`peers` are the benchmark's stored runs: a run is partial by the size of its whole group."""
    one_model = base.run.model == new.run.model
    keys = in_display_order({*CORE_KEYS, *base.conditions, *new.conditions, *vary})
    pairs = [_paired(key, base.conditions, new.conditions, waivers, vary if one_model else ()) for key in keys]
    by_state = {state: [pair.key for pair in pairs if pair.state is state] for state in ConditionState}
    unchanged = [key for key in vary if key in by_state[ConditionState.SAME]]
    confounded = [] if one_model else [key for key in vary if key not in unchanged]
    changed = [key for key in by_state[ConditionState.DIFFERS] if key not in confounded]
    unknown = [key for key in by_state[ConditionState.UNKNOWN] if key not in confounded]
    other_test = ["benchmark"] * (base.run.benchmark != new.run.benchmark)
    other_test += ["metric"] * (not _same_scale(base.metric, new.metric))
    questions = [] if other_test else different_questions(base.items, new.items)

    invalid = [NOT_THE_SAME_TEST(conditions=other_test)] if other_test else []
    invalid += [CONFOUNDED(conditions=confounded)] if confounded else []
    invalid += [CONDITIONS_DIFFER(conditions=changed)] if changed else []
    invalid += [QUESTIONS_DIFFER(count=len(questions), example=questions[0])] if questions else []
    unstated = not (base.run.protocol_stated and new.run.protocol_stated) and base.run.source != new.run.source
    doubts = [PROTOCOL_UNSTATED()] if unstated else []
    doubts += [UNKNOWN_CONDITIONS(conditions=unknown)] if unknown else []
    if not invalid:
        doubts += [] if attempted_the_same([base, new]) else [ITEMS_DIFFER()]
        expected = most_items([base, new], peers, waivers)
        doubts += [notice for each in (base, new) if (notice := partial_notice(each, expected))]

    waived = by_state[ConditionState.WAIVED]
    return Assessment(
        status=_status(bool(invalid), bool(doubts), bool(waived)),
        allows_verdict=not invalid and not unstated,
        conditions=pairs,
        differing=other_test + in_display_order({*confounded, *changed}) + ["questions"] * bool(questions),
        unknown=unknown,
        varied=by_state[ConditionState.VARIED],
        waivers=[waiver for waiver in waivers if waiver.values is None or waiver.key in waived],
        notices=invalid + doubts + ([VARY_WITHOUT_DIFFERENCE(conditions=unchanged)] if unchanged else []),
    )


@dataclass(frozen=True)
class Group:
    """Runs of one benchmark and metric that may share a ranking: `assess` allows a verdict on any two of them."""

    members: list[Measurement]
    offered_waivers: Sequence[Waiver]

    @property
    def expected_items(self) -> int:
        return max(member.metric.attempted for member in self.members)

    @cached_property
    def complete(self) -> list[Measurement]:
        expected = self.expected_items
        return [member for member in self.members if not partial_notice(member, expected)]

    @cached_property
    def values(self) -> dict[str, list[ConditionValue | None]]:
        """Each condition's values among the members. Only a waived one has several."""
        keys = in_display_order({*CORE_KEYS, *(key for member in self.members for key in member.conditions)})
        return {key: list(dict.fromkeys(member.conditions.get(key) for member in self.members)) for key in keys}

    @cached_property
    def waived(self) -> list[str]:
        unsettled = {key: values for key, values in self.values.items() if len(values) > 1 or values == [None]}
        return [key for key, values in unsettled.items() if _joined(key, values[0], self.offered_waivers)]

    @property
    def waivers(self) -> list[Waiver]:
        return [waiver for waiver in self.offered_waivers if waiver.values is None or waiver.key in self.waived]

    @property
    def unknown(self) -> list[str]:
        return [key for key, values in self.values.items() if values == [None] and key not in self.waived]

    @cached_property
    def doubts(self) -> list[Notice]:
        doubts = [UNKNOWN_CONDITIONS(conditions=self.unknown)] if self.unknown else []
        return doubts + ([] if attempted_the_same(self.complete) else [ITEMS_DIFFER()])

    @property
    def status(self) -> Status:
        """Of the ranking, which leaves partial runs out."""
        return _status(False, bool(self.doubts) or not self.complete, bool(self.waived))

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
            if _counted_as(key, mine.conditions.get(key), self.offered_waivers)
            != _counted_as(key, theirs.conditions.get(key), self.offered_waivers)
        ]
        if (self.source_bound or other.source_bound) and mine.run.source != theirs.run.source:
            apart.append("reported_by")
        same_scale = all(_same_scale(mine.metric, member.metric) for member in other.members)
        return apart or ["questions" if same_scale else "metric"]


def group(measurements: Sequence[Measurement], waivers: Sequence[Waiver] = ()) -> list[Group]:
    """Split runs of one benchmark and metric into groups, the largest first."""
    alike: dict[Hashable, list[Measurement]] = {}
    for each in measurements:
        alike.setdefault(group_key(each.run, each.metric, waivers), []).append(each)
    parts = [part for members in alike.values() for part in _without_conflicts(members)]
    groups = [Group(on_one_range(part), waivers) for part in parts]
    return sorted(groups, key=lambda each: (-len(each.members), -each.expected_items))


def group_key(run: Run, metric: Metric, waivers: Sequence[Waiver] = ()) -> Hashable:
    """Equal for runs with identical conditions, counting unknown as a value of its own."""
    conditions = run.conditions_of(metric)
    keys = {*conditions, *(waiver.key for waiver in waivers)}
    counted = {(key, _counted_as(key, conditions.get(key), waivers)) for key in keys}
    return run.benchmark, metric.name, frozenset(counted), None if run.protocol_stated else run.source


def partial_notice(measurement: Measurement, expected_items: int) -> Notice | None:
    scored = measurement.n or 0
    if measurement.scores is None or scored >= COMPLETE_SHARE * expected_items - 1e-9:
        return None
    return PARTIAL_RUN(model=measurement.run.model, scored=scored, expected=expected_items)


def _status(invalid: bool, doubtful: bool, waived: bool) -> Status:
    applies = {Status.INVALID: invalid, Status.UNVERIFIED: doubtful, Status.WAIVED: waived, Status.VALID: True}
    return next(status for status in Status if applies[status])


def _paired(
    key: str, base: Conditions, new: Conditions, waivers: Sequence[Waiver], vary: Sequence[str]
) -> ConditionPair:
    one, other = base.get(key), new.get(key)
    if one is not None and one == other:
        state = ConditionState.SAME
    elif key in vary:
        state = ConditionState.VARIED
    elif _joined(key, one, waivers) and _joined(key, one, waivers) == _joined(key, other, waivers):
        state = ConditionState.WAIVED
    else:
        state = ConditionState.UNKNOWN if one is None or other is None else ConditionState.DIFFERS
    return ConditionPair(key=key, base=one, new=other, state=state)


def _joined(key: str, value: ConditionValue | None, waivers: Sequence[Waiver]) -> frozenset[Hashable] | None:
    """The values that waivers count as the same as this one, or None if no waiver covers it."""
    lists = [waiver.values for waiver in waivers if waiver.key == key]
    if None in lists:
        return frozenset([key])
    joined: set[Hashable] = {value}
    # Waivers that share a value chain: if A counts as B and B as C, then A counts as C.
    while wider := [values for values in lists if values and joined & set(values) and not joined >= set(values)]:
        joined.update(*wider)
    return frozenset(joined) if len(joined) > 1 else None


def _counted_as(key: str, value: ConditionValue | None, waivers: Sequence[Waiver]) -> Hashable:
    return (waivers and _joined(key, value, waivers)) or value


def _same_scale(one: Metric, other: Metric) -> bool:
    if (one.name, one.higher_is_better) != (other.name, other.higher_is_better):
        return False
    # Per-item scores that all lay in 0 to 1 got that range by chance, if another run's go past it.
    by_chance = one.per_item and other.per_item and None in (one.bounds, other.bounds)
    return one.bounds == other.bounds or by_chance


def _without_conflicts(members: list[Measurement]) -> list[list[Measurement]]:
    """Split runs with equal conditions so that no two of a part differ in their scale or their questions."""
    kinds: dict[Hashable, list[Measurement]] = {}
    for each in members:
        kinds.setdefault((each.items, each.metric.bounds, each.metric.higher_is_better), []).append(each)
    parts: list[list[list[Measurement]]] = []
    for kind in sorted(kinds.values(), key=len, reverse=True):
        part = next((part for part in parts if all(_agree(kind[0], other[0]) for other in part)), None)
        if part is None:
            parts.append([kind])
        else:
            part.append(kind)
    return [[each for kind in part for each in kind] for part in parts]


def _agree(one: Measurement, other: Measurement) -> bool:
    return _same_scale(one.metric, other.metric) and not different_questions(one.items, other.items)


def most_items(compared: Sequence[Measurement], peers: Sequence[Run], waivers: Sequence[Waiver]) -> int:
    most = max(each.metric.attempted for each in compared)
    groups = {group_key(each.run, each.metric, waivers) for each in compared}
    larger = [(run, its) for run in peers if (its := run.metric(compared[0].metric.name)) and its.attempted > most]
    return max([most, *(its.attempted for run, its in larger if group_key(run, its, waivers) in groups)])
