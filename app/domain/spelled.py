"""Values as an import reads them back: in full, and the same in every language."""

from decimal import Decimal

from .conditions import ConditionValue
from .metrics import Bounds


def number_text(number: float) -> str:
    """The shortest digits that give the same float, with no exponent."""
    return f"{Decimal(repr(float(number) + 0.0)).normalize():f}"


def range_text(bounds: Bounds | None) -> str | None:
    return "..".join(map(number_text, bounds)) if bounds else None


def direction_text(higher_is_better: bool) -> str:
    return "higher" if higher_is_better else "lower"


def condition_text(value: ConditionValue | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else number_text(value) if isinstance(value, float) else str(value)
