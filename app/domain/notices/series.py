"""Notices on a series and its curves."""

from ..language import N_
from .kinds import NoticeKind, Severity

SERIES_FOLDED = NoticeKind(
    "series_folded",
    Severity.WARNING,
    N_("latest point"),
    N_("Earlier points of a series are folded away: {series}."),
)
POINTS_WITHOUT_STEP = NoticeKind(
    "points_without_step",
    Severity.WARNING,
    N_("no step"),
    N_("Runs of {series} that have no step, and so are on no curve: {count:,}."),
    N_("Give them one in the list of runs."),
)
POINTS_REPEATED = NoticeKind(
    "points_repeated",
    Severity.WARNING,
    N_("several runs at a point"),
    N_("Several runs have the same step or time. The latest complete one is drawn, never the best."),
    N_("If they are different points, give each its own step or date."),
)
POINTS_PARTIAL = NoticeKind(
    "points_partial",
    Severity.WARNING,
    N_("partial points"),
    N_("Some points scored far fewer items than the others. They are drawn apart, and are not tested against those."),
)
POINTS_UNTESTED = NoticeKind(
    "points_untested",
    Severity.WARNING,
    N_("points without an interval"),
    N_("Hollow points have no interval, and take part in no test."),
    N_("State their number of items, or send per-item scores."),
)
POINTS_UNPAIRED = NoticeKind(
    "points_unpaired",
    Severity.INFO,
    N_("totals only"),
    N_("Points without per-item scores are compared as totals, which needs a larger change to show one."),
    N_("Send per-item scores to see smaller gains and drops."),
)
SERIES_DIFFER = NoticeKind(
    "series_differ",
    Severity.SERIOUS,
    N_("measured differently"),
    N_("{series} and {other} differ in {conditions}, so the heights of their curves cannot be compared."),
)
