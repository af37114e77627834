"""From a command's options to a query, and from its view to the terminal."""

import sys
from collections.abc import Sequence
from typing import TypeVar

from pydantic import ValidationError

from ..analysis.queries import Query
from ..domain.errors import InputError
from ..domain.language import _
from ..domain.validation import field_errors
from ..exports import ExportFormat, document_of, export
from ..exports.documents import Section
from ..views.kinds import kind_named
from ..views.runs.summaries import RunSummary
from ..views.view import View
from .local import local_database
from .options import OutputFormat
from .remote import remote
from .terminal import print_sections

Q = TypeVar("Q", bound=Query)

_EXPORTS = {
    OutputFormat.CSV: ExportFormat.CSV,
    OutputFormat.MARKDOWN: ExportFormat.MARKDOWN,
    OutputFormat.LATEX: ExportFormat.LATEX,
}


def query_of(kind: type[Q], **options: object) -> Q:
    try:
        return kind.model_validate({key: value for key, value in options.items() if value is not None})
    except ValidationError as error:
        problems = field_errors(error.errors())
        raise InputError("\n".join(f"--{field}: {message}" for field, message in problems.items())) from error


def fetch_view(name: str, query: Query, server: str | None, token: str | None) -> View:
    """One of `VIEW_KINDS`, from a server or from the local database."""
    kind = kind_named(name)
    if server:
        return kind.view.model_validate(remote(server, token).get(f"/api/v1{kind.path}", **query.params()))
    with local_database() as database, database.read() as tx:
        return kind.build(tx, query)


def print_view(view: View, output: OutputFormat) -> None:
    if output is OutputFormat.TABLE:
        print_sections(document_of(view).sections)
    elif output is OutputFormat.JSON:
        print(view.model_dump_json(indent=2, by_alias=True))
    else:
        sys.stdout.buffer.write(export(view, _EXPORTS[output]).encode())


def print_runs(heading: str, runs: Sequence[RunSummary]) -> None:
    header = [_("Run"), _("Model"), _("Benchmark"), _("Metric"), _("Score"), _("{level} interval", level="95%")]
    print_sections([Section(heading, header=[*header, _("Items")], rows=list(map(_run_row, runs)), text_columns=4)])


def _run_row(run: RunSummary) -> list[str]:
    metric, score = next(iter(run.metrics.items()))
    units = run.units[metric]
    names = [run.id, run.model, run.benchmark, metric]
    return [*names, units.score(score.value), units.interval(score), run.counts[metric].text]
