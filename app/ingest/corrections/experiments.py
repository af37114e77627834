"""“These two runs are of one model, and this is what I changed between them.”"""

from pydantic import BaseModel, Field

from ...domain.errors import InputError
from ...domain.language import _
from ...store.database import Transaction
from ...store.runs import get_run
from .changes import Name, RunChanges
from .conditions import checked_conditions
from .runs import correct_run
from .same_way import PROTOCOL_KEYS, state_same_way


class Experiment(BaseModel):
    key: Name = Field(min_length=1)
    base_value: str
    new_value: str
    # Where the two runs have different names for it.
    model: Name = ""


def state_experiment(
    tx: Transaction, base_id: str, new_id: str, metric: str | None, stated: Experiment, by: str | None
) -> None:
    values = [checked_conditions({stated.key: text}) for text in (stated.base_value, stated.new_value)]
    if values[0] == values[1] or any(None in each.values() for each in values):
        raise InputError(_("Give a different value for each of the two runs."))
    runs = [get_run(tx, base_id), get_run(tx, new_id)]
    if stated.key not in PROTOCOL_KEYS and not all(run.protocol_stated for run in runs):
        state_same_way(tx, new_id, base_id, by)
    for run, conditions in zip(runs, values, strict=True):
        changes = {"conditions": conditions, "metric": metric} | ({"model": stated.model} if stated.model else {})
        correct_run(tx, get_run(tx, run.id), RunChanges.model_validate(changes), by)
