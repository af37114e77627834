"""Whether plans keep their promise: the power that a comparison really has at the size that `/plan` gives."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from app import stats
from app.stats import Experiment, Inference, ItemSample, Proportion, Sample

from .designs import difficulties, pass_fail, repeated
from .hard_settings import RATING, ratings

Runs = Callable[[Generator, int], tuple[Sample, Sample]]
# The stored runs that a plan is drawn from are large, so that the plan's own error is measured, and not theirs.
PILOT_ITEMS = 100_000


def _discordant(rng: Generator, n: int, gained: float, lost: float) -> tuple[Sample, Sample]:
    kinds = rng.choice(3, n, p=[gained, lost, 1 - gained - lost])
    return pass_fail(kinds == 1), pass_fail(kinds == 0)


def _rates(rng: Generator, n: int, base: float, new: float) -> tuple[Sample, Sample]:
    return Proportion(rng.binomial(n, base) / n, n), Proportion(rng.binomial(n, new) / n, n)


def _rated(rng: Generator, n: int, gain: float) -> tuple[Sample, Sample]:
    base, new = ratings(rng, n, gain)
    return ItemSample(base, RATING, False), ItemSample(new, RATING, False)


def _repeated(rng: Generator, n: int, gain: float, tries: int) -> tuple[Sample, Sample]:
    chances = difficulties(rng, 0.5, n)
    return repeated(rng, chances, tries), repeated(rng, chances + 8 * gain * chances * (1 - chances), tries)


def _clustered(rng: Generator, n: int, gain: float) -> tuple[Sample, Sample]:
    labels = np.arange(n) // 5
    chances = difficulties(rng, 0.5, n // 5 + 1, 0.2)[labels]
    base, new = (rng.random(n) < each for each in (chances, chances + 2 * gain * (1 - chances)))
    return pass_fail(base, labels), pass_fail(new, labels)


PLANS: dict[str, Runs] = {
    "Pass/fail, paired: 3 points, 15% disagree": partial(_discordant, gained=0.09, lost=0.06),
    "Pass/fail, paired: 5 points, all one way": partial(_discordant, gained=0.05, lost=0),
    "Pass/fail, paired: 25 points": partial(_discordant, gained=0.3, lost=0.05),
    "Pass/fail, unpaired: 90% to 99%": partial(_rates, base=0.9, new=0.99),
    "Pass/fail, unpaired: 50% to 70%": partial(_rates, base=0.5, new=0.7),
    "Ratings of 1 to 10: 0.25": partial(_rated, gain=0.25),
    "Ratings of 1 to 10: 1": partial(_rated, gain=1),
    "4 repeats: 5 points": partial(_repeated, gain=0.05, tries=4),
    "16 repeats: 10 points": partial(_repeated, gain=0.1, tries=16),
    "64 repeats: 7 points": partial(_repeated, gain=0.07, tries=64),
    "Clusters of 5: 20 points": partial(_clustered, gain=0.2),
}


def planned_power(runs: Runs, replicates: int, normal: bool = False) -> tuple[int, float]:
    """The items that a plan gives for 80% power, and how often the default test then finds the gain."""
    rng = np.random.default_rng(0)
    experiment = Experiment.of(*runs(rng, PILOT_ITEMS), True)
    assert experiment is not None
    n = experiment.items_needed(float(experiment.difference.mean), Inference(normal=normal))
    differences = (stats.compare(*runs(rng, n), True, Inference()).difference for _ in range(replicates))
    return n, sum(stats.verdict(each, True) == "better" for each in differences) / replicates
