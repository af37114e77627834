"""The guarded interval for a paired difference: Student's, but never nearer than a rare total failure could reach.

Each limit is the further of two. One is a score limit in the manner of Wilson's, whose variance grows towards the side
of the skew, so that a few failures which were seen count for as many as could have been. The other is the rule of
three, for failures that were not seen. The construction is this project's own, and rests on simulation
(benchmarks/coverage.py), not on proof.
"""

import numpy as np
from scipy import special

from .moments import Moments, Numbers


def interval(moments: Moments, alpha: float) -> tuple[float, float]:
    variance, df = _student(moments)
    square = special.stdtrit(df, alpha / 2) ** 2
    unseen = -np.expm1(np.log(alpha) / moments.guard)

    def reach(side: int, room: Numbers) -> float:
        half = square * _growth(moments, variance, side) / 2
        return float(min(max(half + np.sqrt(half * half + square * variance), unseen * room), room))

    mean = float(moments.mean)
    return mean - reach(-1, mean - moments.low), mean + reach(1, moments.high - mean)


@np.errstate(divide="ignore", invalid="ignore")
def p_value(moments: Moments) -> Numbers:
    """Two-sided, against a mean of zero."""
    variance, df = _student(moments)
    gap, side = np.abs(moments.mean), -np.sign(moments.mean)
    student = 2 * special.stdtr(df, -gap / np.sqrt(variance + gap * _growth(moments, variance, side)))
    # The chance of meeting none of the failures that would cancel the gap.
    unseen = np.exp(-moments.guard * np.log1p(gap / np.where(side < 0, -moments.low, moments.high)))
    return np.where(gap == 0, 1.0, np.maximum(student, unseen))


def _student(moments: Moments) -> tuple[Numbers, Numbers]:
    """A design with no degrees of freedom of its own has divided by n, and not by n − 1."""
    df = np.maximum(moments.size - 1, 1)
    by_n = np.isinf(moments.df)
    return np.where(by_n, moments.variance * moments.size / df, moments.variance), np.where(by_n, df, moments.df)


@np.errstate(divide="ignore", invalid="ignore")
def _growth(moments: Moments, variance: Numbers, side: Numbers) -> Numbers:
    """How fast the variance grows as the mean moves to this side. It is never taken to shrink."""
    return np.where(variance > 0, np.maximum(side * moments.third / variance, 0.0), 0.0)
