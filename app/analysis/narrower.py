"""What a pair's data does show, where the verdict on items like these is unresolved."""

from ..domain.notices import Notice
from ..domain.notices.changes import CONSISTENT_DIRECTION
from ..domain.units import p_text
from ..stats import Inference, compare, sign_test
from .gate import Judgement
from .pairs import Pair
from .scores import pooled_runs_differ


def on_these_items(pair: Pair, inference: Inference) -> Judgement | None:
    """None without two scored repeats of every shared item, or where whole pooled runs move together."""
    sides = (pair.base, pair.new)
    has_repeats = all(each.scores and each.scores.repeats > 1 for each in sides)
    if not (pair.paired and has_repeats) or pair.base.these_items or any(map(pooled_runs_differ, sides)):
        return None
    found = pair.judged(compare(*pair.fixed_samples, False, inference).difference, None)
    return found if found.verdict else None


def direction_notices(pair: Pair, inference: Inference) -> list[Notice]:
    """On plain pass/fail items the verdict's own test already counts wins and losses."""
    if not pair.paired or pair.base.these_items:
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
