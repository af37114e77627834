"""Notices on what a person did to a stored run."""

from ..language import N_
from .kinds import NoticeKind, Severity

CONDITION_CLEARED = NoticeKind(
    "condition_cleared",
    Severity.WARNING,
    N_("overrides the file"),
    N_("The file gives {key} as {in_file}, but a person marked it as unknown."),
    N_("If the file is right, correct it on the run's page."),
)
SAME_WAY_STATED = NoticeKind(
    "same_way_stated",
    Severity.WARNING,
    N_("same way, by word"),
    N_("A person stated that {model} was measured the same way as run {other}. No stated protocol shows it."),
    N_("State the harness and the prompt template of both runs."),
)
POOLED = NoticeKind(
    "pooled",
    Severity.INFO,
    N_("pooled"),
    N_("This run pools {count:,} separate runs as repeats of each item."),
)
METRICS_NOT_POOLED = NoticeKind(
    "metrics_not_pooled",
    Severity.INFO,
    N_("metrics left out"),
    N_("Left out, as not every pooled run has per-item scores for them: {metrics}."),
)
