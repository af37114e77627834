"""A judge's score, corrected by people's grades of a random sample of its items.

This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023), with a padded interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..domain.items import Floats, Integers
from ..domain.metrics import Bounds
from . import padded
from .moments import Design, Moments, Numbers
from .sums import SumLayout, item_moments, item_sums

# With fewer, the weight would be fitted to noise.
LEAST_GRADES = 10


class Fit(NamedTuple):
    """A field is a number, or an array with one for each of many fits."""

    value: Numbers
    # Of the items that the judge scored, the share that people graded.
    share: Numbers
    grades: Moments
    # The grades again, allowing for their items' clusters.
    clustered: Moments
    # The grades less the weighted judge.
    residuals: Moments

    @classmethod
    def stack(cls, fits: Sequence["Fit"]) -> Self:
        values, shares, *moments = zip(*fits, strict=True)
        return cls(np.array(values), np.array(shares), *map(Moments.stack, moments))

    @property
    def variance(self) -> Numbers:
        return self._joined(self.grades.variance, self.clustered.variance, self.residuals.variance)

    def reach(self, alpha: Numbers, side: Numbers) -> Numbers:
        """From the value to its lower limit where `side` is −1, and to its upper where it is 1."""
        parts = (self.grades, self.clustered, self.residuals)
        return np.sqrt(self._joined(*((padded.limit(its, padded.SCORE, alpha, side) - its.mean) ** 2 for its in parts)))

    def _joined(self, grades: Numbers, clustered: Numbers, residuals: Numbers) -> Numbers:
        """Clusters bear on the choice of the items, and not on the random choice of those to grade among them."""
        return self.share * grades + (1 - self.share) * residuals + np.maximum(clustered - grades, 0.0)

    def with_grades(self, count: int) -> "Fit":
        """As it would be with so many, if the further ones were like these."""
        factor = count / self.grades.count
        grades, residuals = (
            each._replace(variance=each.variance / factor, size=count) for each in (self.grades, self.residuals)
        )
        # What the clusters add does not shrink.
        size = 1 / (1 / self.clustered.size - 1 / self.grades.size + 1 / count)
        variance = grades.variance + max(self.clustered.variance - self.grades.variance, 0.0)
        return Fit(
            self.value, self.share * factor, grades, self.clustered._replace(variance=variance, size=size), residuals
        )


@dataclass(frozen=True, eq=False)
class Corrected:
    """Each item's mean by the judge and by people, NaN where it has none. The graded items are a random sample."""

    judged: Floats
    grades: Floats
    bounds: Bounds
    clusters: Integers | None = None

    @cached_property
    def graded(self) -> Integers:
        return np.flatnonzero(~np.isnan(self.judged + self.grades))

    @cached_property
    def _scored(self) -> Floats:
        return self.judged[~np.isnan(self.judged)]

    @property
    def is_fitted(self) -> bool:
        return len(self.graded) >= min(LEAST_GRADES, max(len(self._scored), 2))

    @cached_property
    def weight(self) -> float:
        """How far the judge is relied on: 0 where its scores say nothing of the grades."""
        grades, judged = self.grades[self.graded], self.judged[self.graded]
        spread = max(float(judged.var()), float(self._scored.var()))
        covariance = float(np.mean((grades - grades.mean()) * (judged - judged.mean())))
        return min(max(covariance / spread, 0.0), 1.0) if spread > 1e-24 * self.bounds[1] ** 2 else 0.0

    @cached_property
    def fit(self) -> Fit:
        return self._fit(self.grades[self.graded], self.bounds, 1)

    @cached_property
    def bias(self) -> Fit:
        """The judge's score less the corrected one."""
        span = self.bounds[1] - self.bounds[0]
        fit = self._fit((self.judged - self.grades)[self.graded], (-span, span), -1)
        return fit._replace(value=self._scored.mean() - self.fit.value)

    def _fit(self, values: Floats, bounds: Bounds, sign: int) -> Fit:
        if not self.is_fitted:
            nothing = Moments(math.nan, *bounds, Design.GRADED)
            return Fit(math.nan, math.nan, nothing, nothing, nothing)
        low, high = self.bounds
        residuals = (self.grades - self.weight * self.judged)[self.graded]
        ends = sorted((sign * (low - self.weight * high), sign * (high - self.weight * low)))
        plain = _moments(values, bounds, None)
        return Fit(
            value=min(max(residuals.mean() + self.weight * self._scored.mean(), low), high),
            share=len(self.graded) / len(self._scored),
            grades=plain,
            clustered=plain if self.clusters is None else _moments(values, bounds, self.clusters[self.graded]),
            residuals=_moments(sign * residuals, (ends[0], ends[1]), None),
        )

    @cached_property
    def moments(self) -> Moments:
        """For a mean over benchmarks. Its own interval comes from `fit`."""
        fit, count = self.fit, float(len(self._scored))
        size, df = fit.clustered.size, fit.clustered.df
        return Moments(fit.value, *self.bounds, Design.APPROXIMATE, count, fit.variance, size, df, fit.variance)

    def less(self, base: "Corrected", ratio: float = 1.0) -> "Corrected":
        """Item by item, on the items that both have, with each measured from the bottom of the range."""
        low, span = self.bounds[0], self.bounds[1] - self.bounds[0]
        judged = self.judged - low - ratio * (base.judged - low)
        grades = self.grades - low - ratio * (base.grades - low)
        clusters = self.clusters if base.clusters is None else base.clusters
        return Corrected(judged, grades, (-ratio * span, span), clusters)


def _moments(values: Floats, bounds: Bounds, clusters: Integers | None) -> Moments:
    layout = SumLayout(bounds, False, clusters, None)
    return item_moments(item_sums(values, layout), layout, *bounds)
