"""Whether a series' findings hold: the best point's interval, its contenders, its drops and its trend."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from app import stats
from app.domain.items import Floats
from app.stats import Inference, Proportion, Sample

from .designs import difficulties, pass_fail, repeated

PLATEAU = 0.6
POINTS = (5, 20, 100)
ITEMS = (100, 1000)

# From each point's chance of passing each item, to the points' samples.
Design = Callable[[Generator, Floats], list[Sample]]


def _independent(rng: Generator, chances: Floats) -> list[Sample]:
    return [pass_fail(row) for row in rng.random(chances.shape) < chances]


def _drifting(rng: Generator, chances: Floats) -> list[Sample]:
    """As real checkpoints do, each keeps most of the luck of the one before."""
    luck = rng.random(chances.shape)
    for place in range(1, len(luck)):
        luck[place] = np.where(rng.random(luck.shape[1]) < 0.8, luck[place - 1], luck[place])
    return [pass_fail(row) for row in luck < chances]


def _totals(rng: Generator, chances: Floats) -> list[Sample]:
    return [Proportion(float(row.mean()), len(row)) for row in rng.random(chances.shape) < chances]


def _repeats(rng: Generator, chances: Floats) -> list[Sample]:
    return [repeated(rng, row, 4) for row in chances]


DESIGNS: dict[str, Design] = {
    "Pass/fail, each point's luck its own": _independent,
    "Pass/fail, luck carried over": _drifting,
    "4 repeats": _repeats,
    "Totals only": _totals,
}


class Rates(NamedTuple):
    """Shares of series, but for the width."""

    covered: float
    plainly_covered: float
    relative_width: float
    true_best_among_contenders: float
    has_drop: float
    has_trend: float


def series_rates(design: Design, points: int, items: int, rises: bool, replicates: int) -> Rates:
    """A rising series gains a quarter of its score, most of it early. On a flat one, any drop or trend is false."""
    rng, inference = np.random.default_rng([points, items, rises]), Inference()
    shares = 1 - rises * 0.25 * np.exp(-5 * np.linspace(0, 1, points))
    paired = np.full((points, points), design is not _totals)
    found = []
    for _ in range(replicates):
        samples = design(rng, shares[:, None] * difficulties(rng, PLATEAU, items))
        best = stats.best_point(samples, paired, 1, inference)
        truth, plain = PLATEAU * shares[best.place], stats.estimate(samples[best.place], inference)
        (low, high), (plain_low, plain_high) = ((each.low or 0, each.high or 0) for each in (best.score, plain))
        found.append(
            Rates(
                low <= truth <= high,
                plain_low <= truth <= plain_high,
                (high - low) / (plain_high - plain_low),
                points - 1 in best.contenders,
                bool(stats.drops(samples, paired, 1, inference)),
                stats.verdict(stats.trend(samples, paired, inference).difference, True) != "unresolved",
            )
        )
    return Rates(*np.mean(found, axis=0))
