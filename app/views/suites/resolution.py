"""How many items the parts with no stated n would need to resolve an order, if the scores stayed as they are."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise as adjacent

import numpy as np
from pydantic import BaseModel

from ...domain.language import _
from ...stats import Inference, outcomes, rank_ranges
from ...stats.planning import fewest
from .draws import Draw
from .totals import Lineup

MOST_ITEMS = 1_000_000
PAIRS_LISTED = 10


class PairResolution(BaseModel):
    above: str
    below: str
    gap: float
    # For a single comparison of the two. None where no n up to `limit` is enough.
    n: int | None

    @property
    def n_text(self) -> str:
        return _("over {n:,}", n=MOST_ITEMS) if self.n is None else f"{self.n:,}"


class Resolution(BaseModel):
    benchmarks: list[str]
    limit: int = MOST_ITEMS
    # At which every rank is a single number.
    n: int | None
    pairs: list[PairResolution]


def resolution(
    draws: Sequence[Draw], models: Sequence[str], inference: Inference, simultaneous: bool = False, cut: int = 1
) -> Resolution | None:
    """`models` come best first. None where every n is stated, or where more than an n is missing."""
    lineup = Lineup(draws, models)
    if len(models) < 2 or not lineup.open_parts:
        return None
    at_most = lineup.tests(inference, MOST_ITEMS)
    if np.isnan(at_most.p_value[0, 1:]).any():
        return None

    def smallest_n(tested: Lineup) -> int | None:
        @cache
        def resolves_order(n: int) -> bool:
            ranks = rank_ranges(outcomes(tested.tests(inference, n), inference.alpha, True, simultaneous))
            return all(rank.best == rank.worst for rank in ranks)

        return fewest(resolves_order, MOST_ITEMS) if resolves_order(MOST_ITEMS) else None

    pairs = [
        PairResolution(above=above, below=below, gap=at_most.difference[place, place + 1], n=smallest_n(two))
        for place, (above, below) in enumerate(adjacent(models))
        if (place < PAIRS_LISTED or place == cut - 1) and (two := Lineup(draws, [above, below])).open_parts
    ]
    whole = pairs[0].n if len(models) == 2 else smallest_n(lineup)
    return Resolution(benchmarks=lineup.open_parts, n=whole, pairs=pairs)
