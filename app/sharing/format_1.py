"""Shares of release 1.0. Their evidence holds whole runs, so it is loaded as a database is, and may hold too much."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ..analysis.measurements import Measurement, measure
from ..domain.language import N_, _
from ..domain.method_changes import MethodChange, methods_of_1_0
from ..domain.notices.changes import CONSISTENT_DIRECTION
from ..domain.notices.comparing import POOLED_RUNS_DIFFER, RUN_ARCHIVED
from ..domain.notices.judging import JUDGE_ERROR_LEFT_OUT, JUDGE_VARIED
from ..domain.runs import RunData
from ..domain.shares import Share
from ..store.database import Transaction
from ..store.runs import require_runs
from ..store.scratch import scratch_database
from ..store.shares import share_evidence
from ..store.suites import put_suite
from ..store.waivers import add_waiver
from ..views.comparison import Comparison
from ..views.kinds import kind_named
from ..views.suites.view import SuiteView
from ..views.view import View
from .evidence import Evidence, RunEntry
from .notices import with_discreet_notices, without_notices

# The live fields that those shares left at their defaults.
_LEFT_OUT = ("without_metric", "alternatives", "whereabouts")
NOTICES_ADDED = {
    CONSISTENT_DIRECTION.code,
    POOLED_RUNS_DIFFER.code,
    JUDGE_ERROR_LEFT_OUT.code,
    JUDGE_VARIED.code,
    RUN_ARCHIVED.code,
}
SURPLUS_BYTES = 200


@dataclass(frozen=True)
class Recomputed:
    view: View
    # The whole runs that its checklists speak of.
    shown: list[Measurement]
    # Those that it needed, of the methods that have changed since.
    methods: set[MethodChange]


class Surplus(StrEnum):
    """What a link holds beyond its page."""

    METRICS = "metrics"
    LABELS = "labels"
    RECORDED = "recorded"
    SLICES = "slices"
    MODELS = "models"

    @property
    def label(self) -> str:
        return _(_SURPLUS_WORDS[self])


_SURPLUS_WORDS = {
    Surplus.METRICS: N_("other metrics"),
    Surplus.LABELS: N_("item labels and metadata"),
    Surplus.RECORDED: N_("notes and recorded settings"),
    Surplus.SLICES: N_("the items of other slices"),
    Surplus.MODELS: N_("the names and runs of other models"),
}


def recomputed(evidence: Evidence) -> Recomputed:
    """By the methods of release 1.0, and without what has been added to its pages since."""
    with methods_of_1_0() as used:
        view, whole = computed(evidence, evidence.held)
    if isinstance(view, Comparison):
        # These would now stand in its sentences.
        view = view.model_copy(
            update={"expenses": [], "these_items": None, "errors_as_failures": None, "is_of_judges": False}
        )
    return Recomputed(without_notices(view, NOTICES_ADDED), whole, used)


def computed(evidence: Evidence, held: Sequence[RunData]) -> tuple[View, list[Measurement]]:
    """The file's page, from these runs, with the whole runs that it shows."""
    kind = kind_named(evidence.share["kind"])
    query, stated = kind.query.model_validate(evidence.query), kind.view.model_validate(evidence.view)
    with scratch_database(held) as tx:
        for benchmark, waivers in evidence.waivers.items():
            for waiver in waivers:
                add_waiver(tx, benchmark, waiver)
        if isinstance(stated, SuiteView):
            put_suite(tx, stated.suite)
        inputs = kind.load(tx, query)
        view = kind.compute(inputs, query).model_copy(
            update={key: value for key, value in inputs.live.items() if key not in _LEFT_OUT}
        )
        runs, metrics = require_runs(tx, view.run_ids), view.metrics_by_run
        whole = [measure(tx, [run], metrics[run.id], query.errors_fail)[0] for run in runs]
    return with_discreet_notices(view, runs, None), whole


def surplus_of(tx: Transaction, share: Share) -> list[Surplus]:
    if share.facts.format > 1:
        return []
    return tx.caches.computed.through(
        ("surplus", share.token), lambda: _surplus(share_evidence(tx, share)), lambda _found: SURPLUS_BYTES
    )


def _surplus(content: bytes) -> list[Surplus]:
    evidence = Evidence.model_validate_json(content)
    view = kind_named(evidence.share["kind"]).view.model_validate(evidence.view)
    runs = [each.run for each in evidence.runs if isinstance(each, RunEntry)]
    labels = {label for items in evidence.item_sets.values() for label in items.labels}
    holds = {
        Surplus.METRICS: any(len(run.metrics) > 1 for run in runs),
        Surplus.LABELS: bool(
            labels - {*view.labels_used, *[evidence.query.get("slice_by")] * bool(evidence.query.get("slice"))}
        ),
        Surplus.RECORDED: any(run.recorded for run in runs),
        Surplus.SLICES: bool(evidence.query.get("slice")),
        Surplus.MODELS: bool({run.id for run in runs} - set(view.named_run_ids)),
    }
    return [kind for kind, found in holds.items() if found]
