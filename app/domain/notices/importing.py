"""Notices that an import of any format can give."""

from ..language import N_
from .kinds import NoticeKind, Severity

FILE_SKIPPED = NoticeKind(
    "file_skipped",
    Severity.WARNING,
    N_("file skipped"),
    N_("Skipped {file}: {reason}"),
)
MEAN_MISMATCH = NoticeKind(
    "mean_mismatch",
    Severity.WARNING,
    N_("differs from harness"),
    N_("The items of {metric} average {recomputed:.4g}, but the harness reports {reported:.4g}. The items are used."),
    N_("Check that the per-item file belongs to this run and was not edited."),
)
SAMPLES_INCOMPLETE = NoticeKind(
    "samples_incomplete",
    Severity.WARNING,
    N_("samples incomplete"),
    N_(
        "Per-item scores for {metric} cover {found:,} of the {expected:,} items that the harness reports, "
        "so the reported score is used, unpaired."
    ),
    N_("Upload the complete per-item files to finish this run."),
)
SAMPLES_MISSING = NoticeKind(
    "samples_missing",
    Severity.INFO,
    N_("no samples"),
    N_("No per-item scores came with this run, so the reported score is used, unpaired."),
    N_("Upload its per-item files to finish it: paired comparisons are sharper."),
)
SET_CONTRADICTS_FILE = NoticeKind(
    "set_contradicts_file",
    Severity.WARNING,
    N_("overrides the file"),
    N_("The file gives {key} as {in_file}, but {stated} was stated and is used."),
    N_("If the file is right, correct it on the run's page."),
)
SET_IGNORED = NoticeKind(
    "set_ignored",
    Severity.WARNING,
    N_("setting ignored"),
    N_("{key} was stated as {stated}, but the file shows {in_file}, which is used."),
    N_("If the file is wrong, state it for this one run, in the preview or on the run's page."),
)
DIRECTION_ASSUMED = NoticeKind(
    "direction_assumed",
    Severity.WARNING,
    N_("direction assumed"),
    N_("It is only assumed that {direction} is better on {benchmark} ({metric})."),
    N_("If that is wrong, ranks and verdicts are upside down."),
)
RANGE_UNKNOWN = NoticeKind(
    "range_unknown",
    Severity.WARNING,
    N_("range unknown"),
    N_("The range of {metric} is unknown, so it is treated as unbounded and its interval is approximate."),
    N_("State its range, such as 1..10."),
)
OUT_OF_RANGE = NoticeKind(
    "out_of_range",
    Severity.WARNING,
    N_("outside usual range"),
    N_("Scores of {metric} lie outside its usual range of {low:g} to {high:g}, so it is treated as unbounded."),
    N_("State its range, such as 1..10."),
)
SAME_SCORES = NoticeKind(
    "same_scores",
    Severity.WARNING,
    N_("same file again"),
    N_("The same scores from the same file are already stored as {model} on {benchmark}."),
    N_("If one of the two is misnamed, archive it."),
)
ALREADY_STORED = NoticeKind(
    "already_stored",
    Severity.INFO,
    N_("already stored"),
    N_("Runs that were already stored, and are not stored again: {count:,}."),
)
RUNS_RESTORED = NoticeKind(
    "runs_restored",
    Severity.INFO,
    N_("restored"),
    N_("Archived runs that this import restored: {count:,}."),
)
RUNS_COMPLETED = NoticeKind(
    "runs_completed",
    Severity.INFO,
    N_("completed"),
    N_("Stored runs that now have their per-item scores: {count:,}."),
)
SAMPLES_DISAGREE = NoticeKind(
    "samples_disagree",
    Severity.WARNING,
    N_("samples disagree"),
    N_(
        "The items of {metric} average {recomputed:.4g}, but the harness reports {reported:.4g} and no item count. "
        "Rows may be missing, so the reported score is used, unpaired."
    ),
    N_("Upload the complete per-item files to finish this run."),
)
NO_SCORE = NoticeKind(
    "no_score",
    Severity.WARNING,
    N_("no score"),
    N_("{file} has no score for {model} on {benchmark}, so that run is left out."),
)
SAMPLES_UNMATCHED = NoticeKind(
    "samples_unmatched",
    Severity.WARNING,
    N_("samples not matched"),
    N_(
        "The per-item files for {model} on {benchmark} hold {found}, and it is not clear which of these belongs to "
        "{metrics}. The run is left as it was."
    ),
    N_("Upload them together with their results file."),
)
METRICS_WITHOUT_SAMPLES = NoticeKind(
    "metrics_without_samples",
    Severity.INFO,
    N_("no samples"),
    N_("The per-item files for {model} on {benchmark} hold no scores for {metrics}, so the reported score is used."),
)
METRICS_EMPTY = NoticeKind(
    "metrics_empty",
    Severity.INFO,
    N_("metric left out"),
    N_("The file holds no usable number for {metrics}, so that is left out."),
)
NAMES_ALIKE = NoticeKind(
    "names_alike",
    Severity.WARNING,
    N_("names alike"),
    N_("These names may be spellings of one, but their results are kept apart: {names}."),
    N_("If they are one, spell them alike in the file, or merge the names once they are saved."),
)
RUNS_READ_AGAIN = NoticeKind(
    "runs_read_again",
    Severity.INFO,
    N_("read again"),
    N_("Stored runs whose files are now read differently, and which were updated in place: {count:,}."),
)
RUNS_RESTATED = NoticeKind(
    "runs_restated",
    Severity.INFO,
    N_("updated"),
    N_("Stored runs that took the names, conditions or tags stated now: {count:,}."),
)
RUNS_REPLACED = NoticeKind(
    "runs_replaced",
    Severity.INFO,
    N_("replaced"),
    N_("Stored runs that were archived, as corrected ones take their place: {count:,}."),
)
SUPERSEDES = NoticeKind(
    "supersedes",
    Severity.WARNING,
    N_("correction"),
    N_("This result of {model} on {benchmark} looks like a correction of an earlier one, which is still in use."),
    N_("Archive the earlier run, or upload again and let it be replaced."),
    options=("replace=yes",),
)
EDITS_KEPT = NoticeKind(
    "edits_kept",
    Severity.WARNING,
    N_("correction kept"),
    N_("Some stored runs keep what a person corrected on them, in place of what was stated now: {conditions}."),
    N_("If the correction was wrong, change it on the run's page."),
)
STATEMENT_DROPPED = NoticeKind(
    "statement_dropped",
    Severity.WARNING,
    N_("statement dropped"),
    N_("The {key} stated for {model} on {benchmark} does not fit the scores as they are now read, and was withdrawn."),
    N_("State it again on the run's page, if it is still needed."),
)
RENAMES_APPLIED = NoticeKind(
    "renames_applied",
    Severity.INFO,
    N_("renamed as before"),
    N_("Names were changed as they were in earlier runs: {renames}."),
    N_("The page of names can forget a rename."),
)
OWN_CONDITION = NoticeKind(
    "own_condition",
    Severity.INFO,
    N_("your own condition"),
    N_("{key} is stored as a condition, so runs with another value of it are ranked apart."),
    N_("If it only labels runs, as a commit does, state it as tag.{key}."),
)
FOLDER_MERGES_MODELS = NoticeKind(
    "folder_merges_models",
    Severity.SERIOUS,
    N_("several models in a folder"),
    N_("The files in {folder} name several models on one benchmark, and all now have the folder's name: {models}."),
    N_("If they are different models, undo this upload, and send it without model_from."),
)
FOLDER_NOT_USED = NoticeKind(
    "folder_not_used",
    Severity.WARNING,
    N_("not named by folder"),
    N_("These files lie in no folder, or hold several models, so their models keep their own names: {files}."),
)
SCORE_TOO_LARGE = NoticeKind(
    "score_too_large",
    Severity.WARNING,
    N_("score too large"),
    N_("In {file}, a “{metric}” of {model} on {benchmark} is infinite or above 1e60. It counts as having no score."),
    N_("Check whether that run diverged."),
)
