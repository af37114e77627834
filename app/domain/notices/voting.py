"""Notices on files of votes, and on their boards."""

from ..language import N_
from .kinds import NoticeKind, Severity

VOTES_UNDECIDED = NoticeKind(
    "votes_undecided",
    Severity.WARNING,
    N_("no verdict"),
    N_("Rows of {file} that have no verdict, and are left out: {count:,}."),
)
VOTES_AGAINST_ITSELF = NoticeKind(
    "votes_against_itself",
    Severity.INFO,
    N_("a model against itself"),
    N_("Votes of {file} that set a model against itself, and are left out: {count:,}."),
)
VOTES_NOT_ANONYMOUS = NoticeKind(
    "votes_not_anonymous",
    Severity.INFO,
    N_("names were shown"),
    N_("Battles of {file} in which the voter saw the models' names, and which are left out: {count:,}."),
)
VOTES_NOT_WEIGHTED = NoticeKind(
    "votes_not_weighted",
    Severity.INFO,
    N_("each verdict counts once"),
    N_("“Much better” counts as one win here. Arena-Hard's own script counts it three times, so its figures differ."),
)
VOTERS_ARE_PEOPLE = NoticeKind(
    "voters_are_people",
    Severity.INFO,
    N_("people voted"),
    N_("{file} names its voters and no judge, so they are taken to be people."),
    N_("If a model voted, state it as the judge."),
)
VOTES_STORED = NoticeKind(
    "votes_stored",
    Severity.INFO,
    N_("votes"),
    N_("Votes on {benchmark}: {added:,} new, and {stored:,} that were stored already."),
)
VOTES_OVERLAP = NoticeKind(
    "votes_overlap",
    Severity.WARNING,
    N_("votes may count twice"),
    N_("{file} is much like the stored {other}, but does not continue it. So all of its votes are added."),
    N_("If it corrects that file, undo that file's upload."),
)
FEW_PROMPTS = NoticeKind(
    "few_prompts",
    Severity.WARNING,
    N_("few prompts"),
    N_(
        "These {votes:,} votes cover only {prompts:,} prompts. The intervals allow for that, "
        "and more votes on the same prompts would narrow them little."
    ),
    N_("Add prompts, not voters."),
)
VOTES_TAKEN_AS_INDEPENDENT = NoticeKind(
    "votes_taken_as_independent",
    Severity.WARNING,
    N_("intervals too narrow"),
    N_(
        "The normal method takes these {votes:,} votes as independent, but they cover only {prompts:,} prompts. "
        "Allowing for that makes the intervals {factor:.1f} times as wide."
    ),
)
NO_NORMAL_RATINGS = NoticeKind(
    "no_normal_ratings",
    Severity.WARNING,
    N_("the usual method"),
    N_(
        "Some models never lost, or never won, against the others. "
        "The normal method has no ratings then, so the usual one is shown."
    ),
)
ONE_PROMPT = NoticeKind(
    "one_prompt",
    Severity.WARNING,
    N_("one prompt"),
    N_("Seen on one prompt only, and so without an interval or a rank: {models}."),
)
NOT_CONNECTED = NoticeKind(
    "not_connected",
    Severity.SERIOUS,
    N_("never met"),
    N_("No chain of votes joins these models to those of another group, so their ratings cannot be compared."),
)
PREFERENCES_CIRCLE = NoticeKind(
    "preferences_circle",
    Severity.WARNING,
    N_("preferences go in a circle"),
    N_("{first} beats {second}, which beats {third}, which beats {first}. One rating for each model hides that."),
    N_("Look at their head-to-head results."),
)
VOTER_DOMINATES = NoticeKind(
    "voter_dominates",
    Severity.WARNING,
    N_("one voter dominates"),
    N_("One voter gave {percent:.0f}% of the votes, so the result is largely one person's taste."),
)
POSITION_MATTERS = NoticeKind(
    "position_matters",
    Severity.WARNING,
    N_("position matters"),
    N_("The answer that is shown first wins more often than the ratings explain."),
    N_("Judge each pair in both orders, so that this cancels out."),
    variants={"second": N_("The answer that is shown second wins more often than the ratings explain.")},
)
ONE_ORDER = NoticeKind(
    "one_order",
    Severity.WARNING,
    N_("one order only"),
    N_("No pair was shown in both orders, so a liking for one position may be part of the result."),
)
JUDGE_PREFERS = NoticeKind(
    "judge_prefers",
    Severity.WARNING,
    N_("scored by a judge"),
    N_("These are one judge's preferences. How far it differs from people is not in the intervals."),
)
