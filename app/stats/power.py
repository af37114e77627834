"""How many items a difference needs, and what a given number can detect (Miller 2024, arXiv:2411.00640, section 5).

Throughout, `variance` is σ², that of the per-item differences, in the metric's own units squared. These are normal
approximations: on small samples the padded interval has less power than they promise.
"""

import math
from dataclasses import dataclass

from scipy import special

from .inference import Inference
from .pairing import Paired, pair
from .repeats import VarianceSplit
from .samples import Sample

POWER = 0.8


@dataclass(frozen=True)
class PairVariance:
    """What a stored pair of runs says about comparisons like it, with its pairing, repeats, clusters and weights."""

    # Of the difference, at the items that the runs have now.
    stderr: float
    # The shared items, or for unpaired runs the equal size that would be as precise. None where n is unknown.
    n: float | None

    @property
    def variance(self) -> float | None:
        return None if self.n is None else self.n * self.stderr**2

    def detectable_difference(self, inference: Inference, power: float = POWER) -> float:
        return _reach(inference, power) * self.stderr


@dataclass(frozen=True)
class RepeatOutlook:
    """A pair's σ², split into the part that more repeats would shrink and the part that only more items would."""

    between: float
    # The two runs' within-item variances together, at one attempt each.
    within: float
    # What those contribute at the repeats that the runs have now.
    sampling: float

    @property
    def removable_share(self) -> float:
        """The share of σ², and so of the items needed, that unlimited repeats would remove."""
        return self.sampling / (self.between + self.sampling) if self.sampling else 0.0

    def repeats_needed(self, delta: float, n: float, inference: Inference, power: float = POWER) -> int | None:
        """The repeats of each of n items that would detect `delta`. None where no number of them would."""
        room = n * (delta / _reach(inference, power)) ** 2 - self.between
        return max(1, math.ceil(self.within / room)) if room > 0 else None


def items_needed(delta: float, variance: float, inference: Inference, power: float = POWER) -> int:
    """The items, for each run, that detect a true difference of `delta` with this power."""
    if not delta:
        raise ValueError("no number of items detects a difference of zero")
    multiple = _reach(inference, power) / delta
    items = variance * multiple * multiple
    if not 0 <= items < math.inf:
        raise ValueError(f"a difference of {delta} at a variance of {variance} gives no number of items")
    return max(1, math.ceil(items))


def detectable_difference(n: float, variance: float, inference: Inference, power: float = POWER) -> float:
    return _reach(inference, power) * math.sqrt(variance / n)


def half_width(n: float, variance: float, inference: Inference) -> float:
    """Of the normal interval: for a difference, or for one score if `variance` is that of its items."""
    return inference.z * math.sqrt(variance / n)


def unpaired_variance(rate: float) -> float:
    """σ² for two pass/fail scores near `rate`, on different items."""
    return 2 * rate * (1 - rate)


def discordant_variance(discordance: float, delta: float) -> float:
    """σ² for pass/fail scores on the same items, of which the runs disagree on the share `discordance`."""
    if not abs(delta) <= discordance <= 1:
        raise ValueError("two runs disagree on at least the share of items by which they differ")
    return discordance - delta**2


def design_effect(cluster_size: float, correlation: float) -> float:
    """The factor by which equal clusters multiply σ² (Kish 1965)."""
    return 1 + (cluster_size - 1) * correlation


def pair_variance(base: Sample, new: Sample, paired: Paired) -> PairVariance | None:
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
    return PairVariance(math.sqrt(difference.variance), None if math.isnan(n) else float(n))


def repeat_outlook(variance: float, base: VarianceSplit, new: VarianceSplit) -> RepeatOutlook:
    """Whether more repeats would help a pair whose σ² is `variance`. Both runs need repeats to tell."""
    sampling = base.sampling + new.sampling
    return RepeatOutlook(max(0.0, variance - sampling), base.within + new.within, sampling)


def _reach(inference: Inference, power: float) -> float:
    if not inference.alpha / 2 < power < 1:
        raise ValueError(f"power must lie between alpha/2 and 1, not {power}")
    return inference.z + float(special.ndtri(power))
