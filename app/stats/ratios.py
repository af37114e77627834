"""One score as a multiple of another.

The limits invert the test of new − ratio·base against zero (Fieller's construction). At a ratio of 1 that is the
difference's own test, so a relative change is resolved exactly when the difference is.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..domain.estimates import Estimate, Method
from ..domain.items import Floats
from .curves import in_agreement, is_measured, limit, p_values
from .differences import shown_sign
from .inference import Inference
from .moments import ROUNDING, Design, Moments, Numbers, known
from .pairing import Paired, Pairing, pair
from .samples import Sample, flipped
from .scores import bounded_method

# A limit this many times the observed ratio (or this many times 1) is reported as unbounded.
BEYOND_USE = 1e6


@dataclass(frozen=True)
class RelativeChanges:
    """Fractions of the base's successes and of its failures; positive is better. None is undefined."""

    success_increase: Estimate | None
    failure_reduction: Estimate | None


def ratio(base: Sample, new: Sample, paired: Paired, inference: Inference) -> Estimate | None:
    """new/base, both measured from the bottom of the range. None for a base of zero or a metric with no range."""
    if base.bounds is None or new.bounds is None:
        return None
    pairing = pair(base, new, paired)
    return _ratio(pairing, _shown(pairing, inference), inference)


def relative_changes(
    base: Sample, new: Sample, paired: Paired, inference: Inference, higher_is_better: bool
) -> RelativeChanges:
    if base.bounds is None or base.bounds != new.bounds:
        return RelativeChanges(None, None)
    pairing = pair(base, new, paired)
    shown = _shown(pairing, inference)
    upwards = _ratio(pairing, shown, inference)
    downwards = _ratio(pair(flipped(base), flipped(new), paired), -shown, inference)
    successes, failures = (upwards, downwards) if higher_is_better else (downwards, upwards)
    return RelativeChanges(successes and _rise(successes), failures and _fall(failures))


def _shown(pairing: Pairing, inference: Inference) -> int:
    difference = pairing.at(1.0)
    return shown_sign(difference, float(p_values(difference, inference)), inference)


def _ratio(pairing: Pairing, shown: int, inference: Inference) -> Estimate | None:
    difference, new = pairing.at(1.0), max(float(pairing.at(0.0).mean), 0.0)
    base = new - float(difference.mean)
    if not base > ROUNDING * difference.high:
        return None
    value, n = new / base, None if math.isnan(difference.count) else int(difference.count)
    if not is_measured(difference, inference):
        return Estimate(value, n=n)
    counts = None if inference.normal else pairing.counts

    def accepts(ratios: Floats) -> Numbers:
        if counts:
            return np.abs(counts.ratio_z(ratios)) <= inference.z
        return p_values(pairing.at(ratios), inference) >= inference.alpha

    furthest = BEYOND_USE * max(value, 1.0)
    # Searched as r/(1 + r), which brings every ratio within 0 to 1 and puts no change at a half.
    low, high = (
        limit(lambda part: accepts(part / (1 - part)), value / (1 + value), end / (1 + end), 0.5, not shown)
        for end in (0.0, furthest)
    )
    low, high = min(low / (1 - low), value), max(high / (1 - high), value) if high < 1 else math.inf
    low, high = in_agreement((low if low > ROUNDING else 0.0, high if high < furthest / 2 else math.inf), 1.0, shown)
    # The delta method's standard error.
    stderr = known(np.sqrt(pairing.at(value).ordinary) / base)
    return Estimate(value, low, known(high), stderr, n, _method(pairing, difference, inference))


def _method(pairing: Pairing, difference: Moments, inference: Inference) -> Method:
    design = Design(int(difference.design))
    if inference.normal or design is Design.REPORTED:
        return Method.NORMAL
    if pairing.counts:
        return Method.TANG if pairing.paired else Method.MIETTINEN_NURMINEN
    return bounded_method(difference)


def _rise(multiple: Estimate) -> Estimate:
    value, low, high = (None if x is None else x - 1 for x in (multiple.value, multiple.low, multiple.high))
    return replace(multiple, value=value, low=low, high=high)


def _fall(multiple: Estimate) -> Estimate:
    value, high, low = (None if x is None else 1 - x for x in (multiple.value, multiple.low, multiple.high))
    return replace(multiple, value=value, low=low, high=high)
