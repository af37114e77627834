"""What votes show beside the ratings: win rates, a liking for one position, and preferences that go in a circle."""

import numpy as np

from ..domain.estimates import Estimate
from ..domain.items import Floats, Integers
from ..domain.metrics import UNIT
from ..domain.votes import Codes
from . import padded
from .bradley_terry import Ballots, Ratings
from .differences import Verdict, verdict
from .inference import Inference
from .moments import Design, Moments
from .ranks import holm
from .samples import ItemSample
from .scores import estimate
from .sums import dense_codes


def prompt_codes(prompts: Codes) -> Integers:
    """From 0, with a code of its own for each vote that has no prompt."""
    unknown = prompts < 0
    return dense_codes(np.where(unknown, prompts.max(initial=0) + np.cumsum(unknown), prompts).astype(np.int64))


def win_rate(shares: Floats, prompts: Codes, inference: Inference) -> Estimate:
    """Each prompt's votes are averaged first, so n counts the prompts."""
    codes = prompt_codes(prompts)
    return estimate(ItemSample(np.bincount(codes, shares) / np.bincount(codes), UNIT, pass_fail=False), inference)


def first_position_wins(ballots: Ballots, inference: Inference) -> Estimate | None:
    """Its share of the votes that are no ties."""
    decided = ballots.shares != 0.5
    if not decided.any():
        return None
    clusters = prompt_codes(ballots.prompts[decided]) if ballots.shares_a_prompt.any() else None
    return estimate(ItemSample((ballots.shares[decided] > 0.5) * 1.0, UNIT, True, clusters), inference)


def position_advantage(ratings: Ratings, inference: Inference) -> Verdict | None:
    """Whether the first position does better than the ratings explain. The stronger model may just come first more."""
    ballots = ratings.ballots
    clusters = prompt_codes(ballots.prompts) if ballots.shares_a_prompt.any() else None
    return verdict(estimate(ItemSample(ratings.residuals, (-1, 1), False, clusters), inference), higher_is_better=True)


def circle(ballots: Ballots, inference: Inference) -> list[int]:
    """Three models that each beat the next head to head, after Holm's correction over all pairs. Empty if none do."""
    is_turned = ballots.first > ballots.second
    low, high = np.minimum(ballots.first, ballots.second), np.maximum(ballots.first, ballots.second)
    pairs, shares = (
        low.astype(np.int64) * ballots.models + high,
        np.where(is_turned, 1 - ballots.shares, ballots.shares),
    )
    if ballots.shares_a_prompt.any():
        prompts = prompt_codes(ballots.prompts)
        radix = prompts.max() + 1
        cells, owners = np.unique(pairs * radix + prompts, return_inverse=True)
        pairs, shares = cells // radix, np.bincount(owners, shares) / np.bincount(owners)
    counts = np.bincount(pairs)
    met = np.flatnonzero(counts)
    n = counts[met]
    means = np.bincount(pairs, shares)[met] / n
    variances = np.maximum(np.bincount(pairs, shares**2)[met] / n - means**2, 0.0) / n
    p = padded.p_value(Moments(means - 0.5, -0.5, 0.5, Design.GRADED, n, variances, n), padded.SCORE)
    shown = holm(p) < inference.alpha
    one, other = np.divmod(met[shown], ballots.models)
    beats = np.zeros((ballots.models, ballots.models), dtype=np.float32)
    beats[np.where(means[shown] > 0.5, one, other), np.where(means[shown] > 0.5, other, one)] = 1
    for first, third in np.argwhere((beats @ beats) * beats.T)[:1].tolist():
        return [first, int(np.argmax(beats[first] * beats[:, third])), third]
    return []
