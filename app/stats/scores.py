"""One score with its interval."""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from ..domain.estimates import Estimate, Method
from . import padded
from .binomial import wilson
from .corrected_intervals import corrected_estimate
from .correction import Corrected
from .curves import is_measured
from .inference import Inference
from .moments import Design, Moments, known
from .samples import Composite, ItemSample, Sample

PADDED_METHODS = {
    Design.GRADED: Method.PADDED,
    Design.FIXED_ITEMS: Method.THESE_ITEMS,
    Design.CLUSTERED: Method.PADDED_CLUSTERED,
    Design.COMPOSITE: Method.PADDED_COMPOSITE,
    Design.APPROXIMATE: Method.PADDED_APPROXIMATE,
}
_GUARDED_METHODS = {
    Design.GRADED: Method.GUARDED,
    Design.CLUSTERED: Method.GUARDED_CLUSTERED,
    Design.UNBOUNDED: Method.GUARDED_APPROXIMATE,
}


def bounded_method(difference: Moments) -> Method:
    """Of a difference that is neither pass/fail nor normal, and has a range, if only an observed one."""
    return (_GUARDED_METHODS if np.isfinite(difference.guard) else PADDED_METHODS)[Design(int(difference.design))]


def estimate(sample: Sample, inference: Inference) -> Estimate:
    """The score in the metric's own units. It has no interval where the sample says nothing of its uncertainty."""
    if isinstance(sample, Corrected):
        return corrected_estimate(sample, inference)
    if isinstance(sample, ItemSample) and sample.counts:
        return _counted_estimate(sample.moments, False, inference)
    return _estimate(sample.moments, isinstance(sample, Composite), inference)


def _estimate(moments: Moments, is_composite: bool, inference: Inference) -> Estimate:
    design = Design(int(moments.design))
    if not is_measured(moments, inference):
        return as_estimate(moments)
    if inference.normal or design is Design.REPORTED:
        return as_estimate(moments, normal_interval(moments, inference), Method.NORMAL)
    if design is Design.BINOMIAL:
        return as_estimate(moments, wilson(float(moments.mean), float(moments.count), inference), Method.WILSON)
    if design is Design.UNBOUNDED:
        return as_estimate(moments, _hall_interval(moments, inference), Method.HALL)
    padding = padded.COMPOSITE if design is Design.COMPOSITE or is_composite else padded.SCORE
    return as_estimate(moments, padded.interval(moments, padding, inference.alpha), PADDED_METHODS[design])


# A large page has each count of passes many times.
_counted_estimate = lru_cache(maxsize=10_000)(_estimate)


def as_estimate(moments: Moments, limits: tuple[float, float] | None = None, method: Method = Method.NONE) -> Estimate:
    value = known(moments.mean)
    low, high = map(known, limits or (math.nan, math.nan))
    # Without an interval, a standard error of zero would read as certainty.
    stderr = known(np.sqrt(moments.ordinary)) if limits else None
    return Estimate(value, low, high, stderr, None if math.isnan(moments.count) else int(moments.count), method)


def normal_interval(moments: Moments, inference: Inference) -> tuple[float, float]:
    reach = inference.z * math.sqrt(moments.ordinary)
    return moments.mean - reach, moments.mean + reach


def t_quantile(moments: Moments, inference: Inference) -> float:
    return -float(special.stdtrit(moments.df, inference.alpha / 2))


def _hall_interval(moments: Moments, inference: Inference) -> tuple[float, float]:
    """Student's interval, stretched on the side of the skew by Hall's (1992) transformation."""
    stderr, t = math.sqrt(moments.variance), t_quantile(moments, inference)
    skew = float(moments.third / moments.variance) / (3 * stderr)

    def transformed(y: float) -> float:
        # (∛(1 + 3a(y − a/2)) − 1)/a, in a form that holds at a = 0.
        root = math.cbrt(1 + 3 * skew * (y - skew / 2))
        return 3 * (y - skew / 2) / (root * root + root + 1)

    return moments.mean - max(t, transformed(t)) * stderr, moments.mean - min(-t, transformed(-t)) * stderr
