"""A named score: what kind of number it is, its range and direction, and what was reported for it."""

import re
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from .conditions import Conditions
from .notices import Notice

Bounds = tuple[float, float]
UNIT: Bounds = (0.0, 1.0)


class MetricKind(StrEnum):
    # The share of items that pass, on 0 to 1. Only this kind gets a binomial interval from an aggregate.
    PROPORTION = "proportion"
    # A mean of graded items, such as a judge's ratings.
    GRADED = "graded"
    # No mean of items at all: corpus BLEU, F1, perplexity.
    CORPUS = "corpus"


# Names of metrics that lie in 0 to 1 and often come with an n, but are neither a share nor a mean of those items.
NOT_A_SHARE = re.compile(
    r"(?<![a-z])((balanced|bal|macro|균형)[\s_.-]*(acc(uracy)?|정확도)|acc(uracy)?[\s_(-]*balanced|bacc|uar"
    r"|(roc|pr)?au(ro|pr)?c|kappa|qwk|(macro|micro)?f(\d5?|[\s_-]?(score|measure|beta)))(?![a-z\d])",
    re.IGNORECASE,
)


class CountBasis(StrEnum):
    STATED = "stated"
    INFERRED = "inferred"
    ASSUMED = "assumed"


class Aggregate(BaseModel):
    """A score as it was reported, in the metric's own units (a proportion is a fraction)."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    value: float
    n: int | None = None
    n_basis: CountBasis = CountBasis.STATED
    stderr: float | None = None
    # A "±" whose meaning nobody has stated. It gives no interval.
    plus_minus: float | None = None
    # The value with the digits it was typed with, in the same units: 91.0% is "0.910".
    typed: str | None = None
    # A group's subjects, each with its own report.
    subjects: dict[str, "Aggregate"] = Field(default_factory=dict)


class PassAtK(BaseModel):
    """An item's chance that any of k attempts passes, or with `every` that all of them do."""

    model_config = ConfigDict(frozen=True)

    # The metric whose attempts these are.
    of: str
    k: int
    every: bool


class Metric(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: MetricKind
    bounds: Bounds | None
    # Where the range is unknown, one that the scores happen to fit. Intervals do not use it, but a suite's total may.
    guessed_bounds: Bounds | None = None
    higher_is_better: bool = True
    # Laid over the run's own conditions: scorer, judge and aggregation.
    conditions: Conditions = Field(default_factory=dict)
    # How many items its per-item scores cover. Without any, `reported` is the score.
    attempted: int = 0
    reported: Aggregate | None = None
    # Where one class of targets dominates, each class's recall, the largest class first.
    classes: dict[str, Aggregate] = Field(default_factory=dict)
    notices: list[Notice] = Field(default_factory=list)
    # Stored scores are the reading's. These hold where a person has renamed the metric, or stated another scale.
    stored_as: str | None = None
    power_of_ten: int = 0
    # Only on a metric that is worked out when a page asks for it, and is never stored.
    pass_at_k: PassAtK | None = None

    @property
    def per_item(self) -> bool:
        return self.attempted > 0

    @property
    def restated_scale(self) -> int | None:
        """How a person said the numbers are written, where that is not how they were read."""
        return None if not self.power_of_ten else 100 if self.power_of_ten < 0 else 1

    @property
    def has_uncertainty(self) -> bool:
        """Whether there is anything to build an interval from."""
        if self.per_item or self.reported is None:
            return self.per_item
        return bool(self.reported.stderr or (self.reported.n and self.kind is MetricKind.PROPORTION))


def majority_baseline(classes: dict[str, Aggregate]) -> float:
    """The score of always giving the commonest answer."""
    sizes = [each.n or 0 for each in classes.values()]
    return max(sizes) / sum(sizes)
