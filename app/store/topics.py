"""Which parts of the data a transaction has read or changed, so that only what rests on a changed part goes stale.

A topic is such a part. Every statement is watched: one that reads a table rests on all of it, and one that writes to a
table changes all of it. A statement may be narrowed to some names, such as a benchmark's. A narrowed write must give
every name under which a narrowed read could find its rows.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from secrets import token_hex
from typing import Any

from sqlalchemy import Column, Connection, Table, TableClause, UpdateBase, delete, insert, select
from sqlalchemy.sql import ClauseElement, visitors

from .batching import batches
from .schema import state

# The execution options that carry a connection's `Topics`, and mark a statement as narrowed.
WATCHER, NARROWED = "topics", "narrowed"

# None for a topic that has never changed.
Revisions = Mapping[int, str | None]


def topic(kind: str, name: str) -> int:
    """A number, so that no name outlasts its runs. Two topics that share one only go stale together."""
    return zlib.crc32(f"{kind} {name}".encode(errors="replace")) >> 1


def any_rows_of(table: TableClause) -> int:
    """Every write to the table changes it."""
    return topic("any rows of", table.name)


def _unnamed_rows_of(table: TableClause) -> int:
    """Only a write that is not narrowed changes it."""
    return topic("unnamed rows of", table.name)


class Topics:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.execution_options(**{WATCHER: self})
        self._changed: set[int] = set()
        # One for each computation that is under way, the outermost first.
        self._read: list[set[int]] = []
        self._revisions: dict[int, str | None] = {}

    @property
    def is_reading(self) -> bool:
        return bool(self._read)

    def note_read(self, topics: Iterable[int]) -> None:
        if self._read:
            self._read[-1].update(topics)

    def note_changed(self, topics: Iterable[int]) -> None:
        self._changed.update(topics)

    def note_statement(self, statement: ClauseElement, is_narrowed: bool) -> None:
        if isinstance(statement, UpdateBase) and isinstance(table := statement.table, TableClause):
            changed = [any_rows_of(table)] if is_narrowed else [any_rows_of(table), _unnamed_rows_of(table)]
            self.note_changed(() if table is state else changed)
        elif self._read:
            self.note_read(map(_unnamed_rows_of if is_narrowed else any_rows_of, _tables_in(statement) - {state}))

    @contextmanager
    def reading(self) -> Iterator[set[int]]:
        """What is read meanwhile. A computation around this one has read it too."""
        read: set[int] = set()
        self._read.append(read)
        try:
            yield read
        finally:
            self.note_read(self._read.pop())

    def revisions(self, topics: Iterable[int]) -> Revisions:
        wanted = set(topics)
        for batch in batches(wanted - self._revisions.keys()):
            stored = self._connection.execute(select(state.c.id, state.c.revision).where(state.c.id.in_(batch)))
            self._revisions |= dict.fromkeys(batch) | dict(stored.all())
        return {each: self._revisions[each] for each in wanted}

    def store_changes(self) -> None:
        revision = token_hex(16)
        for batch in batches(self._changed):
            self._connection.execute(delete(state).where(state.c.id.in_(batch)))
            self._connection.execute(insert(state), [{"id": each, "revision": revision} for each in batch])


def watch(_connection: Connection, statement: Any, _rows: object, _row: object, options: Mapping[str, Any]) -> None:
    """For an engine's `before_execute` event."""
    if WATCHER in options and isinstance(statement, ClauseElement):
        options[WATCHER].note_statement(statement, NARROWED in options)


def _tables_in(statement: ClauseElement) -> set[Table]:
    found = (each.table if isinstance(each, Column) else each for each in visitors.iterate(statement))
    return {each for each in found if isinstance(each, Table)}
