"""Correct one run, or many at once."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel

from ...domain.conditions import Conditions
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.runs import Run
from ...store.database import Transaction
from ...store.runs import require_runs, runs_named
from ...store.scores import load_items
from ...store.suites import all_suites, put_suite
from ...store.waivers import move_waivers
from ..runs import no_such_label
from .changes import RunChanges
from .conditions import Conflict, checked_conditions, fill_conditions, state_condition
from .draft import Draft, save_drafts
from .metrics import correct_metric, rename_metric
from .same_way import withdraw_same_way


class Changed(BaseModel):
    # The ids of the runs that changed.
    changed: list[str]


class Filled(Changed):
    # Known values that differ from those given, and were left as they are.
    kept: list[Conflict]


def correct_run(tx: Transaction, run: Run, changes: RunChanges, by: str | None) -> Run:
    draft = Draft(run, by)
    for field in ("model", "benchmark", "metric_name", "headline"):
        if field in changes and not getattr(changes, field):
            raise InputError(_("A name cannot be empty."), field=field)
    for field in ("model", "benchmark", "archived"):
        if field in changes:
            draft.set(field, getattr(changes, field))
    if "reported_by" in changes:
        draft.set("reported_by", changes.reported_by or None)
    if "cluster" in changes:
        draft.set("cluster", _cluster(tx, run, changes.cluster))
    if "same_as" in changes:
        withdraw_same_way(draft)

    metric = draft.metric(changes.metric).name
    for key, value in checked_conditions(changes.conditions).items():
        state_condition(draft, key, value, metric)
    correct_metric(tx, draft, metric, changes)
    if "headline" in changes and draft.record("headline", run.headline.name, draft.metric(changes.headline).name):
        draft.update(metrics=sorted(draft.run.metrics, key=lambda each: each.name != changes.headline))
    if "metric_name" in changes:
        rename_metric(tx, draft, metric, changes.metric_name)
    save_drafts(tx, [draft])
    return draft.run


def fill_runs(
    tx: Transaction, run_ids: Sequence[str], conditions: Conditions, overwrite: bool, by: str | None
) -> Filled:
    drafts = [Draft(run, by) for run in require_runs(tx, run_ids)]
    kept = [conflict for draft in drafts for conflict in fill_conditions(draft, conditions, overwrite)]
    return Filled(changed=[run.id for run in save_drafts(tx, drafts)], kept=kept)


def conflicts_with(runs: Sequence[Run], conditions: Conditions) -> list[Conflict]:
    """What `fill_runs` would keep, without changing anything."""
    return [conflict for run in runs for conflict in fill_conditions(Draft(run, None), conditions, overwrite=False)]


def archive_runs(tx: Transaction, run_ids: Sequence[str], archived: bool, by: str | None) -> Changed:
    return _set_on_all(tx, require_runs(tx, run_ids), "archived", archived, by)


def merge_names(tx: Transaction, field: str, names: Collection[str], into: str, by: str | None) -> Changed:
    """Rename a model or a benchmark in archived runs too, so that restoring one does not bring a spelling back."""
    if not into:
        raise InputError(_("A name cannot be empty."), field="into")
    runs = runs_named(tx, field, set(names))
    if missing := set(names) - {getattr(run, field) for run in runs} - {into}:
        raise NotFound(_("No run has the name “{name}”.", name=min(missing)))
    if field == "benchmark":
        move_waivers(tx, names, into)
        _move_suite_parts(tx, names, into)
    return _set_on_all(tx, runs, field, into, by)


def _move_suite_parts(tx: Transaction, names: Collection[str], into: str) -> None:
    """A suite can list a benchmark only once. One with two of these names is left for a person to mend."""
    for suite in all_suites(tx):
        listed = [part.benchmark for part in suite.parts if part.benchmark in names or part.benchmark == into]
        if len(listed) == 1:
            parts = [
                part.model_copy(update={"benchmark": into}) if part.benchmark in listed else part
                for part in suite.parts
            ]
            known_runs = {into if name in listed else name: run_ids for name, run_ids in suite.known_runs.items()}
            put_suite(tx, suite.model_copy(update={"parts": parts, "known_runs": known_runs}))


def _set_on_all(tx: Transaction, runs: Sequence[Run], field: str, value: bool | str, by: str | None) -> Changed:
    drafts = [Draft(run, by) for run in runs]
    for draft in drafts:
        draft.set(field, value)
    return Changed(changed=[run.id for run in save_drafts(tx, drafts)])


def _cluster(tx: Transaction, run: Run, label: str | None) -> str | None:
    labels = load_items(tx, run.item_set).labels if run.item_set else {}
    if label and label not in labels:
        raise InputError(no_such_label(label, labels), field="cluster")
    return label or None
