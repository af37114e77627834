"""A run while it is being corrected, and the record of what changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ...domain.conditions import ConditionValue
from ...domain.errors import NotFound
from ...domain.language import _
from ...domain.metrics import Metric
from ...domain.notices import Notice, NoticeKind
from ...domain.notices.correcting import CONDITION_CLEARED
from ...domain.notices.importing import SET_CONTRADICTS_FILE, SET_IGNORED
from ...domain.runs import Edit, Run, SameAs
from ...store.database import Transaction
from ...store.edits import add_edits
from ...store.runs import runs_named, update_runs

_ON_ONE_KEY = {CONDITION_CLEARED.code, SET_CONTRADICTS_FILE.code, SET_IGNORED.code}


@dataclass
class Draft:
    stored: Run
    by: str | None
    edits: list[Edit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.run = self.stored

    def metric(self, name: str | None) -> Metric:
        """By default, the headline."""
        metric = self.run.headline if name is None else self.run.metric(name)
        if metric is None:
            raise NotFound(_("This run has no metric “{name}”.", name=name))
        return metric

    def update(self, **fields: object) -> None:
        self.run = self.run.model_copy(update=fields)

    def update_metric(self, metric: str, /, **fields: object) -> None:
        changed = self.metric(metric).model_copy(update=fields)
        self.update(metrics=[changed if each.name == metric else each for each in self.run.metrics])

    def record(
        self, name: str, before: ConditionValue | None, after: ConditionValue | None, metric: str | None = None
    ) -> bool:
        """Whether that is a change. The caller then makes it."""
        if before == after:
            return False
        self.edits.append(Edit(at=datetime.now(UTC), by=self.by, field=name, before=before, after=after, metric=metric))
        return True

    def set(self, name: str, value: ConditionValue | None) -> None:
        """One of the run's plain fields."""
        if self.record(name, getattr(self.run, name), value):
            self.update(**{name: value}, notices=settled(self.run.notices, name))


def settled(notices: Sequence[Notice], key: str, kinds: Collection[NoticeKind] = ()) -> list[Notice]:
    """Without those that a new value of this key has made untrue."""
    codes = {kind.code for kind in kinds}
    return [
        notice
        for notice in notices
        if notice.code not in codes and not (notice.code in _ON_ONE_KEY and notice.params["key"] == key)
    ]


def save_drafts(tx: Transaction, drafts: Sequence[Draft]) -> list[Run]:
    """The runs that changed."""
    changed = [draft for draft in drafts if draft.edits]
    update_runs(tx, [draft.run for draft in changed])
    add_edits(tx, [(draft.run.id, edit) for draft in changed for edit in draft.edits])
    _carry_sources(tx, [draft for draft in changed if draft.run.source != draft.stored.source])
    return [draft.run for draft in changed]


def _carry_sources(tx: Transaction, moved: Sequence[Draft]) -> None:
    """A run said to be measured like another follows that run, and not the source that it has left."""
    benchmarks = {run.benchmark for draft in moved for run in (draft.stored, draft.run)}
    peers = runs_named(tx, "benchmark", benchmarks)
    waiting = {run.id: (run, run.same_as.run_id) for run in peers if run.same_as}
    sources = {draft.run.id: draft.run.source for draft in moved}
    while following := [(run, other) for run, other in waiting.values() if other in sources]:
        for run, other in following:
            del waiting[run.id]
            sources[run.id] = sources[other]
            update_runs(tx, [run.model_copy(update={"same_as": SameAs(run_id=other, source=sources[other])})])
