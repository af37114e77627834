"""How sure to be, and by which family of methods."""

from dataclasses import dataclass
from functools import cached_property

from scipy import special


@dataclass(frozen=True)
class Inference:
    """`normal` puts mean ± z·SE in place of every design's own method, for checking against papers."""

    level: float = 0.95
    normal: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise ValueError(f"level must lie between 0 and 1, not {self.level}")

    @cached_property
    def alpha(self) -> float:
        # 1 − 0.95 is 0.05000000000000004, which would call a p-value of 0.05 significant.
        return float(f"{1 - self.level:.12g}")

    @cached_property
    def z(self) -> float:
        return -float(special.ndtri(self.alpha / 2))
