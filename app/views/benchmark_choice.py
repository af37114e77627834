"""Which benchmarks, metrics and runs a query of many benchmarks asks for."""

from collections.abc import Mapping, Sequence

from ..analysis.measurements import Measurement
from ..analysis.pass_at_k import metric_named
from ..analysis.queries import BenchmarksQuery, assigned
from ..analysis.sentences import short_value
from ..domain.conditions import in_display_order
from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.notices import Notice
from ..domain.notices.reporting import CONDITIONS_CHOSEN, OTHER_SETUPS
from ..domain.runs import Run
from ..store.database import Transaction
from .suites.definitions import get_suite


def chosen_benchmarks(tx: Transaction, query: BenchmarksQuery) -> tuple[list[str], dict[str, str]]:
    """No benchmark means all. The metrics are by benchmark."""
    parts = get_suite(tx, query.suite).parts if query.suite else []
    metrics = {part.benchmark: part.metric for part in parts if part.metric} | assigned(query.metrics_by_benchmark)
    return list(query.benchmark) or [part.benchmark for part in parts], metrics


def has_metric(runs: Sequence[Run], name: str) -> bool:
    return any(metric_named(run, name) for run in runs)


def with_metrics_for_all(
    metrics: Mapping[str, str], by_benchmark: Mapping[str, Sequence[Run]], query: BenchmarksQuery
) -> dict[str, str]:
    """A benchmark that has none of those keeps its headline."""
    found: dict[str, str] = {}
    for name in reversed(query.metrics_for_all):
        having = {benchmark: name for benchmark, runs in by_benchmark.items() if has_metric(runs, name)}
        if not having and any(by_benchmark.values()):
            raise NotFound(_("None of these runs has the metric “{name}”.", name=name))
        found |= having
    return found | dict(metrics)


def measured_as_asked(runs: Sequence[Run], query: BenchmarksQuery) -> list[Run]:
    wanted = query.wanted_conditions.items()
    return [run for run in runs if all(run.conditions_of(run.headline).get(key) == value for key, value in wanted)]


def choice_notices(query: BenchmarksQuery) -> list[Notice]:
    """A part of the runs must not pass for all of them."""
    return [CONDITIONS_CHOSEN(listed=query.condition)] if query.condition else []


def other_setups_notice(used: Measurement, others: Sequence[Measurement]) -> list[Notice]:
    """`others` could have been shown in its place."""
    keys = {key for each in others for key in {*each.conditions, *used.conditions}}
    differing = in_display_order(
        {key for key in keys if any(each.conditions.get(key) != used.conditions.get(key) for each in others)}
    )
    shown = [f"{key}={short_value(used.conditions.get(key))}" for key in differing]
    return [OTHER_SETUPS(conditions=differing, used=shown)] if differing else []
