"""What repeated attempts at the same items show. An attempt that was left unscored is not a try."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from ..domain.items import Floats, Integers, ItemScores
from ..domain.metrics import UNIT
from .moments import denoised
from .samples import FixedItems, ItemSample
from .sums import dense_codes


@dataclass(frozen=True)
class VarianceSplit:
    """The variance of item means is `between` plus `sampling`. More repeats shrink only the second."""

    # Of the items' true means.
    between: float
    # Of one attempt about its item's mean. Exactly 0 where every item's repeats are identical.
    within: float
    # What `within` adds to an item's mean at the repeats that the run has.
    sampling: float

    @property
    def sampling_share(self) -> float | None:
        total = self.between + self.sampling
        return self.sampling / total if total else None


@dataclass(frozen=True)
class RunSpread:
    """The score that each repeat would have given alone, all on the same n items."""

    scores: tuple[float, ...]
    n: int
    # Their sample standard deviation: how far a rerun moves the score. It is not the score's standard error.
    deviation: float


class ItemNoise(NamedTuple):
    # The sample variance of each item's scored attempts; NaN with fewer than two.
    variances: Floats
    tries: Floats


def item_noise(scores: ItemScores) -> ItemNoise:
    tries = _tries(scores).astype(np.float64)
    residuals = np.nan_to_num(scores.values - np.repeat(scores.means, scores.attempts))
    squares = scores.totals(denoised(residuals, np.abs(np.nan_to_num(scores.values))) ** 2)
    return ItemNoise(squares / np.where(tries > 1, tries - 1, np.nan), tries)


def fixed_items(sample: ItemSample, noise: ItemNoise) -> FixedItems:
    """The sample's score on its own items, which `noise` lies on too. Clusters are fixed with their items."""
    scored = ~np.isnan(sample.means)
    n = int(np.count_nonzero(scored))
    weights = np.full(n, 1 / max(n, 1))
    if sample.subjects is not None and n:
        subjects = dense_codes(sample.subjects[scored])
        weights = 1 / np.bincount(subjects)[subjects] / (subjects.max() + 1)
    variances, tries = noise.variances[scored], noise.tries[scored]
    shares = weights**2 * variances / tries
    variance = float(shares.sum()) if n else math.nan
    # With equal weights and repeats, these are the attempts, and the attempts less the items.
    attempts = float(1 / (weights**2 / tries).sum()) if n else math.nan
    df = variance**2 / float((shares**2 / (tries - 1)).sum()) if variance > 0 else math.nan
    return FixedItems(float(sample.moments.mean), sample.bounds, n, variance, attempts, df)


def runs_differ_p(scores: ItemScores, runs: int) -> float | None:
    """Whether pooled runs differ by more than their items' noise: the F test of runs against items × runs.

    Each item's attempts are those of one run after another. None where they cannot be told apart again.
    """
    table = _whole_repeats(scores)
    if runs < 2 or table is None or len(table) < 2 or table.shape[1] % runs:
        return None
    means = table.reshape(len(table), runs, -1).mean(axis=2)
    centred = denoised(means - means.mean(axis=1, keepdims=True), np.abs(means))
    shifts = centred.mean(axis=0)
    between, rest = len(table) * float(shifts @ shifts), float(((centred - shifts) ** 2).sum())
    if not between:
        return 1.0
    df = (runs - 1) * (len(table) - 1)
    return float(special.fdtrc(runs - 1, df, between / rest * (len(table) - 1))) if rest else 0.0


def variance_split(scores: ItemScores) -> VarianceSplit | None:
    """None without two scored items, at least one of them scored twice."""
    tries = _tries(scores)
    scored, repeated = tries > 0, tries > 1
    if np.count_nonzero(scored) < 2 or not repeated.any():
        return None
    within = float(np.mean(item_noise(scores).variances[repeated]))
    sampling = within * float(np.mean(1 / tries[scored]))
    means = scores.means[scored]
    overall = float(denoised(means.std(ddof=1), abs(means.mean()))) ** 2
    return VarianceSplit(max(0.0, overall - sampling), within, sampling)


def run_spread(scores: ItemScores) -> RunSpread | None:
    table = _whole_repeats(scores)
    if table is None:
        return None
    means = table.mean(axis=0)
    return RunSpread(tuple(means.tolist()), len(table), float(denoised(means.std(ddof=1), abs(means.mean()))))


def _whole_repeats(scores: ItemScores) -> Floats | None:
    """Items by the commonest number of repeats, of the items scored in each of those, so that no gap moves a score."""
    repeated = scores.attempts[scores.attempts > 1]
    if not len(repeated):
        return None
    repeats = int(np.bincount(repeated).argmax())
    starts = (np.cumsum(scores.attempts) - scores.attempts)[scores.attempts >= repeats]
    table = scores.values[starts[:, None] + np.arange(repeats)]
    table = table[~np.isnan(table).any(axis=1)]
    return table if len(table) else None


def pass_at_k(
    scores: ItemScores, k: int, clusters: Integers | None = None, subjects: Integers | None = None
) -> ItemSample:
    """Each item's chance that any of k tries passes (Chen et al. 2021), as a sample to estimate or compare.

    Attempts must be 0 or 1. An item with fewer than k tries is left out, so the estimate's n may be below the run's.
    """
    return _chances(scores, k, lambda passes, tries: 1 - _all_among(tries - passes, tries, k), clusters, subjects)


def pass_hat_k(
    scores: ItemScores, k: int, clusters: Integers | None = None, subjects: Integers | None = None
) -> ItemSample:
    """pass^k: each item's chance that all of k tries pass (Yao et al. 2024). Otherwise as `pass_at_k`."""
    return _chances(scores, k, lambda passes, tries: _all_among(passes, tries, k), clusters, subjects)


def _chances(
    scores: ItemScores,
    k: int,
    chance: Callable[[int, int], float],
    clusters: Integers | None,
    subjects: Integers | None,
) -> ItemSample:
    values = np.nan_to_num(scores.values)
    if k < 1 or not np.all((values == 0) | (values == 1)):
        raise ValueError("pass@k needs attempts that are 0 or 1, and k of at least 1")
    # Items share few distinct records of passes and tries, so each is worked out once, in exact integers.
    radix = scores.repeats + 1
    records, owners = np.unique(scores.totals(values).astype(np.int64) * radix + _tries(scores), return_inverse=True)
    counts = (divmod(record, radix) for record in records.tolist())
    chances = np.array([chance(passes, tries) if tries >= k else math.nan for passes, tries in counts], dtype=float)
    return ItemSample(chances[owners], UNIT, False, clusters, subjects)


def _all_among(marked: int, tries: int, k: int) -> float:
    return math.comb(marked, k) / math.comb(tries, k)


def _tries(scores: ItemScores) -> Integers:
    return scores.totals(~np.isnan(scores.values)).astype(np.int64)
