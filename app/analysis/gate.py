"""Whether a comparison lets a pipeline go on."""

from enum import IntEnum

from pydantic import BaseModel

from ..domain.estimates import Estimate
from ..stats import MarginVerdict, Verdict
from .statuses import Status


class ExitCode(IntEnum):
    PASSED = 0
    WORSE = 1
    INVALID = 3
    UNVERIFIED = 4


class Judgement(BaseModel):
    """A difference as another way of counting would have it, and what would be said of it."""

    difference: Estimate
    verdict: Verdict | None
    margin_verdict: MarginVerdict | None = None


def exit_code(
    status: Status,
    verdict: Verdict | None,
    margin: MarginVerdict | None,
    allow_unverified: bool,
    errors_as_failures: Judgement | None,
) -> ExitCode:
    if status is Status.INVALID:
        return ExitCode.INVALID
    # With no verdict at all there is nothing provisional to accept.
    if verdict is None or (status is Status.UNVERIFIED and not allow_unverified):
        return ExitCode.UNVERIFIED
    if _is_worse(verdict, margin):
        return ExitCode.WORSE
    return ExitCode.UNVERIFIED if passes_only_without_errors(errors_as_failures) else ExitCode.PASSED


def passes_only_without_errors(errors_as_failures: Judgement | None) -> bool:
    """Accepting unknown conditions is not accepting that."""
    found = errors_as_failures
    return found is not None and (found.verdict is None or _is_worse(found.verdict, found.margin_verdict))


def _is_worse(verdict: Verdict, margin: MarginVerdict | None) -> bool:
    return verdict is Verdict.WORSE if margin is None else margin is MarginVerdict.NOT_SHOWN
