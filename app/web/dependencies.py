"""What handlers ask for by annotation."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from ..store.database import Database, Transaction


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Store = Annotated[Database, Depends(_database)]


def _snapshot(database: Store) -> Iterator[Transaction]:
    with database.read(may_catch_up=True) as tx:
        yield tx


# A handler that writes opens its own `with database.write()`, so that it has committed before it answers.
Snapshot = Annotated[Transaction, Depends(_snapshot, scope="function")]
