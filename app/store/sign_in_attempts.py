"""Recent tries at a password, kept in the database so that the limits hold across processes and restarts."""

from datetime import UTC, datetime, timedelta
from secrets import token_hex

from sqlalchemy import Column, String, Table, Text, delete, insert, or_, select

from ..domain.text import digest, folded
from .database import Transaction
from .schema import Moment, metadata

WINDOW_MINUTES = 15
# The first limit is tight, so that guessing stops early. The others are loose, so that one stranger locks nobody out.
PER_NAME_AND_ADDRESS = 5
PER_NAME = 50
PER_ADDRESS = 100

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", String(16), primary_key=True),
    # People type their password into the name field too.
    Column("name_digest", String(64), nullable=False),
    Column("address", Text, nullable=False),
    Column("at", Moment, nullable=False),
)
_COLUMNS = sign_in_attempts.c


def is_throttled(tx: Transaction, name: str, address: str) -> bool:
    same_name, same_address = _COLUMNS.name_digest == _digest(name), _COLUMNS.address == address
    query = select(same_name, same_address).where(or_(same_name, same_address), _COLUMNS.at > _window_start())
    recent = tx.connection.execute(query).all()
    return (
        sum(all(matches) for matches in recent) >= PER_NAME_AND_ADDRESS
        or sum(by_name for by_name, _by_address in recent) >= PER_NAME
        or sum(by_address for _by_name, by_address in recent) >= PER_ADDRESS
    )


def record_attempt(tx: Transaction, name: str, address: str) -> None:
    tx.connection.execute(delete(sign_in_attempts).where(_COLUMNS.at <= _window_start()))
    row = {"id": token_hex(8), "name_digest": _digest(name), "address": address, "at": datetime.now(UTC)}
    tx.connection.execute(insert(sign_in_attempts), row)


def forget_attempts(tx: Transaction, name: str, address: str | None = None) -> None:
    on_name = delete(sign_in_attempts).where(_COLUMNS.name_digest == _digest(name))
    tx.connection.execute(on_name if address is None else on_name.where(_COLUMNS.address == address))


def _digest(name: str) -> str:
    return digest(folded(name))


def _window_start() -> datetime:
    return datetime.now(UTC) - timedelta(minutes=WINDOW_MINUTES)
