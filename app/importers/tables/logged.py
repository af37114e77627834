"""One run that a program sends as JSON. Its scores are read as a table's rows are, so that both give the same run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...domain.errors import InputError
from ...domain.language import _
from ...domain.options import ImportOptions
from ..files import InputFile
from ..parsed import ParsedRun
from ..reading import Reading
from .context import Context
from .grid import Table
from .importer import has_scores, runs_in
from .layout import LONG, Layout
from .roles.understanding import understand
from .sources.records import table_of

LOGGED = "logged"
Row = Mapping[str, Any]


def read_logged(rows: Sequence[Row], field: str, has_known_keys: bool, reading: Reading) -> list[ParsedRun]:
    """`field` is the one that the rows came from. With `has_known_keys`, each key is the role of its column."""
    # Only its name is used, as the place of a notice.
    context = Context(InputFile(field, Path()), reading.options)
    table = table_of(enumerate(map(dict, rows), start=1))
    try:
        runs = runs_in(_with_roles(table) if has_known_keys else _of_items(table, reading.options), context)
    except InputError as error:
        # A score or a dictionary has no lines to point at.
        cause = error.__cause__ if has_known_keys and isinstance(error.__cause__, InputError) else error
        raise type(error)(str(cause), field=field) from error
    if len(runs) > 1:
        raise InputError(_("These rows are of several runs. Upload them as a table."), field=field)
    for run in runs:
        run.importer = LOGGED
    reading.notices += context.notices
    return runs


def _with_roles(table: Table) -> Layout:
    roles = [column.header for column in table.columns]
    return Layout(table, roles, LONG, "item_id" in roles, ".", [])


def _of_items(table: Table, options: ImportOptions) -> Layout:
    layout = understand(table, options)
    if not (layout.per_item and layout.all("item_id", "question", "prompt") and has_scores(layout)):
        raise InputError(_("Each row needs an item_id and a score."))
    return layout
