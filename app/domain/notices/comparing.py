"""Notices on a score, a comparison or a ranking."""

from ..language import N_
from .kinds import NoticeKind, Severity

CONDITIONS_DIFFER = NoticeKind(
    "conditions_differ",
    Severity.SERIOUS,
    N_("measured differently"),
    N_("These runs differ in {conditions}, which alone can move a score."),
    N_("Rerun one of them with the other's {conditions}."),
)
NOT_THE_SAME_TEST = NoticeKind(
    "not_the_same_test",
    Severity.SERIOUS,
    N_("different test"),
    N_("These runs differ in {conditions}, so their scores are not on one scale."),
    N_("If that is only a matter of spelling, range or direction, correct it on the run's page."),
)
QUESTIONS_DIFFER = NoticeKind(
    "questions_differ",
    Severity.SERIOUS,
    N_("different questions"),
    N_("Items with equal ids hold different questions in these runs ({count:,} in all, such as {example})."),
    N_("Rerun both on the same version of the dataset."),
)
WEIGHTINGS_DIFFER = NoticeKind(
    "weightings_differ",
    Severity.SERIOUS,
    N_("weighted differently"),
    N_("One score is a mean of items and the other a mean of subjects. No waiver or experiment joins them."),
    N_("Recompute both with one weighting."),
)
CONFOUNDED = NoticeKind(
    "confounded",
    Severity.SERIOUS,
    N_("two causes"),
    N_("The model changed as well as {conditions}, so a difference cannot be put down to either."),
    N_("Run the same model both ways."),
)
PROTOCOL_UNSTATED = NoticeKind(
    "protocol_unstated",
    Severity.SERIOUS,
    N_("protocol unstated"),
    N_("A score with no stated harness or prompt template can be compared only with others from its own source."),
    N_("If you know how the runs were measured, state their conditions."),
)
UNKNOWN_CONDITIONS = NoticeKind(
    "unknown_conditions",
    Severity.WARNING,
    N_("conditions unknown"),
    N_("Not recorded for every run: {conditions}. A difference there could explain a gap."),
    N_("Fill them in if you know them."),
)
SETTINGS_DIFFER = NoticeKind(
    "settings_differ",
    Severity.WARNING,
    N_("settings differ"),
    N_("The runs differ in harness settings whose effect is not known: {settings}. One of them could explain a gap."),
    N_("If a setting cannot change a score, waive it by name."),
)
ITEMS_DIFFER = NoticeKind(
    "items_differ",
    Severity.WARNING,
    N_("different items"),
    N_("The runs did not attempt the same items, and a different mix of items can move a score."),
    N_("Rerun them on the same items."),
)
PAIRED_ON_SHARED = NoticeKind(
    "paired_on_shared",
    Severity.WARNING,
    N_("shared items only"),
    N_("The comparison uses the items that both runs scored: {shared:,}. Items left out: {unmatched:,}."),
)
PARTIAL_RUN = NoticeKind(
    "partial_run",
    Severity.WARNING,
    N_("partial"),
    N_("{model} scored only {scored:,} of {expected:,} items, so it is not ranked."),
    N_("Run the missing items."),
    {"attempts": N_("Only {scored:,} of {attempts:,} attempts by {model} have a score, so it is not ranked.")},
)
ERRORED_ITEMS = NoticeKind(
    "errored_items",
    Severity.WARNING,
    N_("errors"),
    N_("{errors:,} of {attempts:,} attempts by {model} errored or have no score, and are left out of its score."),
    N_("Count errors as failures to see whether that matters."),
)
ERRORS_AS_FAILURES = NoticeKind(
    "errors_as_failures",
    Severity.WARNING,
    N_("errors as failures"),
    N_("{errors:,} of {attempts:,} attempts by {model} errored or have no score, and are counted as failures."),
)
ERRORS_CHANGE_VERDICT = NoticeKind(
    "errors_change_verdict",
    Severity.WARNING,
    N_("errors matter"),
    N_("The verdict depends on whether errors are left out or counted as failures."),
    N_("Rerun the items that errored."),
)
ERRORS_NOT_COUNTED = NoticeKind(
    "errors_not_counted",
    Severity.WARNING,
    N_("errors not counted"),
    N_("{metric} has no known range, and so no worst score. Errors cannot count as failures, and are left out."),
    N_("State its range, such as 1..10."),
)
ON_THESE_ITEMS = NoticeKind(
    "these_items_only",
    Severity.WARNING,
    N_("these items only"),
    N_("Only the noise of repeats is counted. The result holds for these very items, and not for others like them."),
)
NEEDS_REPEATS = NoticeKind(
    "needs_repeats",
    Severity.WARNING,
    N_("no interval"),
    N_("An interval on these very items needs two scored repeats of each, which {model} does not have."),
    N_("Ask about items like these instead."),
)
POOLED_RUNS_DIFFER = NoticeKind(
    "pooled_runs_differ",
    Severity.WARNING,
    N_("pooled runs differ"),
    N_(
        "The runs pooled in {model} differ by more than their noise, as separately trained models do. "
        "The interval covers their average, and not what one more run would score."
    ),
    N_("To judge a training recipe, compare several trainings of each."),
)
MAJORITY_CLASS = NoticeKind(
    "majority_class",
    Severity.WARNING,
    N_("one class dominates"),
    N_("Always answering “{name}” would score {baseline}, so this score can hide missing every other class."),
    N_("Look at each class's recall."),
)
SHARED_QUESTIONS = NoticeKind(
    "shared_questions",
    Severity.WARNING,
    N_("shared questions"),
    N_(
        "These benchmarks share questions, or versions of them: {benchmarks}. "
        "Those weigh more than once in the total, and its interval is widened to allow for that."
    ),
    variants={
        "suspected": N_(
            "The same item ids are hard in these benchmarks, so they may share questions: {benchmarks}. "
            "If they do, the interval over all benchmarks together is too narrow."
        )
    },
)
MISSING_N = NoticeKind(
    "missing_n",
    Severity.WARNING,
    N_("no n"),
    N_("{model} has no number of items and no standard error, so it gets no interval, rank or verdict."),
    N_("State the number of items on the run's page."),
)
NO_INTERVAL = NoticeKind(
    "no_interval",
    Severity.WARNING,
    N_("no interval"),
    N_("Nothing stored for {model} shows how much its items vary, so it gets no interval, rank or verdict."),
    N_("Upload its per-item scores, or a standard error."),
)
NO_WIDTH = NoticeKind(
    "no_width",
    Severity.WARNING,
    N_("false certainty"),
    N_("Where nothing varied, the normal method gives an interval of no width. The true value can still differ."),
    N_("Use the default method."),
)
N_ASSUMED = NoticeKind(
    "n_assumed",
    Severity.WARNING,
    N_("n assumed"),
    N_("The number of items, {n:,}, is assumed: the source does not state it."),
)
N_INFERRED = NoticeKind(
    "n_inferred",
    Severity.INFO,
    N_("n inferred"),
    N_("The number of items, {n:,}, is inferred from the reported standard error."),
)
UNATTAINABLE = NoticeKind(
    "unattainable",
    Severity.WARNING,
    N_("unattainable"),
    N_("No whole number of passes out of {attempts:,} gives {model} its reported {score}."),
    N_("Check the score and the number of items. It may be an average of subjects or of several runs."),
)
SMALL_SAMPLE = NoticeKind(
    "small_sample",
    Severity.WARNING,
    N_("small sample"),
    N_("A gap under 3 points on fewer than 1,000 items (here {n:,}) is too small a basis for a claim."),
    N_("Confirm it on more items."),
)
UNPAIRED = NoticeKind(
    "unpaired",
    Severity.INFO,
    N_("unpaired"),
    N_("Without per-item scores on the same items the runs are treated as independent, which is cautious."),
    N_("Per-item scores would sharpen the comparison."),
)
VARY_WITHOUT_DIFFERENCE = NoticeKind(
    "vary_without_difference",
    Severity.WARNING,
    N_("nothing varied"),
    N_("Named as varied, but the same in both runs: {conditions}."),
)
# A share says these two in place of notices that name a run which it does not show.
SAME_SCORES_ELSEWHERE = NoticeKind(
    "same_scores_elsewhere",
    Severity.WARNING,
    N_("same file again"),
    N_("The same scores from the same file are also stored under another name."),
)
SAME_WAY_AS_ANOTHER = NoticeKind(
    "same_way_as_another",
    Severity.WARNING,
    N_("same way, by word"),
    N_("A person stated that {model} was measured the same way as another run. No stated protocol shows it."),
)
RUN_ARCHIVED = NoticeKind(
    "run_archived",
    Severity.WARNING,
    N_("archived"),
    N_("A run of {model} on this page is archived. It may have been a mistake, or have been replaced."),
)
