"""What a comparison can detect by its own test, at any number of items.

Power is found by putting a fixed lattice of possible outcomes through the test itself, so it needs no formula for each
method, and nothing is random.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from ..domain.items import Floats
from ..domain.method_changes import MethodChange, as_in_1_0
from . import power as textbook
from .curves import limit, p_values
from .inference import Inference
from .moments import Design, Moments, Numbers
from .pairing import Paired, pair
from .power import POWER
from .repeats import VarianceSplit
from .samples import Sample
from .sums import FAILURE_CORRELATION, LEAST_CORRELATION

# A Fibonacci lattice fills the unit square evenly. These are its points as shares, and as standard normal deviates.
_POINTS, _STRIDE = 987, 610
_SHARES = (np.outer([1, _STRIDE], np.arange(_POINTS)) % _POINTS + 0.5) / _POINTS
_DEVIATES = special.ndtri(_SHARES)
# The textbook's figure stands where the test's power at it is this near to the one asked for.
TOLERANCE = 0.015
HALVINGS = 12
MOST_REPEATS = 100_000
MOST_ITEMS = 10**60


@dataclass(frozen=True)
class Experiment:
    """A comparison whose items vary as those of a stored pair do, or as a person assumes."""

    # At `n` items. Its mean only tells which way the skew points.
    difference: Moments
    # The shared items, or for unpaired runs the equal size that would be as precise. None where n is unknown.
    n: float | None
    paired: bool

    @classmethod
    def of(cls, base: Sample, new: Sample, paired: Paired) -> Self | None:
        """None where the pair has no interval, or where nothing varied: a variance of zero is no basis for a plan."""
        pairing = pair(base, new, paired)
        difference = pairing.at(1.0)
        if not difference.variance > 0:
            return None
        n = difference.count
        if not pairing.paired:
            n = sum(side.moments.count * side.moments.variance for side in (base, new)) / difference.variance
        elif math.isnan(n):
            # A composite that is paired in some parts only.
            n = (base.moments.count + new.moments.count) / 2
        return cls(difference, None if math.isnan(n) else float(n), pairing.paired)

    @classmethod
    def assumed(
        cls, variance: float, span: float | None, paired: bool, pass_fail: bool, cluster_size: float, correlation: float
    ) -> Self:
        """`variance` is σ² before clustering, and `span` the width of the scores' range, if they have one."""

        def items(least_correlation: float) -> float:
            return 1 / textbook.design_effect(cluster_size, least_correlation)

        design = Design.CLUSTERED if cluster_size > 1 else Design.BINOMIAL if pass_fail else Design.GRADED
        variance, reach = variance / items(correlation), span or math.inf
        is_guarded = paired and span and design is not Design.BINOMIAL
        one_item = Moments(
            0.0,
            -reach,
            reach,
            design if span else Design.UNBOUNDED,
            variance=variance,
            size=items(max(correlation, LEAST_CORRELATION)),
            df=(1 if paired else 2) / cluster_size - 1,
            ordinary=variance,
            guard=items(FAILURE_CORRELATION) if is_guarded else math.nan,
        )
        return cls(one_item, 1, paired)

    @property
    def stderr(self) -> float:
        return math.sqrt(self.difference.variance)

    @property
    def variance(self) -> float | None:
        """σ², that of the per-item differences."""
        return None if self.n is None else self.n * self.stderr**2

    def with_items(self, n: float) -> Self:
        assert self.n is not None
        times, was = n / self.n, self.difference
        difference = was._replace(
            variance=was.variance / times,
            ordinary=was.ordinary / times,
            third=was.third / times / times,
            size=was.size * times,
            guard=was.guard * times,
            df=(was.df + 1) * times - 1,
        )
        return replace(self, difference=difference, n=n)

    def with_variance(self, variance: float) -> Self:
        """As other repeats of the same items would give."""
        assert self.n is not None
        of_mean = variance / self.n
        return replace(self, difference=self.difference._replace(variance=of_mean, ordinary=of_mean))

    def power(self, delta: float, inference: Inference) -> float:
        """The chance of the right verdict, if the true difference is `delta`."""
        if not self.difference.df >= 1 or (self.n or 1) < 1:
            return 0.0
        outcomes = self._passes(delta) if self.difference.design == Design.BINOMIAL else self._means(delta)
        return float(np.mean((p_values(outcomes, inference) < inference.alpha) & (outcomes.mean > 0)))

    def items_needed(self, delta: float, inference: Inference, power: float = POWER) -> int:
        """For each run."""
        assert self.variance is not None
        usual = textbook.items_needed(delta, self.variance, inference, power)
        if self.with_items(usual)._keeps_promise(delta, inference, power):
            return usual
        return fewest(lambda n: self.with_items(n).power(delta, inference) >= power, usual)

    def detectable_difference(self, inference: Inference, power: float = POWER) -> float | None:
        """None where not even the largest difference that the scores allow would be found that often."""
        usual = textbook.detectable_difference(1, self.stderr**2, inference, power)
        if self._keeps_promise(usual, inference, power):
            return usual
        largest = float(min(self.difference.high, 1e6 * usual))
        too_small, enough = 0.0, min(usual, largest)
        while self.power(enough, inference) < power:
            if enough >= largest:
                return None
            too_small, enough = enough, min(2 * enough, largest)
        for _ in range(HALVINGS):
            middle = (too_small + enough) / 2
            too_small, enough = (too_small, middle) if self.power(middle, inference) >= power else (middle, enough)
        return enough

    def half_width(self, inference: Inference) -> float | None:
        """The smallest observed gap that would get a verdict. None where none would."""
        usual = textbook.half_width(1, self.stderr**2, inference)
        typical = self.difference._replace(null_variance=self.stderr**2, third=0.0)
        if not typical.df >= 1:
            return None

        def unresolved(gaps: Floats) -> Numbers:
            return p_values(typical._replace(mean=gaps), inference) >= inference.alpha

        largest = float(min(typical.high, 1e6 * usual))
        if unresolved(np.array([largest])).all():
            return None
        found = limit(unresolved, 0.0, largest, 0.0, True)
        return usual if math.isclose(found, usual, rel_tol=TOLERANCE) else found

    def _keeps_promise(self, delta: float, inference: Inference, power: float) -> bool:
        """Whether the textbook's figure will do."""
        if inference.normal:
            return True
        is_near = delta <= self.difference.high and abs(self.power(delta, inference) - power) <= TOLERANCE
        return is_near or as_in_1_0(MethodChange.POWER)

    def _means(self, delta: float) -> Moments:
        """The mean is skewed as the items are, and its estimated variance moves with it and by chance."""
        truth = self.difference
        df = max(truth.size - 1, 1) if math.isinf(truth.df) else truth.df
        skew = float(np.clip(np.copysign(1, truth.mean) * truth.third / self.stderr / self.stderr / self.stderr, -1, 1))
        errors = _DEVIATES[0] + skew * (_DEVIATES[0] ** 2 - 1) / 6
        # Wilson and Hilferty's cube of a normal deviate, for chi-squared.
        chance = np.maximum(1 - 2 / (9 * df) + _DEVIATES[1] * math.sqrt(2 / (9 * df)), 0) ** 3
        factors = chance * np.maximum(1 + skew * errors, 1e-3)
        if truth.design == Design.REPORTED:
            factors = np.ones(_POINTS)
        by_n = df / (df + 1) if math.isinf(truth.df) else 1
        return truth._replace(
            mean=np.clip(delta + self.stderr * errors, truth.low, truth.high),
            variance=truth.variance * factors * by_n,
            ordinary=truth.variance * factors,
            third=skew * self.stderr**3 * factors,
        )

    @np.errstate(divide="ignore", invalid="ignore")
    def _passes(self, delta: float) -> Moments:
        """Whole numbers of passes, from the rates that give this variance and this difference."""
        assert self.n is not None and self.variance is not None
        n, variance = float(round(self.n)), self.variance
        if self.paired:
            discordance = min(max(variance + delta * delta, delta), 1)
            gained = _binomial(n, (discordance + delta) / 2, 0)
            lost = _binomial(n - gained, (discordance - delta) / max(2 - discordance - delta, 1e-12), 1)
            gap, null_variance = gained - lost, (gained + lost) / n / n
        else:
            centre = (1 - math.sqrt(max(1 - 2 * variance - self.difference.mean**2, 0))) / 2
            lower = min(max(centre - delta / 2, 0), 1 - delta)
            base, new = _binomial(n, lower, 0), _binomial(n, lower + delta, 1)
            pooled = (base + new) / (2 * n)
            gap, null_variance = new - base, 4 * pooled * (1 - pooled) / (2 * n - 1)
        return self.difference._replace(mean=gap / n, null_variance=null_variance)


