"""People's grades of a run's items, which measure its judge's error."""

import re
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from . import limits
from .conditions import NOT_APPLICABLE, QUOTED_LENGTH, Conditions
from .errors import InputError
from .language import _
from .metrics import Bounds, Metric
from .runs import Run
from .text import shortened

JUDGE = "judge"
# Among what keeps two runs apart: only one of them is corrected.
CORRECTION = "correction"
RATER_LENGTH = 80
_NO_JUDGE = (NOT_APPLICABLE, "none", "no", "false", "없음")
_NAMES_A_JUDGE = re.compile(r"judge|(?<![a-z])g[-_ ]?eval|model[-_ ]graded|llm[-_ ]rubric", re.IGNORECASE)


class GradeState(StrEnum):
    GRADED = "graded"
    SKIPPED = "skipped"
    # The grading page has handed the item to the rater, who has not answered yet.
    OPEN = "open"


class Grade(NamedTuple):
    """One rater has at most one for each item and metric."""

    item_id: str
    rater: str
    # In the metric's units. None unless it is graded.
    score: float | None
    # Whether the item was drawn at random. Only such grades correct a score.
    random: bool
    state: GradeState
    at: datetime


def names_a_judge(value: object) -> bool:
    return value is not None and str(value).casefold() not in _NO_JUDGE


def is_judged(metric_name: str, conditions: Conditions) -> bool:
    """By its judge, or where none is recorded by its name."""
    judge = conditions.get(JUDGE)
    return bool(_NAMES_A_JUDGE.search(metric_name)) if judge is None else names_a_judge(judge)


def gradable_metric(run: Run, name: str | None) -> Metric:
    metric = run.metric(name) if name else run.headline
    if metric is None:
        raise InputError(_("This run has no metric “{name}”.", name=name), field="metric")
    if not metric.per_item:
        raise InputError(_("Grades are of items, and this run has no per-item scores of that metric."), field="metric")
    return metric


def check_grade(item_id: str, score: float, bounds: Bounds | None, field: str) -> None:
    low, high = bounds or (-limits.LARGEST_SCORE, limits.LARGEST_SCORE)
    if not low <= score <= high:
        message = _(
            "The grade {score:g} of the item “{id}” is outside the range {low:g} to {high:g}.",
            score=score,
            id=shortened(item_id, QUOTED_LENGTH),
            low=low,
            high=high,
        )
        raise InputError(message, field=field)
