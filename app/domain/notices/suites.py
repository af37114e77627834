"""Notices on a suite, its parts and its totals."""

from ..language import N_
from .kinds import NoticeKind, Severity

PART_EMPTY = NoticeKind(
    "part_empty",
    Severity.SERIOUS,
    N_("part without runs"),
    N_("No model has a total: the runs of {benchmark} ({metric}) in this suite were archived, renamed or corrected."),
    N_("Restore them, or edit the suite."),
)
PART_RENAMED = NoticeKind(
    "part_renamed",
    Severity.WARNING,
    N_("benchmark renamed"),
    N_("Runs that were under {benchmark} are now under {names}."),
    N_("Edit the suite and choose the new name."),
)
PART_ARCHIVED = NoticeKind(
    "part_archived",
    Severity.WARNING,
    N_("runs archived"),
    N_("The runs of {models} on {benchmark} are archived."),
)
PART_UNBOUNDED = NoticeKind(
    "part_unbounded",
    Severity.SERIOUS,
    N_("no range"),
    N_("{benchmark} ({metric}) has no bounded range, so it cannot be weighed against other parts."),
    N_("Give the part a range: its lowest and highest possible score, such as 1..10."),
)
PART_OUT_OF_RANGE = NoticeKind(
    "part_out_of_range",
    Severity.SERIOUS,
    N_("outside the range"),
    N_("{model} has a score of {score:g} on {benchmark}, outside the part's range of {low:g} to {high:g}."),
    N_("Correct the range."),
)
PART_IS_A_SHARE = NoticeKind(
    "part_is_a_share",
    Severity.SERIOUS,
    N_("wrong range"),
    N_("{benchmark} ({metric}) is a share of items passed, so its range is always 0 to 100%."),
    N_("Leave the range empty."),
)
PART_SD_TOO_LARGE = NoticeKind(
    "part_sd_too_large",
    Severity.SERIOUS,
    N_("impossible deviation"),
    N_("Scores from {low:g} to {high:g}, as on {benchmark}, cannot have a standard deviation of {sd:g}."),
    N_("Assume at most half the range."),
)
PART_MISSING = NoticeKind(
    "part_missing",
    Severity.WARNING,
    N_("run needed"),
    N_("{model} needs a run of {benchmark} ({metric}), measured like the other runs of that part."),
)
PART_PARTIAL = NoticeKind(
    "part_partial",
    Severity.WARNING,
    N_("partial"),
    N_("{model} needs a complete run of {benchmark} ({metric}): its run scored only {scored:,} of {expected:,} items."),
)
PART_ELSEWHERE = NoticeKind(
    "part_elsewhere",
    Severity.WARNING,
    N_("measured differently"),
    N_("Runs of {models} on {benchmark} are stored but not used, as they differ in {conditions}."),
)
PART_NEEDS_N = NoticeKind(
    "part_needs_n",
    Severity.WARNING,
    N_("no n"),
    N_("{benchmark} has no number of items for {models}, so their totals get no interval or rank."),
    N_("State it on the runs, or edit the suite and assume one."),
)
PART_NEEDS_SD = NoticeKind(
    "part_needs_sd",
    Severity.WARNING,
    N_("no spread"),
    N_(
        "Nothing shows how much the scores on {benchmark} vary for {models}, so their totals get no interval or rank. "
        "These scores are no share of items passed, so a number of items alone is not enough."
    ),
    N_("Upload the single scores, or edit the suite and assume a standard deviation."),
)
PART_UNMEASURED = NoticeKind(
    "part_unmeasured",
    Severity.WARNING,
    N_("no interval"),
    N_("{benchmark} has no interval for {models}, so their totals get no interval or rank."),
    N_("Upload a standard error, or more items."),
)
PART_N_ASSUMED = NoticeKind(
    "part_n_assumed",
    Severity.WARNING,
    N_("n assumed"),
    N_("The number of items on {benchmark}, {n:,}, is assumed. Intervals, ranks and verdicts rest on it."),
)
PART_SD_ASSUMED = NoticeKind(
    "part_sd_assumed",
    Severity.WARNING,
    N_("spread assumed"),
    N_("The standard deviation on {benchmark}, {sd:g}, is assumed. Intervals, ranks and verdicts rest on it."),
)
PART_ERRORS = NoticeKind(
    "part_errors",
    Severity.WARNING,
    N_("errors"),
    N_("Some attempts on {benchmark} by {models} errored or have no score, and are left out."),
    N_("Count errors as failures to see whether that matters."),
)
PART_ERRORS_FAIL = NoticeKind(
    "part_errors_fail",
    Severity.WARNING,
    N_("errors as failures"),
    N_("Some attempts on {benchmark} by {models} errored or have no score, and are counted as failures."),
)
PART_MOVED = NoticeKind(
    "part_moved",
    Severity.WARNING,
    N_("other runs now"),
    N_(
        "The part {benchmark} follows its largest group, which has changed since the suite was saved. "
        "It now draws on runs that differ in {conditions}."
    ),
    N_("Edit the suite, and choose the group that you mean."),
)
