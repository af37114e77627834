"""Per-item scores as they were read, and the item sets that they lie on.

Both are cached under the digests in their runs' documents, so whatever rests on them needs no topic but the runs'.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Column, ForeignKey, LargeBinary, String, Table, Text, delete, exists, insert, select

from ..domain.items import ItemScores, ItemSet
from ..domain.metrics import Metric
from ..domain.runs import Run, RunData
from .batching import batches
from .database import Transaction
from .packing import pack_items, pack_scores, unpack_items, unpack_scores
from .run_tables import delete_for_runs
from .run_tables import runs as run_table
from .schema import metadata

# An id, a fingerprint or a label as a Python string, with its place in a list and in the index of positions.
BYTES_PER_ITEM_FIELD = 100

item_sets = Table(
    "item_sets",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)
scores = Table(
    "scores",
    metadata,
    Column("run_id", ForeignKey("runs.id"), primary_key=True),
    Column("metric", Text, primary_key=True),
    Column("packed", LargeBinary, nullable=False),
)


def add_scores(tx: Transaction, added: Sequence[RunData]) -> None:
    """Their scores are under the reading's names."""
    for digest, items in {data.run.item_set: data.items for data in added}.items():
        if items and not tx.connection.execute(select(item_sets.c.digest).where(item_sets.c.digest == digest)).first():
            tx.change_about((), insert(item_sets), [{"digest": digest, "packed": pack_items(items)}])
    rows = [
        {"run_id": data.run.id, "metric": name, "packed": pack_scores(values)}
        for data in added
        for name, values in data.scores.items()
    ]
    if rows:
        tx.change_about((), insert(scores), rows)


def remove_scores(tx: Transaction, run_ids: Collection[str]) -> None:
    delete_for_runs(tx, scores, run_ids)


def remove_unused_item_sets(tx: Transaction, digests: Collection[str | None]) -> None:
    unused = ~exists().where(run_table.c.item_set == item_sets.c.digest)
    for batch in batches(filter(None, digests)):
        tx.change_about((), delete(item_sets).where(item_sets.c.digest.in_(batch), unused))


def load_items(tx: Transaction, digest: str) -> ItemSet:
    def load() -> ItemSet:
        query = select(item_sets.c.packed).where(item_sets.c.digest == digest)
        return unpack_items(tx.read_about((), query).scalar_one())

    return tx.caches.stored.through(
        digest, load, lambda items: BYTES_PER_ITEM_FIELD * len(items) * (3 + len(items.labels))
    )


def load_scores(tx: Transaction, runs: Sequence[Run], metric: str) -> dict[str, ItemScores]:
    """By run id, for those of the runs that have per-item scores of this metric."""
    wanted = [(run, its) for run in runs if (its := run.metric(metric)) and its.per_item]
    return {run.id: values for (run, _metric), values in zip(wanted, scores_of(tx, wanted), strict=True)}


def scores_of(tx: Transaction, wanted: Sequence[tuple[Run, Metric]]) -> list[ItemScores]:
    """Of metrics that have per-item scores, with few queries however many runs or metrics there are."""
    keys = [
        (run.id, its.stored_as or its.name, its.power_of_ten, run.item_set, run.scores_digest) for run, its in wanted
    ]
    loaded = {key: tx.caches.stored.get(key) for key in keys}
    for batch in batches([key for key, values in loaded.items() if values is None]):
        query = select(scores).where(scores.c.run_id.in_({key[0] for key in batch}))
        rows = tx.read_about((), query.where(scores.c.metric.in_({key[1] for key in batch}))).all()
        packed = {(run_id, name): its for run_id, name, its in rows}
        for key in batch:
            values = loaded[key] = unpack_scores(packed[key[:2]]).scaled(key[2])
            # What a writer reads may yet be rolled back.
            if not tx.writing:
                tx.caches.stored.put(key, values, values.size_bytes)
    return [loaded[key] for key in keys]


def load_run_data(tx: Transaction, run: Run) -> RunData:
    """A run with every metric's scores, but without its texts."""
    per_item = [metric for metric in run.metrics if metric.per_item]
    items = load_items(tx, run.item_set) if run.item_set else None
    loaded = scores_of(tx, [(run, metric) for metric in per_item])
    return RunData(run, items, {metric.name: values for metric, values in zip(per_item, loaded, strict=True)})
