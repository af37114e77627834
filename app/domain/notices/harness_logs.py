"""Notices from reading lm-evaluation-harness output and Inspect logs."""

from ..language import N_
from .kinds import NoticeKind, Severity

SAMPLES_CUT_SHORT = NoticeKind(
    "samples_cut_short",
    Severity.WARNING,
    N_("samples cut short"),
    N_("Only the start of {file} could be read. {reason}"),
)
SAMPLES_REPEATED = NoticeKind(
    "samples_repeated",
    Severity.WARNING,
    N_("repeated rows"),
    N_("Rows of {file} that repeat an earlier item and are left out: {count:,}."),
    N_("Check that the file does not join the samples of two runs."),
)
GROUP_SCORE_COMPUTED = NoticeKind(
    "group_score_computed",
    Severity.INFO,
    N_("computed from subtasks"),
    N_("The harness gives no {metric} for the group as a whole, so it is the mean over its subtasks."),
)
GROUP_WEIGHTS_UNKNOWN = NoticeKind(
    "group_weights_unknown",
    Severity.WARNING,
    N_("weights unknown"),
    N_("The group's {metric} is neither a mean of its items nor of its subtasks, so it is used as reported, unpaired."),
)
GROUP_WEIGHTS_UNTOLD = NoticeKind(
    "group_weights_untold",
    Severity.INFO,
    N_("aggregation unknown"),
    N_("The group's {metric} is the same whether items or subtasks weigh equally, so the file does not show which."),
    N_("Set its aggregation to that of the other runs: micro for items, macro for subtasks."),
)
TEMPLATE_IS_CODE = NoticeKind(
    "template_is_code",
    Severity.INFO,
    N_("template not recorded"),
    N_("The prompt is built by a function whose text the file does not hold, so the template is unknown."),
    N_("State the prompt template on the run's page."),
)
LOG_UNFINISHED = NoticeKind(
    "log_unfinished",
    Severity.WARNING,
    N_("run unfinished"),
    N_("The run did not finish (its status is “{status}”), so the items that it reached may not be typical."),
    N_("Finish it with “inspect eval-retry” and upload the new log."),
)
LOG_INVALIDATED = NoticeKind(
    "log_invalidated",
    Severity.WARNING,
    N_("samples invalidated"),
    N_("Someone marked samples of this log as invalid. Their scores still count here."),
    N_("Rerun them with “inspect eval-retry” and upload the new log."),
)
SCORES_COUNTED_AS_ZERO = NoticeKind(
    "scores_counted_as_zero",
    Severity.WARNING,
    N_("unreadable scores"),
    N_("Scores of {metric} that are neither a number nor a grade, and count as 0, as in Inspect: {count:,}."),
    N_("Have the scorer return a number, or one of C, P, I and N."),
)
SCORES_UNREADABLE = NoticeKind(
    "scores_unreadable",
    Severity.WARNING,
    N_("unreadable scores"),
    N_("Scores of {metric} that are neither a number nor a grade: {count:,}. Its per-item scores are not used."),
    N_("Have the scorer return a number, or one of C, P, I and N."),
)
SELF_GRADED = NoticeKind(
    "self_graded",
    Severity.WARNING,
    N_("graded itself"),
    N_("No judge was named for {metric}, so each model graded its own answers."),
    N_("Score the logs again with one judge for all models."),
)
MODEL_UNNAMED = NoticeKind(
    "model_unnamed",
    Severity.WARNING,
    N_("model unnamed"),
    N_("The log gives its model as {model}, as it does when an outside agent answers."),
    N_("Name the model on the run's page."),
)
FAMILY_FOUND = NoticeKind(
    "family_found",
    Severity.INFO,
    N_("one benchmark?"),
    N_("The {count:,} tasks whose names start with {family} are each stored as a benchmark."),
    N_("If they are the subjects of one, join them when you upload them."),
    options=("join={family}",),
)
