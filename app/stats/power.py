"""The textbook's formulas for the size of an eval (Miller 2024, arXiv:2411.00640, section 5).

Throughout, `variance` is σ², that of the per-item differences, in the metric's own units squared. These are normal
approximations, which `planning.py` starts from and corrects.
"""

import math

from scipy import special

from .inference import Inference

POWER = 0.8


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


def _reach(inference: Inference, power: float) -> float:
    if not inference.alpha / 2 < power < 1:
        raise ValueError(f"power must lie between alpha/2 and 1, not {power}")
    return inference.z + float(special.ndtri(power))
