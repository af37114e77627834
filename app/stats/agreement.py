"""How closely a judge's scores follow people's grades. Arrays lie on items, with NaN where one has no score."""

from dataclasses import dataclass, replace

import numpy as np

from ..domain.estimates import Estimate, Method
from ..domain.items import Floats
from ..domain.metrics import UNIT, Bounds
from .inference import Inference
from .samples import ItemSample, Proportion
from .scores import estimate


@dataclass(frozen=True)
class Confusion:
    """Items, by who passed them. People pass an item if most of them do."""

    both: int
    judge_only: int
    people_only: int
    neither: int
    # As many people passed these as failed them, so they are in no cell.
    split: int

    @property
    def n(self) -> int:
        return self.both + self.judge_only + self.people_only + self.neither


def closeness(gaps: Floats, bounds: Bounds) -> ItemSample:
    """1 where two scores are equal, and 0 where they lie at opposite ends. For passes, its mean is the agreement."""
    close = 1 - np.minimum(np.abs(gaps) / (bounds[1] - bounds[0]), 1)
    return ItemSample(close, UNIT, pass_fail=not ((close > 0) & (close < 1)).any())


def confusion(judged: Floats, grades: Floats) -> Confusion:
    """1 is a pass."""
    cells = [(judged == 1) & (grades > 0.5), (judged == 1) & (grades < 0.5), (judged == 0) & (grades > 0.5)]
    cells += [(judged == 0) & (grades < 0.5), ~np.isnan(judged) & (grades == 0.5)]
    return Confusion(*(int(np.count_nonzero(cell)) for cell in cells))


def kappa(table: Confusion, inference: Inference) -> Estimate:
    """Cohen's (1960). Its limits are the agreement's, with the chance agreement taken as known."""
    if not table.n:
        return Estimate(None, n=0)
    judge, people = (table.both + table.judge_only) / table.n, (table.both + table.people_only) / table.n
    chance = judge * people + (1 - judge) * (1 - people)
    if chance == 1:
        return Estimate(None, n=table.n)
    agreed = estimate(Proportion((table.both + table.neither) / table.n, table.n), inference)
    value, low, high = (
        max(((each or 0) - chance) / (1 - chance), -1) for each in (agreed.value, agreed.low, agreed.high)
    )
    return replace(agreed, value=value, low=low, high=high, stderr=None, method=Method.KAPPA)


def correlation(judged: Floats, grades: Floats) -> float | None:
    """Pearson's. None where either never varies."""
    both = np.array([judged, grades])[:, ~np.isnan(judged + grades)]
    return float(np.corrcoef(both)[0, 1]) if both.shape[1] > 2 and np.ptp(both, axis=1).all() else None
