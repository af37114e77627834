"""The examples of `evalmargin demo` and the empty home page. They go through the real importers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...domain.options import ImportOptions
from ...importers.unpack import files_under
from ...store.database import Database
from ..importing import import_files
from .synthetic import write_tables

# Figures from reports and model cards, each with its source. None states n, so the test set's size is assumed.
PUBLISHED = Path(__file__).with_name("published-scores.csv")


def load_examples(database: Database, by: str | None = None) -> None:
    """Loading them again stores nothing new."""
    with TemporaryDirectory() as folder:
        files = files_under([*write_tables(Path(folder)), PUBLISHED])
        import_files(database, files, ImportOptions(), Path(folder), by)
