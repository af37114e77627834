"""Intervals and tests for scores that are corrected by human grades."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..domain.estimates import Estimate, Method
from ..domain.items import Floats
from ..domain.metrics import Bounds
from .binomial import standardised
from .correction import Corrected, Fit
from .curves import in_agreement, two_sided
from .inference import Inference
from .moments import Numbers, known

# A p-value is searched for as a normal score, up to this one.
LARGEST_Z = 16.0
HALVINGS = 36

# From the value to its limit, for an alpha and a side.
Reach = Callable[[Numbers, Numbers], Numbers]


def corrected_estimate(sample: Corrected, inference: Inference) -> Estimate:
    return fitted_estimate(sample.fit, sample.bounds, int(sample.moments.count), inference)


def fitted_estimate(fit: Fit, bounds: Bounds, n: int | None, inference: Inference) -> Estimate:
    return _estimate(fit.value, fit.variance, fit.reach, bounds, n, inference)


def corrected_contrast(
    base: Corrected, new: Corrected, paired: bool, inference: Inference
) -> tuple[Estimate, float | None]:
    """The difference and its p-value."""
    value, variance, reach = _joined([(base, new)], paired)
    p = known(_p_values(value, variance, reach, inference)[0])
    span, n = (
        new.bounds[1] - new.bounds[0],
        int(np.count_nonzero(~np.isnan(base.judged + new.judged))) if paired else None,
    )
    found = _estimate(value[0], variance[0], lambda *where: reach(*where)[0], (-span, span), n, inference)
    if p is None or found.low is None or found.high is None:
        return found, None
    low, high = in_agreement((found.low, found.high), 0.0, int(np.sign(value[0])) if p < inference.alpha else 0)
    return Estimate(found.value, low, high, found.stderr, n, found.method), p


def corrected_tests(pairs: Sequence[tuple[Corrected, Corrected]], paired: bool, inference: Inference) -> Floats:
    """The differences and their p-values, as two rows. Each pair is the base, and then the new sample."""
    value, variance, reach = _joined(pairs, paired)
    return np.array([value, _p_values(value, variance, reach, inference)])


def _joined(pairs: Sequence[tuple[Corrected, Corrected]], paired: bool) -> tuple[Floats, Floats, Reach]:
    if paired:
        fits = Fit.stack([new.less(base).fit for base, new in pairs])
        return fits.value, fits.variance, fits.reach
    base, new = (Fit.stack([pair[side].fit for pair in pairs]) for side in (0, 1))
    return new.value - base.value, base.variance + new.variance, partial(_independent_reach, base, new)


def _independent_reach(base: Fit, new: Fit, alpha: Numbers, side: Numbers) -> Numbers:
    """Zou and Donner's (2008) rule for a difference, from the limits of its two sides."""
    return np.hypot(new.reach(alpha, side), base.reach(alpha, -side))


def _estimate(
    value: float, variance: float, reach: Reach, bounds: Bounds, n: int | None, inference: Inference
) -> Estimate:
    if not np.isfinite(value + variance):
        return Estimate(known(value), n=n)
    value, stderr = float(value), float(np.sqrt(variance))
    if inference.normal:
        return Estimate(value, value - inference.z * stderr, value + inference.z * stderr, stderr, n, Method.NORMAL)
    low, high = (float(np.clip(value + side * reach(inference.alpha, side), *bounds)) for side in (-1, 1))
    return Estimate(value, low, high, stderr, n, Method.CORRECTED)


def _p_values(value: Floats, variance: Floats, reach: Reach, inference: Inference) -> Numbers:
    """The alpha at which the interval would just touch zero."""
    if inference.normal:
        return np.where(np.isfinite(value + variance), two_sided(standardised(value, variance)), np.nan)
    side, short, far = np.where(value > 0, -1, 1), np.zeros_like(value), np.full_like(value, LARGEST_Z)
    for _ in range(HALVINGS):
        middle = (short + far) / 2
        falls_short = reach(two_sided(middle), side) < np.abs(value)
        short, far = np.where(falls_short, middle, short), np.where(falls_short, far, middle)
    return np.where(np.isfinite(value + variance), two_sided(short), np.nan)
