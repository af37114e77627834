"""Score methods for pass/fail items. Each statistic takes an array of trial values and is standard normal at the truth.

Sources: Brown, Cai and DasGupta (2001); Tango (1998); Tang, Tang and Chan (2003); Miettinen and Nurminen (1985).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from .inference import Inference
from .moments import Numbers


def wilson(rate: float, n: float, inference: Inference) -> tuple[float, float]:
    """The Wilson interval, with the Poisson limit where only a few items pass or fail."""
    low, high = _lower_limit(rate, n, inference), 1 - _lower_limit(1 - rate, n, inference)
    return min(low, rate), max(high, rate)


def _lower_limit(rate: float, n: float, inference: Inference) -> float:
    passes, z = rate * n, inference.z
    if passes == 0:
        return 0.0
    if round(passes) <= (3 if n > 50 else 2):
        return float(special.gammaincinv(passes, inference.alpha)) / n
    return (passes + z * z / 2 - z * math.sqrt(passes * (1 - rate) + z * z / 4)) / (n + z * z)


class PairedCounts(NamedTuple):
    both: int
    only_new: int
    only_base: int
    n: int

    def difference_z(self, delta: Numbers) -> Numbers:
        """Tango's statistic."""
        _, b, c, n = self
        linear = -b - c + (2 * n - b + c) * delta
        q = (_root(linear**2 + 8 * n * c * delta * (1 - delta)) - linear) / (4 * n)
        return standardised(b - c - n * delta, n * (2 * q + delta * (1 - delta)))

    def ratio_z(self, ratio: Numbers) -> Numbers:
        """Tang's statistic."""
        a, b, c, n = self
        square = n * (1 + ratio)
        linear = (a + c) * ratio**2 - (a + b + 2 * c)
        constant = c * (1 - ratio) * (a + b + c) / n
        q = _larger_root(square, linear, constant)
        return standardised(a + b - (a + c) * ratio, n * (1 + ratio) * q + (a + b + c) * (ratio - 1))


class UnpairedRates(NamedTuple):
    """Miettinen and Nurminen's statistics, whose variance is taken at the constrained maximum-likelihood rates."""

    base: float
    base_n: float
    new: float
    new_n: float

    @np.errstate(divide="ignore", invalid="ignore")
    def difference_z(self, delta: Numbers) -> Numbers:
        if self.base + self.new > 1:
            # Floats are finer near 0 than near 1, and failures give the same answer as passes.
            return -UnpairedRates(1 - self.base, self.base_n, 1 - self.new, self.new_n).difference_z(-delta)
        # The likelihood equation is a cubic in the base rate, whose largest root has a trigonometric form.
        total, base_passes = self.base_n + self.new_n, self.base * self.base_n
        passes = base_passes + self.new * self.new_n
        second = ((self.new_n + 2 * self.base_n) * delta - total - passes) / total
        first = ((self.base_n * delta - total - 2 * base_passes) * delta + passes) / total
        constant = base_passes * delta * (1 - delta) / total
        radius = _root(second**2 / 9 - first / 3)
        cosine = np.nan_to_num((second**3 / 27 - second * first / 6 + constant / 2) / radius**3)
        largest = 2 * radius * np.cos((np.pi - np.arccos(np.clip(cosine, -1, 1))) / 3) - second / 3
        # The middle root is the rate. Near 0 it almost meets the smallest, and only a quadratic keeps them apart.
        product = -constant / largest
        base = _larger_root(1.0, (product - first) / largest, product)
        base = np.clip(base, np.maximum(0, -delta), np.minimum(1, 1 - delta))
        return standardised(self.new - self.base - delta, self._variance(base, base + delta, 1.0))

    def ratio_z(self, ratio: Numbers) -> Numbers:
        base_passes, new_passes = self.base * self.base_n, self.new * self.new_n
        square = (self.base_n + self.new_n) * ratio
        linear = (self.new_n + base_passes) * ratio + new_passes + self.base_n
        passes = base_passes + new_passes
        base = 2 * passes / (linear + _root(linear**2 - 4 * square * passes))
        return standardised(self.new - ratio * self.base, self._variance(base, ratio * base, ratio))

    def _variance(self, base: Numbers, new: Numbers, ratio: Numbers) -> Numbers:
        total = self.base_n + self.new_n
        return (new * (1 - new) / self.new_n + ratio**2 * base * (1 - base) / self.base_n) * total / (total - 1)


@np.errstate(divide="ignore", invalid="ignore")
def standardised(gap: Numbers, variance: Numbers) -> Numbers:
    """A gap in standard deviations. No gap is no evidence, even where nothing varies."""
    return np.where(gap == 0, 0.0, gap / _root(variance))


def _root(square: Numbers) -> Numbers:
    return np.sqrt(np.maximum(square, 0.0))


@np.errstate(divide="ignore", invalid="ignore")
def _larger_root(square: Numbers, linear: Numbers, constant: Numbers) -> Numbers:
    """Of a quadratic, in whichever form does not subtract near-equal numbers."""
    root = _root(linear**2 - 4 * square * constant)
    return np.where(linear > 0, -2 * constant / (root + linear), (root - linear) / (2 * square))
