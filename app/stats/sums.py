"""From per-item scores to moments, by way of their sums within each subject."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..domain.items import Floats, Integers
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.metrics import Bounds
from .moments import ROUNDING, Design, Moments, Numbers, denoised, pooled_subjects, weighted_mean

UNBOUNDED: Bounds = (-math.inf, math.inf)
# However independent its items look, a cluster is never trusted to have less than this correlation within it.
LEAST_CORRELATION = 0.3
# The same for a failure that was not seen, which is more likely than noise is to take a whole cluster.
FAILURE_CORRELATION = 0.5


@dataclass(frozen=True, eq=False)
class SumLayout:
    """Everything about some items but their scores."""

    bounds: Bounds | None
    pass_fail: bool
    clusters: Integers | None
    subjects: Integers | None

    @property
    def design(self) -> Design:
        if self.bounds is None:
            return Design.UNBOUNDED
        if self.subjects is not None:
            return Design.COMPOSITE
        if self.clusters is not None:
            return Design.CLUSTERED
        return Design.BINOMIAL if self.pass_fail and self.bounds == (0, 1) else Design.GRADED

    @property
    def is_guarded(self) -> bool:
        """Whether a paired difference gets the guarded interval."""
        return self.design not in (Design.BINOMIAL, Design.COMPOSITE)

    @cached_property
    def overlap(self) -> float:
        """How many subjects an item's cluster reaches into, on average: 1 unless, say, a question has translations."""
        if self.clusters is None or self.subjects is None or not len(self.clusters):
            return 1.0
        clusters, subjects = dense_codes(self.clusters), dense_codes(self.subjects)
        radix = subjects.max() + 1
        return float(np.bincount(np.unique(clusters * radix + subjects) // radix)[clusters].mean())


class Sums(NamedTuple):
    """Of the scored items. Where the layout has subjects, they lie along the first axis of each field."""

    count: Numbers
    mean: Numbers
    # Of the residuals.
    squares: Numbers
    # Of the residuals, or of their totals by cluster.
    cubes: Numbers = 0.0
    clusters: Numbers = 0.0
    # With cluster sizes nⱼ and residual totals eⱼ: Σnⱼ², Σeⱼ², and Σeⱼ²/(1 − nⱼ/count).
    crowding: Numbers = 0.0
    cluster_squares: Numbers = 0.0
    adjusted_squares: Numbers = 0.0


@np.errstate(divide="ignore", invalid="ignore")
def item_sums(scores: Floats, layout: SumLayout, magnitude: float = 0.0) -> Sums:
    """`magnitude` is the size of the numbers that the scores are differences of, which sets their rounding error."""
    gaps = np.isnan(scores)
    scored = ~gaps if gaps.any() else slice(None)
    values = scores[scored]
    if not len(values):
        return Sums(*np.array([[0.0], [np.nan], [0.0]]) if layout.subjects is not None else (0.0, np.nan, 0.0))

    subjects = None if layout.subjects is None else dense_codes(layout.subjects[scored])
    count: Numbers = np.float64(len(values)) if subjects is None else np.bincount(subjects).astype(float)
    mean = denoised(_totals(values, subjects) / count, magnitude)
    residuals = values - (mean if subjects is None else mean[subjects])
    squares = _totals(residuals * residuals, subjects)
    noise = count * (ROUNDING * (np.abs(mean) + magnitude)) ** 2
    squares = np.where(squares > noise, squares, 0.0)
    if layout.clusters is None:
        return Sums(count, mean, squares, _totals(residuals**2 * residuals, subjects) if layout.is_guarded else 0.0)

    cells = dense_codes(layout.clusters[scored])
    owners = None
    if subjects is not None:
        cells = dense_codes(cells * len(count) + subjects)
        owners = np.empty(cells.max() + 1, dtype=np.int64)
        owners[cells] = subjects
    sizes = np.bincount(cells).astype(np.float64)
    totals = np.bincount(cells, weights=residuals)
    cluster_squares = _totals(totals**2, owners)
    varies = (squares > 0) & (cluster_squares > np.maximum(noise, ROUNDING * squares))
    adjusted = _totals(totals**2 / (1 - sizes / (count if owners is None else count[owners])), owners)
    return Sums(
        count,
        mean,
        squares,
        cubes=_totals(totals**2 * totals, owners),
        clusters=_totals(np.ones_like(sizes), owners),
        crowding=_totals(sizes**2, owners),
        cluster_squares=np.where(varies, cluster_squares, 0.0),
        adjusted_squares=np.where(varies, adjusted, 0.0),
    )


@np.errstate(divide="ignore", invalid="ignore")
def item_moments(sums: Sums, layout: SumLayout, low: Numbers, high: Numbers) -> Moments:
    """`low` and `high` are the range of one item's score, or of one item's difference."""
    count: Numbers = np.where(sums.count > 0, sums.count, np.nan)
    if layout.clusters is None:
        ordinary = sums.squares / (count * (count - 1))
        variance, size = sums.squares / count**2, count
        df: Numbers = np.inf
        if layout.bounds is None:
            variance, df = ordinary, count - 1
    else:
        df = np.where(sums.clusters > 1, sums.clusters - 1, np.nan)
        # The ordinary clustered error is CR1, with G/(G − 1); the interval's is CR2 (Bell and McCaffrey 2002).
        ordinary = sums.cluster_squares * sums.clusters / df / count**2
        variance = np.where(df > 0, sums.adjusted_squares / count**2, np.nan)
        size = np.fmin(sums.squares / count / variance, effective_items(sums, LEAST_CORRELATION))
    null_variance = variance + sums.mean**2 / count
    third = sums.cubes / count**3
    moments = Moments(
        sums.mean, low, high, layout.design, sums.count, variance, size, df, ordinary, third, null_variance
    )
    if layout.subjects is not None:
        if layout.clusters is None and not as_in_1_0(MethodChange.SUBJECTS):
            moments = pooled_subjects(moments, sums.squares)
        present = sums.count > 0
        weights = present / present.sum(axis=0)
        moments = weighted_mean(moments, weights, low, high)._replace(design=layout.design)
        if (overlap := layout.overlap) > 1:
            # Subjects that share clusters are not independent. Take a cluster's pieces to move as one, the worst case.
            moments = moments._replace(
                variance=moments.variance * overlap,
                ordinary=moments.ordinary * overlap,
                size=moments.size / overlap,
                df=np.maximum(moments.df / overlap, 1.0),
            )
    # With no range to pad towards, scores that never vary say nothing of how far they might.
    has_reach = (moments.variance > 0) | (np.isfinite(high) & (high > low))
    return moments._replace(variance=np.where(has_reach, moments.variance, np.nan))


@np.errstate(divide="ignore", invalid="ignore")
def effective_items(sums: Sums, correlation: float) -> Numbers:
    """Of items in clusters, by Kish's (1965) design effect."""
    return sums.count / (1 + correlation * (np.divide(sums.crowding, sums.count) - 1))


def dense_codes(labels: Integers) -> Integers:
    """Renumber labels from 0 with none unused. Small codes are counted, which is quicker than sorting them."""
    if len(labels) and labels.min() >= 0 and labels.max() < 8 * len(labels):
        return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
    return np.unique(labels, return_inverse=True)[1]


def _totals(values: Numbers, groups: Integers | None) -> Numbers:
    return values.sum() if groups is None else np.bincount(groups, weights=values)
