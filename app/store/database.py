"""Connections and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, InterfaceError, OperationalError, TimeoutError

from ..domain.errors import InputError, StorageUnavailable, UserError
from ..domain.language import _
from .migrating import migrate
from .topics import watch
from .transaction import Caches, Transaction

__all__ = ["Database", "Transaction"]

WAIT_FOR_WRITERS_SECONDS = 300
CONNECT_SECONDS = 5
# Any number that no other program on the same PostgreSQL database locks.
WRITERS_LOCK = 0x6576616C
INSUFFICIENT_PRIVILEGE, NO_SCHEMA, DUPLICATE_TABLE = "42501", "3F000", "42P07"


class Database:
    """Opening one applies its migrations."""

    def __init__(self, url: str) -> None:
        self._engine = _engine(_parsed(url))
        event.listen(self._engine, "before_execute", watch)
        self.caches = Caches()
        self._writers = Lock()
        try:
            with self._begin(writing=True) as connection:
                migrate(connection)
        except (StorageUnavailable, DatabaseError) as error:
            self.close()
            raise StorageUnavailable(
                _why_not_opened(error.__cause__ if isinstance(error, UserError) else error)
            ) from error

    @contextmanager
    def read(self, *, may_catch_up: bool = False) -> Iterator[Transaction]:
        """One consistent snapshot, which never waits for a writer.

        With `may_catch_up` it moves on to a later one when it has had to wait for another reader's computation.
        """
        with self._begin(writing=False) as connection:
            yield Transaction(connection, self.caches, may_catch_up=may_catch_up)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Writers take turns, so looking before inserting is safe. All of it is committed, or none."""
        with self._turn_to_write(), self._begin(writing=True) as connection:
            tx = Transaction(connection, self.caches, writing=True)
            yield tx
            tx.topics.store_changes()

    @contextmanager
    def trial(self) -> Iterator[Transaction]:
        """A write that is always rolled back."""
        with self._turn_to_write(), self._begin(writing=True) as connection:
            yield Transaction(connection, self.caches, writing=True)
            connection.rollback()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """A process's writers queue here. At the database's lock, each would hold a connection that readers need."""
        if not self._writers.acquire(timeout=WAIT_FOR_WRITERS_SECONDS):
            raise StorageUnavailable(_explained(TimeoutError()))
        try:
            yield
        finally:
            self._writers.release()

    @contextmanager
    def _begin(self, writing: bool) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection, connection.begin():
                if connection.dialect.name == "sqlite":
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                elif writing:
                    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": WRITERS_LOCK})
                else:
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield connection
        except (InterfaceError, OperationalError, TimeoutError) as error:
            raise StorageUnavailable(_explained(error)) from error


def _parsed(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = URL.create("unreadable")
    # Hosts still hand out postgres://, which SQLAlchemy refuses.
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.get_backend_name() == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return parsed
    raise InputError(_("EVALMARGIN_DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."))


def _engine(url: URL) -> Engine:
    if url.get_backend_name() == "postgresql":
        # Behind PgBouncer the next transaction may get another connection, which lacks a prepared statement.
        connect_args = {"connect_timeout": CONNECT_SECONDS, "prepare_threshold": None}
        return create_engine(url, pool_pre_ping=True, pool_size=10, max_overflow=20, connect_args=connect_args)
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    # With isolation_level None the driver starts no transaction by itself, and leaves that to `_begin`.
    engine = create_engine(
        url, max_overflow=-1, connect_args={"timeout": WAIT_FOR_WRITERS_SECONDS, "isolation_level": None}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _why_not_opened(error: BaseException | None) -> str:
    """Only whoever starts the program reads this, so it may quote the database."""
    cause = getattr(error, "orig", error)
    state, told = getattr(cause, "sqlstate", None), str(cause).strip().partition("\n")[0]
    if state in (INSUFFICIENT_PRIVILEGE, NO_SCHEMA):
        remedy = _("Its user must be allowed to create and use tables: make it the database's owner.")
    elif state == DUPLICATE_TABLE or "already exists" in told:
        remedy = _("It holds another application's tables. Give evalmargin a database of its own.")
    elif "does not exist" in told or "no such database" in told:
        remedy = _("Check that name in EVALMARGIN_DATABASE_URL, or create it.")
    else:
        remedy = _("Check EVALMARGIN_DATABASE_URL, and that the database is running and has room.")
    return _("The database cannot be opened: {reason}. {remedy}", reason=told.rstrip("."), remedy=remedy)


def _explained(error: Exception) -> str:
    cause = getattr(error, "orig", None)
    if getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL" or getattr(cause, "sqlstate", None) == "53100":
        return _("The database's disk is full, so nothing was changed. Free some space and try again.")
    return _("The database cannot be used just now, so nothing was changed. Try again in a moment.")
