"""What release 1.0 stored wrongly about a metric. Its database is migrated by this, and its evidence is read by it."""

import re
from typing import Any

import numpy as np

from ..domain.items import ItemScores
from ..domain.method_changes import MethodChange
from ..domain.metrics import NOT_A_SHARE

# The graded metrics that it knew to lie in 0 to 1.
_RANGED = re.compile(r"(macro_|micro_|weighted_)?f1(_score|_macro|_micro)?|auc|auroc|inst_level_\w+|mc2")


def may_have_guessed_range(metric: dict[str, Any]) -> bool:
    bare = re.sub(r"[\s-]+", "_", metric["name"].partition(",")[0].strip().lower())
    is_unit = metric["kind"] == "graded" and list(metric["bounds"] or ()) == [0, 1]
    return bool(metric.get("attempted") and is_unit and not _RANGED.fullmatch(bare))


def correct_metric(metric: dict[str, Any], benchmark: str, scores: ItemScores | None) -> MethodChange | None:
    """Changes the metric's document in place. `scores` are its own, if it may have a guessed range."""
    if scores is not None and 0 < np.nanmax(scores.values, initial=0) < 1:
        notice = {"code": "range_unknown", "params": {"metric": metric["name"]}}
        metric.update(bounds=None, guessed_bounds=[0.0, 1.0], notices=[*metric.get("notices", []), notice])
        return MethodChange.GUESSED_RANGE
    name = benchmark if metric["name"] == "score" else metric["name"]
    if metric["kind"] == "proportion" and not metric.get("attempted") and NOT_A_SHARE.search(name):
        metric["kind"] = "corpus"
        return MethodChange.NOT_A_SHARE
    return None
