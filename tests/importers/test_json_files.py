import json
import math

import pytest

from app.domain import limits
from app.domain.errors import InputError, TooLarge
from app.importers.files import HEAD_BYTES, InputFile
from tests.importers.table_files import read_table, refusal

ROWS = [{"a": 1, "text": "한글\u2028"}, {"a": [2, {"b": None}]}, {"a": 3}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def file_of(tmp_path):
    def make(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return InputFile("file.jsonl", tmp_path / "file")

    return make


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.rstrip("\n"),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-be"),
        "\r\n" + LINES.replace("\n", "\r\n \r\n"),
        LINES.replace("\n", ""),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        "\n".join(json.dumps(row, indent=2 if place == 1 else None) for place, row in enumerate(ROWS)),
        b"".join(f"{json.dumps(row)}\n".encode("utf-8-sig") for row in ROWS),
    ],
)
def test_values_are_read_however_they_are_laid_out(file_of, content):
    file = file_of(content)
    assert file.first_value == ROWS[0]
    assert file.has_keys("a", "text")
    assert [value for _line, value in file.json_values()] == ROWS


def test_each_value_comes_with_the_line_that_it_starts_on(file_of):
    assert [line for line, _value in file_of('\n{"a":\n1}\n\n{}\n[\n]{}').json_values()] == [2, 5, 6, 7]


def test_bare_nan_is_read(file_of):
    assert math.isnan(file_of('{"a": NaN}').first_value["a"])


@pytest.mark.parametrize("rest", ['{"a": "cut', '{"a": "cut\n{}\n', "oops\n{}", '{"a": ' + "9" * 5000 + "}"])
def test_a_broken_value_is_refused_with_its_line(file_of, rest):
    with pytest.raises(InputError, match="line 4"):
        list(file_of(LINES + rest).json_values())


def test_deep_nesting_is_refused(file_of):
    with pytest.raises(InputError, match="nested too deeply"):
        file_of("[" * 100_000).document()


@pytest.mark.parametrize("row", [json.dumps({"a": "x" * 500}), json.dumps(list(range(500)), indent=1)])
def test_a_row_past_the_limit_is_refused_but_a_document_of_that_size_is_read(file_of, monkeypatch, row):
    monkeypatch.setattr(limits, "LINE_BYTES", 100)
    assert file_of(row).document() == json.loads(row)
    with pytest.raises(TooLarge, match="line 2"):
        list(file_of("{}\n" + row).json_values())
    monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", 200)
    with pytest.raises(TooLarge, match="line 1"):
        file_of(row).document()


@pytest.mark.parametrize(
    "content", [b"", b"model,score\n", b"2024,0.5\n", b'"model","score"\n', b"\x00\xff" * 9, b"[x]"]
)
def test_other_files_have_no_first_value(file_of, content):
    assert file_of(content).first_value is None


def test_keys_are_found_in_a_cut_file_and_beyond_the_head(file_of):
    assert file_of('{"eval": {"a": 1}, "plan": {"steps": ["cu').opening_keys == {"eval", "plan"}
    long = file_of(json.dumps({"first": "x" * HEAD_BYTES, "last": 1}))
    assert long.has_keys("first", "last")
    assert not long.has_keys("first", "other")


def test_a_document_is_parsed_once_for_recognising_and_reading(file_of):
    file = file_of('{"a": [1]}')
    assert file.first_value is file.document()


@pytest.mark.parametrize(("text", "line"), [('{"date": 1,\n"hash": 2,}', 2), ('// edited\n{"date": 1}', 1)])
def test_json_too_broken_to_recognise_is_skipped_with_its_line(tmp_path, text, line):
    assert f"broken or cut short on line {line}" in refusal(read_table(tmp_path, text, name="results.json"))
