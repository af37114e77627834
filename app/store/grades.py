"""Human grades. As scores are, they are kept under the reading's name and scale for their metric."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    delete,
    insert,
    select,
)

from ..domain.grades import Grade, GradeState, gradable_metric
from ..domain.grading_queue import GradingQueue, grading_order
from ..domain.items import scaled
from ..domain.metrics import Metric
from ..domain.runs import Run
from .batching import batches
from .database import Transaction
from .schema import Moment, metadata
from .scores import load_items, load_scores
from .topics import topic

grades = Table(
    "grades",
    metadata,
    # An item's id may be too long for an index.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("run_id", ForeignKey("runs.id"), nullable=False),
    Column("metric", Text, nullable=False),
    Column("item_id", Text, nullable=False),
    Column("rater", Text, nullable=False),
    Column("score", Double),
    Column("random", Boolean, nullable=False),
    Column("state", String(16), nullable=False),
    Column("at", Moment, nullable=False),
    # The upload whose table held it, so that undoing that takes it back.
    Column("upload_id", String(32), index=True),
    Index(None, "run_id", "metric"),
)


def load_grades(tx: Transaction, run: Run, metric: Metric) -> list[Grade]:
    """The oldest first. They are of the attempts' own scores, so a pass@k has none."""
    if metric.pass_at_k:
        return []
    query = select(*(grades.c[name] for name in Grade._fields)).where(*_of(run, metric)).order_by(grades.c.number)
    return [
        Grade(item_id, rater, score and scaled(score, metric.power_of_ten), random, GradeState(state), at)
        for item_id, rater, score, random, state, at in tx.read_about(_topics(run), query)
    ]


def load_queue(tx: Transaction, run: Run, metric_name: str | None) -> tuple[Metric, GradingQueue]:
    """With the metric, which is the headline unless one is named."""
    metric = gradable_metric(run, metric_name)
    assert run.item_set is not None
    items, means = load_items(tx, run.item_set), load_scores(tx, [run], metric.name)[run.id].means
    order = tx.caches.stored.through(
        ("grading order", run.item_set), lambda: grading_order(items.ids), lambda ids: 8 * len(ids)
    )
    unscored = {items.ids[place] for place in np.flatnonzero(np.isnan(means)).tolist()}
    scored = [item_id for item_id in order if item_id not in unscored] if unscored else order
    return metric, GradingQueue(scored, load_grades(tx, run, metric), datetime.now(UTC))


def any_is_graded(tx: Transaction, runs: Sequence[Run]) -> bool:
    """On any metric."""
    query = select(grades.c.number).where(grades.c.state == GradeState.GRADED).limit(1)
    return any(
        tx.read_about(_topics(*batch), query.where(grades.c.run_id.in_([run.id for run in batch]))).first()
        for batch in batches(runs)
    )


def grade_values(tx: Transaction, run_ids: Sequence[str]) -> list[tuple[object, ...]]:
    """Every grade of these runs, without who gave it or when, in one order on both databases."""
    columns = (grades.c[name] for name in ("run_id", "metric", "item_id", "score", "random"))
    query = select(*columns).where(grades.c.state == GradeState.GRADED)
    found = (
        row for batch in batches(run_ids) for row in tx.connection.execute(query.where(grades.c.run_id.in_(batch)))
    )
    return sorted(map(tuple, found))


def put_grades(tx: Transaction, run: Run, metric: Metric, given: Sequence[Grade], upload_id: str | None = None) -> None:
    """Each takes the place of its rater's earlier one for the item."""
    remove_grades(tx, run, metric, ((each.item_id, each.rater) for each in given))
    own = {"run_id": run.id, "metric": metric.stored_as or metric.name, "upload_id": upload_id}
    rows = [
        each._asdict() | own | {"number": number, "score": each.score and scaled(each.score, -metric.power_of_ten)}
        for number, each in enumerate(given, start=tx.next_number(grades))
    ]
    for batch in batches(rows):
        tx.change_about(_topics(run), insert(grades), batch)


def remove_grades(tx: Transaction, run: Run, metric: Metric, items_and_raters: Iterable[tuple[str, str]]) -> None:
    wanted = set(items_and_raters)
    stored = tx.connection.execute(select(grades.c.number, grades.c.item_id, grades.c.rater).where(*_of(run, metric)))
    for batch in batches([number for number, item_id, rater in stored if (item_id, rater) in wanted]):
        tx.change_about(_topics(run), delete(grades).where(grades.c.number.in_(batch)))


def remove_uploaded_grades(tx: Transaction, upload_id: str) -> None:
    tx.connection.execute(delete(grades).where(grades.c.upload_id == upload_id))


def _topics(*runs: Run) -> set[int]:
    return {topic("grades of", benchmark) for benchmark in {run.benchmark for run in runs}}


def _of(run: Run, metric: Metric) -> tuple[ColumnElement[bool], ...]:
    return grades.c.run_id == run.id, grades.c.metric == (metric.stored_as or metric.name)
