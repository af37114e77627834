"""Ratings from pairwise votes (Bradley and Terry 1952), with a sandwich covariance that is clustered by prompt."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from ..domain.estimates import Estimate, Method
from ..domain.items import Floats
from ..domain.votes import Codes
from .all_pairs import Flags, Pairwise
from .inference import Inference

CENTRE = 1000
POINTS_PER_UNIT = 400 / math.log(10)
MOST_STEPS = 200
DENSE_SHARE = 0.05
BLOCK_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Ballots:
    """Models are numbered from 0, and each has a vote."""

    models: int
    first: Codes
    second: Codes
    # The first model's share of each vote.
    shares: Floats
    # A code for each vote's prompt, or −1 where the vote stands alone.
    prompts: Codes

    def by_pair(self, values: Floats | None, among: Flags | slice = slice(None)) -> Floats:
        """[i, j] sums the votes that showed i first and j second."""
        sums = np.bincount(self._pairs[among], None if values is None else values[among], self.models**2)
        return sums.reshape(self.models, self.models).astype(np.float64)

    @cached_property
    def _pairs(self) -> Codes:
        return self.first.astype(np.int64) * self.models + self.second

    @cached_property
    def shown(self) -> Floats:
        return self.by_pair(None)

    @cached_property
    def wins(self) -> Floats:
        """[i, j] is what i won against j, in either order."""
        as_first = self.by_pair(self.shares)
        return as_first + (self.shown - as_first).T

    @cached_property
    def shares_a_prompt(self) -> Flags:
        sizes = np.bincount(self.prompts + 1)
        sizes[0] = 1
        return sizes[self.prompts + 1] > 1

    @property
    def prompt_count(self) -> int:
        """A vote without a prompt counts as one."""
        return int(np.count_nonzero(np.bincount(self.prompts + 1)[1:]) + np.count_nonzero(self.prompts < 0))

    @property
    def has_finite_ratings(self) -> bool:
        """Without a virtual model, that takes a chain of wins from every model to every other (Ford 1957)."""
        return bool(reached(self.wins > 0, 0).all() and reached(self.wins.T > 0, 0).all())


def reached(links: Flags, start: int) -> Flags:
    found = frontier = np.arange(len(links)) == start
    while (frontier := links[frontier].any(axis=0) & ~found).any():
        found = found | frontier
    return np.asarray(found)


@dataclass(frozen=True, eq=False)
class Ratings:
    """With `textbook`, votes are independent and there is no virtual model. That needs `has_finite_ratings`."""

    ballots: Ballots
    textbook: bool = False

    @cached_property
    def strengths(self) -> Floats:
        """By Newton's method. Each model also ties one vote with a virtual model at zero, which keeps it finite."""
        wins, strengths = self.ballots.wins, np.zeros(self.ballots.models)
        for _ in range(MOST_STEPS):
            gradient = (wins - (wins + wins.T) * special.expit(strengths[:, None] - strengths)).sum(axis=1)
            gradient += 0.0 if self.textbook else 0.5 - special.expit(strengths)
            step = np.linalg.solve(self._information(strengths), gradient)
            before = self._likelihood(strengths)
            while np.abs(step).max() > 0.1 and self._likelihood(strengths + step) < before:
                step /= 2
            strengths = strengths + step
            if np.abs(step).max() < 1e-9:
                break
        return strengths

    def _likelihood(self, strengths: Floats) -> float:
        virtual = 0.0 if self.textbook else (special.log_expit(strengths) + special.log_expit(-strengths)).sum() / 2
        return float((self.ballots.wins * special.log_expit(strengths[:, None] - strengths)).sum() + virtual)

    def _information(self, strengths: Floats) -> Floats:
        chances = special.expit(strengths[:, None] - strengths)
        information = _laplacian(self.ballots.shown * chances * chances.T)
        # Without the virtual model only differences are known, and the constant holds their mean at zero.
        own = special.expit(strengths) * special.expit(-strengths)
        return np.asarray(information + (1.0 if self.textbook else np.diag(own)))

    @cached_property
    def residuals(self) -> Floats:
        """The first model's share of each vote, less what the ratings expect."""
        ballots = self.ballots
        expected: Floats = special.expit(self.strengths[ballots.first] - self.strengths[ballots.second])
        return ballots.shares - expected

    @cached_property
    def _scatter(self) -> tuple[Floats, Floats]:
        """The sum of each prompt's squared scores, and on how many prompts each model was seen."""
        ballots = self.ballots
        shared = np.zeros_like(ballots.shares_a_prompt) if self.textbook else ballots.shares_a_prompt
        scatter, alone = _laplacian(ballots.by_pair(self.residuals**2, ~shared)), ballots.by_pair(None, ~shared)
        seen = alone.sum(axis=0) + alone.sum(axis=1)
        if shared.any():
            prompts, residuals = np.tile(ballots.prompts[shared], 2), self.residuals[shared]
            models = np.concatenate([ballots.first[shared], ballots.second[shared]])
            shape = prompts.max() + 1, ballots.models
            # Entries of one prompt and model are summed, and a sum of zero keeps its place.
            scores = sparse.csr_array((np.concatenate([residuals, -residuals]), (prompts, models)), shape)
            seen += np.bincount(scores.indices, minlength=ballots.models)
            scatter += _squared(scores)
        return scatter, seen

    @cached_property
    def degrees_of_freedom(self) -> Floats:
        """NaN for a model that was seen on one prompt."""
        seen = self._scatter[1]
        return np.full(len(seen), np.inf) if self.textbook else np.where(seen > 1, seen - 1, np.nan)

    @cached_property
    def covariance(self) -> Floats:
        """Of the centred strengths."""
        inverse = np.linalg.inv(self._information(self.strengths))
        inverse -= inverse.mean(axis=0)
        virtual = 0.0 if self.textbook else np.eye(len(inverse)) / 4
        small_sample = np.sqrt(1 + 1 / self.degrees_of_freedom)
        return np.asarray(inverse @ (self._scatter[0] + virtual) @ inverse.T * np.outer(small_sample, small_sample))

    @property
    def points(self) -> Floats:
        return np.asarray(CENTRE + POINTS_PER_UNIT * (self.strengths - self.strengths.mean()))

    def estimates(self, inference: Inference) -> list[Estimate]:
        """Each one's n is its votes."""
        stderrs = POINTS_PER_UNIT * np.sqrt(np.maximum(self.covariance.diagonal(), 0.0))
        reaches = -special.stdtrit(self.degrees_of_freedom, inference.alpha / 2) * stderrs
        votes = self.ballots.shown.sum(axis=0) + self.ballots.shown.sum(axis=1)
        method = Method.NORMAL if self.textbook else Method.BRADLEY_TERRY
        return [
            Estimate(value, n=int(n))
            if math.isnan(reach)
            else Estimate(value, value - reach, value + reach, stderr, int(n), method)
            for value, reach, stderr, n in np.array([self.points, reaches, stderrs, votes]).T.tolist()
        ]

    @np.errstate(divide="ignore", invalid="ignore")
    def tests(self, chosen: Codes) -> Pairwise:
        """Between these models, in rating points."""
        covariance, df = self.covariance[np.ix_(chosen, chosen)], self.degrees_of_freedom[chosen]
        gaps = self.strengths[chosen, None] - self.strengths[chosen]
        variances = covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance
        p = 2 * special.stdtr(np.minimum.outer(df, df), -np.abs(gaps) / np.sqrt(np.maximum(variances, 0.0)))
        np.fill_diagonal(p, np.nan)
        return Pairwise(POINTS_PER_UNIT * gaps, p)


def _squared(scores: sparse.csr_array) -> Floats:
    """Where prompts have many of the models each, dense blocks are several times as fast."""
    prompts, models = scores.shape
    if scores.nnz < DENSE_SHARE * prompts * models:
        return np.asarray((scores.T @ scores).toarray())
    blocks = (scores[start : start + BLOCK_ROWS].toarray() for start in range(0, prompts, BLOCK_ROWS))
    return np.asarray(sum(block.T @ block for block in blocks))


def _laplacian(by_pair: Floats) -> Floats:
    both_orders = by_pair + by_pair.T
    return np.asarray(np.diag(both_orders.sum(axis=1)) - both_orders)
