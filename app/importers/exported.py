"""What evalmargin's own exports say of a run among its notes, as no column or field of their formats can."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from ..domain import limits
from ..domain.metrics import Aggregate
from ..domain.notices import Notice
from ..domain.series import LARGEST_STEP, Step
from .parsed import ParsedRun
from .values import finite

RUN_ID, MEASURED_AT, DETAILS = "run_id", "measured_at", "evalmargin"
Name = Annotated[str, Field(max_length=limits.NAME_LENGTH)]


class MetricDetails(BaseModel):
    # With its subjects, where the metric has no per-item scores.
    reported: Aggregate | None = None
    notices: list[Notice] = []


class ExportDetails(BaseModel):
    # The headline first.
    metrics: dict[Name, MetricDetails]
    harness_run_id: Name | None = None
    # For each unclassified setting, a mark that runs with the same value share.
    unclassified: dict[Name, Name] | None = None
    series: Name | None = None
    step: Annotated[Step, Field(ge=0, le=LARGEST_STEP)] | None = None
    cluster: Name | None = None
    latency: float | None = None
    cost: float | None = None
    tokens: int | None = Field(None, ge=0, lt=2**53)
    knows_repeats: bool = True
    notices: list[Notice] = []


def restored(runs: Sequence[ParsedRun]) -> list[ParsedRun]:
    """A table gives a run's per-item metrics and its reported ones as two runs, which their id joins again."""
    details = {_identity(run): found for run in runs if (found := _details_of(run))}
    whole: dict[Hashable, ParsedRun] = {}
    for run in sorted(runs, key=lambda each: each.items is None) if details else ():
        first = whole.setdefault(_identity(run), run) if _identity(run) in details else run
        if first is not run and run.items is None and not {*_names(first)} & {*_names(run)}:
            first.metrics, run.metrics = [*first.metrics, *run.metrics], []
    for identity, run in whole.items():
        _restore(run, details[identity])
    for run in runs:
        # Only ISO 8601: a year must not pass for seconds since 1970.
        with suppress(KeyError, ValueError):
            run.started_at = datetime.fromisoformat(str(run.recorded[MEASURED_AT]))
            del run.recorded[MEASURED_AT]
    return [run for run in runs if run.metrics or _identity(run) not in details]


def _identity(run: ParsedRun) -> Hashable:
    return run.recorded.get(RUN_ID), run.model, run.benchmark, run.files[0]


def _names(run: ParsedRun) -> list[str]:
    return [metric.name for metric in run.metrics]


def _details_of(run: ParsedRun) -> ExportDetails | None:
    with suppress(KeyError, ValidationError):
        return ExportDetails.model_validate_json(str(run.recorded[DETAILS]))
    return None


def _restore(run: ParsedRun, details: ExportDetails) -> None:
    run.recorded.pop(DETAILS, None)
    run.harness_run_id, run.unclassified, run.latency = details.harness_run_id, details.unclassified, details.latency
    run.series, run.step = run.series or details.series, details.step if run.step is None else run.step
    run.cost, run.tokens = run.cost or details.cost, run.tokens or details.tokens
    run.notices = _joined(run.notices, details.notices)
    if not details.knows_repeats:
        run.conditions.pop("repeats", None)
    if run.items and run.cluster and details.cluster in run.items.labels and details.cluster != run.cluster:
        labels = {name: values for name, values in run.items.labels.items() if name != run.cluster}
        run.items, run.cluster = replace(run.items, labels=labels), details.cluster
    order = {name: place for place, name in enumerate(details.metrics)}
    run.metrics.sort(key=lambda metric: order.get(metric.name, len(order)))
    for metric in run.metrics:
        own = details.metrics.get(metric.name, MetricDetails())
        metric.notices = _joined(metric.notices, own.notices)
        before, found = own.reported, metric.reported
        # What was corrected in the file holds.
        if before and found and _is_typed_well(before) and (before.value, before.n) == (found.value, found.n):
            as_written = {"n_basis": before.n_basis, "typed": before.typed}
            metric.reported = before if before.subjects else found.model_copy(update=as_written)


def _is_typed_well(reported: Aggregate) -> bool:
    return all(
        each.typed is None or finite(each.typed) == each.value for each in (reported, *reported.subjects.values())
    )


def _joined(found: list[Notice], carried: list[Notice]) -> list[Notice]:
    return [*found, *(notice for notice in carried if notice not in found and _can_be_shown(notice))]


def _can_be_shown(notice: Notice) -> bool:
    with suppress(LookupError, TypeError, ValueError):
        return bool(notice.model_dump()["message"])
    return False
