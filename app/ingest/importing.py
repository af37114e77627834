"""The one way in, for the form, the command line and the API."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..domain.options import ImportOptions
from ..domain.runs import Run
from ..importers.files import InputFile
from ..importers.reading import Reading
from ..store.database import Database
from ..store.runs import runs_by_harness_id
from .prepare import Prepared, prepare
from .runs import Delivery
from .saving import Saved, save


def read_import(
    database: Database,
    files: Sequence[InputFile],
    options: ImportOptions,
    scratch: Path,
    delivery: Delivery,
    on_file: Callable[[InputFile], None] = lambda file: None,
) -> Prepared:
    """Read and check the files. No transaction is open meanwhile, so a long import blocks nobody."""

    def find_stored(harness_run_id: str) -> list[Run]:
        with database.read() as tx:
            return runs_by_harness_id(tx, harness_run_id)

    return prepare(files, scratch, Reading(options, on_file=on_file), delivery, find_stored)


def save_import(database: Database, prepared: Prepared, delivery: Delivery) -> Saved:
    prepared.require_complete()
    with database.write() as tx:
        return save(tx, prepared, delivery)


def import_files(
    database: Database,
    files: Sequence[InputFile],
    options: ImportOptions,
    scratch: Path,
    by: str | None = None,
    on_file: Callable[[InputFile], None] = lambda file: None,
) -> Saved:
    delivery = Delivery(by)
    return save_import(database, read_import(database, files, options, scratch, delivery, on_file), delivery)
