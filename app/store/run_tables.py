"""The tables of runs. Each run is two JSON documents, with a column or a table for whatever is searched by."""

from collections.abc import Collection, Iterable

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, Integer, String, Table, Text, delete

from .batching import batches
from .database import Transaction
from .schema import Moment, metadata
from .topics import topic

runs = Table(
    "runs",
    metadata,
    # The order in which runs were stored.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", String(32), nullable=False, unique=True),
    Column("model", Text, nullable=False, index=True),
    Column("benchmark", Text, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("searchable", Text, nullable=False),
    Column("profile", String(16), nullable=False),
    Column("harness_run_id", Text, index=True),
    Column("whole_digest", String(64), nullable=False, unique=True),
    Column("results_digest", String(64), index=True),
    Column("content_digest", String(64), nullable=False, index=True),
    Column("import_id", String(32), index=True),
    Column("item_set", String(64), index=True),
    Column("attempted", Integer),
    Column("measured_at", Moment, index=True),
    # The run as pages show it. It is derived from the record, and kept so that reading derives nothing.
    Column("document", Text, nullable=False),
    # Null for a run that has not changed since release 1.0 stored it.
    Column("record", Text),
    Column("series", Text),
    Column("step", Double),
    Index(None, "archived", "series", "model", "step", "measured_at"),
    Index(None, "archived", "benchmark", "profile"),
    Index(None, "archived", "benchmark", "attempted"),
    Index(None, "archived", "model", "benchmark", "number"),
)
run_files = Table(
    "run_files",
    metadata,
    Column("sha256", String(64), primary_key=True),
    Column("run_id", ForeignKey("runs.id"), primary_key=True, index=True),
)
run_tags = Table(
    "run_tags",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Index(None, "key", "value"),
)
upload_runs = Table(
    "upload_runs",
    metadata,
    Column("upload_id", ForeignKey("uploads.id"), primary_key=True),
    Column("run_id", ForeignKey("runs.id"), primary_key=True, index=True),
    Column("outcome", String(16), nullable=False),
)
uploads = Table(
    "uploads",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("created_at", Moment, nullable=False, index=True),
    Column("document", Text, nullable=False),
)


def run_topics(benchmark: str, model: str, series: str | None) -> set[int]:
    """Every topic that a run and its tags belong to."""
    return {topic("benchmark", benchmark), topic("model", model), *([topic("series", series)] if series else [])}


def benchmark_topics(benchmarks: Iterable[str]) -> set[int]:
    return {topic("benchmark", name) for name in set(benchmarks)}


def delete_for_runs(tx: Transaction, table: Table, run_ids: Collection[str]) -> None:
    """The caller also changes or deletes those runs, which makes stale whatever rests on these rows."""
    for batch in batches(run_ids):
        tx.change_about((), delete(table).where(table.c.run_id.in_(batch)))
