"""What saving an upload did, for the page that follows it."""

from pydantic import BaseModel
from sqlalchemy import Column, String, Table, Text, insert, select

from ..domain.notices import Notice
from ..domain.text import clean_name
from ..domain.uploads import UploadedVotes
from .database import Transaction
from .schema import metadata

receipts = Table(
    "receipts",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("document", Text, nullable=False),
)


class Receipt(BaseModel):
    upload: str | None = None
    added: int
    # The upload's runs on each benchmark, whether new or stored already.
    benchmarks: dict[str, int]
    votes: list[UploadedVotes] = []
    # How many runs were stored already, restored or completed.
    outcomes: list[Notice]
    notices: list[Notice]


def add_receipt(tx: Transaction, receipt_id: str, receipt: Receipt) -> None:
    document = receipt.model_dump_json(exclude_computed_fields=True)
    tx.connection.execute(insert(receipts), {"id": receipt_id, "document": document})


def find_receipt(tx: Transaction, receipt_id: str) -> Receipt | None:
    query = select(receipts.c.document).where(receipts.c.id == clean_name(receipt_id))
    document = tx.connection.execute(query).scalar()
    return None if document is None else Receipt.model_validate_json(document)
