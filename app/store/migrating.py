"""Bring a database up to this release's schema."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from ..domain.errors import InputError
from ..domain.language import _
from ..settings import VERSION, bundled

VERSION_TABLE = "alembic_version"
# Every release has these.
_FIRST_TABLES = {"runs", "state", "item_sets"}


def migrate(connection: Connection, revision: str = "head") -> None:
    """The caller holds the writers' lock, so processes that start together take turns."""
    if versions := MigrationContext.configure(connection).get_current_heads():
        current = versions[0]
        if len(versions) > 1 or not set(inspect(connection).get_table_names()) >= _FIRST_TABLES:
            message = _(
                "This database belongs to another application, whose migrations are in its table alembic_version. "
                "It was left untouched. Give evalmargin a database of its own."
            )
            raise InputError(message)
        require_known(current)
        if revision == "head" and current == _revisions()[0]:
            return
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def require_known(revision: str) -> None:
    if revision not in _revisions():
        message = _(
            "This data was written by a newer release than evalmargin {version}, and was left untouched. "
            "Upgrade evalmargin.",
            version=VERSION,
        )
        raise InputError(message)


@cache
def _revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config
