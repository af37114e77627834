"""A person's decision that a difference in one condition does not matter."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import BaseModel, ConfigDict

from .conditions import ConditionValue
from .runs import Run
from .votes import VoteBatch


class Waiver(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str
    reason: str
    # A saved waiver joins just these values (None is unknown), so that a later one is not accepted unseen.
    # A waiver given in a page's address has no list and no id: it covers any value.
    # One saved for an unclassified setting has an empty list, as such values are not kept.
    values: list[ConditionValue | None] | None = None
    id: str | None = None
    by: str | None = None
    at: datetime | None = None
    # Where the runs' own pipeline sets aside a condition that none of them records.
    pipeline: str | None = None


def pipeline_waivers(runs: Sequence[Run | VoteBatch], keys: Iterable[str]) -> list[Waiver]:
    """`keys` are unknown in all of the runs."""
    name, *others = {run.pipeline for run in runs}
    if others or name is None:
        return []
    reason = f"Stated to come from one unchanged pipeline, “{name}”."
    return [Waiver(key=key, reason=reason, values=[None], pipeline=name) for key in keys]
