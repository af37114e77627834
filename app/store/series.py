"""Which series are stored, and where their points lie."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from ..domain.runs import Run
from ..domain.series import Step, whole_if_it_can
from .batching import batches
from .database import Transaction
from .run_tables import runs
from .runs import RunFilter, cached_run

# As a range, which both databases answer from the index.
_IN_A_SERIES = runs.c.series > ""


class StoredPoint(NamedTuple):
    """The runs of one model at one step of a series. Without a step, all of them."""

    series: str
    model: str
    step: Step | None
    # Of the first and of the latest.
    first_measured_at: datetime
    measured_at: datetime
    runs: int


def stored_points(tx: Transaction, wanted: RunFilter, benchmarks: Collection[str] = ()) -> list[StoredPoint]:
    columns = runs.c.series, runs.c.model, runs.c.step
    query = select(*columns, func.min(runs.c.measured_at), func.max(runs.c.measured_at), func.count())
    query = query.where(*wanted.clauses(), _IN_A_SERIES)
    query = query.where(runs.c.benchmark.in_(benchmarks)) if benchmarks else query
    return [
        StoredPoint(series, model, None if step is None else whole_if_it_can(step), first, last, count)
        for series, model, step, first, last, count in wanted.read(tx, query.group_by(*columns))
    ]


def series_benchmarks(tx: Transaction, wanted: RunFilter) -> Counter[str]:
    """Its runs on each. Asked to group by benchmark, SQLite would go through every run by that index."""
    return Counter(wanted.read(tx, select(runs.c.benchmark).where(*wanted.clauses())).scalars())


def series_runs(tx: Transaction, wanted: RunFilter, benchmarks: Collection[str]) -> list[Run]:
    """The benchmark is checked here: asked for it, SQLite would go through every model's runs by that index."""
    query = select(runs.c.benchmark, runs.c.document).where(*wanted.clauses()).order_by(runs.c.number)
    return [cached_run(tx, document) for benchmark, document in wanted.read(tx, query) if benchmark in benchmarks]


def models_outside_series(tx: Transaction, wanted: RunFilter, among: Collection[str]) -> set[str]:
    query = select(runs.c.model).where(*wanted.clauses(), runs.c.series.is_(None)).distinct()
    return {
        model
        for batch in batches(among)
        for model in tx.connection.execute(query.where(runs.c.model.in_(batch))).scalars()
    }


def first_import_of(tx: Transaction, series: str) -> str | None:
    first = select(func.min(runs.c.number)).where(*RunFilter(series=series).clauses()).scalar_subquery()
    return tx.connection.execute(select(runs.c.import_id).where(runs.c.number == first)).scalar()
