"""A run's human grades, and whether they can correct its score."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..domain.grades import Grade, GradeState, is_judged
from ..domain.items import Floats
from ..domain.metrics import Bounds
from ..domain.notices import Notice
from ..domain.notices.judging import GRADES_SKIPPED, NOT_CORRECTED
from ..stats import LEAST_GRADES
from ..store.database import Transaction
from ..store.grades import any_is_graded, load_grades
from .measurements import Measurement

# Past this share of the items that were drawn, what is left is a sample of the easier ones.
MOST_SKIPPED = 0.2


@dataclass(frozen=True, eq=False)
class Grading:
    """Arrays lie on the run's items, with NaN where one has no grade."""

    measurement: Measurement
    stored: Sequence[Grade]

    @cached_property
    def judged(self) -> Floats:
        scores = self.measurement.scores
        return np.empty(0) if scores is None else scores.means

    @cached_property
    def by_place(self) -> dict[int, list[Grade]]:
        """The grades of each item that the judge scored."""
        positions = self.measurement.items.positions if self.measurement.items else {}
        found = defaultdict(list)
        for grade in self.stored:
            place = positions.get(grade.item_id)
            if grade.state is GradeState.GRADED and place is not None and not np.isnan(self.judged[place]):
                found[place].append(grade)
        return dict(found)

    @cached_property
    def every(self) -> Floats:
        """Each item's mean grade."""
        return self._means(only_random=False)

    @cached_property
    def sampled(self) -> Floats:
        """Of the random sample alone. Once every item is graded, it does not matter how they were chosen."""
        return self.every if len(self.by_place) == self.measurement.n else self._means(only_random=True)

    def _means(self, only_random: bool) -> Floats:
        means = np.full(len(self.judged), np.nan)
        for place, grades in self.by_place.items():
            if scores := [each.score or 0.0 for each in grades if each.random or not only_random]:
                means[place] = sum(scores) / len(scores)
        return means

    @cached_property
    def sample_size(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.sampled)))

    @property
    def is_random(self) -> bool:
        """Whether agreement can be measured on a random sample, and need not fall back on all the grades."""
        return self.sample_size >= min(LEAST_GRADES, len(self.by_place))

    @cached_property
    def reference(self) -> Floats:
        """The grades that agreement is measured on."""
        return self.sampled if self.is_random else self.every

    @property
    def span(self) -> Bounds:
        """The metric's range, or else that of the scores and the grades."""
        both = np.array([self.judged, self.every])
        lowest, highest = float(np.nanmin(both)), float(np.nanmax(both))
        return self.measurement.metric.bounds or (lowest, highest if highest > lowest else lowest + 1)

    @cached_property
    def skipped(self) -> int:
        """Items that were drawn, and that nobody has graded."""
        graded = {grades[0].item_id for grades in self.by_place.values()}
        return len({each.item_id for each in self.stored if each.state is GradeState.SKIPPED} - graded)

    @cached_property
    def obstacle(self) -> Notice | None:
        """Why the score cannot be corrected."""
        its, count = self.measurement, self.sample_size
        fields = {"model": its.run.model, "least": LEAST_GRADES, "count": count}
        if count < min(LEAST_GRADES, max(its.n or 0, 2)):
            return NOT_CORRECTED(**fields, **({} if self.is_random else {"picked": True}))
        if its.metric.bounds is None:
            return NOT_CORRECTED(**fields, no_range=True)
        if np.nanmin(self.sampled) < its.metric.bounds[0] or np.nanmax(self.sampled) > its.metric.bounds[1]:
            return NOT_CORRECTED(**fields, outside=True)
        if its.weighs_subjects:
            return NOT_CORRECTED(**fields, by_subject=True)
        is_thinned = self.skipped > MOST_SKIPPED * (self.skipped + count)
        return NOT_CORRECTED(**fields, skipped=self.skipped) if is_thinned else None

    @property
    def notices(self) -> list[Notice]:
        if self.obstacle:
            return [self.obstacle]
        return [GRADES_SKIPPED(model=self.measurement.run.model, count=self.skipped)] if self.skipped else []

    @cached_property
    def corrected(self) -> Measurement:
        """As it was, with the reason, where it cannot be."""
        its = self.measurement
        if not (self.stored or is_judged(its.metric.name, its.conditions)):
            return its
        metric = its.metric.model_copy(update={"notices": [*its.metric.notices, *self.notices]})
        return replace(its, metric=metric, grades=None if self.obstacle else self.sampled)


def grading_of(tx: Transaction, measurement: Measurement) -> Grading:
    return Grading(measurement, load_grades(tx, measurement.run, measurement.metric))


def corrected(tx: Transaction, measurement: Measurement) -> Measurement:
    """By its own grades only: judges favour some models."""
    return grading_of(tx, measurement).corrected


def have_grades(tx: Transaction, measurements: Sequence[Measurement]) -> bool:
    return any_is_graded(tx, [each.run for each in measurements])
