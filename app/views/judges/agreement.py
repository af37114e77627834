"""How far a judge agrees with people, and which of two judges agrees more."""

from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np
from pydantic import BaseModel

from ...analysis.grades import Grading
from ...analysis.measurements import Measurement
from ...domain.estimates import Estimate
from ...domain.items import Floats
from ...domain.metrics import Bounds, MetricKind
from ...domain.units import Units
from ...stats import Inference, Verdict, compare, estimate, verdict
from ...stats.agreement import Confusion, closeness, confusion, correlation, kappa

MOST_RATERS = 50
COEFFICIENT = Units(metric="coefficient", kind=MetricKind.CORPUS, bounds=(-1, 1), higher_is_better=True)


class Closeness(BaseModel):
    # For passes, the share of grades that agree. Otherwise 1 less the mean gap as a share of the range.
    rate: Estimate
    # The mean distance between the two, in the metric's units.
    gap: Estimate


class Agreement(Closeness):
    # Whether it is on the random sample, or else on items that were picked by hand.
    random: bool
    # These two for passes, and the correlation for ratings.
    confusion: Confusion | None = None
    kappa: Estimate | None = None
    correlation: float | None = None


class TwoJudges(BaseModel):
    """Each one's agreement with the same grades of the same answers."""

    base: Estimate
    new: Estimate
    difference: Estimate
    # Whether the new judge agrees more. None unless the grades are a random sample.
    verdict: Verdict | None


def agreement_of(grading: Grading, inference: Inference) -> Agreement | None:
    if not grading.by_place:
        return None
    judged, grades, its = grading.judged, grading.reference, grading.measurement
    shared = dict(_closeness(judged - grades, grading.span, inference), random=grading.is_random)
    if not (its.pass_fail and Units.of(its.metric).is_percent):
        return Agreement(**shared, correlation=correlation(judged, grades))
    table = confusion(judged, grades) if its.metric.higher_is_better else confusion(1 - judged, 1 - grades)
    return Agreement(**shared, confusion=table, kappa=kappa(table, inference))


def between_people(grading: Grading, inference: Inference) -> Closeness | None:
    """On the items that several people graded, each by the mean gap between two of them."""
    gaps = [
        fmean(abs((one.score or 0) - (other.score or 0)) for one, other in combinations(grades[:MOST_RATERS], 2))
        for grades in grading.by_place.values()
        if len(grades) > 1
    ]
    return _closeness(np.array(gaps), grading.span, inference) if gaps else None


def on_one_scale(one: Measurement, other: Measurement) -> bool:
    scales = {(each.metric.bounds, each.metric.higher_is_better, each.metric.per_item) for each in (one, other)}
    return len(scales) == 1 and one.metric.per_item and one.metric.bounds is not None


def two_judges(
    base: Floats, new: Floats, grades: Floats, bounds: Bounds, random: bool, inference: Inference
) -> TwoJudges:
    shared = np.where(np.isnan(base + new), np.nan, grades)
    one, other = closeness(base - shared, bounds), closeness(new - shared, bounds)
    difference = compare(one, other, True, inference).difference
    return TwoJudges(
        base=estimate(one, inference),
        new=estimate(other, inference),
        difference=difference if random else Estimate(difference.value, n=difference.n),
        verdict=verdict(difference, higher_is_better=True) if random else None,
    )


def _closeness(gaps: Floats, span: Bounds, inference: Inference) -> Closeness:
    rate, width = estimate(closeness(gaps, span), inference), span[1] - span[0]
    value, high, low = (None if each is None else (1 - each) * width for each in (rate.value, rate.low, rate.high))
    return Closeness(
        rate=rate, gap=replace(rate, value=value, low=low, high=high, stderr=rate.stderr and rate.stderr * width)
    )
