"""Whether a result stands only because errored attempts were left out. Wrong answers often run long, and time out."""

from dataclasses import dataclass

from ..domain.estimates import Estimate
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.notices import Notice
from ..domain.notices.comparing import ERRORS_CHANGE_VERDICT
from .comparability import uncounted_errors
from .gate import Judgement
from .pairs import Pair


@dataclass(frozen=True)
class ErrorCheck:
    # None where no error was left out. It has no verdict where errors were to be counted, and could not be.
    as_failures: Judgement | None
    # Any of these makes the result provisional.
    doubts: list[Notice]


def errors_decide(changes_result: bool) -> list[Notice]:
    return [ERRORS_CHANGE_VERDICT()] if changes_result and not as_in_1_0(MethodChange.ERRORS) else []


def with_failures(pair: Pair) -> Pair | None:
    """None where no error was left out by choice."""
    return None if pair.base.errors_fail else pair.errors_switched


def check_errors(pair: Pair, found: Judgement, as_failures: Judgement | None) -> ErrorCheck:
    if pair.assessment.allows_verdict and (uncounted := uncounted_errors([pair.base, pair.new])):
        return ErrorCheck(Judgement(difference=Estimate(None), verdict=None), uncounted)
    if as_failures is None:
        return ErrorCheck(None, [])
    differs = (as_failures.verdict, as_failures.margin_verdict) != (found.verdict, found.margin_verdict)
    return ErrorCheck(as_failures, errors_decide(differs))


def check_pair_errors(pair: Pair, margin: float | None = None) -> ErrorCheck:
    """For a pair that is compared by itself."""
    if not (pair.base.errors or pair.new.errors):
        return ErrorCheck(None, [])
    if pair.is_corrected:
        # Nobody grades an attempt that errored, so only the judge's scores can show whether errors matter.
        judged = check_pair_errors(pair.as_judged, margin)
        return judged if judged.doubts else ErrorCheck(None, [])
    failed = with_failures(pair)
    as_failures = failed.judged(failed.contrast.difference, margin) if failed else None
    return check_errors(pair, pair.judged(pair.contrast.difference, margin), as_failures)
