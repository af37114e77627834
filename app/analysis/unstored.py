"""Compare two runs that are in no database: result files in a pipeline, or two typed scores."""

from ..domain.runs import RunData
from .comparison import CompareQuery, Comparison, compare_pair
from .measurements import measure_unstored
from .pairs import compared_metrics, pair_of


def compare_unstored(base: RunData, new: RunData, query: CompareQuery) -> Comparison:
    of_base, of_new = compared_metrics(base.run, new.run, query.metric)
    sides = measure_unstored(base, of_base, query.errors_fail), measure_unstored(new, of_new, query.errors_fail)
    return compare_pair(pair_of(*sides, query), query)
