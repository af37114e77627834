"""Find the table among rows of cells: below its titles, above its footnotes, perhaps under a header of two rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

import numpy as np

from ....domain.errors import InputError
from ....domain.language import _
from ....domain.text import clean_name, unguarded
from ..cells import is_missing, is_number, is_score, plain
from ..grid import Column, Mask, Table, check_size, tidy
from ..headings import read_heading
from ..vocabulary import role_of
from ..votes.headers import names_votes

# A line number and its cells.
Row = tuple[int, Sequence[str]]

HEAD_ROWS = 60
_MOST_SECTIONS = 1000
_FRACTIONAL = re.compile(r"^\d+([.,]\d+%?|%)$")
# Spaces in a prompt move scores.
_VERBATIM = ("prompt_template", "scorer")
_MODEL_SIZE = re.compile(r"\d+(\.\d+)? ?[BM]", re.IGNORECASE)
_FENCE = re.compile(r"```\w*")
_UNIT = re.compile(r"[(\[]?(%|units?|points?|pts|count|-|점|개)[)\]]?", re.IGNORECASE)
_NOTE = re.compile(r"(notes?|sources?|주|참고|출처|비고)\s*[:)]|[#*†‡]+\s|[*†‡](?!.*\*$)|※", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    names: list[str]
    titles: list[str]
    # The place, among the rows, of the first one below the header.
    end: int


def find_header(rows: Sequence[Row]) -> Header | None:
    head = [[tidy(cell) for cell in cells] for _line, cells in rows[:HEAD_ROWS]]
    # Votes have no numbers by which to tell a header of two rows from the first vote.
    if (place := next((place for place, row in enumerate(head) if names_votes(row)), None)) is not None:
        titles = [_as_text(row) for row in head[:place] if any(row)]
        return Header([plain(clean_name(name)) for name in head[place]], titles, place + 1)
    place = _header_place(head)
    if place is None:
        return None
    names, start, end = head[place], place, place + 1
    if end < len(head) and _gives_units(head[end]):
        units = zip_longest(names, head[end][: len(names)], fillvalue="")
        names, end = [f"{name} (%)" if "%" in unit else name for name, unit in units], end + 1
    elif end < len(head) and _continues(names, head[end]):
        names, end = _stacked(names, head[end]), end + 1
    elif place and _starts_above(head[place - 1], names):
        names, start = _stacked(head[place - 1], names), place - 1
    if end < len(head) and _names_the_rows(names, head[end]):
        names, end = [head[end][0], *names[1:]], end + 1
    return Header([plain(clean_name(name)) for name in names], [_as_text(row) for row in head[:start] if any(row)], end)


def tables_in(rows: Sequence[Row]) -> Iterator[Table]:
    """One table, or several where a new header follows an empty row."""
    for start, end in pairwise([0, *_later_starts(rows), len(rows)]):
        part = [row for row in rows[start:end] if any(map(str.strip, row[1]))]
        header = find_header(part)
        if header is not None:
            yield _table(header, part[header.end :])


def trimmed(table: Table) -> Table:
    """Without empty rows, notes, repeats of the header and empty unnamed columns."""
    columns = [each.map(_verbatim) if role_of(each.header) in _VERBATIM else each.tidied() for each in table.columns]
    columns = [
        column if column.header else replace(column, header=f"#{place}")
        for place, column in enumerate(columns, start=1)
        if column.header or column.filled
    ]
    table = replace(table, columns=columns)
    if not columns:
        return replace(table, lines=table.lines[:0])
    filled = sum((column.where(bool) for column in columns), np.zeros(len(table), dtype=np.uint16))
    dropped = np.ones(len(table), dtype=np.bool_)
    for column in columns:
        if not column.header.startswith("#") and dropped.any():
            dropped &= column.map(plain).where(column.header.__eq__)
    dropped |= (filled == 0) | ((filled == 1) & columns[0].where(_FENCE.fullmatch))
    # Beside an empty score a lone word may be an item's id, but a sentence is a note.
    alone = (filled == 1) & columns[0].where(lambda cell: cell.count(" ") >= (1 if len(columns) > 2 else 3))
    alone &= role_of(columns[0].header) not in ("question", "prompt")
    footnotes = []
    for row in np.flatnonzero(alone | columns[0].where(_NOTE.match)).tolist():
        cells = [column[row] for column in columns]
        if not any(map(is_score, cells[1:])) and (alone[row] or filled[row] < len(columns) or row == len(table) - 1):
            dropped[row] = True
            footnotes.append(_as_text(cells))
    sections = _sections(columns, (filled == 1) & ~columns[0].where(_FENCE.fullmatch))
    table = replace(table, footnotes=[*footnotes, *table.footnotes], sections=sections)
    return table.take(~dropped) if dropped.any() else table


def _sections(columns: Sequence[Column], is_lone: Mask) -> Column | None:
    lone = np.flatnonzero(is_lone)[:_MOST_SECTIONS].tolist()
    texts = {row: plain(_as_text([column[row] for column in columns])) for row in lone}
    titles = {row: text for row, text in texts.items() if not (is_missing(text) or is_score(text) or _NOTE.match(text))}
    if not titles:
        return None
    above = np.searchsorted(list(titles), np.arange(len(is_lone)), side="right")
    return Column.of("", ["", *titles.values()]).take(above)


def _table(header: Header, body: Sequence[Row]) -> Table:
    width = len(header.names)
    check_size(len(body), width)
    rows, footnotes = [], []
    for line, cells in body:
        if len(cells) <= width or not any(map(str.strip, cells[width:])):
            rows.append((line, cells))
        elif _NOTE.match(cells[0].strip()):
            footnotes.append(_as_text(cells))
        else:
            message = _(
                "Line {line} has {found} cells, but the header has {expected}. "
                "Put double quotes around any cell that holds the separator, such as 1,000.",
                line=line,
                found=len(cells),
                expected=width,
            )
            raise InputError(message)
    columns = [
        Column.of(name, (cells[place] if place < len(cells) else "" for _line, cells in rows))
        for place, name in enumerate(header.names)
    ]
    named = max(place for place, name in enumerate(header.names, start=1) if name)
    short = [line for line, cells in rows if len(cells) < named]
    lines = np.array([line for line, _cells in rows], dtype=np.int64)
    return trimmed(Table(columns, lines, header.titles, footnotes, short))


def _header_place(head: Sequence[Sequence[str]]) -> int | None:
    """Of the rows above the first numbers, the one with the most header words; failing that, the fullest."""
    counts = Counter(len(set(filter(None, row))) for row in head if len(set(filter(None, row))) > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)
    best: tuple[tuple[int, int], int] | None = None
    for place, row in enumerate(head):
        distinct = set(filter(None, row))
        words = sum(role_of(cell[:80]) is not None for cell in distinct)
        is_title = len(distinct) < 2 and usual > 1 and (len(row) < 2 or bool(row[0]) or usual > 2)
        if not distinct or is_title or _NOTE.match(row[0]):
            continue
        has_numbers = any(map(is_number, distinct))
        if has_numbers and best is not None and len(distinct) >= min(usual, best[0][1]):
            break
        if has_numbers and (len(distinct) < usual or (not words and any(map(_FRACTIONAL.search, row[1:])))):
            continue
        merit = (words if 2 * len(distinct) > usual else 0, len(distinct))
        if best is None or merit > best[0]:
            best = (merit, place)
    return best[1] if best else None


def _names_the_rows(names: Sequence[str], row: Sequence[str]) -> bool:
    """Under a pivoted header, pandas gives the index's name a row of its own."""
    is_alone = len(names) > 1 and bool(row) and not any(row[1:])
    return is_alone and role_of(row[0]) in ("model", "benchmark") and role_of(names[0]) != role_of(row[0])


