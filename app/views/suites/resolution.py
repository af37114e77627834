"""How many items the parts with no stated n would need to resolve an order, if the scores stayed as they are."""

from collections.abc import Callable, Sequence
from itertools import pairwise as adjacent

import numpy as np
from pydantic import BaseModel

from ...domain.language import _
from ...stats import Inference, outcomes, rank_ranges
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
        def resolves_order(n: int) -> bool:
            ranks = rank_ranges(outcomes(tested.tests(inference, n), inference.alpha, True, simultaneous))
            return all(rank.best == rank.worst for rank in ranks)

        return _smallest(resolves_order)

    pairs = [
        PairResolution(above=above, below=below, gap=at_most.difference[place, place + 1], n=smallest_n(two))
        for place, (above, below) in enumerate(adjacent(models))
        if (place < PAIRS_LISTED or place == cut - 1) and (two := Lineup(draws, [above, below])).open_parts
    ]
    whole = pairs[0].n if len(models) == 2 else smallest_n(lineup)
    return Resolution(benchmarks=lineup.open_parts, n=whole, pairs=pairs)


def _smallest(is_enough: Callable[[int], bool]) -> int | None:
    if not is_enough(MOST_ITEMS):
        return None
    too_few, enough = 0, MOST_ITEMS
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough
