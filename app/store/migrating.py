"""Bring a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from ..domain.errors import InputError
from ..domain.language import _
from ..settings import VERSION, bundled


def migrate(connection: Connection) -> None:
    """The caller holds the writers' lock, so processes that start together take turns."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in {script.revision for script in scripts.walk_revisions()}:
        raise InputError(
            _(
                "This database was written by a newer release than evalmargin {version}, and was left untouched. "
                "Upgrade evalmargin.",
                version=VERSION,
            )
        )
    if current != scripts.get_current_head():
        command.upgrade(config, "head")
