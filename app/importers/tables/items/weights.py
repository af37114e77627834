"""Items that weigh unequally. Their weighted mean is kept as a reported score, beside the items' own."""

import math
from dataclasses import replace

import numpy as np

from ....domain.errors import InputError
from ....domain.items import Floats, ItemScores
from ....domain.language import _
from ....domain.metrics import Aggregate, CountBasis, MetricKind
from ....domain.notices.tables import WEIGHTS_APPLIED
from ...parsed import ParsedMetric, guessed_range

WEIGHTED = "weighted"


def weighted_mean(metric: ParsedMetric, weights: Floats) -> ParsedMetric | None:
    """`weights` has one for each of the metric's attempts. None where all are equal."""
    assert metric.scores is not None
    of_items = ItemScores(weights, metric.scores.attempts).means
    scored = ~np.isnan(metric.scores.means)
    means, of_items = metric.scores.means[scored], of_items[scored]
    if not (of_items >= 0).all() or (len(means) and not 0 < of_items.sum() < math.inf):
        raise InputError(_("Each item's weight must be a number of at least 0, and not all of them 0."))
    if not len(means) or of_items.min() == of_items.max():
        return None
    shares = of_items / of_items.sum()
    mean, squares = float(shares @ means), float(shares @ shares)
    # Kish's effective number of items, and the standard error of a ratio estimate.
    n = max(math.floor(1 / squares + 1e-9), 1)
    stderr = math.sqrt(float(shares**2 @ (means - mean) ** 2) / (1 - squares)) if n > 1 else None
    is_pass_fail = bool(np.isin(means, (0, 1)).all())
    return replace(
        metric,
        scores=None,
        reported=Aggregate(value=mean, n=n, n_basis=CountBasis.INFERRED, stderr=stderr),
        kind=MetricKind.PROPORTION if is_pass_fail else MetricKind.GRADED,
        bounds=metric.bounds or guessed_range(means.min(), means.max()),
        conditions=metric.conditions | {"aggregation": WEIGHTED},
        notices=[*metric.notices, WEIGHTS_APPLIED(items=len(means), n=n)],
    )
