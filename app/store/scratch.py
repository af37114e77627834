"""A database in memory, for computing on runs that are not to be kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine

from ..domain.runs import RunData, RunIdentity
from .runs import add_runs
from .schema import metadata
from .scores import add_scores
from .transaction import Caches, Transaction


@contextmanager
def scratch_database(held: Sequence[RunData]) -> Iterator[Transaction]:
    """Its tables are not migrated: Alembic keeps global state, so two requests could not both use it."""
    with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
        metadata.create_all(connection)
        tx = Transaction(connection, Caches(), writing=True)
        add_runs(
            tx, [(data.run, None, RunIdentity(whole=data.run.id, results=None, content=data.run.id)) for data in held]
        )
        add_scores(tx, held)
        yield tx
