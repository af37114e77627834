"""What a reader should know of some votes, on the board and head to head alike."""

import numpy as np

from ...domain.grades import JUDGE
from ...domain.notices import Notice
from ...domain.notices.voting import FEW_PROMPTS, JUDGE_PREFERS, VOTER_DOMINATES
from ...domain.votes import PEOPLE, Codes
from ...stats.bradley_terry import Ballots
from .groups import Setup

# Under this many, the interval rests on a rough estimate of how far prompts differ.
ENOUGH_PROMPTS = 30
# One voter dominates with more than half of the votes, or with this share if that is twice an even one.
DOMINANT_SHARE = 0.25


def few_prompts(ballots: Ballots) -> list[Notice]:
    prompts, votes = ballots.prompt_count, len(ballots.shares)
    return [FEW_PROMPTS(votes=votes, prompts=prompts)] if prompts < min(ENOUGH_PROMPTS, votes) else []


def on_the_voters(setup: Setup, voters: Codes) -> list[Notice]:
    if setup.conditions.get(JUDGE) not in (PEOPLE, None):
        return [JUDGE_PREFERS()]
    counts = np.bincount(voters[voters >= 0])
    share = counts.max(initial=0) / len(voters)
    dominates = share > 0.5 or (share >= DOMINANT_SHARE and share * np.count_nonzero(counts) >= 2)
    return [VOTER_DOMINATES(percent=100 * share)] if dominates else []
