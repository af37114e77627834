"""Could this eval have told? What the two runs' own variance says of comparisons like theirs."""

import math

from pydantic import BaseModel

from ...analysis.pairs import Pair
from ...domain.method_changes import MethodChange, as_in_1_0
from ...stats import Experiment, RepeatOutlook, Verdict, variance_split
from ...stats.power import POWER

# Past this multiple of the normal interval's width, the normal approximation promises too much.
CAUTIOUS_WIDTH = 1.2
# A gap under this many standard errors is rounding error, and no eval would be large enough for it.
NEGLIGIBLE_GAP = 1e-6


class Outlook(BaseModel):
    power: float
    # None where so few items would not find even the largest possible difference that often.
    detectable_difference: float | None
    # Whether these figures come from a normal approximation that is too hopeful here, as in a share of release 1.0.
    optimistic: bool
    # For an unresolved result: what would detect a true difference of the observed size.
    items_needed: int | None = None
    # The share of the difference's variance that unlimited repeats would remove. Both runs need repeats to tell.
    removable_share: float | None = None
    # Of each of the present items. None where no number of repeats would do.
    repeats_needed: int | None = None


def outlook(pair: Pair) -> Outlook | None:
    difference, inference = pair.contrast.difference, pair.inference
    if difference.low is None or difference.high is None or difference.value is None:
        return None
    experiment = Experiment.of(*pair.samples, pair.paired)
    if experiment is None:
        return None
    is_wide = difference.high - difference.low > CAUTIOUS_WIDTH * 2 * inference.z * experiment.stderr
    detectable = experiment.detectable_difference(inference)
    found = Outlook(power=POWER, detectable_difference=detectable, optimistic=is_wide and as_in_1_0(MethodChange.POWER))
    if pair.verdict is not Verdict.UNRESOLVED or experiment.variance is None or pair.base.these_items:
        return found
    gap = abs(difference.value)
    # A larger gap would usually have been resolved already, so more items are not what it lacks.
    if NEGLIGIBLE_GAP * experiment.stderr < gap < (detectable or math.inf):
        found.items_needed = experiment.items_needed(gap, inference)
        if repeats := _repeat_outlook(pair, experiment.variance):
            found.removable_share = repeats.removable_share
            found.repeats_needed = repeats.repeats_needed(experiment, gap, inference)
    return found


def _repeat_outlook(pair: Pair, variance: float) -> RepeatOutlook | None:
    base, new = (each.scores and variance_split(each.scores) for each in (pair.base, pair.new))
    return RepeatOutlook.of(variance, base, new) if base and new else None
