"""Large CSV files and Parquet. Importing polars is slow, so this module is loaded only when one is met."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ....domain.errors import InputError
from ....domain.language import _
from ..grid import Codes, Column, Table, check_size

PIECE_CHARACTERS = 32 * 1024**2
# A column with no more, such as one of passes and failures, takes a byte for each cell.
FEW_VALUES = 100
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def read_rows(text: str, separator: str, names: Sequence[str], first_line: int) -> Table | None:
    """Every cell stays text: inferred types would merge the ids 007 and 7."""
    check_size(1, len(names))
    schema = {str(place): pl.Categorical(pl.Categories.random()) for place in range(len(names))}
    growing, rows = [_GrowingColumn() for _name in names], 0
    for number, piece in enumerate(_pieces(text, first_line)):
        # A whole row comes first, since polars treats the start of a text unlike its middle.
        opening = separator.join("x" * len(names)) + "\n" if number else ""
        try:
            frame = pl.read_csv(
                (opening + piece).encode("utf-8", "replace"),
                has_header=False,
                separator=separator,
                schema=schema,
                empty_string_is_null=False,
            ).slice(bool(opening))
        except _UNREADABLE:
            return None
        rows += frame.height
        check_size(rows, len(names))
        for each, series in zip(growing, frame, strict=True):
            each.add(series)
    if not rows:
        return None
    columns = [column.finished(name) for name, column in zip(names, growing, strict=True)]
    lines = np.arange(first_line, first_line + rows, dtype=np.int32)
    for column in columns:
        breaks = np.array([value.count("\n") for value in column.values], dtype=np.int32)
        if breaks.any():
            lines[1:] += np.cumsum(breaks[column.codes[:-1]], dtype=np.int32)
    return Table(columns, lines)


def _pieces(text: str, first_line: int) -> Iterator[str]:
    """Of whole rows, so that polars never holds the table twice. After an odd number of quotes, a cell goes on."""
    start = 0
    for _line in range(1, first_line):
        start = text.find("\n", start) + 1 or len(text)
    while start < len(text):
        end = text.find("\n", start + PIECE_CHARACTERS) + 1 or len(text)
        quotes = text.count('"', start, end)
        while quotes % 2 and end < len(text):
            further = text.find("\n", text.find('"', end) + 1 or len(text)) + 1 or len(text)
            quotes, end = quotes + text.count('"', end, further), further
        yield text[start:end]
        start = end


def read_parquet(location: Path) -> Table:
    try:
        scan = pl.scan_parquet(location, glob=False, hive_partitioning=False)
        check_size(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.collect()
        columns = [_column(series.name, _as_text(series)) for series in _flattened(frame)]
    except _UNREADABLE as error:
        raise InputError(_("This Parquet file is damaged or cut short. Write it again.")) from error
    return Table(columns, np.arange(1, frame.height + 1), decimal_mark=".")


def _flattened(frame: pl.DataFrame) -> list[pl.Series]:
    flat = []
    for series in frame:
        fields = series.struct.unnest() if series.dtype == pl.Struct else None
        flat += [series] if fields is None else [each.alias(f"{series.name}.{each.name}") for each in fields]
    return flat


def _as_text(series: pl.Series) -> pl.Series:
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Duration):
        cells = [
            None if each is None else json.dumps(each, ensure_ascii=False, default=str) for each in series.to_list()
        ]
        series = pl.Series(cells, dtype=pl.String)
    return series.cast(pl.String).fill_null("").cast(pl.Categorical(pl.Categories.random()))


def _column(name: str, series: pl.Series) -> Column:
    column = _GrowingColumn()
    column.add(series)
    return column.finished(name)


class _GrowingColumn:
    """From pieces that share their categories."""

    def __init__(self) -> None:
        self._values: list[str] = []
        # Of each category among the values, or −1.
        self._places = np.zeros(0, dtype=np.int32)
        self._codes: list[Codes] = []

    def add(self, series: pl.Series) -> None:
        series = series.fill_null("") if series.has_nulls() else series
        distinct = series.unique(maintain_order=True)
        physical = distinct.to_physical().to_numpy()
        missing = max(0, int(physical.max(initial=0)) + 1 - len(self._places))
        self._places = np.concatenate([self._places, np.full(missing, -1, dtype=np.int32)])
        is_new = self._places[physical] < 0
        self._places[physical[is_new]] = len(self._values) + np.arange(np.count_nonzero(is_new))
        self._values += distinct.filter(is_new).to_list()
        places = self._places.astype(np.int8) if len(self._values) <= FEW_VALUES else self._places
        self._codes.append(places[series.to_physical().to_numpy()])

    def finished(self, name: str) -> Column:
        codes, self._codes = np.concatenate(self._codes), []
        return Column(name, self._values, codes)
