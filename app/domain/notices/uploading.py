"""Notices on the answers that an import was given."""

from ..language import N_
from .kinds import NoticeKind, Severity

ANSWERS_NOT_REUSED = NoticeKind(
    "answers_not_reused",
    Severity.INFO,
    N_("answers not reused"),
    N_("{file} left no doubt of how its numbers are written, so these earlier answers were not used: {answers}."),
    N_("If one holds for this file too, state it again."),
)
RUN_ANSWERS_DROPPED = NoticeKind(
    "run_answers_dropped",
    Severity.WARNING,
    N_("corrections cleared"),
    N_("The files now give other runs than before, so what was stated for single runs was cleared."),
    N_("State it again for each run."),
)
RUNS_CHANGED = NoticeKind(
    "runs_changed",
    Severity.SERIOUS,
    N_("not saved yet"),
    N_("The last answers changed which runs are found."),
    N_("Check them, and save again."),
)
