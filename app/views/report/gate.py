"""One exit code for a whole report."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, computed_field

from ...analysis.gate import ExitCode, exit_code, passes_only_without_errors
from ...domain.language import N_, _
from ...domain.notices import Notice
from ...domain.notices.reporting import BASE_FILES_SKIPPED, BASELINE_RUNS_DELETED
from ...stats import Verdict
from ..tally import some_names
from .rows import ReportRow

Cause = Literal[
    "worse",
    "margin",
    "overall",
    "invalid",
    "missing",
    "no_verdict",
    "errors",
    "provisional",
    "baseline",
    "unread",
    "nothing",
]

# A loss that is shown outranks whatever could not be checked.
_CAUSES: dict[Cause, tuple[ExitCode, str]] = {
    "worse": (ExitCode.WORSE, N_("Worse on: {names}.")),
    "margin": (ExitCode.WORSE, N_("A loss beyond the margin is not ruled out on: {names}.")),
    "overall": (ExitCode.WORSE, N_("Worse over all benchmarks together.")),
    "invalid": (ExitCode.INVALID, N_("Measured differently on: {names}.")),
    "missing": (ExitCode.UNVERIFIED, N_("The new side has no run of: {names}.")),
    "no_verdict": (ExitCode.UNVERIFIED, N_("No verdict is possible on: {names}.")),
    "errors": (ExitCode.UNVERIFIED, N_("Attempts that errored could hide a loss on: {names}.")),
    "provisional": (ExitCode.UNVERIFIED, N_("Only provisional on: {names}.")),
    "baseline": (ExitCode.UNVERIFIED, N_("Runs of the baseline have been deleted.")),
    "unread": (ExitCode.UNVERIFIED, N_("Files of the base could not be read.")),
    "nothing": (ExitCode.UNVERIFIED, N_("No benchmark could be compared.")),
}
_ON_THE_BASE: dict[str, Cause] = {BASELINE_RUNS_DELETED.code: "baseline", BASE_FILES_SKIPPED.code: "unread"}


class Gate(BaseModel):
    # Each with the benchmarks that it applies to, the one that decides the exit code first.
    causes: dict[Cause, list[str]]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.causes

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exit_code(self) -> int:
        return int(next((_CAUSES[cause][0] for cause in self.causes), ExitCode.PASSED))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reasons(self) -> list[str]:
        return [_(_CAUSES[cause][1], names=some_names(names)) for cause, names in self.causes.items()]

    @property
    def sentence(self) -> str:
        return (
            _("The gate passes.") if self.passed else _("The gate fails, with exit code {code}.", code=self.exit_code)
        )


def gate_of(
    rows: Sequence[ReportRow],
    overall: Verdict | None,
    overall_with_failures: Verdict | None,
    notices: Sequence[Notice],
    allow_unverified: bool,
) -> Gate:
    found: dict[Cause, list[str]] = {}
    for row in rows:
        if cause := _cause(row, allow_unverified):
            found.setdefault(cause, []).append(row.benchmark)
    judged = [row for row in rows if row.verdict]
    # Where every row has a margin, the losses within them have been accepted.
    if "provisional" not in found and any(row.margin is None for row in judged):
        if overall is Verdict.WORSE:
            found["overall"] = []
        elif overall_with_failures is Verdict.WORSE:
            found["errors"] = [row.benchmark for row in judged if row.errors_as_failures]
    found |= {_ON_THE_BASE[notice.code]: [] for notice in notices if notice.code in _ON_THE_BASE}
    found |= {} if judged or found else {"nothing": []}
    return Gate(causes={cause: found[cause] for cause in _CAUSES if cause in found})


def _cause(row: ReportRow, allow_unverified: bool) -> Cause | None:
    """A benchmark that only the new side has cannot have regressed."""
    if row.status is None:
        return "missing" if row.missing == "new" else None
    code = exit_code(row.status, row.verdict, row.margin_verdict, allow_unverified, row.errors_as_failures)
    is_owed_to_errors = row.verdict and passes_only_without_errors(row.errors_as_failures)
    causes: dict[ExitCode, Cause | None] = {
        ExitCode.PASSED: None,
        ExitCode.WORSE: "worse" if row.margin is None else "margin",
        ExitCode.INVALID: "invalid",
        ExitCode.UNVERIFIED: "errors" if is_owed_to_errors else "provisional" if row.verdict else "no_verdict",
    }
    return causes[code]
