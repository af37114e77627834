"""Whether intervals hold what people would give: corrected scores, and ratings from votes."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr, ndtri

from app import stats
from app.domain.estimates import Estimate
from app.domain.items import Floats, Integers
from app.domain.metrics import UNIT, Bounds
from app.stats import Corrected, Inference, ItemSample
from app.stats.bradley_terry import CENTRE, POINTS_PER_UNIT, Ballots, Ratings
from app.stats.preferences import win_rate

ITEMS = 800
GRADES = (10, 20, 50, 100, 400)
MEANS = (0.5, 0.8, 0.95)
# How much noise the judge adds to what people see, and how far it leans their way.
JUDGES = ((0.2, 0.0), (0.5, 0.3), (1.2, -0.4))
CLUSTER_SIZE = 20
MODELS, PROMPTS, VOTES_PER_PROMPT = (3, 8), (13, 30, 200), (2, 12)
USUAL, NORMAL = Inference(), Inference(normal=True)


class Design(NamedTuple):
    # From an answer's quality, which is a normal score, to its grade.
    scale: Callable[[Floats], Floats]
    bounds: Bounds = UNIT
    clustered: bool = False
    paired: bool = False


def _passes(quality: Floats) -> Floats:
    return (quality > 0).astype(np.float64)


def _ratings(quality: Floats) -> Floats:
    return np.asarray(np.ceil(10 * ndtr(quality)).clip(1, 10))


DESIGNS = {
    "Pass/fail": Design(_passes),
    "Ratings from 1 to 10": Design(_ratings, (1, 10)),
    "Pass/fail, 40 clusters": Design(_passes, clustered=True),
    "Paired difference, pass/fail": Design(_passes, paired=True),
    "Paired difference, ratings": Design(_ratings, (1, 10), paired=True),
    "Paired difference, 40 clusters": Design(_passes, clustered=True, paired=True),
}


def holds(estimate: Estimate, truth: float) -> bool:
    return estimate.low is None or estimate.high is None or estimate.low <= truth <= estimate.high


def judge_coverage(design: Design, grades: int, mean: float, judge: tuple[float, float], replicates: int) -> Floats:
    """Of the usual interval, the normal one, and the judge's own. The judge leans only to the new run."""
    rng, levels = (
        np.random.default_rng([grades, int(100 * mean), int(10 * judge[0])]),
        ndtri(mean) + np.array([-0.2, 0]),
    )
    grid = ndtri((np.arange(200_000) + 0.5) / 200_000)
    means = [float(design.scale(level + grid).mean()) for level in levels]
    truth = means[1] - design.paired * means[0]
    clusters = np.arange(ITEMS) // CLUSTER_SIZE if design.clustered else None
    found = []
    for _ in range(replicates):
        quality = (
            levels[:, None]
            + 0.6**0.5 * _noise(rng, clusters)
            + 0.4**0.5 * np.array([_noise(rng, clusters) for _ in levels])
        )
        judged = design.scale(quality + rng.normal([[0.0], [judge[1]]], judge[0], quality.shape))
        graded = np.where(rng.permutation(ITEMS) < grades, design.scale(quality), np.nan)
        corrected = [Corrected(*its, design.bounds, clusters) for its in zip(judged, graded, strict=True)]
        alone = [ItemSample(its, design.bounds, design.scale is _passes, clusters) for its in judged]
        people = corrected[1].less(corrected[0]) if design.paired else corrected[1]
        estimates = [stats.estimate(people, inference) for inference in (USUAL, NORMAL)]
        own = stats.compare(alone[0], alone[1], True, USUAL).difference if design.paired else None
        estimates.append(own or stats.estimate(alone[1], USUAL))
        found.append([holds(each, truth) for each in estimates])
    return np.asarray(np.mean(found, axis=0))


def _noise(rng: Generator, clusters: Integers | None) -> Floats:
    """Standard normal. A cluster's items share 30% of its variance."""
    own = rng.normal(size=ITEMS)
    return own if clusters is None else 0.7**0.5 * own + 0.3**0.5 * rng.normal(size=ITEMS)[clusters]


def judge_settings(design: Design, replicates: int) -> Floats:
    return np.array([judge_coverage(design, *each, replicates) for each in product(GRADES, MEANS, JUDGES)])


def vote_coverage(models: int, prompts: int, votes: int, prompt_effect: float, replicates: int) -> Floats:
    """Of the usual ratings, those with votes taken as independent, and one pair's win rate."""
    rng, strengths = np.random.default_rng([models, prompts, votes]), np.linspace(-1, 1, models)

    def drawn(prompts: int) -> Ballots:
        # Each model is better on some prompts than on others, and a tenth of the votes are ties.
        skill = strengths + rng.normal(0, prompt_effect, (prompts, models))
        codes, first = np.repeat(np.arange(prompts), votes), rng.integers(models, size=prompts * votes)
        second = (first + rng.integers(1, models, size=len(first))) % models
        won = rng.random(len(first)) < expit(skill[codes, first] - skill[codes, second])
        return Ballots(models, first, second, np.where(rng.random(len(first)) < 0.1, 0.5, won), codes)

    def of_the_last_pair(ballots: Ballots) -> tuple[Floats, Integers]:
        between = np.minimum(ballots.first, ballots.second) == models - 2
        shares = np.where(ballots.first > ballots.second, ballots.shares, 1 - ballots.shares)
        return shares[between], ballots.prompts[between].astype(np.int64)

    # The truth is the fit to endless prompts, by Zermelo's iteration.
    endless, powers = drawn(3_000_000 // votes), np.ones(models)
    for _ in range(500):
        powers = endless.wins.sum(axis=1) / ((endless.wins + endless.wins.T) / np.add.outer(powers, powers)).sum(axis=1)
    truths, true_rate = (
        CENTRE + POINTS_PER_UNIT * (np.log(powers) - np.log(powers).mean()),
        of_the_last_pair(endless)[0].mean(),
    )
    found: list[list[bool]] = [[], [], []]
    for ballots in (drawn(prompts) for _ in range(replicates)):
        if not (ballots.shown + ballots.shown.T).any(axis=0).all():
            continue
        for held, textbook in zip(found, (False, True)[: 1 + ballots.has_finite_ratings], strict=False):
            held += map(holds, Ratings(ballots, textbook).estimates(NORMAL if textbook else USUAL), truths)
        found[2].append(holds(win_rate(*of_the_last_pair(ballots), USUAL), true_rate))
    return np.array([np.mean(each) for each in found])


def vote_settings(prompts: int, replicates: int) -> Floats:
    settings = product(MODELS, VOTES_PER_PROMPT, (0.0, 1.0))
    return np.array([vote_coverage(models, prompts, votes, effect, replicates) for models, votes, effect in settings])
