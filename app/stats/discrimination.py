"""Items on which stronger runs do worse.

A run's strength is its mean on the other items, so that an item never votes for itself. The test is the one-sided
Jonckheere–Terpstra test, which for a pass/fail item is Mann and Whitney's. It takes the runs to be independent.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from ..domain.items import Floats, Integers
from .all_pairs import Flags
from .ranks import holm

# Past this many runs the normal curve stands in for the exact distribution.
EXACT_RUNS = 60
FEWEST_RUNS = 3
# Sums of the same scores in another order differ in their last bits.
DECIMALS = 10


@dataclass(frozen=True, eq=False)
class Reversals:
    """The items that correlate negatively with strength, the least likely to be luck first."""

    places: Integers
    correlation: Floats
    p_value: Floats
    # By Holm's procedure over all items on which the runs differ.
    beyond_chance: Flags
    # The item's mean in each half of the runs. The middle one of an odd number is in neither.
    stronger: Floats
    weaker: Floats
    # Whether even a fully reversed pass/fail item would not be beyond chance.
    too_few_runs: bool


def reversals(scores: Floats, totals: Floats, counts: Floats, higher_is_better: bool, alpha: float) -> Reversals:
    """`scores` is runs × the items to test, with NaN in the gaps. Each run's total and count are of all its items."""
    sign = 1 if higher_is_better else -1
    varied = np.flatnonzero(np.fmax.reduce(scores, axis=0) > np.fmin.reduce(scores, axis=0))
    own = sign * scores[:, varied]
    strength = np.round((sign * totals[:, None] - own) / np.maximum(counts - 1, 1)[:, None], DECIMALS)
    correlation = _correlations(own, strength)
    negative = np.flatnonzero(np.round(correlation, DECIMALS) < 0)
    p_value, stronger, weaker = np.reshape([_tested(own[:, at], strength[:, at]) for at in negative], (-1, 3)).T
    family = np.ones(len(varied))
    family[negative] = p_value
    order = np.lexsort((np.round(correlation[negative], DECIMALS), np.round(np.log(p_value), DECIMALS)))
    runs = len(scores)
    return Reversals(
        places=varied[negative][order],
        correlation=correlation[negative][order],
        p_value=p_value[order],
        beyond_chance=(holm(family) < alpha)[negative][order],
        stronger=sign * stronger[order],
        weaker=sign * weaker[order],
        too_few_runs=runs <= EXACT_RUNS and math.comb(runs, runs // 2) * alpha <= max(1, len(varied)),
    )


@np.errstate(divide="ignore", invalid="ignore")
def _correlations(own: Floats, strength: Floats) -> Floats:
    """Pearson's, for each column. NaN where strength does not vary or too few runs scored the item."""
    scored = ~np.isnan(own)
    x, y = (np.where(scored, each - each.mean(axis=0, where=scored), 0.0) for each in (own, strength))
    xy, xx, yy = (np.einsum("ij,ij->j", *pair) for pair in ((x, y), (x, x), (y, y)))
    enough = np.count_nonzero(scored, axis=0) >= FEWEST_RUNS
    varies = np.fmax.reduce(strength, axis=0) > np.fmin.reduce(strength, axis=0)
    return np.where(enough & varies, np.clip(xy / np.sqrt(xx * yy), -1, 1), np.nan)


def _tested(own: Floats, strength: Floats) -> tuple[float, float, float]:
    scored = ~np.isnan(own)
    # The weakest first. Runs of equal strength are put in the order that speaks least for a reversal.
    ordered = own[scored][np.lexsort((own[scored], strength[scored]))]
    levels, sizes = np.unique(ordered, return_counts=True)
    # The pairs of runs in which the stronger has the higher score.
    agreeing = sum(int(np.cumsum(ordered < level)[ordered == level].sum()) for level in levels[1:])
    half = len(ordered) // 2
    return _at_most(agreeing, sizes.tolist()), float(ordered[-half:].mean()), float(ordered[:half].mean())


def _at_most(agreeing: int, sizes: list[int]) -> float:
    """The chance of so few agreeing pairs, where `sizes` counts the runs at each score."""
    runs = sum(sizes)
    if runs > EXACT_RUNS:
        mean = (runs**2 - sum(size**2 for size in sizes)) / 4
        variance = (runs**2 * (2 * runs + 3) - sum(size**2 * (2 * size + 3) for size in sizes)) / 72
        return max(float(special.ndtr((agreeing + 0.5 - mean) / math.sqrt(variance))), np.finfo(float).tiny.item())
    # Each score's runs meet all those below it independently of how those are ordered.
    chances, below = np.ones(1), sizes[0]
    for size in sizes[1:]:
        chances = np.convolve(chances, _mann_whitney(below, size))[: agreeing + 1]
        below += size
    return min(1.0, float(chances.sum()))


@cache
def _mann_whitney(low: int, high: int) -> Floats:
    """The chance of each count of agreeing pairs, by the recurrence of Mann and Whitney (1947)."""
    if not low or not high:
        return np.ones(1)
    chances = np.zeros(low * high + 1)
    chances[low:] += high / (low + high) * _mann_whitney(low, high - 1)
    chances[: (low - 1) * high + 1] += low / (low + high) * _mann_whitney(low - 1, high)
    return chances
