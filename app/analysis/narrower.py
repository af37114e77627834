"""What a pair's data does show, where the verdict on items like these is unresolved, or rests on a correction."""

from ..domain.notices import Notice
from ..domain.notices.changes import CONSISTENT_DIRECTION
from ..domain.notices.judging import CORRECTION_CHANGES_VERDICT
from ..domain.units import Units, p_text
from ..stats import Inference, Verdict, compare, sign_test
from .gate import Judgement
from .pairs import Pair
from .scores import pooled_runs_differ


def on_these_items(pair: Pair, inference: Inference) -> Judgement | None:
    """None without two scored repeats of every shared item, or where whole pooled runs move together."""
    sides = (pair.base, pair.new)
    has_repeats = all(each.scores and each.scores.repeats > 1 for each in sides)
    if (
        not (pair.paired and has_repeats)
        or pair.base.these_items
        or pair.is_corrected
        or any(map(pooled_runs_differ, sides))
    ):
        return None
    found = pair.judged(compare(*pair.fixed_samples, False, inference).difference, None)
    return found if found.verdict else None


def by_the_judge_alone(pair: Pair, inference: Inference) -> Judgement | None:
    """None unless the pair is corrected."""
    if not (pair.is_corrected and pair.can_be_tested):
        return None
    return pair.judged(compare(*pair.as_judged.samples, pair.as_judged.paired, inference).difference, None)


def correction_notices(pair: Pair, found: Verdict | None, uncorrected: Judgement | None) -> list[Notice]:
    if found is None or uncorrected is None or uncorrected.verdict in (None, found):
        return []
    units, difference = Units.of(pair.base.metric), uncorrected.difference
    change = {"change": units.number(difference.value, signed=True), "interval": units.change_interval(difference)}
    return [CORRECTION_CHANGES_VERDICT(**change, **{str(uncorrected.verdict): True})]


def direction_notices(pair: Pair, inference: Inference) -> list[Notice]:
    """On plain pass/fail items the verdict's own test already counts wins and losses."""
    if not pair.paired or pair.base.these_items or pair.is_corrected:
        return []
    base, new = pair.item_samples
    if all(side.pass_fail and side.clusters is None and side.subjects is None for side in (base, new)):
        return []
    signs = sign_test(base, new)
    if signs.p_value >= inference.alpha:
        return []
    better, worse = (signs.higher, signs.lower) if pair.base.metric.higher_is_better else (signs.lower, signs.higher)
    unit = {"clusters": True} if signs.by_cluster else {}
    return [CONSISTENT_DIRECTION(better=better, worse=worse, p=p_text(signs.p_value), **unit)]
