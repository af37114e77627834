"""What has happened to a share's runs since. Its holder learns that they changed, and nothing of how."""

from collections import Counter
from collections.abc import Sequence, Set
from datetime import datetime
from functools import cached_property

from pydantic import BaseModel

from ..domain.runs import Run
from ..domain.text import digest
from ..store.database import Transaction
from ..store.grades import grade_values
from ..store.runs import get_runs, names_on
from ..store.votes import batches_in_use
from ..views.view import View
from .provenance import SharedRun


class StoredThen(BaseModel):
    """What was stored when the page was shared. It is never served."""

    states: dict[str, str]
    other_ids: list[str]
    # Those whose scores the share holds without their names.
    anonymous_ids: list[str] = []
    # Of the human grades or the votes behind the page, if it has any.
    verdicts: str | None = None

    @cached_property
    def known_ids(self) -> set[str]:
        return {*self.states, *self.other_ids}


class RunChange(BaseModel):
    run_id: str
    # As the share names them.
    model: str
    benchmark: str
    corrected: bool
    archived: bool
    # How many runs of this model on this benchmark have been stored since.
    superseded_by: int


def stored_then(runs: Sequence[Run], others: Sequence[Run], held: Set[str], verdicts: str | None) -> StoredThen:
    models = {run.model for run in runs}
    return StoredThen(
        states={run.id: _state(run) for run in runs},
        other_ids=[run.id for run in others if run.model in models],
        anonymous_ids=sorted(held - {run.id for run in runs}),
        verdicts=verdicts,
    )


def verdicts_behind(tx: Transaction, view: View) -> str | None:
    """A digest of the votes or the human grades that the page would be computed from now."""
    if view.voted_benchmark:
        return digest(
            [(each.id, each.conditions) for each in batches_in_use(tx, view.voted_benchmark, view.query.tags)]
        )
    return digest(grade_values(tx, view.named_run_ids)) if view.rests_on_grades else None


def changes_since(
    tx: Transaction, shared: Sequence[SharedRun], then: StoredThen, shared_at: datetime
) -> list[RunChange]:
    current = get_runs(tx, [run.id for run in shared])
    # A renamed run is superseded under either name.
    stored = names_on(tx, {run.benchmark for run in shared} | {run.benchmark for run in current.values()})
    later = Counter(name for run_id, name in stored.items() if run_id not in then.known_ids)
    changes = []
    for run in shared:
        now = current[run.id]
        change = RunChange(
            run_id=run.id,
            model=run.model,
            benchmark=run.benchmark,
            corrected=_state(now) != then.states[run.id] or (now.rescored_at or shared_at) > shared_at,
            archived=now.archived and not run.archived,
            superseded_by=sum(later[name] for name in {(run.model, run.benchmark), (now.model, now.benchmark)}),
        )
        if change.corrected or change.archived or change.superseded_by:
            changes.append(change)
    return changes


def _state(run: Run) -> str:
    """Whatever a correction or later samples can change. These are stored, so what goes in must never change."""
    metrics = [
        (metric.name, metric.kind, metric.bounds, metric.higher_is_better, metric.conditions, metric.attempted)
        for metric in run.metrics
    ]
    reported = [
        (its.value, its.n, its.n_basis, its.stderr, its.plus_minus) for each in run.metrics if (its := each.reported)
    ]
    return digest(
        run.model,
        run.benchmark,
        run.reported_by,
        run.source,
        run.conditions,
        run.cluster,
        run.item_set,
        metrics,
        reported,
    )
