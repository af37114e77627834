"""Where the runs that a suite lacks have gone."""

from collections.abc import Collection, Iterator

from ...domain.notices import Notice
from ...domain.notices.suites import PART_ARCHIVED, PART_ELSEWHERE, PART_RENAMED
from ...domain.suites import Suite
from ...store.database import Transaction
from ...store.runs import get_runs
from .draws import Draw


def whereabouts(tx: Transaction, suite: Suite, drawn: Draw, models: Collection[str]) -> Iterator[Notice]:
    """`models` are those on the page."""
    benchmark = drawn.part.benchmark
    lost = [run for run in get_runs(tx, suite.known_runs.get(benchmark, [])).values() if run.model not in drawn.tries]
    if names := sorted({run.benchmark for run in lost if not run.archived} - {benchmark}):
        yield PART_RENAMED(benchmark=benchmark, names=names)
    if archived := sorted({run.model for run in lost if run.archived}):
        yield PART_ARCHIVED(benchmark=benchmark, models=archived)
    for other in drawn.other_groups:
        elsewhere = sorted({each.run.model for each in other.members}.intersection(models) - set(drawn.stated))
        if elsewhere and drawn.group and not drawn.problem:
            yield PART_ELSEWHERE(benchmark=benchmark, models=elsewhere, conditions=other.differences_from(drawn.group))
