"""A report's side may be a path here. It becomes an upload, for good or for the length of the command."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import evalmargin

from ..domain.baselines import Baseline
from ..domain.notices import Notice
from ..domain.options import ImportOptions
from ..domain.tags import TagFilter
from ..importers.unpack import files_under
from ..ingest.importing import Import
from ..ingest.records.options import Delivery
from ..ingest.staging import new_stage
from ..store.database import Database
from ..views.report import Report, ReportQuery, report
from ..views.report.sides import UPLOAD, pin_baseline
from .importing import import_paths
from .local import local_database
from .remote import remote
from .terminal import print_notes
from .views import fetch_view


@dataclass(frozen=True)
class Place:
    """A server, or else the local database."""

    server: str | None
    token: str | None
    answers: list[str]

    def stored(self, side: str) -> str:
        if not _is_path(side):
            return side
        imported = import_paths([Path(side)], self.answers, self.server, self.token)
        _print_notices(imported.notices)
        return f"{UPLOAD}{imported.upload}"

    def report(self, base: str, new: str, query: ReportQuery) -> Report:
        sides = {"base": self.stored(base), "new": self.stored(new)}
        view = fetch_view("report", query.model_copy(update=sides), self.server, self.token)
        assert isinstance(view, Report)
        return view

    def report_unstored(self, base: str, new: str, query: ReportQuery) -> Report:
        """Two paths need no database of the user's."""
        sides = {"base": base, "new": new}
        paths = {field: Path(side) for field, side in sides.items() if _is_path(side)}
        if not paths:
            return self.report(base, new, query)
        with new_stage() as stage:
            own = len(paths) == len(sides) and not query.suite
            with closing(Database(f"sqlite:///{stage.folder / 'report.db'}")) if own else local_database() as database:
                # One command is one source, though each side is an upload of its own.
                first = Import.begin(database, ImportOptions.parse(self.answers), None)
                imports = {field: replace(first, delivery=Delivery(source=first.delivery.id)) for field in paths}
                read = {field: each.read(files_under([paths[field]]), stage.folder) for field, each in imports.items()}
                with database.trial() as tx:
                    for field, prepared in read.items():
                        _print_notices(prepared.notices)
                        sides[field] = UPLOAD + imports[field].save(tx, prepared).upload
                    return report(tx, query.model_copy(update=sides))

    def pin(
        self, name: str, side: str, tags: Sequence[str], only: Sequence[str] = ()
    ) -> Baseline | evalmargin.Baseline:
        if self.server:
            return remote(self.server, self.token).set_baseline(name, side, tags=tags, runs=only)
        with local_database() as database, database.write() as tx:
            return pin_baseline(tx, name, side, TagFilter.parse(tags), None, only)


def _is_path(side: str) -> bool:
    with suppress(OSError):
        return bool(side) and Path(side).exists()
    return False


def _print_notices(notices: Sequence[Notice]) -> None:
    print_notes([f"{notice.code}: {notice.message}" for notice in notices])
