"""A long file is read in pieces, and their edges leave no trace."""

import csv
import io
import json
from random import Random

import pytest

from app.domain.errors import InputError
from app.importers import json_text
from app.importers.tables.sources import bulk, records

CELLS = ["", "0", "1", "two\nlines", 'a "quote"', "a,b", "\n", "한글", *map(str, range(200))]


@pytest.mark.parametrize("piece", [1, 7, 100, 10**6])
def test_a_csv_file_in_pieces_is_what_the_csv_module_reads(monkeypatch, piece):
    monkeypatch.setattr(bulk, "PIECE_CHARACTERS", piece)
    random, out = Random(piece), io.StringIO()
    rows = [[random.choice(CELLS[:8]), random.choice(CELLS), str(row)] for row in range(200)]
    csv.writer(out).writerows([["A title"], ["a", "b", "c"], *rows])
    table = bulk.read_rows(out.getvalue(), ",", "abc", first_line=3)
    assert [list(row) for row in zip(*(column.cells() for column in table.columns), strict=True)] == rows
    breaks = [1 + "".join(row).count("\n") for row in rows]
    assert table.lines.tolist() == [3 + sum(breaks[:place]) for place in range(200)]


@pytest.mark.parametrize("batch", [1, 30, 10**6])
def test_json_values_keep_their_lines_however_they_are_batched(monkeypatch, batch):
    monkeypatch.setattr(json_text, "_BATCH_CHARACTERS", batch)
    text = '{"a": 1}\n{"a": 2}\n{"a": NaN}\n\n{"a":\n4}\n{"a": "\\ud83d"} {"a": 6}\n{"a": 7}\n{"a": 8}\n'
    found = [(line, str(value["a"])) for line, value in json_text.values_in(io.StringIO(text), "a", len(text))]
    assert found == [(1, "1"), (2, "2"), (3, "nan"), (5, "4"), (7, "\ud83d"), (7, "6"), (8, "7"), (9, "8")]
    with pytest.raises(InputError, match="line 10"):
        list(json_text.values_in(io.StringIO(text + '{"a": 9},\n{"a": 10}\n'), "a", 2 * len(text)))


def test_keys_may_come_and_go_between_batches_of_records(monkeypatch):
    monkeypatch.setattr(records, "ROWS_AT_ONCE", 2)
    lines = '{"a": 1}|{"a": 1.0}|{"b": {"c": "x"}}|{"a": true, "b.c": null}|{"a": "1"}|{"a": [1]}|{"d": 2}'
    table = records.table_of(enumerate(map(json.loads, lines.split("|")), start=1))
    assert {column.header: column.cells() for column in table.columns} == {
        "a": ["1", "1.0", "", "true", "1", "[1]", ""],
        "b.c": ["", "", "x", "", "", "", ""],
        "d": [*[""] * 6, "2"],
    }
