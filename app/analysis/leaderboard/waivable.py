"""Which differences a waiver can reach, and how a form names their values."""

from collections.abc import Collection

from ...domain.conditions import ConditionValue
from ...domain.text import digest
from ..comparability import can_waive

# These keep groups apart too, but are no conditions.
_BEYOND_WAIVERS = {"reported_by", "questions", "metric"}


def can_join(key: str, values: Collection[ConditionValue | None]) -> bool:
    return key not in _BEYOND_WAIVERS and all(can_waive(key, value) for value in values)


def value_token(key: str, value: ConditionValue | None) -> str:
    """Stands for a value in a form, which would not send a long template back byte for byte."""
    return digest(key, value)[:16]
