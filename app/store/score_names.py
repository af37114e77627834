"""Per-item scores under a metric's new name."""

from sqlalchemy import insert, select

from .database import Transaction
from .scores import scores


def copy_scores(tx: Transaction, run_id: str, metric: str, new_name: str) -> bool:
    """False if the name once held other scores of this run.

    Processes cache scores by name for good, so the old row stays and a name never changes its meaning.
    """
    query = select(scores.c.metric, scores.c.packed).where(
        scores.c.run_id == run_id, scores.c.metric.in_([metric, new_name])
    )
    packed: dict[str, bytes] = dict(tx.connection.execute(query).all())
    if new_name not in packed:
        tx.connection.execute(insert(scores), {"run_id": run_id, "metric": new_name, "packed": packed[metric]})
    return packed.get(new_name, packed[metric]) == packed[metric]
