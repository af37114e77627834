"""Notices on how a change between two runs should be read."""

from ..language import N_
from .kinds import NoticeKind, Severity

RATE_AND_COUNT_DISAGREE = NoticeKind(
    "rate_and_count_disagree",
    Severity.WARNING,
    N_("rate is not count"),
    N_(
        "The failure rate and the number of failures moved in opposite directions: "
        "{base:,} of {base_n:,} became {new:,} of {new_n:,}."
    ),
    N_("Speak of the failure rate, not of more or fewer failures."),
)
ZERO_FAILURES = NoticeKind(
    "zero_failures",
    Severity.WARNING,
    N_("no guarantee"),
    N_("No failure of {model} was observed, but its failure rate could still be as high as {limit}."),
)
MIX_REVERSAL = NoticeKind(
    "mix_reversal",
    Severity.SERIOUS,
    N_("mix reverses it"),
    N_("The runs had different mixes of {label}. At a common mix, the gap between their scores has the opposite sign."),
    N_("Rerun them on the same items."),
)
MIX_DECIDES = NoticeKind(
    "mix_decides",
    Severity.SERIOUS,
    N_("mix decides it"),
    N_("The runs had different mixes of {label}. At a common mix, the verdict is another."),
    N_("Rerun them on the same items."),
)
CONSISTENT_DIRECTION = NoticeKind(
    "consistent_direction",
    Severity.WARNING,
    N_("consistent direction"),
    N_(
        "The new run is better on {better:,} items and worse on {worse:,}, which is more one-sided than chance allows "
        "({p}). That shows a direction, but is no verdict on the mean."
    ),
    variants={
        "clusters": N_(
            "The new run is better on {better:,} clusters and worse on {worse:,}, which is more one-sided than chance "
            "allows ({p}). That shows a direction, but is no verdict on the mean."
        )
    },
)
RESOLVED_ON_THESE_ITEMS = NoticeKind(
    "resolved_on_these_items",
    Severity.WARNING,
    N_("differs on these items"),
    N_("On these very items, the repeats do show a difference: {change} {interval}. It may not hold on others."),
)
CLASS_WORSE = NoticeKind(
    "class_worse",
    Severity.WARNING,
    N_("worse on a class"),
    N_("The new run's recall is shown to be lower on: {classes}."),
)
WORSE_SLICES = NoticeKind(
    "worse_slices",
    Severity.WARNING,
    N_("worse in part"),
    N_("By {label}, the new run is shown to be worse on: {slices}."),
)
REPEATS_NEVER_VARY = NoticeKind(
    "repeats_identical",
    Severity.WARNING,
    N_("identical repeats"),
    N_("No item's score changed between the repeats of {model}, so the repeats add no information."),
    N_("Check for a response cache or a fixed seed."),
)
NO_SPREAD = NoticeKind(
    "no_spread",
    Severity.WARNING,
    N_("no interval"),
    N_("The items' differences do not vary, or lie in one cluster, so nothing shows how much chance could move them."),
    N_("Run more items, or state the metric's range."),
)
ON_ONE_SLICE = NoticeKind(
    "on_one_slice",
    Severity.WARNING,
    N_("one slice"),
    N_("Only the items whose {label} is “{value}” are compared. Among many slices, some will differ by luck."),
)
WEIGHTED_BY_ITEM = NoticeKind("weighted_by_item", Severity.WARNING, N_("weighting"), N_("Every item weighs the same."))
WEIGHTED_BY_SUBJECT = NoticeKind(
    "weighted_by_subject", Severity.WARNING, N_("weighting"), N_("Every subject weighs the same, whatever its size.")
)
