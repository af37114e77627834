"""What the points of one stretch of a curve show: its drops, its best point and its trend.

Every sample has an interval, and they come in the order of their steps. Paired samples share one axis, and for a
trend all do.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import cast

import numpy as np

from ..domain.estimates import Estimate
from ..domain.items import Floats
from .all_pairs import Flags, chosen_pairs
from .differences import Contrast, compare
from .inference import Inference
from .moments import Design, known
from .ranks import holm
from .samples import Composite, ItemSample, Proportion, Sample, Summary
from .scores import estimate

WIDEST_WINDOW = 5


@dataclass(frozen=True, eq=False)
class BestPoint:
    place: int
    # With a lower limit that allows for its having been picked.
    score: Estimate
    # The places of the points that are not shown to be worse, its own among them.
    contenders: list[int]
    # Of each point against it, after Holm's correction. NaN at its own place.
    p_values: Floats


def drops(samples: Sequence[Sample], paired: Flags, sign: int, inference: Inference) -> dict[int, float]:
    """The places of the points shown worse than the one before, each with its p-value after Holm's correction.

    `paired` has a flag for each two samples, and `sign` is −1 where lower is better.
    """
    later = np.arange(1, len(samples))
    tests = chosen_pairs(samples, later, later - 1, paired[later, later - 1], inference)
    adjusted = holm(tests.p_value)
    dropped = (adjusted < inference.alpha) & (sign * tests.difference < 0)
    return dict(zip(later[dropped].tolist(), adjusted[dropped].tolist(), strict=True))


def best_point(samples: Sequence[Sample], paired: Flags, sign: int, inference: Inference) -> BestPoint:
    """The earliest of equals. Any contender might have been picked, so they share the lower tail between them."""
    best = int(np.argmax(np.round([sign * sample.moments.mean for sample in samples], 12)))
    others = np.delete(np.arange(len(samples)), best)
    tests = chosen_pairs(samples, np.full_like(others, best), others, paired[best, others], inference)
    adjusted = holm(tests.p_value)
    worse = others[(adjusted < inference.alpha) & (sign * tests.difference > 0)]
    contenders = np.delete(np.arange(len(samples)), worse).tolist()
    plain = estimate(samples[best], inference)
    wide = estimate(samples[best], replace(inference, level=1 - inference.alpha / len(contenders)))
    score = replace(plain, low=wide.low) if sign > 0 else replace(plain, high=wide.high)
    return BestPoint(best, score, contenders, np.insert(adjusted, best, np.nan))


def window_of(points: int) -> int:
    return min(WIDEST_WINDOW, points // 2)


def trend(samples: Sequence[Sample], paired: Flags, inference: Inference) -> Contrast:
    """The mean of the last window's points against that of the window before. It takes two points."""
    window = window_of(len(samples))
    before, last = _averaged(samples[-2 * window : -window]), _averaged(samples[-window:])
    return compare(before, last, bool(paired[-window:, -2 * window : -window].any()), inference)


def _averaged(samples: Sequence[Sample]) -> Sample:
    """The points share their items, so their mean is taken to be no surer than one of them."""
    first = samples[0]
    if len(samples) == 1:
        return first
    if isinstance(first, ItemSample) and all(isinstance(each, ItemSample) for each in samples):
        means = np.array([cast(ItemSample, each).means for each in samples])
        with np.errstate(invalid="ignore"):
            return replace(first, means=np.nansum(means, axis=0) / (~np.isnan(means)).sum(axis=0), pass_fail=False)
    if isinstance(first, Composite) and all(_has_parts(each, len(first.parts)) for each in samples):
        columns = zip(*(cast(Composite, each).parts for each in samples), strict=True)
        return replace(first, parts=[_averaged(column) for column in columns])
    moments = [each.moments for each in samples]
    mean, n = fmean(each.mean for each in moments), known(np.min([each.count for each in moments]))
    if n and all(each.design == Design.BINOMIAL for each in moments):
        return Proportion(mean, int(n), by_harness=isinstance(first, Proportion) and first.by_harness)
    stderr = fmean(np.sqrt(each.ordinary) for each in moments)
    item_mean = all(each.design != Design.REPORTED for each in moments)
    return Summary(mean, stderr, first.bounds, None if n is None else int(n), item_mean)


def _has_parts(sample: Sample, count: int) -> bool:
    return isinstance(sample, Composite) and len(sample.parts) == count
