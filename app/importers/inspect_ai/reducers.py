"""Inspect's built-in ways to turn an item's epochs into one score, for logs that do not keep the outcome."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import median, mode

MEAN = "mean"
Reducer = Callable[[Sequence[float]], float]

_PLAIN: dict[str, Reducer] = {"max": max, "min": min, "median": median, "mode": mode}


def built_in(name: str) -> Reducer | None:
    """It takes the scored epochs, of which there is at least one."""
    match = re.fullmatch(r"(at_least|pass_at|pass_k)_(\d{1,6})", name)
    if not match:
        return _PLAIN.get(name)
    kind, k = match[1], int(match[2])

    def reduce(scores: Sequence[float]) -> float:
        total, passed = len(scores), sum(score >= 1 for score in scores)
        if kind == "at_least":
            return float(passed >= k)
        if total < k:
            return math.nan
        if kind == "pass_at":
            return 1 - math.comb(total - passed, k) / math.comb(total, k)
        return math.comb(passed, k) / math.comb(total, k)

    return reduce
