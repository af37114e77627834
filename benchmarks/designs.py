"""Synthetic, seeded data sets of every design. The grids favour hard cases: few items, and scores near 0 or 1."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from app import stats
from app.domain.estimates import Estimate
from app.domain.items import Floats, Integers, ItemScores
from app.domain.method_changes import MethodChange, as_in_1_0
from app.domain.metrics import UNIT, Bounds
from app.stats import Composite, Inference, ItemSample, Proportion, Sample, Summary

Measure = Callable[[Inference], Estimate | None]
# A simulated data set, ready to be measured, and the truth behind it.
Trial = tuple[Measure, float]

SIZES = (10, 50, 500)
RATES = (0.5, 0.9, 0.98)
# Clusters, and their mean size.
CLUSTERINGS = ((5, 10), (20, 5), (100, 5))
# The chances that an item passes in both runs, only in the new, only in the base, and in neither.
TRANSITIONS = ((0.4, 0.15, 0.1, 0.35), (0.88, 0.05, 0.01, 0.06), (0.1, 0.2, 0.02, 0.68))
RATE_PAIRS = ((0.5, 0.55), (0.9, 0.97), (0.1, 0.3))
# The chances of each rating from 1 to 5.
RATINGS = ((0.2, 0.2, 0.2, 0.2, 0.2), (0.03, 0.01, 0.01, 0.15, 0.8), (0.02, 0.0, 0.03, 0.9, 0.05))


def pass_fail(
    passes: NDArray[np.bool_], clusters: Integers | None = None, subjects: Integers | None = None
) -> ItemSample:
    return ItemSample(passes.astype(np.float64), UNIT, True, clusters, subjects)


def score(sample: Sample) -> Measure:
    return partial(stats.estimate, sample)


def difference(base: Sample, new: Sample, paired: bool) -> Measure:
    return lambda inference: stats.compare(base, new, paired, inference).difference


def difficulties(rng: Generator, rate: float, count: int, correlation: float = 0.5) -> Floats:
    """Chances of passing that average `rate`, and give two attempts at the same one this correlation."""
    concentration = 1 / correlation - 1
    return rng.beta(rate * concentration, (1 - rate) * concentration, count)


def paired_passes(rng: Generator, n: int, chances: Sequence[float], as_ratio: bool) -> Trial:
    kinds = rng.choice(4, n, p=chances)
    base, new = pass_fail(kinds % 2 == 0), pass_fail(kinds < 2)
    if as_ratio:
        return partial(stats.ratio, base, new, True), (chances[0] + chances[1]) / (chances[0] + chances[2])
    return difference(base, new, True), chances[1] - chances[2]


def unpaired_passes(rng: Generator, n: int, rates: tuple[float, float], as_ratio: bool) -> Trial:
    base, new = (Proportion(rng.binomial(n, rate) / n, n) for rate in rates)
    if as_ratio:
        return partial(stats.ratio, base, new, False), rates[1] / rates[0]
    return difference(base, new, False), rates[1] - rates[0]


def graded(rng: Generator, n: int, chances: Sequence[float], known_by_stderr: bool = False) -> Trial:
    ratings = rng.choice(5, n, p=chances).astype(np.float64) + 1
    sample: Sample = ItemSample(ratings, (1, 5), False)
    if known_by_stderr:
        sample = Summary(float(ratings.mean()), float(ratings.std(ddof=1)) / math.sqrt(n), (1, 5))
    return score(sample), 1 + float(np.dot(chances, range(5)))


def repeated(rng: Generator, chances: Floats, tries: int = 4) -> ItemSample:
    return ItemSample(rng.binomial(tries, chances) / tries, UNIT, False)


def repeats(rng: Generator, n: int, rate: float) -> Trial:
    return score(repeated(rng, difficulties(rng, rate, n))), rate


def damaged(rng: Generator, chances: Floats) -> Floats:
    """A new run that fails one unit in twenty outright: the rare change that a small sample misses."""
    return chances * (rng.random(len(chances)) > 0.05)


def paired_repeats(rng: Generator, n: int, rate: float, as_ratio: bool = False) -> Trial:
    chances = difficulties(rng, rate, n)
    base, new = repeated(rng, chances), repeated(rng, damaged(rng, chances))
    return (partial(stats.ratio, base, new, True), 0.95) if as_ratio else (difference(base, new, True), -0.05 * rate)


def unpaired_repeats(rng: Generator, n: int, rate: float) -> Trial:
    base, new = repeated(rng, difficulties(rng, rate, 3 * n)), repeated(rng, damaged(rng, difficulties(rng, rate, n)))
    return difference(base, new, False), -0.05 * rate


def clusters(rng: Generator, clustering: tuple[int, int], rate: float, paired: bool = False) -> Trial:
    count, size = clustering
    labels = np.repeat(np.arange(count), rng.geometric(1 / size, count))
    chances = difficulties(rng, rate, count)
    base, new = (pass_fail(rng.random(len(labels)) < run[labels], labels) for run in (chances, damaged(rng, chances)))
    return (difference(base, new, True), -0.05 * rate) if paired else (score(base), rate)


def translations(rng: Generator, n: int, rate: float) -> Trial:
    questions, languages = np.divmod(np.arange(4 * n), 4)
    passes = rng.random(4 * n) < difficulties(rng, rate, n, 0.8)[questions]
    return score(pass_fail(passes, questions, languages)), rate


def composite(rng: Generator, n: int, rate: float, paired: bool = False) -> Trial:
    chances = [difficulties(rng, rate, size) for size in (n, 10 * n)]
    base = Composite([repeated(rng, part, 1) for part in chances], (2, 1))
    if not paired:
        return score(base), rate
    new = Composite([repeated(rng, damaged(rng, part), 1) for part in chances], (2, 1))
    return difference(base, new, True), -0.05 * rate


def pass_k(rng: Generator, n: int, rate: float, every: bool) -> Trial:
    attempts = rng.random((n, 8)) < difficulties(rng, rate, n)[:, None]
    scores = ItemScores(attempts.ravel().astype(np.float64), np.full(n, 8))
    # The third moment of the Beta distribution behind `difficulties`.
    shape = rate if every else 1 - rate
    thrice = shape * (shape + 1) * (shape + 2) / 6
    return (score(stats.pass_hat_k(scores, 3)), thrice) if every else (score(stats.pass_at_k(scores, 3)), 1 - thrice)


def unbounded(rng: Generator, n: int, spread: float) -> Trial:
    return score(ItemSample(rng.lognormal(0, spread, n), None, False)), math.exp(spread**2 / 2)


def fixed(rng: Generator, chances: Floats, tries: int) -> Sample:
    passes = rng.random((len(chances), tries)) < chances[:, None]
    scores = ItemScores(passes.ravel().astype(np.float64), np.full(len(chances), tries))
    return stats.fixed_items(ItemSample(scores.means, UNIT, False), stats.item_noise(scores))


def these_items(rng: Generator, n: int, rate: float, tries: int, paired: bool) -> Trial:
    """The truth is the mean of the items that were drawn."""
    chances = difficulties(rng, rate, n)
    if not paired:
        return score(fixed(rng, chances, tries)), float(chances.mean())
    after = 0.95 * chances
    return difference(fixed(rng, chances, tries), fixed(rng, after, tries), False), float((after - chances).mean())


def subjects(rng: Generator, size: int, rate: float, paired: bool, loss: float = 0.05) -> Trial:
    """57 subjects, each with its own pass rate."""
    labels = np.repeat(np.arange(57), size)
    rates = difficulties(rng, rate, 57, 0.1)
    base, new = (pass_fail(rng.random(len(labels)) < (rates * kept)[labels], None, labels) for kept in (1, 1 - loss))
    return (difference(base, new, True), -loss * float(rates.mean())) if paired else (score(base), float(rates.mean()))


def whole_clusters(rng: Generator, clustering: tuple[int, int], failing: float) -> Trial:
    """A near-perfect run, and one that fails some of its equally large clusters outright."""
    count, size = clustering
    labels = np.repeat(np.arange(count), size)
    base, new = rng.random((2, len(labels))) < 0.98
    new &= (rng.random(count) > failing)[labels]
    return difference(pass_fail(base, labels), pass_fail(new, labels), True), -0.98 * failing


def collapsing(rng: Generator, n: int, failing: float, lowest: float, bounds: Bounds | None = None) -> Trial:
    """Scores from `lowest` to 90 that gain 2, but for a few that fall to 0."""
    base = rng.uniform(lowest, 90, n)
    new = (base + 2 + rng.uniform(-5, 5, n)) * (rng.random(n) > failing)
    truth = 2 - (lowest / 2 + 47) * failing
    return difference(ItemSample(base, bounds, False), ItemSample(new, bounds, False), True), truth


def shared_questions(rng: Generator, n: int, rate: float, loss: float = 0.05) -> Trial:
    """A total of two parts that are the same questions, and one that is not."""
    twice, other = (
        [repeated(rng, each * kept, 1) for kept in (1, 1 - loss)]
        for each in difficulties(rng, rate, 2 * n).reshape(2, n)
    )
    overlap = None if as_in_1_0(MethodChange.SHARED_QUESTIONS) else np.array([[1.0, 1, 0], [1, 1, 0], [0, 0, 1]])
    base, new = (Composite([twice[side], twice[side], other[side]], (1, 1, 1), overlap=overlap) for side in (0, 1))
    return difference(base, new, True), -loss * rate


SIMULATIONS: dict[str, tuple[Callable[..., Trial], *tuple[Sequence[Any], ...]]] = {
    "Pass/fail, paired difference": (paired_passes, SIZES, TRANSITIONS, [False]),
    "Pass/fail, unpaired difference": (unpaired_passes, SIZES, RATE_PAIRS, [False]),
    "Pass/fail, paired ratio": (paired_passes, SIZES[:2], TRANSITIONS[:2], [True]),
    "Pass/fail, unpaired ratio": (unpaired_passes, SIZES[:2], RATE_PAIRS[1:], [True]),
    "Graded": (graded, SIZES, RATINGS),
    "Graded, paired difference": (collapsing, SIZES, (0, 0.02, 0.1), [80], [(0, 100)]),
    "Repeats": (repeats, SIZES, RATES),
    "Repeats, paired difference": (paired_repeats, SIZES, RATES),
    "Repeats, unpaired difference": (unpaired_repeats, SIZES, RATES),
    "Repeats, paired ratio": (paired_repeats, SIZES[1:], RATES[1:2], [True]),
    "These items": (these_items, (5, 30, 200), RATES, (2, 16), [False]),
    "These items, difference": (these_items, (5, 30, 200), RATES, (2, 16), [True]),
    "Clusters": (clusters, CLUSTERINGS, RATES),
    "Clusters, paired difference": (clusters, CLUSTERINGS, RATES, [True]),
    "Whole clusters fail, paired difference": (whole_clusters, ((10, 50), (20, 50), (50, 10)), (0.02, 0.05, 0.15)),
    "Subject-weighted mean": (subjects, (1, 2, 10), RATES, [False]),
    "Subject-weighted mean, paired difference": (subjects, (1, 2, 10), RATES, [True]),
    "Clusters shared by subjects": (translations, SIZES[:2], RATES),
    "Composite": (composite, SIZES, RATES),
    "Composite, paired difference": (composite, SIZES, RATES[::2], [True]),
    "Composite with shared questions, paired difference": (shared_questions, SIZES, RATES[:2]),
    "pass@k and pass^k": (pass_k, SIZES, RATES[:2], [False, True]),
    "Unbounded (log-normal)": (unbounded, SIZES, (0.25, 1.0, 1.5)),
    "Unknown range, paired difference": (collapsing, (10, 30, 200), (0, 0.02, 0.05, 0.1), (40, 80)),
    "Graded, known only by a standard error": (graded, SIZES, RATINGS, [True]),
}
