"""A whole database in one file, which restores on either kind of database and in any later release.

The file is a ZIP of `manifest.json` and one JSON Lines member for each table. Tables are read from the database itself,
not from this release's declarations: an old backup is loaded into the schema that it was made from, and then migrated.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import Connection, MetaData, Table, delete, insert, select
from sqlalchemy.exc import StatementError

from ..domain.errors import InputError
from ..domain.language import _
from ..domain.limits import MEGABYTE
from ..settings import VERSION
from .database import Database
from .migrating import VERSION_TABLE, current_revision, migrate, require_known
from .schema import state

FORMAT = 1
MANIFEST = "manifest.json"
BATCH_BYTES = 8 * MEGABYTE
ROWS_PER_FETCH = 64

_DECODERS: dict[type, Callable[[str], Any]] = {bytes: b64decode, datetime: datetime.fromisoformat}


def write_backup(database: Database, target: Path) -> Counter[str]:
    """One consistent snapshot, readable only by its owner. An earlier file there is replaced only on success."""
    counts: Counter[str] = Counter()
    with NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.", delete=False) as partial:
        try:
            with database.read() as tx, ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for table in _tables(tx.connection):
                    counts[table.name] = _write_table(tx.connection, table, archive)
                schema = current_revision(tx.connection)
                manifest = {"format": FORMAT, "version": VERSION, "schema": schema, "rows": counts}
                archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
            partial.close()
            Path(partial.name).replace(target)
        finally:
            Path(partial.name).unlink(missing_ok=True)
    return counts


def restore_backup(database: Database, source: Path) -> Counter[str]:
    """All of it or none, and only into an empty database."""
    try:
        with ZipFile(source) as archive, database.write() as tx:
            manifest = json.loads(archive.read(MANIFEST))
            require_known(manifest["schema"])
            _drop_if_empty(tx.connection)
            migrate(tx.connection, manifest["schema"])
            for table in _tables(tx.connection):
                with archive.open(f"{table.name}.jsonl") as lines:
                    if _load_table(tx.connection, table, lines) != manifest["rows"][table.name]:
                        raise ValueError(f"rows of {table.name} are missing")
            migrate(tx.connection)
            return Counter(manifest["rows"])
    except (BadZipFile, EOFError, LookupError, StatementError, TypeError, ValueError, zlib.error) as error:
        raise InputError(_("{file} is not a whole evalmargin backup, so nothing was restored.", file=source)) from error


def _reflected(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection)
    return found


def _tables(connection: Connection) -> list[Table]:
    """Those that hold data, each after the ones that it refers to."""
    return [table for table in _reflected(connection).sorted_tables if table.name not in (VERSION_TABLE, state.name)]


def _drop_if_empty(connection: Connection) -> None:
    for table in _tables(connection):
        if connection.execute(select(table).limit(1)).first():
            raise InputError(
                _("This database is not empty. Point EVALMARGIN_DATABASE_URL at a new one, and restore there.")
            )
    _reflected(connection).drop_all(connection)


def _write_table(connection: Connection, table: Table, archive: ZipFile) -> int:
    count = 0
    with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as member:
        for row in connection.execute(select(table).execution_options(yield_per=ROWS_PER_FETCH)).mappings():
            member.write(json.dumps(dict(row), default=_encoded).encode() + b"\n")
            count += 1
    return count


def _encoded(value: bytes | datetime) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def _load_table(connection: Connection, table: Table, lines: Iterable[bytes]) -> int:
    # A migration may have seeded rows that the backup holds too.
    connection.execute(delete(table))
    decoders = {column.name: _DECODERS.get(column.type.python_type) for column in table.columns}
    batch, size, count = [], 0, 0
    for line in lines:
        row = json.loads(line)
        batch.append(
            {key: decode(row[key]) if decode and row[key] is not None else row[key] for key, decode in decoders.items()}
        )
        size, count = size + len(line), count + 1
        if size > BATCH_BYTES:
            connection.execute(insert(table), batch)
            batch, size = [], 0
    if batch:
        connection.execute(insert(table), batch)
    return count
