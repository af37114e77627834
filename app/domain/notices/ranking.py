"""Notices on a leaderboard and the pages that grow from it."""

from ..language import N_
from .kinds import NoticeKind, Severity

NOT_IN_SLICE = NoticeKind(
    "not_in_slice",
    Severity.WARNING,
    N_("left out"),
    N_("Runs with no score on this slice are left out: {models}."),
    N_("Upload their per-item scores with this label."),
)
# In a share, which names no run that it does not show.
SOME_NOT_IN_SLICE = NoticeKind(
    "some_not_in_slice",
    Severity.WARNING,
    N_("left out"),
    N_("Models left out, as their runs have no score on this slice: {count:,}."),
)
NOT_REWEIGHTED = NoticeKind(
    "not_reweighted",
    Severity.WARNING,
    N_("not reweighted"),
    N_("These scores cannot be recomputed with the chosen weighting, so they stand apart as they were stored."),
    N_("Upload per-item scores with a subject for each item."),
)
NO_COST = NoticeKind(
    "no_cost",
    Severity.WARNING,
    N_("left out"),
    N_("Runs with no rank, or no record of this expense and their number of items, are left out: {models}."),
)
NONE_HAS_N = NoticeKind(
    "none_has_n",
    Severity.WARNING,
    N_("no n"),
    N_("No run here has a number of items or a standard error, so none gets an interval, rank or verdict."),
    N_("State the number of items on the runs' pages."),
)
NONE_HAS_INTERVAL = NoticeKind(
    "none_has_interval",
    Severity.WARNING,
    N_("no interval"),
    N_("Nothing stored for these runs shows how much their items vary, so none gets an interval, rank or verdict."),
    N_("Upload their per-item scores, or standard errors."),
)
