"""`import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from .options import Answers, Json, Server, Token

if TYPE_CHECKING:
    from rich.progress import Progress

    from ..importers.files import InputFile
    from ..views.runs.summaries import Imported


def import_(
    paths: Annotated[list[Path], Argument(exists=True, metavar="PATH...", help="Files, folders or archives.")],
    answers: Answers = None,
    server: Server = None,
    token: Token = None,
    json: Json = False,
) -> None:
    """Store the runs in result files, here or on a server."""
    from ..domain.language import _
    from ..domain.notices import Severity, ranked
    from .terminal import print_notes
    from .views import print_runs

    imported = import_paths(paths, answers or [], server, token)
    if json:
        print(imported.model_dump_json(indent=2))
        return
    if imported.runs:
        print_runs(_("Stored runs"), imported.runs)
    of_runs = [notice for run in imported.runs for notice in run.notices if notice.severity is not Severity.INFO]
    print_notes([f"{notice.code}: {notice.message}" for notice in ranked(imported.notices + of_runs)])


def import_paths(paths: list[Path], answers: list[str], server: str | None, token: str | None) -> "Imported":
    from ..importers.unpack import files_under
    from .terminal import progress_bar

    with progress_bar() as progress:
        if server:
            return _upload(paths, answers, server, token, progress)
        return _store(files_under(paths), answers, progress)


def _store(files: list["InputFile"], answers: list[str], progress: "Progress") -> "Imported":
    from ..domain.options import ImportOptions
    from ..domain.text import clean_name
    from ..ingest.importing import import_files
    from ..ingest.staging import new_stage
    from ..views.runs.summaries import imported
    from .local import local_database

    options = ImportOptions.parse(answers)
    # An archive's members are not known beforehand, so the bar shows life rather than a share.
    task = progress.add_task("", total=None)
    with local_database() as database, new_stage() as stage:
        saved = import_files(
            database,
            files,
            options,
            stage.folder,
            on_file=lambda file: progress.update(task, description=clean_name(file.path.name)),
        )
        with database.read() as tx:
            return imported(tx, *saved.answer)


def _upload(paths: list[Path], answers: list[str], server: str, token: str | None, progress: "Progress") -> "Imported":
    from ..views.runs.summaries import Imported
    from .remote import remote

    task = progress.add_task(server, total=None)
    upload = remote(server, token).upload(
        *paths, set=answers, progress=lambda sent, total: progress.update(task, completed=sent, total=total)
    )
    assert upload is not None
    return Imported.model_validate(upload.json)
