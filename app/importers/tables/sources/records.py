"""JSON Lines, a JSON array or a JSON object, with an object for each row."""

import json
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any

import numpy as np

from ....domain.errors import AnswerNeeded, InputError, spelled_out
from ....domain.language import _
from ....domain.text import clean_name, storable
from ...files import InputFile
from ..context import quoted
from ..grid import Column, Table, check_size
from ..headings import models_over_benchmarks
from ..vocabulary import role_of
from ..votes.headers import names_votes
from .json_shapes import are_results, names_a_score, rows_in

ALL_LISTS = "all"
ROWS_AT_ONCE = 1000
_LINES = (".jsonl", ".ndjson")


def holds_records(file: InputFile) -> bool:
    if document := _lone_object(file):
        return bool(rows_in(document))
    if isinstance(rows := file.first_value, list):
        return bool(rows) and isinstance(rows[0], dict) and (are_results(rows[0]) or names_votes(rows[0]))
    keys = file.opening_keys
    if names_votes(keys):
        return True
    if file.path.suffix.lower() in _LINES:
        return any(map(role_of, keys))
    return any(map(names_a_score, keys)) and are_results(dict.fromkeys(keys))


def read_records(file: InputFile, wanted: str | None) -> list[Table]:
    """Of several lists that are not each a model's or a benchmark's, `wanted` names the one to read."""
    if not (document := _lone_object(file)):
        return [table_of(_records(file))]
    found = rows_in(document)
    if wanted in found:
        return [table_of(enumerate(found[wanted], start=1))]
    keys = [key for key in found if key]
    if len(keys) > 1 and abs(models_over_benchmarks(keys)) < 0.5 and wanted != ALL_LISTS:
        message = _(
            "It has several lists of results: {names}. Name one, or answer “{every}” if each is of another model "
            "or benchmark.",
            names=", ".join(map(quoted, keys[:20])),
            every=ALL_LISTS,
        )
        raise AnswerNeeded(message, field="sheet", options=spelled_out("sheet", "NAME", ALL_LISTS))
    return [replace(table_of(enumerate(rows, start=1)), sheet=key) for key, rows in found.items()]


def _lone_object(file: InputFile) -> dict[str, Any] | None:
    value = file.first_value if file.path.suffix.lower() not in _LINES else None
    return value if isinstance(value, dict) and file.is_one_value else None


def table_of(records: Iterable[tuple[int, dict[str, Any]]]) -> Table:
    # The empty cell has code 0 in every column, so a key that a row lacks needs no work.
    spellings: dict[str, dict[str, int]] = {}
    codes: dict[str, array[int]] = {}
    lines, remaining = array("i"), iter(records)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        rows = _flattened([record for _line, record in batch])
        keys = dict.fromkeys(chain.from_iterable(rows))
        check_size(len(lines) + len(rows), len(codes.keys() | keys.keys()))
        for key in keys:
            seen, column = spellings.setdefault(key, {"": 0}), codes.setdefault(key, array("i"))
            cells = _spelled([row.get(key) for row in rows])
            seen.update(
                zip([cell for cell in dict.fromkeys(cells) if cell not in seen], count(len(seen)), strict=False)
            )
            column.extend([0] * (len(lines) - len(column)))
            column.extend(map(seen.__getitem__, cells))
        lines.extend(line for line, _record in batch)
    columns = [
        Column(clean_name(key), list(spellings[key]), np.pad(np.array(column), (0, len(lines) - len(column))))
        for key, column in codes.items()
    ]
    columns = [column if all(map(str.isprintable, column.values)) else column.map(storable) for column in columns]
    table = Table(columns, np.array(lines), decimal_mark=".")
    return table.take(np.arange(len(table)))


def _records(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """An array's rows are numbered by their place in it."""
    for line, value in file.json_values():
        for number, record in enumerate(value, start=1) if isinstance(value, list) else [(line, value)]:
            if not isinstance(record, dict):
                raise InputError(_("Row {line} is not a JSON object. Give each row as one object.", line=number))
            yield number, record


def _flattened(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if dict not in map(type, chain.from_iterable(map(dict.values, records))):
        return records
    rows: list[dict[str, Any]] = [{} for _record in records]
    for row, record in zip(rows, records, strict=True):
        for key, value in record.items():
            cells = {f"{key}.{inner}": each for inner, each in value.items()} if type(value) is dict else {key: value}
            for name, cell in cells.items():
                row.setdefault(name, cell)
    return rows


def _spelled(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return list(map(repr, values))
    return values if kinds == {str} else [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return repr(value) if type(value) in (int, float) else json.dumps(value, ensure_ascii=False)
