"""How often a nominal 95% interval holds the truth, for each design's method and for mean ± z·SE.

Run from the repository's root: python -m benchmarks.coverage. The data are synthetic and seeded, and every interval
comes from the functions that the pages call. The grids favour hard cases: few items, and scores near 0 or 1.
"""

import argparse
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import special

from app import stats
from app.domain.estimates import Estimate
from app.domain.items import Floats, Integers, ItemScores
from app.domain.metrics import UNIT
from app.stats import Composite, Inference, ItemSample, Proportion, Sample, Summary

Measure = Callable[[Inference], Estimate | None]
# A simulated data set, ready to be measured, and the truth behind it.
Trial = tuple[Measure, float]

METHODS = (Inference(), Inference(normal=True))
SIZES = (10, 50, 500)
RATES = (0.5, 0.9, 0.98)
# Clusters, and their mean size.
CLUSTERINGS = ((5, 10), (20, 5), (100, 5))
# The chances that an item passes in both runs, only in the new, only in the base, and in neither.
TRANSITIONS = ((0.4, 0.15, 0.1, 0.35), (0.88, 0.05, 0.01, 0.06), (0.1, 0.2, 0.02, 0.68))
RATE_PAIRS = ((0.5, 0.55), (0.9, 0.97), (0.1, 0.3))
# The chances of each rating from 1 to 5.
RATINGS = ((0.2, 0.2, 0.2, 0.2, 0.2), (0.03, 0.01, 0.01, 0.15, 0.8), (0.02, 0.0, 0.03, 0.9, 0.05))


class Cell(NamedTuple):
    coverage: float
    normal_coverage: float
    relative_width: float


def pass_fail(passes: NDArray[np.bool_], *labels: Integers) -> ItemSample:
    return ItemSample(passes.astype(np.float64), UNIT, True, *labels)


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


SIMULATIONS: dict[str, tuple[Callable[..., Trial], *tuple[Sequence[Any], ...]]] = {
    "Pass/fail, paired difference": (paired_passes, SIZES, TRANSITIONS, [False]),
    "Pass/fail, unpaired difference": (unpaired_passes, SIZES, RATE_PAIRS, [False]),
    "Pass/fail, paired ratio": (paired_passes, SIZES[:2], TRANSITIONS[:2], [True]),
    "Pass/fail, unpaired ratio": (unpaired_passes, SIZES[:2], RATE_PAIRS[1:], [True]),
    "Graded": (graded, SIZES, RATINGS),
    "Repeats": (repeats, SIZES, RATES),
    "Repeats, paired difference": (paired_repeats, SIZES, RATES),
    "Repeats, unpaired difference": (unpaired_repeats, SIZES, RATES),
    "Repeats, paired ratio": (paired_repeats, SIZES[1:], RATES[1:2], [True]),
    "Clusters": (clusters, CLUSTERINGS, RATES),
    "Clusters, paired difference": (clusters, CLUSTERINGS, RATES, [True]),
    "Clusters shared by subjects": (translations, SIZES[:2], RATES),
    "Composite": (composite, SIZES, RATES),
    "Composite, paired difference": (composite, SIZES, RATES[::2], [True]),
    "pass@k and pass^k": (pass_k, SIZES, RATES[:2], [False, True]),
    "Unbounded (log-normal)": (unbounded, SIZES, (0.25, 1.0, 1.5)),
    "Graded, known only by a standard error": (graded, SIZES, RATINGS, [True]),
}


def outcome(measure: Measure, truth: float) -> list[float]:
    """Whether each method covers, then each one's width. NaN where a method gives no interval."""
    covers, widths = [], []
    for inference in METHODS:
        found = measure(inference)
        if found is None or found.low is None:
            covers.append(math.nan)
            widths.append(math.nan)
            continue
        high = math.inf if found.high is None else found.high
        covers.append(float(found.low <= truth <= high))
        widths.append(high - found.low if found.high is not None else math.nan)
    return covers + widths


def simulated_cells(name: str, replicates: int) -> Iterator[Cell]:
    draw, *axes = SIMULATIONS[name]
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    for setting in product(*axes):
        covers, normal, width, normal_width = np.nanmean([outcome(*draw(rng, *setting)) for _ in range(replicates)], 0)
        yield Cell(covers, normal, width / normal_width)


def enumerated_cells() -> Iterator[Cell]:
    """One pass/fail run needs no simulation: each number of passes is weighted by its binomial probability."""
    for n in (10, 20, 50, 100, 300, 1000):
        passes = np.arange(n + 1)
        found = [[stats.estimate(Proportion(x / n, n), inference) for x in range(n + 1)] for inference in METHODS]
        low, high = np.array([[(one.low, one.high) for one in row] for row in found]).transpose(2, 0, 1)
        for rate in np.arange(1, 200) / 200:
            chances = np.diff(special.bdtr(passes, n, rate), prepend=0)
            (covers, normal), (width, normal_width) = ((low <= rate) & (rate <= high)) @ chances, (high - low) @ chances
            yield Cell(covers, normal, width / normal_width)


def rank_cells(replicates: int, runs: int = 8) -> Iterator[Cell]:
    """Runs that are all tied, where any separation is an error, and runs in tied pairs two points apart."""
    rng = np.random.default_rng(0)
    for n, step in product(SIZES, (0.0, 0.02)):
        losses = step * (np.arange(runs) // 2)
        best, worst = 1 + (losses[:, None] > losses).sum(axis=1), (losses[:, None] >= losses).sum(axis=1)
        held = []
        for _ in range(replicates):
            passes = rng.random((runs, n)) < difficulties(rng, 0.7, n) * (1 - losses[:, None] / 0.7)
            samples = [pass_fail(row) for row in passes]
            boards = (stats.pairwise(samples, np.ones((runs, runs), dtype=bool), inference) for inference in METHODS)
            ranks = np.array([[(r.best, r.worst) for r in stats.rank_ranges(board, 0.05, True)] for board in boards])
            held.append(((ranks[..., 0] <= best) & (worst <= ranks[..., 1])).mean(axis=1))
        covers, normal = np.mean(held, axis=0)
        yield Cell(covers, normal, math.nan)


def print_row(name: str, cells: Iterator[Cell]) -> None:
    covers, normal, widths = np.array(list(cells)).T
    spans = " | ".join(f"{100 * column.min():.1f} / {100 * column.mean():.1f}" for column in (covers, normal))
    width = "" if np.isnan(widths).all() else f"{np.median(widths):.2f}"
    print(f"| {name} | {len(covers):,} | {spans} | {width} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=600, help="simulated data sets for each setting")
    replicates = parser.parse_args().replicates
    print("| Design | Settings | Coverage, least / mean | Normal interval | Median width vs normal |")
    print("|---|---|---|---|---|")
    print_row("Pass/fail", enumerated_cells())
    for name in SIMULATIONS:
        print_row(name, simulated_cells(name, replicates))
    print_row("Rank range, pass/fail, per row", rank_cells(max(1, replicates // 4)))


if __name__ == "__main__":
    main()
