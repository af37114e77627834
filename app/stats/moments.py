"""What every design is reduced to before it becomes an interval or a p-value.

A field is a number or an array, so one formula serves one run, all pairs of a leaderboard, or a grid of trial ratios.
NaN means unknown here; it becomes None on the way out of the package.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np

# A float or an array of floats.
Numbers = Any

# Relative to the numbers it came from, anything smaller is rounding error.
ROUNDING = 1e-13


class Design(IntEnum):
    """Ordered so that a comparison of two designs takes the greater."""

    BINOMIAL = 0
    GRADED = 1
    FIXED_ITEMS = 2
    CLUSTERED = 3
    COMPOSITE = 4
    APPROXIMATE = 5
    REPORTED = 6
    UNBOUNDED = 7


class Moments(NamedTuple):
    """A mean, or a difference of means, in the metric's own units."""

    mean: Numbers
    # The range that the mean could take.
    low: Numbers
    high: Numbers
    design: Numbers
    # The items behind it, as reported.
    count: Numbers = math.nan
    # The mean's variance, effective item count and degrees of freedom, for the design's own method.
    variance: Numbers = math.nan
    size: Numbers = math.nan
    df: Numbers = math.inf
    # The square of the ordinary standard error.
    ordinary: Numbers = math.nan
    # The mean's third cumulant; for unbounded scores and guarded differences only.
    third: Numbers = 0.0
    # The variance if nothing differed; for pass/fail differences only.
    null_variance: Numbers = math.nan
    # The effective number of items that could have shown a rare failure. Only a guarded difference has it.
    guard: Numbers = math.nan

    @classmethod
    def stack(cls, several: Sequence["Moments"]) -> Self:
        if not any(getattr(one.mean, "ndim", 0) or getattr(one.variance, "ndim", 0) for one in several):
            return cls(*np.array(several, dtype=np.float64).T)
        shape = np.broadcast_shapes(*(np.shape(field) for one in several for field in one))
        columns = zip(*several, strict=True)
        return cls(*(np.array([np.broadcast_to(field, shape) for field in column], float) for column in columns))

    def take(self, index: Numbers) -> Self:
        return type(self)(*(field[index] for field in self))

    def mapped(self, factor: Numbers, shift: Numbers = 0.0) -> Self:
        """The moments of factor·x + shift, for a positive factor."""
        return self._replace(
            mean=self.mean * factor + shift,
            low=self.low * factor + shift,
            high=self.high * factor + shift,
            variance=self.variance * factor**2,
            ordinary=self.ordinary * factor**2,
            third=self.third * factor**3,
            null_variance=self.null_variance * factor**2,
        )


def known(number: Numbers) -> float | None:
    return float(number) if math.isfinite(number) else None


def denoised(number: Numbers, magnitude: Numbers) -> Numbers:
    return np.where(np.abs(number) <= ROUNDING * magnitude, 0.0, number)


@np.errstate(divide="ignore", invalid="ignore")
def weighted_mean(
    parts: Moments, weights: Numbers, low: Numbers, high: Numbers, overlap: Numbers | None = None
) -> Moments:
    """Parts along the first axis, with weights that sum to 1. A part of weight 0 is left out.

    They are independent, unless `overlap` gives the correlation of each two.
    """
    used = weights > 0

    def total(field: Numbers) -> Numbers:
        return np.where(used, field, 0.0).sum(axis=0)

    def joint(variances: Numbers) -> Numbers:
        if overlap is None:
            return total(weights**2 * variances)
        errors = weights * np.sqrt(variances)
        return total(errors * np.tensordot(overlap, errors, 1))

    shares = weights**2 * parts.variance
    fractions = weights / parts.size
    if overlap is not None:
        fractions = np.tensordot(overlap, fractions, 1)
    fewest = np.where(used, parts.df, np.inf).min(axis=0)
    mean = denoised(total(weights * parts.mean), total(weights * np.abs(parts.mean)))
    return Moments(
        mean=np.where(used.any(axis=0), np.clip(mean, low, high), np.nan),
        low=low,
        high=high,
        design=np.clip(np.max(parts.design, axis=0), Design.COMPOSITE, Design.APPROXIMATE),
        count=total(parts.count),
        variance=joint(parts.variance),
        size=1 / np.where(used, fractions, 0.0).max(axis=0),
        df=_satterthwaite(total(shares), total(shares**2 / parts.df), fewest),
        ordinary=joint(parts.ordinary),
        third=total(weights**3 * parts.third),
    )


@np.errstate(divide="ignore", invalid="ignore")
def pooled_subjects(subjects: Moments, squares: Numbers) -> Moments:
    """Subjects along the first axis, with variances that do not shrink to nothing in a small one.

    `squares` are each subject's sum of squared residuals. One item shows no spread, so it takes that of all items.
    """
    counts = np.nan_to_num(subjects.count)
    means, items = np.where(counts > 0, subjects.mean, 0.0), counts.sum(axis=0)
    centre = (counts * means).sum(axis=0) / items
    between = counts * denoised(means - centre, np.abs(means)) ** 2
    overall = np.where(counts > 0, squares + between, 0.0).sum(axis=0) / np.maximum(items - 1, 1)
    return subjects._replace(
        variance=np.where(counts > 1, squares / (counts * (counts - 1)), overall),
        df=np.where((counts > 1) | np.isinf(subjects.df), subjects.df, np.maximum(items - 1, 1)),
    )


@np.errstate(divide="ignore", invalid="ignore")
def independent_difference(base: Moments, new: Moments, ratio: Numbers = 1.0) -> Moments:
    """new − ratio·base for samples that share no items."""
    low, high = np.minimum(base.low, new.low), np.maximum(base.high, new.high)
    base_share = ratio**2 * base.variance
    variance = new.variance + base_share
    items = base.count + new.count
    pooled = (base.mean * base.count + new.mean * new.count) / np.float64(items)
    return Moments(
        mean=denoised(new.mean - ratio * base.mean, np.abs(new.mean)),
        low=low - ratio * high,
        high=high - ratio * low,
        design=np.maximum(base.design, new.design),
        variance=variance,
        size=np.minimum(base.size, new.size),
        df=_satterthwaite(
            variance, np.square(new.variance) / new.df + np.square(base_share) / base.df, np.minimum(base.df, new.df)
        ),
        ordinary=new.ordinary + ratio**2 * base.ordinary,
        null_variance=pooled * (1 - pooled) * items**2 / np.float64(base.count * new.count * (items - 1)),
    )


def _satterthwaite(variance: Numbers, scatter: Numbers, fewest: Numbers) -> Numbers:
    return np.where(variance > 0, np.square(variance) / scatter, fewest)
