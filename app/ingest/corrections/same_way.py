"""“Measured the same way as that run.”"""

from ...domain.conditions import CORE_KEYS, in_display_order, kind_of, label_of
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.notices.correcting import SAME_WAY_STATED
from ...domain.runs import Run, SameAs
from ...store.database import Transaction
from ...store.runs import get_run
from .conditions import state_condition
from .draft import Draft, save_drafts, settled

_PROTOCOL_KEYS = ("harness", "prompt_template")


def state_same_way(tx: Transaction, run_id: str, other_id: str, by: str | None) -> Run:
    """Fill the run's unknown conditions from the other's.

    Where that leaves either without a protocol, the run also counts as of the other's source. Its protocol is then
    still unknown, so the two get a provisional result and never a valid one.
    """
    draft, other = Draft(get_run(tx, run_id), by), get_run(tx, other_id)
    if other.id == draft.run.id:
        raise InputError(_("Choose two different runs."), field="other")
    if other.benchmark != draft.run.benchmark:
        raise InputError(_("These runs are of different benchmarks. Use a preset to copy conditions."), field="other")
    _copy_conditions(draft, other)
    run = draft.run
    if not (run.protocol_stated and other.protocol_stated) and run.source != other.source:
        if all(key in each.conditions for key in CORE_KEYS for each in (run, other)):
            message = _("The harness and the prompt template are marked as not applicable. State one of them.")
            raise InputError(message, field="other")
        withdraw_same_way(draft)
        draft.record("same_as", None, other.id)
        notices = [*draft.run.notices, SAME_WAY_STATED(model=run.model, other=other.id)]
        draft.update(same_as=SameAs(run_id=other.id, source=other.source), notices=notices)
    save_drafts(tx, [draft])
    return draft.run


def withdraw_same_way(draft: Draft) -> None:
    if draft.run.same_as:
        draft.record("same_as", draft.run.same_as.run_id, None)
        draft.update(same_as=None, notices=settled(draft.run.notices, "same_as", [SAME_WAY_STATED]))


def _copy_conditions(draft: Draft, other: Run) -> None:
    differing = set()
    for metric in draft.run.metrics:
        same = other.metric(metric.name)
        offered = other.conditions_of(same) if same else other.conditions
        for key, value in offered.items():
            if kind_of(key).of_metric and same is None:
                continue
            known = draft.run.conditions_of(draft.metric(metric.name)).get(key)
            if known is not None and known != value:
                differing.add(key)
            elif other.protocol_stated or key not in _PROTOCOL_KEYS:
                state_condition(draft, key, value, metric.name)
    if differing:
        message = _(
            "These runs are known to differ in {conditions}. If that is wrong, correct it on the run's page first.",
            conditions=", ".join(map(label_of, in_display_order(differing))),
        )
        raise InputError(message, field="other")
