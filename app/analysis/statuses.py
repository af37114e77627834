"""How far a result can be relied on. `comparability.py` decides which status applies."""

from collections.abc import Iterable
from enum import StrEnum

from ..domain.language import N_, _


class Status(StrEnum):
    """The weakest first."""

    INVALID = "invalid"
    UNVERIFIED = "unverified"
    WAIVED = "waived"
    VALID = "valid"

    @property
    def label(self) -> str:
        return _(_STATUS_WORDS[self][0])

    @property
    def meaning(self) -> str:
        return _(_STATUS_WORDS[self][1])

    def qualified(self, finding: str) -> str:
        """A finding never travels without this doubt."""
        return _("Provisional: {sentence}", sentence=finding) if self is Status.UNVERIFIED else finding


_STATUS_WORDS = {
    Status.INVALID: (N_("Invalid"), N_("Measured differently, so the scores cannot be compared.")),
    Status.UNVERIFIED: (N_("Unverified"), N_("Not known to be measured the same way, so any result is provisional.")),
    Status.WAIVED: (N_("Waived"), N_("A person accepted differences in how the scores were measured.")),
    Status.VALID: (N_("Valid"), N_("Measured the same way.")),
}


def weakest(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=list(Status).index)
