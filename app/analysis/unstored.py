"""Compare two runs that are in no database: result files in a pipeline, or two typed scores."""

from ..domain.runs import RunData
from .comparability import assess
from .comparison import CompareQuery, Comparison, compare_pair
from .measurements import Measurement, on_one_range
from .pairs import Pair, shared_metrics


def compare_unstored(base: RunData, new: RunData, query: CompareQuery) -> Comparison:
    name = query.metric or next(iter(shared_metrics(base.run, new.run)), base.run.headline.name)
    sides = [_measurement(data, name, query.errors == "fail") for data in (base, new)]
    assessment = assess(sides[0], sides[1], query.waivers, query.vary)
    if assessment.allows_verdict:
        sides = on_one_range(sides)
    return compare_pair(Pair(sides[0], sides[1], assessment, query.inference), query)


def _measurement(data: RunData, name: str, errors_fail: bool) -> Measurement:
    metric = data.run.metric(name) or data.run.headline
    return Measurement(
        data.run, metric, data.items if metric.per_item else None, data.scores.get(metric.name), errors_fail
    )
