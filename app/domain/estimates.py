"""A number with its uncertainty."""

from dataclasses import dataclass
from enum import StrEnum


class Method(StrEnum):
    WILSON = "wilson"
    TANGO = "tango"
    TANG = "tang"
    MIETTINEN_NURMINEN = "miettinen-nurminen"
    PADDED = "padded"
    PADDED_CLUSTERED = "padded-clustered"
    PADDED_COMPOSITE = "padded-composite"
    PADDED_APPROXIMATE = "padded-approximate"
    GUARDED = "t-guarded"
    GUARDED_CLUSTERED = "t-guarded-clustered"
    GUARDED_APPROXIMATE = "t-guarded-approximate"
    THESE_ITEMS = "padded-these-items"
    CORRECTED = "padded-corrected"
    BRADLEY_TERRY = "bradley-terry"
    KAPPA = "kappa-approximate"
    HALL = "t-hall"
    PAIRED_T = "t-paired"
    WELCH = "t-welch"
    NORMAL = "normal"
    ARITHMETIC = "arithmetic"
    NONE = "none"


@dataclass(frozen=True)
class Estimate:
    """Unknown is None, never 0 or NaN. One missing limit beside a known one is an unbounded limit."""

    value: float | None
    low: float | None = None
    high: float | None = None
    stderr: float | None = None
    n: int | None = None
    method: Method = Method.NONE

    @property
    def has_interval(self) -> bool:
        return self.low is not None or self.high is not None
