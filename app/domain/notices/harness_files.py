"""Notices about what HELM, lighteval, promptfoo, EvalScope, SWE-bench and the like record, or leave out."""

from ..language import N_
from .kinds import NoticeKind, Severity

FEWER_SHOTS_FITTED = NoticeKind(
    "fewer_shots_fitted",
    Severity.WARNING,
    N_("fewer shots"),
    N_("The run asked for {asked} shots, but its prompts held {used:.3g} on average."),
    N_("A model with a longer context saw more examples under the same setting."),
)
SUBJECTS_WITHOUT_ITEMS = NoticeKind(
    "subjects_without_items",
    Severity.WARNING,
    N_("samples incomplete"),
    N_("No per-item scores for {metric} came for {subjects}, so the reported score is used, unpaired."),
    N_("Upload the run's whole folder to finish it."),
)
MODEL_FROM_PATH = NoticeKind(
    "model_from_path",
    Severity.INFO,
    N_("model from path"),
    N_("The file does not name its model, so “{model}” was taken from its path."),
    N_("If that is wrong, correct it on the run's page."),
)
MODEL_FROM_FOLDER = NoticeKind(
    "model_from_folder",
    Severity.INFO,
    N_("model from folder"),
    N_("The report names its model “{in_file}”, which other models may share, so its folder's name “{model}” is used."),
)
COUNT_MAY_HOLD_REPEATS = NoticeKind(
    "count_may_hold_repeats",
    Severity.WARNING,
    N_("repeats unknown"),
    N_("The report counts every repeat as an item and does not say how many there were, so one is assumed."),
    N_("Upload the report with its configs or reviews folder, or state its repeats."),
    options=("repeats=N",),
)
COUNT_FROM_SPLIT = NoticeKind(
    "count_from_split",
    Severity.INFO,
    N_("n from the split"),
    N_("The file does not list every instance, so its {resolved:,} resolved are counted out of the {n:,} of {split}."),
    N_("If only a part of the split was run, state n when importing it."),
)
NOT_SUBMITTED = NoticeKind(
    "not_submitted",
    Severity.WARNING,
    N_("not all submitted"),
    N_("Instances that had no prediction and count as unresolved, as in SWE-bench: {count:,} of {n:,}."),
    N_("To score only the submitted instances, give {submitted} as the number of items."),
    options=("n={submitted}",),
)
ERRORS_UNRESOLVED = NoticeKind(
    "errors_unresolved",
    Severity.WARNING,
    N_("errors count as failures"),
    N_(
        "Instances whose evaluation did not finish and that count as unresolved, as in the harness: {count:,} of {n:,}."
    ),
)
TESTS_WITHOUT_ASSERTIONS = NoticeKind(
    "tests_without_assertions",
    Severity.WARNING,
    N_("nothing checked"),
    N_("Tests that have no assertion, so that any answer passes: {count:,} of {n:,}."),
)
RECORD_MISSING = NoticeKind(
    "record_missing",
    Severity.INFO,
    N_("no summary file"),
    N_("These per-item scores came without their summary file, so they could not be checked against it."),
    N_("Upload the two together to have the conditions and the metric's name as well."),
)
CATEGORIES_AT_ZERO = NoticeKind(
    "categories_at_zero",
    Severity.WARNING,
    N_("may be a partial run"),
    N_("BFCL writes 0% for a category that was not run, and counts it in this score. At 0%: {categories}."),
    N_("Compare the categories that were run, from their score files."),
)
