"""Rank ranges from pairwise tests, corrected by Holm's (1979) procedure."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..domain.items import Floats
from ..domain.method_changes import MethodChange, as_in_1_0
from .all_pairs import TILE, Flags, Pairwise
from .threads import in_threads

# [i, j] is 1 where run i's row shows it better than run j, −1 where worse, and otherwise 0.
Outcomes = NDArray[np.int8]


@dataclass(frozen=True)
class RankRange:
    best: int
    worst: int


def holm(p_values: ArrayLike) -> Floats:
    """Adjusted p-values, each row of a matrix being a family of its own. NaN is no test, and stays NaN."""
    p = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(p, axis=-1)
    remaining = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, axis=-1) * remaining, axis=-1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(stepped, 1.0), axis=-1)
    return adjusted


def separations(pairwise: Pairwise, alpha: float, simultaneous: bool = False) -> Flags:
    """[i, j] is True where run i is shown to differ from run j.

    Each row holds at the level by itself, so the matrix need not be symmetric. `simultaneous` makes all of it hold.
    """
    if not simultaneous:
        blocks = np.split(pairwise.p_value, range(TILE, len(pairwise.p_value), TILE))
        return np.concatenate(in_threads(lambda rows: _rejected(rows, alpha), blocks))
    below = np.tri(len(pairwise.p_value), k=-1, dtype=bool)
    separated = np.zeros_like(below)
    separated[below] = _rejected(pairwise.p_value[below], alpha)
    return separated | separated.T


def _rejected(p: Floats, alpha: float) -> Flags:
    """As `holm(p) < alpha`, but quicker: every p-value below the first that fails its step."""
    ordered = np.sort(p, axis=-1)
    remaining = np.count_nonzero(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    first_failing = np.min(ordered, axis=-1, keepdims=True, where=ordered * remaining >= alpha, initial=np.inf)
    return np.asarray(p < first_failing)


def outcomes(pairwise: Pairwise, alpha: float, higher_is_better: bool, simultaneous: bool = False) -> Outcomes:
    lead = (pairwise.difference > 0).astype(np.int8) - (pairwise.difference < 0)
    return separations(pairwise, alpha, simultaneous) * (lead if higher_is_better else -lead)


def rank_ranges(found: Outcomes) -> list[RankRange]:
    """Best is 1 plus the runs shown better; worst is the number of runs less those shown worse."""
    best = 1 + np.count_nonzero(found < 0, axis=1)
    worst = len(found) - np.count_nonzero(found > 0, axis=1)
    return [RankRange(*limits) for limits in zip(best.tolist(), worst.tolist(), strict=True)]


def level_with_first(found: Outcomes) -> list[bool]:
    """The runs that the first one's own row does not show to be worse. Its worst rank is their number."""
    if not len(found):
        return []
    by_its_row, by_theirs = found[0] <= 0, found[:, 0] >= 0
    level = by_theirs if (by_its_row != by_theirs).any() and as_in_1_0(MethodChange.LEADER) else by_its_row
    return [bool(each) for each in level]
