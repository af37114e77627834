"""Named sets of conditions, to fill in on many runs or uploads."""

import json

from sqlalchemy import Column, Table, Text, delete, insert, select

from ..domain.conditions import Conditions
from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.text import clean_name
from .database import Transaction
from .schema import metadata

presets = Table(
    "presets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("document", Text, nullable=False),
)


def list_presets(tx: Transaction) -> dict[str, Conditions]:
    """By name. Python sorts them, as the two databases order text differently."""
    rows = tx.connection.execute(select(presets.c.name, presets.c.document)).all()
    return {name: json.loads(document) for name, document in sorted(rows, key=lambda row: row.name.casefold())}


def get_preset(tx: Transaction, name: str) -> Conditions:
    query = select(presets.c.document).where(presets.c.name == clean_name(name))
    document = tx.connection.execute(query).scalar()
    if document is None:
        raise NotFound(_("There is no preset named “{name}”.", name=clean_name(name)))
    conditions: Conditions = json.loads(document)
    return conditions


def save_preset(tx: Transaction, name: str, conditions: Conditions) -> None:
    """It replaces any preset of that name."""
    remove_preset(tx, name)
    tx.connection.execute(insert(presets), {"name": clean_name(name), "document": json.dumps(conditions)})


def remove_preset(tx: Transaction, name: str) -> None:
    tx.connection.execute(delete(presets).where(presets.c.name == clean_name(name)))