@dataclass(frozen=True)
class RepeatOutlook:
    """A pair's σ², split into the part that more repeats would shrink and the part that only more items would."""

    between: float
    # The two runs' within-item variances together, at one attempt each.
    within: float
    # What those contribute at the repeats that the runs have now.
    sampling: float

    @classmethod
    def of(cls, variance: float, base: VarianceSplit, new: VarianceSplit) -> Self:
        sampling = base.sampling + new.sampling
        return cls(max(0.0, variance - sampling), base.within + new.within, sampling)

    @property
    def removable_share(self) -> float:
        """The share of σ² that unlimited repeats would remove."""
        return self.sampling / (self.between + self.sampling) if self.sampling else 0.0

    def repeats_needed(self, experiment: Experiment, delta: float, inference: Inference) -> int | None:
        """The repeats of each of its items that would detect `delta`. None where no number of them would."""
        assert experiment.n is not None

        def repeated(times: int) -> Experiment:
            return experiment.with_variance(self.between + self.within / times)

        reach = textbook.detectable_difference(experiment.n, 1, inference)
        room = (delta / reach) ** 2 - self.between
        if room <= 0:
            return None
        usual = max(1, math.ceil(self.within / room))
        if repeated(usual)._keeps_promise(delta, inference, POWER):
            return usual
        if repeated(MOST_REPEATS).power(delta, inference) < POWER:
            return None
        return fewest(lambda times: repeated(min(times, MOST_REPEATS)).power(delta, inference) >= POWER, usual)


def fewest(is_enough: Callable[[int], bool], guess: int) -> int:
    """The smallest whole number that is enough, searched for from a guess."""
    too_few, enough = 0, guess
    while not is_enough(enough):
        if enough > MOST_ITEMS:
            raise ValueError("no number of items detects this difference")
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough


def _binomial(tries: Numbers, chance: float, axis: int) -> Numbers:
    """Quantiles along one axis of the lattice: exact at zero, and otherwise by Cornish and Fisher's expansion."""
    if chance > 0.5:
        return tries - _binomial(tries, max(1 - chance, 0), axis)
    z = _DEVIATES[axis]
    count = np.round(tries * chance + z * np.sqrt(tries * chance * (1 - chance)) + (1 - 2 * chance) * (z * z - 1) / 6)
    return np.where(_SHARES[axis] <= np.exp(tries * math.log1p(-chance)), 0.0, np.clip(count, 1, tries))
