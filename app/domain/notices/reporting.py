"""Notices on a report of one model against another, and on the table of models."""

from ..language import N_
from .kinds import NoticeKind, Severity

OLDER_RUN_USED = NoticeKind(
    "older_run_used",
    Severity.WARNING,
    N_("older run"),
    N_("A newer run of {model} on {benchmark} is partial or was measured differently, so an older one is used."),
)
SAME_RUN = NoticeKind(
    "same_run",
    Severity.WARNING,
    N_("same run"),
    N_("One and the same run stands on both sides, as the results are identical or only one is stored."),
)
BASELINE_RUNS_ARCHIVED = NoticeKind(
    "baseline_runs_archived",
    Severity.WARNING,
    N_("archived in the baseline"),
    N_("Runs of the baseline that have been archived since, and are still used: {count:,}."),
    N_("If they were mistakes, set the baseline again."),
)
BASELINE_RUNS_DELETED = NoticeKind(
    "baseline_runs_deleted",
    Severity.SERIOUS,
    N_("deleted from the baseline"),
    N_("Runs of the baseline that have been deleted, so that their benchmarks may go unchecked: {count:,}."),
    N_("Set the baseline again."),
)
OTHER_SETUPS = NoticeKind(
    "other_setups",
    Severity.WARNING,
    N_("also measured otherwise"),
    N_("These models were also measured with other {conditions}. Only one way is shown: {used}."),
    N_("Choose another under “Only runs with”."),
)
CONDITIONS_CHOSEN = NoticeKind(
    "conditions_chosen",
    Severity.WARNING,
    N_("only some runs"),
    N_("Only runs with {listed} are used."),
)
BASE_FILES_SKIPPED = NoticeKind(
    "base_files_skipped",
    Severity.SERIOUS,
    N_("unread files"),
    N_("Files of the base that could not be read, and may hold the benchmarks that it lacks: {count:,}."),
    N_("Mend them, or leave those benchmarks out."),
)
