"""A person's decision that a difference in one condition does not matter."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from .conditions import ConditionValue


class Waiver(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str
    reason: str
    # A saved waiver joins just these values (None is unknown), so that a later one is not accepted unseen.
    # A waiver given in a page's address has no list and no id: it covers any value.
    values: list[ConditionValue | None] | None = None
    id: str | None = None
    by: str | None = None
    at: datetime | None = None
