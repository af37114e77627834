"""Whether separate runs may count as repeats of one run."""

from collections.abc import Hashable, Sequence

from ..domain.errors import InputError
from ..domain.language import _
from ..domain.runs import Run
from ..store.database import Transaction
from ..store.runs import get_runs, require_runs
from ..store.scores import load_run_data
from .alignment import attempted_the_same
from .comparability import group
from .measurements import measure
from .sentences import listed
from .unclassified import differing_settings


def poolable(tx: Transaction, run_ids: Sequence[str]) -> tuple[list[Run], list[str]]:
    """The runs, the earliest first, and the metrics to pool. Anything else is refused with its reason."""
    runs = sorted(require_runs(tx, run_ids), key=lambda run: (run.measured_at, run.id))
    if len(runs) < len(run_ids):
        raise _refusal(_("A run is listed twice, and would count twice."))
    if len(runs) < 2:
        raise _refusal(_("Tick at least two runs to pool them."))
    if archived := next((run for run in runs if run.archived), None):
        raise _refusal(_("Run {id} is archived. Restore it to pool it.", id=archived.id))
    for field in ("model", "benchmark", "step", "cluster"):
        if len({getattr(run, field) for run in runs}) > 1:
            raise _differing([field])
    shared = [
        metric.name
        for metric in runs[0].metrics
        if all((its := run.metric(metric.name)) and its.per_item for run in runs)
    ]
    if not shared:
        raise _refusal(_("Pooling needs per-item scores of one metric in every run."))
    _check_each_counts_once(tx, runs)
    # A pool has more repeats than the run that joins it, by design.
    compared = [_without_repeats(run) for run in runs] if any(run.pooled_from for run in runs) else runs
    for name in shared:
        _check_measured_alike(tx, compared, name)
    return runs, shared


def _check_measured_alike(tx: Transaction, runs: Sequence[Run], metric: str) -> None:
    """No waiver applies: the pool states one value for each condition."""
    first, *others = group(measure(tx, runs, metric))
    if others:
        apart = others[0].differences_from(first)
        if apart != ["reported_by"]:
            raise _differing([key for key in apart if key != "reported_by"])
        raise _refusal(
            _("These runs state no harness or prompt template and come from different sources. Fill those in first.")
        )
    if settings := differing_settings(runs).open:
        raise _differing(settings)
    if not attempted_the_same(first.members):
        raise _refusal(_("These runs did not attempt the same items, so they are not repeats of each other."))


def _check_each_counts_once(tx: Transaction, runs: Sequence[Run]) -> None:
    """A run may also come inside an earlier pool, or as a copy: the same file under another name, or an export."""
    owners: dict[Hashable, str] = {}
    for run in runs:
        # A part may have been deleted since.
        for part in list(get_runs(tx, run.pooled_from).values()) or [run]:
            for mark in _marks(tx, part):
                if owners.setdefault(mark, run.id) != run.id:
                    message = _(
                        "Runs {one} and {other} hold the same attempts, which would count twice. Leave one out.",
                        one=owners[mark],
                        other=run.id,
                    )
                    raise _refusal(message)


def _marks(tx: Transaction, run: Run) -> set[Hashable]:
    scores = frozenset(each.values.tobytes() for each in load_run_data(tx, run).scores.values())
    origins = {run.id, run.recorded.get("run_id"), run.harness_run_id, frozenset(file.sha256 for file in run.files)}
    return {run.id, *((origin, scores) for origin in origins if origin)}


def _without_repeats(run: Run) -> Run:
    known = isinstance(run.conditions.get("repeats"), int)
    return run.model_copy(update={"conditions": run.conditions | {"repeats": 1}}) if known else run


def _differing(keys: Sequence[str]) -> InputError:
    message = _(
        "These runs differ in {conditions}. Only runs of one model, measured the same way, can be pooled.",
        conditions=listed(keys),
    )
    return _refusal(message)


def _refusal(message: str) -> InputError:
    return InputError(message, field="runs")
