"""The database that EVALMARGIN_DATABASE_URL names."""

from contextlib import closing

from ..settings import Settings
from ..store.database import Database


def local_database() -> closing[Database]:
    return closing(Database(Settings().database_url))
