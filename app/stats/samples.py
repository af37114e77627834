"""The six ways in which a score can be known. A sample's arrays must not change once it is made."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar, cast

import numpy as np

from ..domain.items import Floats, Integers
from ..domain.lazy import cached_property
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.metrics import UNIT, Bounds
from .correction import Corrected
from .moments import Design, Moments, pooled_subjects, weighted_mean
from .sums import UNBOUNDED, SumLayout, Sums, item_moments, item_sums


@dataclass(frozen=True, eq=False)
class ItemSample:
    """Per-item means, NaN where an item is unscored or absent.

    `pass_fail` promises one 0 or 1 for each item, with no repeats. `clusters` and `subjects` give each item a code.
    With `subjects` the score is the mean of the subjects' means.
    """

    means: Floats
    bounds: Bounds | None
    pass_fail: bool
    clusters: Integers | None = None
    subjects: Integers | None = None
    # The lowest and highest score of the whole run, where `means` are only some of its items.
    observed: Bounds | None = None

    @cached_property
    def extremes(self) -> Bounds:
        """The range, or else the observed one."""
        observed = self.bounds or self.observed
        return observed or (np.fmin.reduce(self.means, initial=np.inf), np.fmax.reduce(self.means, initial=-np.inf))

    @cached_property
    def counts(self) -> tuple[int, int] | None:
        """The passes and the scored items, where nothing else bears on its score and interval."""
        if not (self.pass_fail and self.bounds == UNIT and self.clusters is None and self.subjects is None):
            return None
        passes, n = self.means.sum(), len(self.means)
        if math.isnan(passes):
            passes, n = np.nansum(self.means), int(np.count_nonzero(~np.isnan(self.means)))
        return (int(passes), n) if n else None

    @cached_property
    def moments(self) -> Moments:
        if self.counts:
            return _counted_moments(*self.counts)
        layout = SumLayout(self.bounds, self.pass_fail, self.clusters, self.subjects)
        return item_moments(item_sums(self.means, layout), layout, *(self.bounds or UNBOUNDED))


@lru_cache(maxsize=10_000)
def _counted_moments(passes: int, n: int) -> Moments:
    """Of plain pass/fail items. A large page has each count many times."""
    sums = Sums(*np.array([n, passes / n, passes * (n - passes) / n]))
    return Moments(*map(np.float64, item_moments(sums, SumLayout(UNIT, True, None, None), *UNIT)))


@dataclass(frozen=True)
class Proportion:
    """A reported share of n items. Rounding may have left value·n short of a whole number.

    `by_harness` gives it the standard error that a harness computes from the items, with n − 1.
    """

    value: float
    n: int
    by_harness: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.value <= 1 or self.n < 0:
            raise ValueError(f"{self.value} of {self.n} items is not a proportion")

    @property
    def bounds(self) -> Bounds:
        return UNIT

    @cached_property
    def moments(self) -> Moments:
        n = float(self.n)
        variance = self.value * (1 - self.value) / n if n else math.nan
        ordinary = variance * n / (n - 1) if self.by_harness and n > 1 else variance
        return Moments(self.value, *UNIT, Design.BINOMIAL, n, variance, n, ordinary=ordinary)


@dataclass(frozen=True)
class Summary:
    """A reported score with its standard error, if any. `item_mean` is False for corpus BLEU, F1 and the like."""

    value: float
    stderr: float | None
    bounds: Bounds | None
    n: int | None = None
    item_mean: bool = True

    @cached_property
    def moments(self) -> Moments:
        low, high = self.bounds or UNBOUNDED
        design = Design.APPROXIMATE if self.bounds and self.item_mean else Design.REPORTED
        moments = Moments(self.value, low, high, design, math.nan if self.n is None else float(self.n))
        if not self.stderr or not 0 < self.stderr * self.stderr < math.inf:
            return moments
        variance = self.stderr**2
        # No sample's mean lies nearer to a bound than its standard error; one reported so was rounded.
        room = min(max(min(self.value - low, high - self.value), self.stderr), (high - low) / 2)
        size = room * (high - low - room) / variance
        return moments._replace(variance=variance, ordinary=variance, size=min(size, self.n or math.inf))


@dataclass(frozen=True)
class FixedItems:
    """A score on n items that are taken as given, so that only the noise of their repeats is left."""

    value: float
    bounds: Bounds | None
    n: int
    # NaN unless every item has two scored repeats.
    variance: float
    # The attempts behind it, and the degrees of freedom of its variance.
    attempts: float
    df: float

    @cached_property
    def moments(self) -> Moments:
        if self.bounds:
            design, variance, df = Design.FIXED_ITEMS, self.variance, math.inf
        else:
            design, variance, df = Design.UNBOUNDED, self.variance or math.nan, self.df
        low, high = self.bounds or UNBOUNDED
        return Moments(self.value, low, high, design, float(self.n), variance, self.attempts, df, self.variance)


@dataclass(frozen=True, eq=False)
class Composite:
    """A weighted mean of parts, each rescaled to 0 to 1 by its own bounds, then mapped onto `bounds`."""

    parts: Sequence["Sample"]
    weights: Sequence[float]
    bounds: Bounds = UNIT
    # The correlation of each two parts that share questions. Without it the parts are independent.
    overlap: Floats | None = None
    # Whether the parts are subjects of one benchmark, which may have as little as one item each.
    of_subjects: bool = False

    def __post_init__(self) -> None:
        if not self.parts or len(self.parts) != len(self.weights):
            raise ValueError("a composite needs at least one part, and one weight for each")
        if not all(0 < weight < math.inf for weight in self.weights):
            raise ValueError("weights must be positive")
        if any(part.bounds is None for part in self.parts):
            raise ValueError("every part needs bounds")

    @cached_property
    def shares(self) -> Floats:
        """The weights, summing to 1."""
        return np.array(self.weights, dtype=np.float64) / math.fsum(self.weights)

    @cached_property
    def moments(self) -> Moments:
        parts = on_unit_scale(Moments.stack([part.moments for part in self.parts]))
        is_counted = self.of_subjects and (parts.design <= Design.GRADED).all()
        if is_counted and not as_in_1_0(MethodChange.SUBJECTS):
            parts = pooled_subjects(parts, parts.variance * parts.count**2)
        low, high = self.bounds
        return weighted_mean(parts, self.shares, *UNIT, self.overlap).mapped(high - low, low)


Sample = ItemSample | Proportion | Summary | FixedItems | Composite | Corrected
SomeSample = TypeVar("SomeSample", bound=Sample)


def flipped(sample: SomeSample) -> SomeSample:
    """Mirror a bounded sample within its range: passes become failures, and lower-is-better becomes higher."""
    if sample.bounds is None:
        raise ValueError("an unbounded sample has no mirror image")
    mirror = sum(sample.bounds)
    result: Sample = sample
    if isinstance(result, ItemSample):
        result = replace(result, means=mirror - result.means)
    elif isinstance(result, Corrected):
        result = replace(result, judged=mirror - result.judged, grades=mirror - result.grades)
    elif isinstance(result, Composite):
        result = replace(result, parts=[flipped(part) for part in result.parts])
    else:
        result = replace(result, value=mirror - result.value)
    return cast(SomeSample, result)


def on_unit_scale(moments: Moments) -> Moments:
    span = moments.high - moments.low
    unit = moments.mapped(1 / span, -moments.low / span)
    # Dividing, unlike multiplying by the reciprocal, keeps a score at its bound exactly there.
    return unit._replace(mean=(moments.mean - moments.low) / span, low=0.0, high=1.0)