def _gives_units(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell]
    return not row[0] and all(map(_UNIT.fullmatch, filled))


def _continues(names: Sequence[str], row: Sequence[str]) -> bool:
    """A header's second row names no model or benchmark of its own, and has no scores."""
    below = [cell for cell in row[1:] if not is_missing(cell)]
    is_wide = sum(role_of(name) is None for name in names) > 1
    naming = [pair for place, pair in enumerate(zip(names, row, strict=False)) if not place or role_of(pair[0])]
    names_nothing = all(cell in ("", name) for name, cell in naming)
    return is_wide and names_nothing and row != names and bool(below) and not any(map(is_score, below))


def _starts_above(upper: Sequence[str], names: Sequence[str]) -> bool:
    """The row above is no title where the names cannot stand alone: they repeat, or are shots, metrics or sizes."""
    filled = [name for name in names if name]
    if not any(upper[1:]) or len(set(filled)) < len(filled) or not names[0]:
        return any(upper[1:])
    first = next(place for place, cell in enumerate(upper) if place and cell)
    below = [name for name in names[first:] if name]
    is_corner = not upper[0] or role_of(upper[0]) in ("model", "benchmark")
    return is_corner and len(below) > 1 and "benchmark" not in map(role_of, names[1:]) and not any(map(_is_name, below))


def _is_name(heading: str) -> bool:
    return bool(read_heading(heading).name) and not _MODEL_SIZE.fullmatch(heading)


def _stacked(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    names, group = [], ""
    for place in range(max(len(upper), len(lower))):
        top, bottom = (row[place] if place < len(row) else "" for row in (upper, lower))
        # A merged cell has its text in the first of its columns.
        group = top or (group if bottom else "")
        is_name = _is_name(bottom) and lower.count(bottom) == 1
        names.append(group if bottom in ("", group) else bottom if is_name or not group else f"{group} ({bottom})")
    return names


def _later_starts(rows: Sequence[Row]) -> Iterator[int]:
    after_gap, has_scores = None, False
    for place, (_line, cells) in enumerate(rows):
        filled = [cell for cell in map(str.strip, cells) if cell] if after_gap is not None or not has_scores else None
        if not any(map(str.strip, cells)):
            after_gap = place
        elif filled and len(filled) > 1:
            # The headers “N” and “pass” are also ways to write a score.
            is_header = role_of(filled[0]) in ("model", "benchmark") and all(map(role_of, filter(is_score, filled)))
            if after_gap is not None and has_scores and is_header:
                yield after_gap
            after_gap, has_scores = None, not is_header and any(map(is_score, filled))


def _verbatim(cell: str) -> str:
    return unguarded(cell) if cell.strip() else ""


def _as_text(cells: Sequence[str]) -> str:
    return clean_name(" ".join(dict.fromkeys(cells)))
