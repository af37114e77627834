"""pass@k and pass^k as metrics of any run whose items were attempted several times."""

import re
from collections.abc import Iterable

import numpy as np

from ..domain.items import ItemScores
from ..domain.metrics import UNIT, Metric, MetricKind, PassAtK
from ..domain.notices.comparing import MAJORITY_CLASS
from ..domain.runs import Run
from ..stats import pass_at_k, pass_hat_k

USUAL_TRIES = (2, 3, 4, 5, 10, 100)
_NAME = re.compile(r"(?:(.+) )?pass([@^])([1-9]\d{0,4})")


def metric_named(run: Run, name: str) -> Metric | None:
    """A stored metric, or else `pass@2` or `pass^2` of the headline, or `METRIC pass@2` of another."""
    if (stored := run.metric(name)) or not (match := _NAME.fullmatch(name)):
        return stored
    source = run.metric(match[1]) if match[1] else run.headline
    if source is None or int(match[3]) > _repeats(run, source):
        return None
    derived = {
        "name": name,
        "pass_at_k": PassAtK(of=source.name, k=int(match[3]), every=match[2] == "^"),
        # Two runs may have different headlines, and a harness's own pass@k may count other passes.
        "conditions": source.conditions | {"passes_of": source.name},
        "reported": None,
        "classes": {},
        "notices": [notice for notice in source.notices if notice.code != MAJORITY_CLASS.code],
    }
    return source.model_copy(update=derived)


def offered_passes(runs: Iterable[Run], shown: Metric | None = None) -> list[str]:
    """The names to choose from, for the headline or for the metric behind the one that is `shown`."""
    behind = shown and (shown.pass_at_k.of if shown.pass_at_k else shown.name)
    kinds = set()
    for run in runs:
        source = (run.metric(behind) if behind else None) or run.headline
        kinds.add(("" if source is run.headline else f"{source.name} ", _repeats(run, source)))
    tries = sorted({(prefix, k) for prefix, repeats in kinds for k in usual_tries(repeats)})
    return [f"{prefix}pass{sign}{k}" for sign in "@^" for prefix, k in tries]


def usual_tries(repeats: int) -> list[int]:
    return [*(k for k in USUAL_TRIES if k < repeats), repeats] if repeats > 1 else []


def has_tries(attempts: ItemScores, k: int) -> bool:
    """The stated repeats may promise more than the scores hold."""
    scored = ~np.isnan(attempts.values)
    return bool(np.isin(attempts.values[scored], (0, 1)).all() and (attempts.totals(scored) >= k).any())


def chances(attempts: ItemScores, wanted: PassAtK) -> ItemScores:
    """One score for each item. One with fewer than k scored attempts has none."""
    means = (pass_hat_k if wanted.every else pass_at_k)(attempts, wanted.k).means
    attempted = attempts.attempts > 0
    return ItemScores(means[attempted], attempted.astype(np.int64))


def _repeats(run: Run, metric: Metric) -> int:
    """0 unless the metric is a share of passes on repeated items."""
    repeats = run.conditions.get("repeats")
    is_passes = metric.per_item and metric.kind is MetricKind.PROPORTION and metric.bounds == UNIT
    return repeats if is_passes and metric.higher_is_better and isinstance(repeats, int) and repeats > 1 else 0
