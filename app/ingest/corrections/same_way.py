"""“Measured the same way as that run.”"""

from ...domain.conditions import CORE_KEYS, in_display_order, kind_of, label_of
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.runs import Run, SameAs
from ...store.database import Transaction
from ...store.runs import get_run
from .conditions import state_condition
from .editor import RunEditor, editors_of, save_edits

PROTOCOL_KEYS = ("harness", "prompt_template")


def state_same_way(tx: Transaction, run_id: str, other_id: str, by: str | None) -> Run:
    """Fill the run's unknown conditions from the other's.

    Where that leaves either without a protocol, the run also counts as of the other's source. Its protocol is then
    still unknown, so the two get a provisional result and never a valid one.
    """
    [editor], other = editors_of(tx, [get_run(tx, run_id)], by), get_run(tx, other_id)
    if other.id == editor.run.id:
        raise InputError(_("Choose two different runs."), field="other")
    if other.benchmark != editor.run.benchmark:
        raise InputError(_("These runs are of different benchmarks. Use a preset to copy conditions."), field="other")
    _copy_conditions(editor, other)
    run = editor.run
    if not (run.protocol_stated and other.protocol_stated) and run.source != other.source:
        if all(key in each.conditions for key in CORE_KEYS for each in (run, other)):
            message = _("The harness and the prompt template are marked as not applicable. State one of them.")
            raise InputError(message, field="other")
        editor.update(same_as=SameAs(run_id=other.id, source=other.source))
    save_edits(tx, [editor])
    return editor.run


def _copy_conditions(editor: RunEditor, other: Run) -> None:
    differing = set()
    for metric in editor.run.metrics:
        same = other.metric(metric.name)
        offered = other.conditions_of(same) if same else other.conditions
        for key, value in offered.items():
            if kind_of(key).of_metric and same is None:
                continue
            known = editor.run.conditions_of(editor.metric(metric.name)).get(key)
            if known is not None and known != value:
                differing.add(key)
            elif other.protocol_stated or key not in PROTOCOL_KEYS:
                state_condition(editor, key, value, metric)
    if differing:
        message = _(
            "These runs are known to differ in {conditions}. If that is wrong, correct it on the run's page first.",
            conditions=", ".join(map(label_of, in_display_order(differing))),
        )
        raise InputError(message, field="other")
