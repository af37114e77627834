"""What bars a ranking even between runs whose conditions are equal: their scale, weighting, correction or questions."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from .alignment import Questions
from .measurements import Measurement


def mixes_weightings(one: Measurement, other: Measurement) -> bool:
    """A mean of subjects and a mean of items are different quantities, whatever is waived, varied or unknown."""
    return {one.weighs_subjects, other.weighs_subjects} == {True, False}


def same_scale(one: Measurement, other: Measurement) -> bool:
    mine, theirs = one.metric, other.metric
    if (mine.name, mine.higher_is_better) != (theirs.name, theirs.higher_is_better):
        return False
    # Per-item scores that all lay in 0 to 1 got that range by chance, if another run's go past it or are missing.
    by_chance = None in (mine.bounds, theirs.bounds) and _is_unscaled(one) and _is_unscaled(other)
    return mine.bounds == theirs.bounds or by_chance


def _is_unscaled(measurement: Measurement) -> bool:
    """A total in a table may have been written as a percentage. A harness's own is in its items' units."""
    return measurement.metric.per_item or measurement.run.harness_run_id is not None


@dataclass
class _Part:
    members: list[Measurement] = field(default_factory=list)
    # One member for each way of scoring.
    ways: dict[Hashable, Measurement] = field(default_factory=dict)
    questions: Questions = field(default_factory=Questions)

    def admit(self, alike: list[Measurement]) -> bool:
        first = alike[0]
        if not all(_scored_alike(first, other) for other in self.ways.values()) or not self.questions.admit(
            first.items
        ):
            return False
        self.members += alike
        self.ways[_way_of_scoring(first)] = first
        return True


def without_conflicts(members: list[Measurement]) -> list[list[Measurement]]:
    """Split runs with equal conditions so that no two of a part differ in anything else that bars a ranking."""
    kinds: dict[Hashable, list[Measurement]] = {}
    for each in members:
        kinds.setdefault((each.items, _way_of_scoring(each)), []).append(each)
    if len(kinds) == 1:
        return [members]
    parts: list[_Part] = []
    for kind in sorted(kinds.values(), key=len, reverse=True):
        if not any(part.admit(kind) for part in parts):
            parts.append(_Part())
            parts[-1].admit(kind)
    return [part.members for part in parts]


def _way_of_scoring(run: Measurement) -> Hashable:
    return run.metric.bounds, run.metric.higher_is_better, _is_unscaled(run), run.weighs_subjects, run.is_corrected


def _scored_alike(one: Measurement, other: Measurement) -> bool:
    return same_scale(one, other) and not mixes_weightings(one, other) and one.is_corrected == other.is_corrected
