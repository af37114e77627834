"""Notices on judges, and on the human grades that check them."""

from ..language import N_
from .kinds import NoticeKind, Severity

JUDGE_ERROR_LEFT_OUT = NoticeKind(
    "judge_error_left_out",
    Severity.WARNING,
    N_("scored by a judge"),
    N_("A judge gave these scores, and its own error is not in the intervals. More items do not shrink that error."),
    N_("Grade a random sample on the run's page, and then choose corrected scores."),
)
CORRECTED = NoticeKind(
    "corrected",
    Severity.WARNING,
    N_("corrected"),
    N_("Scores are corrected by human grades of a random sample, and estimate what those people would have given."),
)
NOT_CORRECTED = NoticeKind(
    "not_corrected",
    Severity.WARNING,
    N_("not corrected"),
    N_("The score of {model} is not corrected: that takes {least} items graded at random, and it has {count}."),
    variants={
        "picked": N_(
            "The score of {model} is not corrected: its grades are of items that were picked by hand, and only a "
            "random sample of {least} or more corrects a score."
        ),
        "no_range": N_("The score of {model} is not corrected: state its metric's range first."),
        "outside": N_("The score of {model} is not corrected: some of its grades lie outside its metric's range."),
        "by_subject": N_(
            "The score of {model} is not corrected: it is a mean of subjects. Choose to weight the items equally."
        ),
        "skipped": N_(
            "The score of {model} is not corrected: with {skipped:,} items skipped, its {count:,} graded ones are no "
            "longer a random sample."
        ),
    },
)
NONE_CORRECTED = NoticeKind(
    "none_corrected",
    Severity.WARNING,
    N_("not corrected"),
    N_("None of these scores is corrected. Each run's page says why."),
)
CORRECTION_DIFFERS = NoticeKind(
    "correction_differs",
    Severity.SERIOUS,
    N_("only one is corrected"),
    N_("One score is corrected by human grades and the other is not. No waiver or experiment joins them."),
    N_("Grade the other run too, or compare both as judged."),
)
GRADES_SKIPPED = NoticeKind(
    "grades_skipped",
    Severity.WARNING,
    N_("items skipped"),
    N_("Items of {model} that graders skipped: {count:,}. If those were harder to judge, the correction leans."),
)
GRADES_PICKED = NoticeKind(
    "grades_picked",
    Severity.WARNING,
    N_("picked by hand"),
    N_("These items were picked by hand, so the agreement on them may not hold for the others."),
)
GRADES_UNPAIRED = NoticeKind(
    "grades_unpaired",
    Severity.WARNING,
    N_("other items graded"),
    N_("Few items are graded in both runs, so the two corrections are treated as independent, which is cautious."),
    N_("The grading page draws the same items for every run."),
)
CORRECTION_CHANGES_VERDICT = NoticeKind(
    "correction_changes_verdict",
    Severity.WARNING,
    N_("the judge alone says otherwise"),
    N_("By the judge's scores alone, the two could not be told apart: {change} {interval}."),
    variants={
        "better": N_("By the judge's scores alone, the new run would be better: {change} {interval}."),
        "worse": N_("By the judge's scores alone, the new run would be worse: {change} {interval}."),
    },
)
CORRECTION_CHANGES_RANKS = NoticeKind(
    "correction_changes_ranks",
    Severity.WARNING,
    N_("the judge alone says otherwise"),
    N_("By the judge's scores alone, these would have other ranks: {models}."),
)
JUDGE_VARIED = NoticeKind(
    "judge_varied",
    Severity.WARNING,
    N_("another judge"),
    N_("A change of judge moves the score and not the model. Only human grades can show which judge is nearer right."),
)
ANSWERS_UNCHECKED = NoticeKind(
    "answers_unchecked",
    Severity.WARNING,
    N_("answers not stored"),
    N_("The runs hold no responses to check, so both judges are taken to have seen the same answers."),
)
GRADES_STORED = NoticeKind(
    "grades_stored",
    Severity.INFO,
    N_("human grades"),
    N_("Human grades that were added or changed: {count:,}."),
)
GRADES_FOUND = NoticeKind(
    "grades_found",
    Severity.WARNING,
    N_("human grades"),
    N_("These human grades are taken to be picked by hand, so they show agreement and correct no score."),
    N_("If their items were drawn at random, say so when you upload them."),
    options=("grades=random",),
)
