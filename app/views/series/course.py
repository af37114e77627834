"""What one segment's points show."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ...analysis.alignment import Alignment
from ...analysis.measurements import Measurement
from ...domain.estimates import Estimate
from ...domain.lazy import cached_property
from ...stats import BestPoint, Contrast, Inference, Verdict, best_point, compare, drops, estimate, trend, verdict
from ...stats.series import WIDEST_WINDOW


class State(StrEnum):
    FALLING = "falling"
    BELOW_BEST = "below_best"
    IMPROVING = "improving"
    LEVEL = "level"
    NOISY = "noisy"
    # It has one point, or its best or latest one has no interval.
    UNTESTED = "untested"


@dataclass(frozen=True, eq=False)
class Course:
    points: Sequence[Measurement]
    inference: Inference

    @property
    def sign(self) -> int:
        return 1 if self.points[0].metric.higher_is_better else -1

    @cached_property
    def scores(self) -> dict[Measurement, Estimate]:
        return {each: estimate(each.sample, self.inference) for each in self.points}

    @cached_property
    def tested(self) -> list[Measurement]:
        """Those with an interval. The places below are in this list."""
        return [each for each, score in self.scores.items() if score.has_interval]

    @cached_property
    def aligned(self) -> Alignment:
        return Alignment(self.tested)

    @cached_property
    def drops(self) -> dict[int, float]:
        if len(self.tested) < 2:
            return {}
        return drops(self.aligned.pairable_samples, self.aligned.paired, self.sign, self.inference)

    def change_at(self, place: int) -> Estimate:
        return self._change(place - 1, place)

    def _change(self, base: int, new: int) -> Estimate:
        samples = self.aligned.pairable_samples
        return compare(samples[base], samples[new], bool(self.aligned.paired[base, new]), self.inference).difference

    @cached_property
    def highest(self) -> Measurement:
        return max(self.points, key=lambda each: round(self.sign * (self.scores[each].value or 0), 12))

    @cached_property
    def best(self) -> BestPoint | None:
        """None where the best score has no interval, so that no point can be ruled out."""
        if not self.scores[self.highest].has_interval:
            return None
        return best_point(self.aligned.pairable_samples, self.aligned.paired, self.sign, self.inference)

    @cached_property
    def trend(self) -> Contrast | None:
        if len(self.tested) < 2 or self.tested[-1] is not self.points[-1]:
            return None
        found = self._trend_of(self.tested)
        return found if found.difference.has_interval else None

    def _trend_of(self, points: Sequence[Measurement]) -> Contrast:
        latest = Alignment(points[-2 * WIDEST_WINDOW :])
        return trend(latest.samples, latest.paired, self.inference)

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.trend.difference, self.sign > 0) if self.trend else None

    @cached_property
    def dips(self) -> set[int]:
        """The points from a drop until the line is no longer shown to be worse than before it."""
        found: set[int] = set()
        for drop in self.drops:
            for place in range(drop + 1, len(self.tested)):
                if verdict(self._change(drop - 1, place), self.sign > 0) is not Verdict.WORSE:
                    found.update(range(drop, place))
                    break
        return found

    @property
    def lasting_verdict(self) -> Verdict | None:
        """A dip that has passed moves one window's mean, and is no trend."""
        if not self.dips or self.verdict is Verdict.UNRESOLVED:
            return self.verdict
        kept = [each for place, each in enumerate(self.tested) if place not in self.dips]
        without = verdict(self._trend_of(kept).difference, self.sign > 0)
        return self.verdict if without is self.verdict else Verdict.UNRESOLVED

    @cached_property
    def state(self) -> tuple[State, float | None]:
        """With the p-value of the test that shows it, if one does."""
        if self.trend is None or self.best is None:
            return State.UNTESTED, None
        last, contenders = len(self.tested) - 1, self.best.contenders
        if (lasting := self.lasting_verdict) is Verdict.WORSE:
            return State.FALLING, self.trend.p_value
        if last not in contenders:
            return State.BELOW_BEST, float(self.best.p_values[last])
        if lasting is Verdict.BETTER:
            return State.IMPROVING, self.trend.p_value
        if contenders == [last]:
            # One leap at the end is thinned out in the window's mean.
            return State.IMPROVING, float(self.best.p_values[:last].max())
        return (State.NOISY, None) if contenders[0] == 0 else (State.LEVEL, float(self.best.p_values[0]))

    @property
    def findings(self) -> tuple[object, ...]:
        """Equal for two ways of counting errors that lead to the same sentences."""
        return self.state[0], self.verdict, list(self.drops), self.best and self.best.contenders
