"""Which item each row is about. Rows are never matched by their position."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ....domain.errors import AnswerNeeded, InputError, spelled_out
from ....domain.language import _
from ....domain.notices import Notice
from ....domain.notices.tables import DUPLICATES_DROPPED, IDS_REUSED
from ....domain.text import clean_name
from ...collector import check_item_count, check_repeat_count, fingerprint
from ..cells import is_score
from ..context import Context, at_line, listed, quoted, role_needed, scoped
from ..grid import Codes, Column, Groups, Mask
from ..layout import Layout
from ..roles.guesses import holds
from .scores import RowScores

# Rows that nothing tells apart cannot be paired. Past this share of them, pairing the rest would mislead.
MOST_UNPAIRED = 0.02


@dataclass
class Identified:
    # Its codes sort as its ids do. None where the rows cannot be told apart.
    ids: Column | None
    # Copies of an earlier row.
    copies: Mask | None = None
    # Rows whose id another question has too.
    reused: Mask | None = None

    def notices_for(self, rows: Codes, layout: Layout) -> list[Notice]:
        found = []
        for marked, kind in ((self.copies, DUPLICATES_DROPPED), (self.reused, IDS_REUSED)):
            lines = layout.table.lines[rows[marked[rows]]] if marked is not None else ()
            if len(lines):
                found.append(kind(count=len(lines), lines=listed(list(map(int, lines[:9])))))
        return found


def identify(
    layout: Layout, runs: Groups, scores: list[RowScores], context: Context, benchmark: str | None
) -> Identified:
    ids = _written_ids(layout)
    if ids is None:
        # Rows in groups of one size are more likely the same items under several settings than a benchmark's parts.
        for column in _settings([each for each in layout.all("ignore") if each.header in layout.unused]):
            sizes = runs.split(column).sizes()
            if not holds(column, is_score) and runs.varies(column).all() and sizes.min() == sizes.max() > 2:
                raise _unknown_column(column)
        return Identified(None)
    series = runs.split(layout.one("metric"))
    subject = layout.one("subject")
    if series.split(ids).count == len(layout.table):
        return Identified(ids.sorted())
    if subject is not None and series.split(ids).varies(subject).mean() > MOST_UNPAIRED:
        # Ids start again in each subject.
        ids = _joined(layout, "/", subject, ids)
    attempts = series.split(layout.one("repeat"))
    check_repeat_count(int(np.bincount(series.split(ids).codes).max()))
    same = attempts.split(ids)
    answer = context.options.within(benchmark).get("duplicates")
    if same.count == len(layout.table) or answer == "repeats":
        return Identified(ids.sorted())
    content = [column for column in (*layout.all("question", "target"), subject) if column is not None]
    if answer == "separate" or same.varies(*content).any():
        return _separated(layout, ids, attempts, content, context)
    differing = same.varies(layout.one("response"))
    firsts = same.firsts()[same.codes]
    for each in scores:
        own, first = each.values[:], each.values[firsts]
        differing |= (own != first) & ~(np.isnan(own) & np.isnan(first))
    unused = [column for column in layout.all("ignore") if column.header in layout.unused]
    columns = unused + (layout.all("recorded") if differing.any() else [])
    settings = _settings(columns)
    telling = [each for each in settings if same.split(each).count == len(layout.table)]
    # No one column may do it, where the file crosses several models with several prompts.
    words = [each for each in settings if not holds(each, is_score) and same.varies(each).all()]
    if telling := telling or (words if same.split(*words).count == len(layout.table) else []):
        raise _unknown_column(telling[0])
    if differing.any():
        row = int(np.flatnonzero(differing)[0])
        raise _question(ids[row], layout.table.lines[same.codes == same.codes[row]].tolist(), benchmark)
    return Identified(ids.sorted(), copies=firsts != np.arange(len(firsts)))


def _settings(columns: list[Column]) -> list[Column]:
    return [each for each in columns if len(each.values) <= 20 and max(map(len, each.values)) <= 80]


def _written_ids(layout: Layout) -> Column | None:
    ids = layout.one("item_id")
    if ids is not None and ids.filled:
        check_item_count(len(ids.values))
        if "" in ids.values:
            with at_line(layout.table.lines[~ids.where(bool)][0]):
                raise InputError(_("The column “{column}” is empty. Give each row its item's id.", column=ids.header))
        # A pass through a data frame turns 7 into 7.0, and it is still the same item.
        are_whole = all(re.fullmatch(r"(0|[1-9]\d*)(\.0)?", each) for each in ids.values)
        return ids.map((lambda each: each.removesuffix(".0")) if are_whole else clean_name)
    texts = [column.map(clean_name) for column in layout.all("question") or layout.all("prompt") if column.filled]
    return _joined(layout, "\n", *texts).map(fingerprint) if texts else None


def _joined(layout: Layout, separator: str, *columns: Column) -> Column:
    groups = Groups.of(len(layout.table), *columns)
    firsts = groups.firsts()
    joined = Column.of("", map(separator.join, zip(*(column.cells(firsts) for column in columns), strict=True)))
    return replace(joined, codes=joined.codes[groups.codes])


def _separated(layout: Layout, ids: Column, attempts: Groups, content: list[Column], context: Context) -> Identified:
    """Questions that share an id are told apart by their text or answer, and failing that are left unpaired."""
    reused = np.isin(ids.codes, ids.codes[attempts.split(ids).sizes() > 1])
    # The subject is left out where it can be: only some files of a benchmark have that column.
    marks = [column for column in content if column is not layout.one("subject")]
    alike = attempts.split(ids, *marks).sizes() > 1
    if alike.mean() > MOST_UNPAIRED and alike.sum() > 2:
        return Identified(None)
    cells = ids.cells()
    for row in np.flatnonzero(reused).tolist():
        own = (context.file.source.sha256, row) if alike[row] else ()
        cells[row] += f"#{fingerprint([column[row] for column in marks], *own)[:6]}"
    return Identified(Column.of("", cells).sorted(), reused=reused)


def _unknown_column(column: Column) -> AnswerNeeded:
    message = _(
        "Rows of one item differ in the column “{column}”. Say what it is: a model, variant, condition, run, "
        "step, date, repeat, metric or subject, or to be ignored.",
        column=column.header,
    )
    return role_needed(message, column.header, "ROLE")


def _question(item_id: str, lines: list[int], benchmark: str | None) -> AnswerNeeded:
    option = scoped("duplicates", benchmark)
    message = _(
        "The item “{item}” has different results on lines {lines}, and no column tells them apart. Say "
        "whether they are attempts at one question, or different questions.",
        item=quoted(item_id),
        lines=listed(lines),
    )
    return AnswerNeeded(message, field=option, options=spelled_out(option, "repeats", "separate"))
