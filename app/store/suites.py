"""Suites. Each is one JSON document."""

from sqlalchemy import Column, String, Table, Text, delete, insert, select

from ..domain.suites import Suite
from ..domain.text import clean_name
from .database import Transaction
from .schema import metadata

suites = Table(
    "suites",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("document", Text, nullable=False),
)


def find_suite(tx: Transaction, suite_id: str) -> Suite | None:
    """Deleted or not."""
    document = tx.connection.execute(select(suites.c.document).where(suites.c.id == clean_name(suite_id))).scalar()
    return None if document is None else Suite.model_validate_json(document)


def all_suites(tx: Transaction) -> list[Suite]:
    """The most recently changed first, deleted ones too."""
    documents = tx.connection.execute(select(suites.c.document)).scalars()
    return sorted(map(Suite.model_validate_json, documents), key=lambda suite: suite.updated_at, reverse=True)


def put_suite(tx: Transaction, suite: Suite) -> None:
    """It replaces any suite with that id."""
    tx.connection.execute(delete(suites).where(suites.c.id == suite.id))
    tx.connection.execute(insert(suites), {"id": suite.id, "document": suite.model_dump_json()})
