"""Save prepared runs in one transaction, storing nothing twice."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from ..domain.notices import Notice
from ..domain.notices.importing import ALREADY_STORED, RUNS_COMPLETED, RUNS_RESTORED, SAME_SCORES
from ..domain.runs import Edit, Run, RunData, RunIdentity
from ..store.database import Transaction
from ..store.edits import add_edits
from ..store.runs import RunFilter, add_runs, find_runs, get_runs, runs_by_digest, update_runs
from ..store.scores import add_scores
from ..store.texts import add_texts
from . import late_samples
from .identity import identify
from .prepare import Prepared
from .runs import Delivery


class Action(StrEnum):
    ADD = "add"
    KEEP = "keep"
    RESTORE = "restore"
    COMPLETE = "complete"


@dataclass(frozen=True)
class Step:
    """What saving does with one run. `data.run` is the run as it then stands in the store."""

    action: Action
    data: RunData
    identity: RunIdentity


@dataclass(frozen=True)
class Saved:
    runs: list[Run]
    notices: list[Notice]
    changed: bool
    added: int


_COUNTED = {Action.KEEP: ALREADY_STORED, Action.RESTORE: RUNS_RESTORED, Action.COMPLETE: RUNS_COMPLETED}


def plan(tx: Transaction, prepared: Prepared) -> list[Step]:
    """One step for each of the prepared runs, then one for each completion. A preview shows these."""
    identities = [identify(data) for data in prepared.runs]
    same = runs_by_digest(tx, "whole", {identity.whole for identity in identities})
    same_report = runs_by_digest(tx, "report", {identity.report for identity in identities if identity.report})
    same_content = runs_by_digest(tx, "content", {identity.content for identity in identities})
    steps = []
    for data, identity in zip(prepared.runs, identities, strict=True):
        stored = same.get(identity.whole)
        earlier = same_report.get(identity.report or "")
        if stored is None and earlier is not None and _is_same_run(earlier, data.run):
            stored = earlier
        if stored is not None:
            steps.append(_for_stored(stored, data, identity))
        elif twin := same_content.get(identity.content):
            notices = [*data.run.notices, SAME_SCORES(model=twin.model, benchmark=twin.benchmark)]
            steps.append(Step(Action.ADD, _changed(data, notices=notices), identity))
        else:
            steps.append(Step(Action.ADD, data, identity))
    steps = _with_earlier_sources(tx, steps, prepared)
    current = get_runs(tx, [data.run.id for data in prepared.completions])
    return steps + [_for_stored(current[data.run.id], data, identify(data)) for data in prepared.completions]


def save(tx: Transaction, prepared: Prepared, delivery: Delivery) -> Saved:
    by_run: dict[str, Step] = {}
    for step in plan(tx, prepared):
        # A results file may come twice, once with its samples: the copy that adds something counts.
        if step.data.run.id not in by_run or step.action is Action.COMPLETE:
            by_run[step.data.run.id] = step
    steps = list(by_run.values())
    changed = [step for step in steps if step.action in (Action.RESTORE, Action.COMPLETE)]
    with_items = [step.data for step in steps if step.action in (Action.ADD, Action.COMPLETE)]
    add_runs(tx, [(step.data.run, step.identity) for step in steps if step.action is Action.ADD])
    update_runs(tx, [step.data.run for step in changed])
    add_edits(tx, [(step.data.run.id, _edit(step, delivery)) for step in changed])
    add_scores(tx, with_items)
    for data in with_items:
        add_texts(tx, data)
    counts = Counter(step.action for step in steps)
    notices = [kind(count=counts[action]) for action, kind in _COUNTED.items() if counts[action]]
    runs = [step.data.run for step in steps]
    return Saved(runs, prepared.notices + notices, bool(changed or with_items), counts[Action.ADD])


def _is_same_run(stored: Run, arrived: Run) -> bool:
    """Of two runs with one harness id and report: whether they differ at most in having per-item scores."""
    if stored.item_set and arrived.item_set:
        return {file.sha256 for file in arrived.files} <= {file.sha256 for file in stored.files} and not arrived.stated
    if stored.item_set or arrived.item_set:
        return True
    return not arrived.stated and _counts(stored) == _counts(arrived)


def _counts(run: Run) -> set[int | None]:
    return {metric.reported.n for metric in run.metrics if metric.reported}


def _for_stored(stored: Run, arrived: RunData, identity: RunIdentity) -> Step:
    if arrived.scores and not stored.item_set:
        return Step(Action.COMPLETE, late_samples.merged(stored, arrived), identity)
    action = Action.RESTORE if stored.archived else Action.KEEP
    return Step(action, RunData(stored.model_copy(update={"archived": False})), identity)


def _with_earlier_sources(tx: Transaction, steps: list[Step], prepared: Prepared) -> list[Step]:
    """A table sent again with one more row is still one source, so the new row ranks with the old ones."""
    files = [data.run.files[0].sha256 if data.run.files else "" for data in prepared.runs]
    pairs = list(zip(files, steps, strict=True))
    repeated: dict[str, list[Run]] = {file: [] for file, step in pairs if step.action is Action.ADD}
    for file, step in pairs:
        if file in repeated and step.action is not Action.ADD:
            repeated[file].append(step.data.run)
    earlier = {file: source for file, runs in repeated.items() if runs and (source := _repeated_import(tx, runs))}
    return [
        replace(step, data=_changed(step.data, import_id=earlier[file]))
        if step.action is Action.ADD and file in earlier
        else step
        for file, step in pairs
    ]


def _repeated_import(tx: Transaction, repeated: list[Run]) -> str | None:
    """The import that most of these runs came in, if they are most of it. One copied baseline is not."""
    [(import_id, count)] = Counter(run.import_id for run in repeated).most_common(1)
    benchmarks = {run.benchmark for run in repeated if run.import_id == import_id}
    stored = [run for name in benchmarks for run in find_runs(tx, RunFilter(benchmark=name))]
    return import_id if 2 * count > sum(run.import_id == import_id for run in stored) else None


def _changed(data: RunData, **fields: object) -> RunData:
    return replace(data, run=data.run.model_copy(update=fields))


def _edit(step: Step, delivery: Delivery) -> Edit:
    if step.action is Action.RESTORE:
        return Edit(at=delivery.at, by=delivery.by, field="archived", before=True, after=False)
    items = max(metric.attempted for metric in step.data.run.metrics)
    return Edit(at=delivery.at, by=delivery.by, field="items", before=None, after=items)
