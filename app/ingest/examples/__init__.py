"""The examples of `evalmargin demo` and the empty home page. They go through the real importers."""

from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from ...domain.options import ImportOptions
from ...domain.suites import Part, Suite
from ...importers.unpack import files_under
from ...store.database import Database
from ...store.suites import find_suite, put_suite
from ..importing import import_files
from .synthetic import BENCHMARK, PANEL, USERS, write_tables

# Figures from reports and model cards, each with its source. None states n, so the test set's size is assumed.
PUBLISHED = Path(__file__).with_name("published-scores.csv")
CONTEST_ID = "synthetic-contest"


def load_examples(database: Database, by: str | None = None) -> None:
    """Loading them again stores nothing new."""
    with TemporaryDirectory() as folder:
        # The home page shows the models that were stored last.
        files = files_under([PUBLISHED, *write_tables(Path(folder))])
        import_files(database, files, ImportOptions(), Path(folder), by)
    with database.write() as tx:
        suite = find_suite(tx, CONTEST_ID) or _contest(by)
        put_suite(tx, suite.model_copy(update={"archived": False}))


def _contest(by: str | None) -> Suite:
    return Suite(
        id=CONTEST_ID,
        name="Five-team contest, 40/35/25 (synthetic)",
        top=3,
        parts=[
            Part(benchmark=BENCHMARK, metric="score", weight=40),
            Part(benchmark=PANEL, metric="rating", weight=35),
            Part(benchmark=USERS, metric="rating", weight=25),
        ],
        updated_at=datetime.now(UTC),
        updated_by=by,
    )
