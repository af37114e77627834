"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def backup(file: Annotated[Path, Argument(dir_okay=False, help="The file to write.")]) -> None:
    """Write everything, shares and accounts included, to one file. The server may keep running."""
    from ..domain.language import _
    from ..store.backups import write_backup
    from .local import local_database

    with local_database() as database:
        counts = write_backup(database, file)
    print(
        _("Wrote {file}. Runs: {runs:,}. Shares: {shares:,}.", file=file, runs=counts["runs"], shares=counts["shares"])
    )


def restore(file: Annotated[Path, Argument(exists=True, dir_okay=False, help="A file written by backup.")]) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from ..domain.language import _
    from ..store.backups import restore_backup
    from .local import local_database

    with local_database() as database:
        counts = restore_backup(database, file)
    print(
        _(
            "Restored {file}. Runs: {runs:,}. Shares: {shares:,}.",
            file=file,
            runs=counts["runs"],
            shares=counts["shares"],
        )
    )
