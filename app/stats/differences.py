"""The difference between two scores, and what may be said of it."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..domain.estimates import Estimate, Method
from . import guarded, padded
from .corrected_intervals import corrected_contrast
from .correction import Corrected
from .curves import in_agreement, is_measured, limit, p_values
from .inference import Inference
from .moments import Design, Moments
from .pairing import Paired, Pairing, pair
from .samples import Sample
from .scores import as_estimate, bounded_method, normal_interval, t_quantile


@dataclass(frozen=True)
class Contrast:
    """New minus base. The difference's n counts the shared items, and is None where any items are unpaired."""

    difference: Estimate
    p_value: float | None


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNRESOLVED = "unresolved"


class MarginVerdict(StrEnum):
    EQUIVALENT = "equivalent"
    NON_INFERIOR = "non_inferior"
    NOT_SHOWN = "not_shown"


def compare(base: Sample, new: Sample, paired: Paired, inference: Inference) -> Contrast:
    """The interval excludes zero exactly when the p-value is below alpha.

    Paired item samples are aligned position by position, and compared on the items scored in both. For two
    composites, `paired` may hold one flag for each part.
    """
    if isinstance(base, Corrected) and isinstance(new, Corrected):
        return Contrast(*corrected_contrast(base, new, bool(paired), inference))
    pairing = pair(base, new, paired)
    moments = pairing.at(1.0)
    if not is_measured(moments, inference):
        return Contrast(as_estimate(moments), None)
    p = float(p_values(moments, inference))
    shown = shown_sign(moments, p, inference)
    limits, method = _interval(pairing, moments, shown, inference)
    return Contrast(as_estimate(moments, in_agreement(limits, 0.0, shown), method), p)


def verdict(difference: Estimate, higher_is_better: bool) -> Verdict | None:
    if not difference.has_interval:
        return None
    low, high = _gain_limits(difference, higher_is_better)
    if low > 0:
        return Verdict.BETTER
    return Verdict.WORSE if high < 0 else Verdict.UNRESOLVED


def margin_verdict(difference: Estimate, margin: float, higher_is_better: bool) -> MarginVerdict | None:
    if not difference.has_interval:
        return None
    low, high = _gain_limits(difference, higher_is_better)
    if low <= -margin:
        return MarginVerdict.NOT_SHOWN
    return MarginVerdict.EQUIVALENT if high < margin else MarginVerdict.NON_INFERIOR


def shown_sign(difference: Moments, p: float, inference: Inference) -> int:
    return int(np.sign(difference.mean)) if p < inference.alpha else 0


def _interval(
    pairing: Pairing, moments: Moments, shown: int, inference: Inference
) -> tuple[tuple[float, float], Method]:
    design, mean = Design(int(moments.design)), float(moments.mean)
    if inference.normal or design is Design.REPORTED:
        return normal_interval(moments, inference), Method.NORMAL
    if counts := pairing.counts:
        z = inference.z
        low, high = (
            limit(lambda delta: np.abs(counts.difference_z(delta)) <= z, mean, end, 0.0, not shown) for end in (-1, 1)
        )
        return (low, high), Method.TANGO if pairing.paired else Method.MIETTINEN_NURMINEN
    if np.isfinite(moments.guard):
        return guarded.interval(moments, inference.alpha), bounded_method(moments)
    if design is Design.UNBOUNDED:
        reach = t_quantile(moments, inference) * math.sqrt(moments.variance)
        return (mean - reach, mean + reach), Method.PAIRED_T if pairing.paired else Method.WELCH
    return padded.interval(moments, padded.DIFFERENCE, inference.alpha), bounded_method(moments)


def _gain_limits(difference: Estimate, higher_is_better: bool) -> tuple[float, float]:
    low = -math.inf if difference.low is None else difference.low
    high = math.inf if difference.high is None else difference.high
    return (low, high) if higher_is_better else (-high, -low)
