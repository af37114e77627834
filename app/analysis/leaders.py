"""What is said of a leader that the data does not set apart."""

from collections.abc import Sequence
from math import isclose

from ..domain.estimates import Estimate
from ..domain.language import _

NAMED_AT_MOST = 3


def contested_lead(level: Sequence[tuple[str, Estimate]]) -> str:
    """`level` are the names and scores of the leader and of those who cannot be separated from it, the best first."""
    (leader, best), *rest = level
    names = [name for name, _score in rest]
    others = ", ".join(names) if len(names) <= NAMED_AT_MOST else _("{count:,} others", count=len(names))
    if isclose(best.value or 0, rest[0][1].value or 0):
        return _(
            "{leader} ties for the best score, and cannot be separated from {others}.", leader=leader, others=others
        )
    return _("{leader} has the best score, but cannot be separated from {others}.", leader=leader, others=others)
