"""Settings on which release 1.0 gave false verdicts or was blind, and a grid that checks the guarded interval."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from app.analysis.errored import check_pair_errors
from app.analysis.measurements import Measurement
from app.analysis.pairs import PairQuery, cut_sides, pair_of
from app.domain.conditions import CORE_KEYS
from app.domain.estimates import Estimate
from app.domain.items import Floats, ItemScores, ItemSet
from app.domain.method_changes import MethodChange, as_in_1_0
from app.domain.metrics import UNIT, Metric, MetricKind
from app.domain.runs import Run
from app.stats import Inference, ItemSample

from .designs import (
    Trial,
    collapsing,
    difference,
    difficulties,
    fixed,
    repeated,
    shared_questions,
    subjects,
    whole_clusters,
)

RATING = (1.0, 10.0)


def contest(rng: Generator, on_these_items: bool) -> Trial:
    # p(1 − p) averages 1/8 here, so the gain is 7 points.
    chances = difficulties(rng, 0.5, 30)
    gains = 0.56 * chances * (1 - chances) + np.minimum(chances, 1 - chances) * rng.uniform(-0.7, 0.7, 30)
    after = np.clip(chances + gains, 0, 1)
    if on_these_items:
        return difference(fixed(rng, chances, 64), fixed(rng, after, 64), False), float((after - chances).mean())
    return difference(repeated(rng, chances, 64), repeated(rng, after, 64), True), 0.07


def ratings(rng: Generator, n: int, gain: float) -> tuple[Floats, Floats]:
    """Whole ratings of 1 to 10, whose differences have a deviation of about 1.4."""
    quality = rng.uniform(0.82, 0.88, n) - rng.uniform(0, 0.06, n)
    base, new = 1 + rng.binomial(9, [quality, quality + gain / 9]).astype(np.float64)
    return base, new


def rated(rng: Generator, n: int, gain: float) -> Trial:
    base, new = ratings(rng, n, gain)
    return difference(ItemSample(base, RATING, False), ItemSample(new, RATING, False), True), gain


def tripled_cost(rng: Generator) -> Trial:
    costs, bounds = rng.lognormal(-6, 0.5, 200), UNIT if as_in_1_0(MethodChange.GUESSED_RANGE) else None
    return difference(ItemSample(costs, bounds, False), ItemSample(3 * costs, bounds, False), True), 2 * math.exp(
        -5.875
    )


def timeouts(rng: Generator, share: float) -> Trial:
    """Equal models, but some of the new one's wrong attempts time out. A provisional result claims nothing."""
    chances, items = difficulties(rng, 0.5, 100), ItemSet([f"{number:03d}" for number in range(100)])
    metric = Metric(name="acc", kind=MetricKind.PROPORTION, bounds=UNIT, attempted=100)
    sides = []
    for name, lost in (("base", 0.0), ("new", share)):
        values = (rng.random((100, 16)) < chances[:, None]).astype(np.float64).ravel()
        values[(values == 0) & (rng.random(1600) < lost)] = np.nan
        fields: dict[str, Any] = {"conditions": dict.fromkeys(CORE_KEYS, "stated"), "created_at": datetime.now(UTC)}
        run = Run(id=name, model=name, benchmark="", metrics=[metric], import_id="", **fields)
        sides.append(Measurement(run, metric, items, ItemScores(values, np.full(100, 16))))

    def measure(inference: Inference) -> Estimate:
        query = PairQuery(base="base", new="new", method="normal" if inference.normal else "auto")
        pair = pair_of(cut_sides(sides[0], sides[1], query), query)
        is_valid = inference.normal or pair.assessment.doubting(check_pair_errors(pair).doubts).status == "valid"
        # An interval that misses zero is what a verdict is.
        return pair.contrast.difference if is_valid else Estimate(0, -1, 1)

    return measure, 0.0


HARD_SETTINGS: dict[str, Callable[[Generator], Trial]] = {
    "Equal models; 70% of one's wrong attempts time out": partial(timeouts, share=0.7),
    "The same, with 15%": partial(timeouts, share=0.15),
    **{
        f"Equal models; 57 subjects of {size}": partial(subjects, size=size, rate=0.6, paired=True, loss=0)
        for size in (1, 2, 3)
    },
    "Equal models; a total that has 500 questions twice": partial(shared_questions, n=500, rate=0.6, loss=0),
    **{
        f"30 scores of {lowest} to 90 and of unknown range; 5% fall to 0": partial(
            collapsing, n=30, failing=0.05, lowest=lowest
        )
        for lowest in (40, 80)
    },
    "20 clusters of 50; 5% fail whole": partial(whole_clusters, clustering=(20, 50), failing=0.05),
    "10 clusters of 50; 15% fail whole": partial(whole_clusters, clustering=(10, 50), failing=0.15),
    "100 ratings of 1 to 10; a gain of 0.25": partial(rated, n=100, gain=0.25),
    "200 costs below 1, all tripled": tripled_cost,
    "30 problems × 64 repeats; a gain of 7 points": partial(contest, on_these_items=False),
    "The same, on these items": partial(contest, on_these_items=True),
}


def with_total_failures(rng: Generator, kind: str, n: int, failing: float, gain: float) -> Trial:
    """The new run closes the share `gain` of each item's gap to the top, and fails the share `failing` outright."""
    mean = {"ratings of 1 to 5": 0.8, "2 repeats": 0.5, "32 repeats": 0.7, "partial credit": 0.85, "steady": 0.95}[kind]
    before = difficulties(rng, mean, n, 0.02 if kind == "steady" else 0.3)
    after = before + gain * (1 - before)

    def scores(chances: Floats) -> Floats:
        if tries := {"ratings of 1 to 5": 4, "2 repeats": 2, "32 repeats": 32}.get(kind):
            return rng.binomial(tries, chances) / tries
        sharpness = 400 if kind == "steady" else 3
        return rng.beta(1e-9 + sharpness * chances, 1e-9 + sharpness * (1 - chances))

    base, new = scores(before), scores(after) * (rng.random(n) > failing)
    truth = (mean + gain * (1 - mean)) * (1 - failing) - mean
    return difference(ItemSample(base, UNIT, False), ItemSample(new, UNIT, False), True), truth


# The guarded interval was chosen on other settings, and its form was fixed before these were first run.
UNTUNED: tuple[Callable[..., Trial], *tuple[Sequence[Any], ...]] = (
    with_total_failures,
    ("ratings of 1 to 5", "2 repeats", "32 repeats", "partial credit", "steady"),
    (15, 40, 70, 150, 700),
    (0, 0.004, 0.02, 0.07),
    (0.25,),
)
