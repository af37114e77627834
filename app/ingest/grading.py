"""Taking in human grades: from the grading page, the API, and a table's column."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool

from ..domain import limits
from ..domain.conditions import QUOTED_LENGTH
from ..domain.errors import InputError, TooLarge
from ..domain.grades import RATER_LENGTH, Grade, GradeState, check_grade
from ..domain.language import _
from ..domain.metrics import Metric
from ..domain.runs import Run
from ..domain.text import clean_name, shortened, storable
from ..store.database import Transaction
from ..store.grades import load_grades, load_queue, put_grades, remove_grades
from .corrections.changes import Name

UNNAMED_RATER = "unnamed"

Rater = Annotated[str, Field(max_length=RATER_LENGTH), AfterValidator(clean_name)]


class GivenGrades(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    metric: Name | None = Field(None, description="By default, the headline.")
    grades: dict[str, float | None] = Field(
        min_length=1, max_length=limits.GRADES, description="By item id, in the metric's units. Null withdraws one."
    )
    random: StrictBool = Field(description="Whether the items were drawn at random. Only such grades correct a score.")
    rater: Rater | None = Field(None, description="Who gave them. By default, the account that sends them.")


def take_grades(tx: Transaction, run: Run, given: GivenGrades, by: str | None) -> Metric:
    """All of them or none."""
    metric, queue = load_queue(tx, run, given.metric)
    rater, scored = given.rater or by or UNNAMED_RATER, set(queue.order)
    grades = {storable(item_id): score for item_id, score in given.grades.items()}
    for item_id, score in grades.items():
        if item_id not in scored:
            message = _("This run has no score for an item “{id}”.", id=shortened(item_id, QUOTED_LENGTH))
            raise InputError(message, field="grades")
        if score is not None:
            check_grade(item_id, score, metric.bounds, "grades")
    remove_grades(tx, run, metric, ((item_id, rater) for item_id, score in grades.items() if score is None))
    kept = {item_id: score for item_id, score in grades.items() if score is not None}
    store_grades(tx, run, metric, {rater: kept}, given.random)
    return metric


def store_grades(
    tx: Transaction,
    run: Run,
    metric: Metric,
    by_rater: Mapping[str, Mapping[str, float]],
    random: bool,
    upload_id: str | None = None,
) -> int:
    """Gives how many were new or changed. An item that was drawn at random stays so when its grade is corrected."""
    stored, now = {(each.item_id, each.rater): each for each in load_grades(tx, run, metric)}, datetime.now(UTC)
    changed = []
    for rater, grades in by_rater.items():
        for item_id, score in grades.items():
            before = stored.get((item_id, rater))
            was_drawn = before is not None and before.random and before.state is not GradeState.OPEN
            grade = Grade(item_id, rater, score, random or was_drawn, GradeState.GRADED, now)
            changed += [] if before and before._replace(at=now) == grade else [grade]
    if len({*stored, *((each.item_id, each.rater) for each in changed)}) > limits.GRADES:
        raise TooLarge(_("A run's metric can have at most {limit:,} grades.", limit=limits.GRADES))
    put_grades(tx, run, metric, changed, upload_id)
    return len(changed)


def answer_drawn_item(
    tx: Transaction, run: Run, metric_name: str | None, rater: str, item_id: str, score: float | None
) -> None:
    """None skips it. The rater's next item is then held for them, so that people who grade at once get others."""
    metric, queue = load_queue(tx, run, metric_name)
    if not queue.has_come_up(item_id, rater):
        raise InputError(_("This item has not come up yet. Only the order that the server draws is random."))
    if score is not None:
        check_grade(item_id, score, metric.bounds, "score")
    state = GradeState.SKIPPED if score is None else GradeState.GRADED
    put_grades(tx, run, metric, [Grade(item_id, rater, score, True, state, queue.now)])
    queue = load_queue(tx, run, metric.name)[1]
    following = queue.next_for(rater)
    # A grade of an item that they picked by hand must not be lost to a hold.
    if following is not None and not any(
        each[:2] == (following, rater) and each.score is not None for each in queue.grades
    ):
        put_grades(tx, run, metric, [Grade(following, rater, None, True, GradeState.OPEN, queue.now)])
