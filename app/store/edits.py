"""Each run's history of corrections."""

from collections.abc import Sequence

from sqlalchemy import Column, ForeignKey, Integer, Table, Text, insert, select

from ..domain.runs import Edit
from .database import Transaction
from .schema import metadata

edits = Table(
    "edits",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("run_id", ForeignKey("runs.id"), nullable=False, index=True),
    Column("document", Text, nullable=False),
)


def add_edits(tx: Transaction, made: Sequence[tuple[str, Edit]]) -> None:
    """Each edit comes with its run's id."""
    rows = [
        {"number": number, "run_id": run_id, "document": edit.model_dump_json()}
        for number, (run_id, edit) in enumerate(made, start=tx.next_number(edits))
    ]
    if rows:
        tx.connection.execute(insert(edits), rows)


def edits_of(tx: Transaction, run_id: str) -> list[Edit]:
    """The newest first."""
    query = select(edits.c.document).where(edits.c.run_id == run_id).order_by(edits.c.number.desc())
    return [Edit.model_validate_json(document) for document in tx.connection.execute(query).scalars()]
