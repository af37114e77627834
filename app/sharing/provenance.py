"""Where a shared page's numbers came from, and what else was stored at the time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from ..analysis.checklist import ChecklistItem, checklist
from ..analysis.measurements import Measurement
from ..analysis.statuses import Status, weakest
from ..domain.estimates import Method
from ..domain.runs import Run, SourceFile
from ..store.database import Transaction
from ..store.runs import RunFilter, find_runs
from ..views.inputs import Inputs
from ..views.view import View
from .trees import objects_in, texts_under


class SharedRun(BaseModel):
    id: str
    model: str
    benchmark: str
    measured_at: datetime
    reported_by: str | None
    archived: bool
    files: list[SourceFile]


class OtherRuns(BaseModel):
    """Runs of one model on one benchmark that were stored but are not on the page."""

    model: str
    benchmark: str
    count: int
    # How many of `count` were archived.
    archived: int


class Checklist(BaseModel):
    run_ids: list[str]
    items: list[ChecklistItem]


class Provenance(BaseModel):
    # The weakest on the page. None where the page compares nothing.
    status: Status | None
    methods: list[Method]
    runs: list[SharedRun]
    other_run_count: int
    other_runs: list[OtherRuns]
    # Runs with equal checklists share one.
    checklists: list[Checklist]

    @property
    def sources(self) -> dict[SourceFile, list[str]]:
        """The ids of the runs that each file gave."""
        read_from = defaultdict(list)
        for run in self.runs:
            for file in run.files:
                read_from[file].append(run.id)
        return read_from

    @cached_property
    def names(self) -> dict[str, str]:
        """By run id, with as much as tells each run from the page's others."""
        alike = Counter((run.model, run.benchmark) for run in self.runs)
        one_benchmark = len({run.benchmark for run in self.runs}) == 1
        names = {}
        for run in self.runs:
            name = run.model if one_benchmark else f"{run.model} · {run.benchmark}"
            names[run.id] = f"{name} ({run.id})" if alike[run.model, run.benchmark] > 1 else name
        return names


def named_measurements(inputs: Inputs[Any], view: View) -> list[Measurement]:
    """Each run that the page names, by the metric that it shows."""
    held = {(each.run.id, each.metric.name): each for each in inputs.measurements}
    metrics = view.metrics_by_run
    return [held[run_id, metrics[run_id]] for run_id in dict.fromkeys(view.named_run_ids)]


def neighbours(tx: Transaction, runs: Sequence[Run]) -> list[Run]:
    """Every other run on the benchmarks of these runs, archived or not."""
    ids = {run.id for run in runs}
    return [
        other
        for benchmark in dict.fromkeys(run.benchmark for run in runs)
        for archived in (False, True)
        for other in find_runs(tx, RunFilter(benchmark=benchmark, archived=archived))
        if other.id not in ids
    ]


def provenance(view_json: dict[str, Any], shown: Sequence[Measurement], others: Sequence[Run]) -> Provenance:
    runs = [each.run for each in shown]
    tries: dict[tuple[str, str], list[Run]] = {(run.model, run.benchmark): [] for run in runs}
    for other in others:
        tries.get((other.model, other.benchmark), []).append(other)
    other_runs = [
        OtherRuns(model=model, benchmark=benchmark, count=len(its), archived=sum(run.archived for run in its))
        for (model, benchmark), its in tries.items()
        if its
    ]
    return Provenance(
        status=_status(view_json),
        methods=list(dict.fromkeys(each["method"] for each in objects_in(view_json) if _is_an_interval(each))),
        runs=[SharedRun.model_validate(run, from_attributes=True) for run in runs],
        other_run_count=sum(each.count for each in other_runs),
        other_runs=other_runs,
        checklists=_checklists(shown),
    )


def _status(view: dict[str, Any]) -> Status | None:
    words = [view["status"]] if view.get("status") else texts_under(view, "status")
    stated = [status for status in Status if status in words]
    return weakest(stated) if stated else None


def _is_an_interval(fields: dict[str, Any]) -> bool:
    return "stderr" in fields and "method" in fields and (fields.get("low"), fields.get("high")) != (None, None)


def _checklists(shown: Sequence[Measurement]) -> list[Checklist]:
    first_seen = {name: place for place, name in enumerate(dict.fromkeys(each.metric.name for each in shown))}
    alike = defaultdict(list)
    for each in sorted(shown, key=lambda each: first_seen[each.metric.name]):
        alike[tuple(checklist(each))].append(each.run.id)
    return [Checklist(run_ids=run_ids, items=list(items)) for items, run_ids in alike.items()]
