"""One result typed into the form. Its score is read as a cell of a table is."""

from collections.abc import Mapping

import numpy as np

from ...domain import limits
from ...domain.errors import InputError
from ...domain.language import _
from ...domain.options import parse_count
from ...domain.text import clean_name
from ..files import InputFile
from ..reading import Reading
from .aggregates.runs import aggregate_runs
from .cells import DECIMAL_MARKS, decimal_mark_of, parse_score, parse_whole
from .context import Context
from .grid import Column, Table
from .layout import LONG, Layout
from .vocabulary import is_average

TYPED = "typed"
# Each is also the role of its column.
FIELDS = ("model", "benchmark", "score", "successes", "n")


def checked_fields(typed: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """The fields that were filled in, and the message for each that cannot be used."""
    cells = {name: text for name in FIELDS if (text := clean_name(typed.get(name, "")))}
    errors = {name: _("This is required.") for name in ("model", "benchmark") if name not in cells}
    for name, text in cells.items():
        if len(text) > limits.NAME_LENGTH:
            errors[name] = _("This can have at most {max_length:,} characters.", max_length=limits.NAME_LENGTH)
        elif name in ("model", "benchmark") and is_average(text):
            errors[name] = _("This name reads as an average of other rows. Give a more specific one.")
    try:
        _check_result(cells)
    except InputError as error:
        errors[error.field if error.field in FIELDS else "score"] = str(error)
    return cells, errors


def read_typed(cells: Mapping[str, str], form: InputFile, reading: Reading) -> None:
    """`form` only names the place of a question or an error. It is never opened."""
    table = Table([Column.of(name, [text]) for name, text in cells.items()], np.ones(1, dtype=np.int32))
    stated_mark = DECIMAL_MARKS.get(reading.options.for_file(form.name).get("decimal") or "")
    layout = Layout(table, list(cells), LONG, False, stated_mark or decimal_mark_of([cells.get("score", "")]), [])
    with reading.attempt(form):
        try:
            runs = aggregate_runs(layout, Context(form, reading.options.for_file(form.name)))
        except InputError as error:
            error.line = None
            raise
        for run in runs:
            run.importer, run.recorded = TYPED, {"entry": TYPED}
            reading.runs.append(run)


def _check_result(cells: dict[str, str]) -> None:
    n = parse_count(cells["n"]) if "n" in cells else None
    if n is not None:
        cells["n"] = str(n)
    if ("score" in cells) == ("successes" in cells):
        raise InputError(_("Give either a score or the number of successes."), field="score")
    if "score" in cells:
        if parse_score(cells["score"], ".") is None and parse_score(cells["score"], ",") is None:
            raise InputError(_("Write the score as 0.92, 92% or 920/1000."), field="score")
        return
    successes = parse_whole(cells["successes"], ".")
    if successes is None or successes < 0:
        raise InputError(_("This must be a whole number."), field="successes")
    if n is None:
        raise InputError(_("Successes need the number of items."), field="n")
    if successes > n:
        raise InputError(_("There cannot be more successes than items."), field="successes")
    cells["successes"] = str(successes)
