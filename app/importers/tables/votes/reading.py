"""A table of votes, parted by benchmark and conditions."""

from collections.abc import Iterator

import numpy as np

from ....domain.errors import InputError
from ....domain.language import _
from ....domain.notices.voting import VOTES_NOT_ANONYMOUS
from ....domain.text import clean_name
from ....domain.votes import Named, Votes
from ...collector import check_run_count
from ...parsed import ParsedVotes
from ...voting import check_vote_count, usable
from ..cells import is_missing, parse_score, plain
from ..context import Context, at_line, cell_at, condition_columns, read_conditions, require_filled
from ..grid import Column, Groups
from ..layout import Layout
from ..vocabulary import word_of
from .headers import FIRST, SECOND, VOTER, WINNER
from .outcomes import shares_of


def votes_in(layout: Layout, context: Context) -> Iterator[ParsedVotes]:
    check_vote_count(len(layout.table))
    layout = _anonymous_battles(layout, context)
    models, rows = _models(layout), len(layout.table)
    votes = Votes(
        models, shares_of(layout, models), _named(layout.one("item_id"), rows), _named(layout.one(VOTER), rows)
    )
    conditions, benchmarks = condition_columns(layout), layout.one("benchmark")
    groups = Groups.of(rows, benchmarks, *conditions.values())
    check_run_count(groups.count)
    # Spellings of one value, such as `0` and `0.0`, are one part.
    parts: dict[str, tuple[str, dict[str, object], list[int]]] = {}
    for code, row in enumerate(groups.firsts().tolist()):
        with at_line(layout.table.lines[row]):
            its = read_conditions({key: column[row] for key, column in conditions.items()})
        benchmark = clean_name(cell_at(benchmarks, row))
        parts.setdefault(repr((benchmark, its)), (benchmark, its, []))[2].append(code)
    for benchmark, its, codes in parts.values():
        part = votes.take(np.isin(groups.codes, codes)) if len(parts) > 1 else votes
        yield usable(ParsedVotes(part, context.file, benchmark or None, its, ordered=bool(layout.all(WINNER))))


def _anonymous_battles(layout: Layout, context: Context) -> Layout:
    """Chatbot Arena ranks by those alone."""
    flags = next((each for each in layout.table.columns if word_of(each.header) == "anony"), None)
    shown = (
        flags.where(lambda cell: (read := parse_score(cell, ".")) and read.number == 0) if flags else np.empty(0, bool)
    )
    if not shown.any():
        return layout
    context.notices.append(VOTES_NOT_ANONYMOUS(file=context.file.name, count=int(shown.sum())))
    if shown.all():
        raise InputError(_("None of its rows is a verdict on two different models."))
    return layout.take(~shown)


def _models(layout: Layout) -> Named:
    sides = [layout.all(role)[0].map(lambda cell: plain(clean_name(cell))) for role in (FIRST, SECOND)]
    for column in sides:
        require_filled(column, layout)
    both = Named.joined([Named(column.values, column.codes) for column in sides])
    return Named(both.names, both.codes.reshape(2, -1))


def _named(column: Column | None, rows: int) -> Named:
    if column is None:
        return Named.unknown(rows)
    # A pass through a data frame turns 7 into 7.0, and it is still the same prompt.
    changes = {cell: cell[:-2] for cell in column.values if cell.endswith(".0") and cell[:-2].isdigit()}
    changes |= {cell: "" for cell in column.values if len(cell) < 5 and is_missing(cell)}
    column = column.map(lambda cell: changes.get(cell, cell)) if changes else column
    return Named(column.values, column.codes.astype(np.int32, copy=False))
