"""How to read a table, kept under the digest of its header."""

import json
from collections.abc import Mapping

from sqlalchemy import Column, String, Table, Text, delete, insert, select

from .database import Transaction
from .schema import metadata

header_answers = Table(
    "header_answers",
    metadata,
    Column("header_digest", String(64), primary_key=True),
    Column("document", Text, nullable=False),
)


def answers_for_header(tx: Transaction, header_digest: str) -> dict[str, str]:
    query = select(header_answers.c.document).where(header_answers.c.header_digest == header_digest)
    answers: dict[str, str] = json.loads(tx.connection.execute(query).scalar() or "{}")
    return answers


def keep_header_answers(tx: Transaction, header_digest: str, answers: Mapping[str, str]) -> None:
    """They replace the earlier ones."""
    tx.connection.execute(delete(header_answers).where(header_answers.c.header_digest == header_digest))
    if answers:
        row = {"header_digest": header_digest, "document": json.dumps(dict(answers))}
        tx.connection.execute(insert(header_answers), row)
