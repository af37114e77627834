"""One snapshot or one write, and what is cached across them."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Result, Table, func, select

from ..domain.limits import MEGABYTE
from .cache import Cache
from .topics import NARROWED, Revisions, Topics

STORED_CACHE_BYTES = 256 * MEGABYTE
COMPUTED_CACHE_BYTES = 512 * MEGABYTE
BYTES_PER_REVISION = 150

T = TypeVar("T")
Rows = Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class Caches:
    """Apart, so that one page's many inputs cannot push out everyone's finished pages."""

    stored: Cache = field(default_factory=lambda: Cache(STORED_CACHE_BYTES))
    computed: Cache = field(default_factory=lambda: Cache(COMPUTED_CACHE_BYTES))


class Transaction:
    """Passed to the store's functions. Code outside the store uses only its caches and what is remembered."""

    def __init__(self, connection: Connection, caches: Caches, writing: bool = False) -> None:
        self.connection, self.caches, self.writing = connection, caches, writing
        self.topics = Topics(connection)

    def remembered(
        self, key: Hashable, compute: Callable[[], T], size_bytes: Callable[[T], int], holds_scores: bool = False
    ) -> T:
        """Compute again only once something that it read has changed, whichever process changes it."""
        if self.writing:
            return compute()

        def with_revisions() -> tuple[T, Revisions]:
            with self.topics.reading() as read:
                value = compute()
            return value, self.topics.revisions(read)

        value, revisions = (self.caches.stored if holds_scores else self.caches.computed).through(
            ("remembered", key),
            with_revisions,
            lambda entry: size_bytes(entry[0]) + BYTES_PER_REVISION * len(entry[1]),
            lambda entry: self.topics.revisions(entry[1]) == entry[1],
        )
        self.topics.note_read(revisions)
        return value

    def last_remembered(self, key: Hashable) -> Any:
        """It may be stale. None if there is none."""
        return (self.caches.computed.get(("remembered", key)) or [None])[0]

    def read_about(
        self, topics: Iterable[int], query: Executable, values: Mapping[str, object] | None = None
    ) -> Result[*tuple[Any, ...]]:
        """For a query whose rows all belong to one of these topics."""
        self.topics.note_read(topics)
        return self.connection.execute(query, values, execution_options={NARROWED: True})

    def change_about(self, topics: Iterable[int], statement: Executable, rows: Rows | None = None) -> None:
        """For a statement whose rows, before and after, belong to no topic but these."""
        self.topics.note_changed(topics)
        self.connection.execute(statement, rows, execution_options={NARROWED: True})

    def next_number(self, table: Table) -> int:
        """Writers take turns, so no sequence is needed, and a restored backup has none to reset."""
        last: int = self.connection.execute(select(func.coalesce(func.max(table.c.number), 0))).scalar_one()
        return last + 1
