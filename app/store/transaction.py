"""One snapshot or one write, and what is cached across them."""

import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Connection, Executable, Result, Table, func, select

from ..domain.limits import MEGABYTE
from .cache import Cache
from .topics import NARROWED, Revisions, Topics

STORED_CACHE_BYTES = 256 * MEGABYTE
COMPUTED_CACHE_BYTES = 512 * MEGABYTE
BYTES_PER_REVISION = 150

T = TypeVar("T")
Rows = Sequence[Mapping[str, object]]


class _Remembered(NamedTuple):
    value: Any
    revisions: Revisions
    # It reflects every write before this time.
    as_of: float


@dataclass(frozen=True)
class Caches:
    """Apart, so that one page's many inputs cannot push out everyone's finished pages."""

    stored: Cache = field(default_factory=lambda: Cache(STORED_CACHE_BYTES))
    computed: Cache = field(default_factory=lambda: Cache(COMPUTED_CACHE_BYTES))


class Transaction:
    """Passed to the store's functions. Code outside the store uses only its caches and what is remembered."""

    def __init__(
        self, connection: Connection, caches: Caches, writing: bool = False, may_catch_up: bool = False
    ) -> None:
        self.connection, self.caches, self.writing = connection, caches, writing
        self.topics = Topics(connection)
        self._may_catch_up = may_catch_up
        # A snapshot is taken at its first query, and so holds every write up to this time.
        self._began = self._as_of = time.monotonic()

    def remembered(
        self, key: Hashable, compute: Callable[[], T], size_bytes: Callable[[T], int], holds_scores: bool = False
    ) -> T:
        """Compute again only once something that it read has changed, whichever process changes it."""
        if self.writing:
            return compute()
        has_caught_up = False

        def computed() -> _Remembered:
            with self.topics.reading() as read:
                value = compute()
            return _Remembered(value, self.topics.revisions(read), self._as_of)

        def is_current(entry: _Remembered) -> bool:
            is_new_enough = has_caught_up and entry.as_of >= self._began
            return is_new_enough or self.topics.revisions(entry.revisions) == entry.revisions

        def catch_up() -> None:
            """Amid writes, each reader in a queue has a snapshot of its own, and would compute the value in turn."""
            nonlocal has_caught_up
            if self._may_catch_up and not self.topics.is_reading:
                self._renew_snapshot()
                has_caught_up = True

        entry = (self.caches.stored if holds_scores else self.caches.computed).through(
            ("remembered", key),
            computed,
            lambda entry: size_bytes(entry.value) + BYTES_PER_REVISION * len(entry.revisions),
            is_current,
            catch_up,
        )
        self.topics.note_read(entry.revisions)
        return cast(T, entry.value)

    def last_remembered(self, key: Hashable) -> Any:
        """It may be stale. None if there is none."""
        entry = self.caches.computed.get(("remembered", key))
        return entry and entry.value

    def _renew_snapshot(self) -> None:
        is_sqlite = self.connection.dialect.name == "sqlite"
        for statement in ("COMMIT", "BEGIN") if is_sqlite else ("COMMIT AND CHAIN",):
            self.connection.exec_driver_sql(statement)
        self.topics, self._as_of = Topics(self.connection), time.monotonic()

    def read_about(self, topics: Iterable[int], query: Executable) -> Result[*tuple[Any, ...]]:
        """For a query whose rows all belong to one of these topics."""
        self.topics.note_read(topics)
        return self.connection.execute(query, execution_options={NARROWED: True})

    def change_about(self, topics: Iterable[int], statement: Executable, rows: Rows | None = None) -> None:
        """For a statement whose rows, before and after, belong to no topic but these."""
        self.topics.note_changed(topics)
        self.connection.execute(statement, rows, execution_options={NARROWED: True})

    def next_number(self, table: Table) -> int:
        """Writers take turns, so no sequence is needed, and a restored backup has none to reset."""
        last: int = self.connection.execute(select(func.coalesce(func.max(table.c.number), 0))).scalar_one()
        return last + 1
