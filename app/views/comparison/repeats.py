"""What one run's repeats show."""

from pydantic import BaseModel

from ...analysis.measurements import Measurement
from ...analysis.pass_at_k import usual_tries
from ...domain.conditions import NOT_APPLICABLE
from ...domain.estimates import Estimate
from ...domain.notices import Notice
from ...domain.notices.changes import REPEATS_NEVER_VARY
from ...stats import Inference, ItemSample, estimate, pass_at_k, pass_hat_k, run_spread, variance_split
from .outcomes import passes_or_fails


class Tries(BaseModel):
    k: int
    pass_at_k: Estimate
    pass_hat_k: Estimate


class Spread(BaseModel):
    """The score that each repeat would have given alone."""

    lowest: float
    highest: float
    deviation: float
    n: int


class Repeats(BaseModel):
    """On all of the run's own items."""

    repeats: int
    # Variances: of the items' true means, and of one attempt about its item's mean.
    between: float
    within: float
    # Of the variance of the items' observed means. Both are None where nothing varied.
    item_share: float | None
    sampling_share: float | None
    spread: Spread | None
    tries: list[Tries]


def repeats_of(measurement: Measurement, inference: Inference) -> Repeats | None:
    scores = measurement.scores
    if scores is None or scores.repeats < 2 or not (split := variance_split(scores)):
        return None
    share = split.sampling_share
    # Each repeat's score weighs items equally, so it would not lie around a mean of subjects.
    whole = None if measurement.by_subject else run_spread(scores)
    return Repeats(
        repeats=scores.repeats,
        between=split.between,
        within=split.within,
        item_share=None if share is None else 1 - share,
        sampling_share=share,
        spread=whole
        and Spread(lowest=min(whole.scores), highest=max(whole.scores), deviation=whole.deviation, n=whole.n),
        tries=_tries(measurement, inference),
    )


def repeat_notices(measurement: Measurement, repeats: Repeats | None) -> list[Notice]:
    """Identical repeats are expected where nothing was sampled."""
    sampled = measurement.conditions.get("temperature") not in (0, NOT_APPLICABLE)
    return [REPEATS_NEVER_VARY(model=measurement.run.model)] if repeats and repeats.within == 0 and sampled else []


def _tries(measurement: Measurement, inference: Inference) -> list[Tries]:
    scores, sample = measurement.scores, measurement.sample
    if scores is None or not passes_or_fails(measurement) or not measurement.metric.higher_is_better:
        return []
    # With the items taken as given, an item's chance of passing within k tries has no interval.
    if not isinstance(sample, ItemSample):
        return []
    tries = [
        Tries(
            k=k,
            pass_at_k=estimate(pass_at_k(scores, k, sample.clusters, sample.subjects), inference),
            pass_hat_k=estimate(pass_hat_k(scores, k, sample.clusters, sample.subjects), inference),
        )
        for k in usual_tries(scores.repeats)
    ]
    return [each for each in tries if each.pass_at_k.value is not None]
