"""The padded interval: a Beta distribution fitted by moments, after adding pseudo-items at both ends of the range.

A small sample can miss rare extreme items; the pseudo-items stand in for them. The construction is this project's
own, and rests on simulation (benchmarks/coverage.py), not on proof.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from .moments import Moments, Numbers


class Padding(NamedTuple):
    """The pseudo-items' weights: at the end of the range that a limit faces, and at the other."""

    near: float
    far: float


SCORE = Padding(0.75, 0.25)
DIFFERENCE = Padding(1.0, 0.5)
COMPOSITE = Padding(1.0, 1e-9)


def interval(moments: Moments, padding: Padding, alpha: float) -> tuple[float, float]:
    low, high = (limit(moments, padding, alpha, side) for side in (-1, 1))
    return float(low), float(high)


def limit(moments: Moments, padding: Padding, alpha: Numbers, side: Numbers) -> Numbers:
    """The lower one where `side` is −1, and the upper where it is 1."""
    span, end = moments.high - moments.low, np.where(side < 0, moments.low, moments.high)
    tail = special.ndtr(special.stdtrit(moments.df, alpha / 2))
    # SciPy gives NaN for some tails as thin as 1e-170, which few clusters reach. The range's end is always safe.
    inward = span * np.fmax(special.betaincinv(*_beta(side * (end - moments.mean) / span, moments, padding), tail), 0.0)
    return np.where(side < 0, np.minimum(end + inward, moments.mean), np.maximum(end - inward, moments.mean))


@np.errstate(invalid="ignore")
def p_value(moments: Moments, padding: Padding) -> Numbers:
    """Two-sided, against a mean of zero."""
    span = moments.high - moments.low
    above = moments.mean > 0
    room = np.where(above, moments.mean - moments.low, moments.high - moments.mean)
    null = np.where(above, -moments.low, moments.high)
    tail = special.betainc(*_beta(room / span, moments, padding), null / span)
    # A tail that underflowed to zero would give p = 0, however few the degrees of freedom.
    tail = np.maximum(tail, 1e-300)
    if not np.isinf(moments.df).all():
        tail = special.stdtr(moments.df, special.ndtri(tail))
    return np.where(moments.mean == 0, 1.0, np.minimum(1.0, 2 * tail))


def _beta(mean: Numbers, moments: Moments, padding: Padding) -> tuple[Numbers, Numbers]:
    """The shape of the distribution behind the lower limit of a mean on 0 to 1."""
    n, (near, far) = moments.size, padding
    mean = np.clip(mean, 0.0, 1.0)
    variance = moments.variance / (moments.high - moments.low) ** 2
    total = n + near + far
    centre = (n * mean + far) / total
    scatter = n**2 * variance + n * (mean - centre) ** 2 + near * centre**2 + far * (1 - centre) ** 2
    # Scores within their range give at least `total`. The floor only meets a variance that no such scores could have.
    concentration = np.maximum(centre * (1 - centre) * total * (total + 1) / scatter - 1, 1e-3)
    return centre * concentration, (1 - centre) * concentration
