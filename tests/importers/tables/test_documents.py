"""Model cards, pasted text and workbooks."""

import io
import zipfile

import openpyxl
import pytest

from app.domain import limits
from app.domain.errors import TooLarge
from tests.importers.table_files import codes, question, read_table, refusal, score_of, scores_of

CARD = """# A made-up model

| Model | Layers | Heads |
|---|---|---|
| haneul-7b | 32 | 16 |

```
| Model | MMLU |
|---|---|
| in-a-code-block | 99.9 |
```

## Results

<table>
  <tr><td><b>Category</b></td><td>Benchmark</td><td># Shots</td><td>haneul-7b</td><td>bada-13b</td></tr>
  <tr><td colspan="5">Knowledge</td></tr>

  <tr><td rowspan="2">General</td><td>MMLU (Acc.)</td><td>5</td><td>68.5</td><td>69.4<sup>†</sup></td></tr>
  <tr><td><a href="https://example.org">DROP</a> (F1)</td><td>3</td><td><u>65.3</u></td><td>&ndash;</td></tr>
</table>

† as its makers report it
"""
PRINTED = """hf (pretrained=example/haneul-7b), limit: None, batch_size: 8
|  Tasks  |Version|Filter|n-shot| Metric |   |Value |   |Stderr|
|---------|------:|------|-----:|--------|---|-----:|---|-----:|
|hellaswag|      1|none  |     0|acc     |↑  |0.2839|±  |0.0045|
|         |       |none  |     0|acc_norm|↑  |0.3033|±  |0.0046|
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_model_card_gives_its_results_and_not_its_other_tables(tmp_path):
    prepared = read_table(tmp_path, CARD, name="README.md")
    runs = [(data.run, score_of(data)[0]) for data in prepared.runs]
    assert [(run.model, run.benchmark, run.headline.name, run.conditions["shots"], mean) for run, mean in runs] == [
        ("haneul-7b", "MMLU", "acc", 5, 0.685),
        ("bada-13b", "MMLU", "acc", 5, 0.694),
        ("haneul-7b", "DROP", "f1", 3, 0.653),
    ]
    assert "† as its makers report it" in runs[1][0].headline.notices[0].message
    assert "table_skipped" in codes(prepared)


def test_a_fault_in_a_markdown_table_names_its_line(tmp_path):
    text = "# Title\n\n| model | benchmark | score |\n|-|-|-|\n| m | b | 0.5 |\n| k | b | oops |\n"
    assert "Line 6" in refusal(read_table(tmp_path, text, name="card.md"))


def test_a_document_with_too_many_cells_is_refused(tmp_path):
    with pytest.raises(TooLarge, match="table cells"):
        read_table(tmp_path, "|a|b|\n|-|-|\n" + "|1|2|\n" * limits.DOCUMENT_CELLS, name="card.md")


def test_the_table_that_lm_eval_prints_can_be_pasted(tmp_path):
    [data] = read_table(tmp_path, PRINTED, name="pasted.txt").runs
    assert (data.run.model, data.run.benchmark) == ("example/haneul-7b", "hellaswag")
    found = [(metric.name, metric.reported.value, metric.reported.stderr) for metric in data.run.metrics]
    assert found == [("acc", 0.2839, 0.0045), ("acc_norm", 0.3033, 0.0046)]


def test_pasted_cells_never_take_a_name_from_their_file(tmp_path):
    assert question(read_table(tmp_path, "model\tid\tscore\nm\t1\t1\n", name="pasted.txt")).option == "benchmark"


def test_columns_lined_up_with_spaces_must_be_complete(tmp_path):
    text = "Model     MMLU  BBH\nllama 7b  45.3  30.0\n"
    assert scores_of(read_table(tmp_path, text, name="pasted.txt"))["llama 7b", "BBH"] == (0.3, None)
    assert "Line 3 lacks a cell" in refusal(read_table(tmp_path, text + "qwen 7b         31.0\n", name="pasted.txt"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "# No table here\n"),
        ("run.log", "model,score\nm,1\n"),
        ("notes.txt", "We ran it on Monday, and again later.\n"),
        ("config.json", '{"model": "m", "task": "b", "lr": 0.1}'),
    ],
)
def test_other_files_of_a_results_folder_are_not_tables(tmp_path, name, text):
    assert "not a results file" in refusal(read_table(tmp_path, text, name=name))


@pytest.mark.parametrize("model", ["Taë Vüfü", "溉帘涣堡", "Тали Тодилу", "Budi ✅"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, model):
    assert scores_of(read_table(tmp_path, f"Model,MMLU\n{model},57.0 ± 0.5\n")) == {(model, "MMLU"): (0.57, None)}


def test_a_stated_encoding_is_used(tmp_path):
    content = "model,benchmark,score\nТали,b,0.5\n".encode("cp1251")
    assert scores_of(read_table(tmp_path, content, "encoding=cp1251")) == {("Тали", "b"): (0.5, None)}
    assert question(read_table(tmp_path, content, "encoding=utf-8")).option == "encoding"
    assert question(read_table(tmp_path, content, "encoding=hex")).option == "encoding"


def test_each_visible_sheet_is_read_unless_one_is_chosen(tmp_path):
    head = ["model", "id", "score"]
    book = workbook(Law=[head, ["m", 1, True], ["m", 2, False]], Art=[head, ["m", 1, 1]], Old=[head, ["m", 1, 0]])
    book["Old"].sheet_state = "hidden"
    prepared = read_table(tmp_path, saved(book), name="book.xlsx")
    assert scores_of(prepared) == {("m", "Law"): (0.5, 2), ("m", "Art"): (1, 1)}
    assert prepared.runs[0].items.ids == ["1", "2"]
    assert scores_of(read_table(tmp_path, saved(book), "sheet=old", name="book.xlsx")) == {("m", "Old"): (0, 1)}
    assert question(read_table(tmp_path, saved(book), "sheet=New", name="book.xlsx")).option == "sheet"


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = workbook(Sheet=[["model", "benchmark", "shots", "score"], ["m", "a", 5, 0.5], [None, "b", None, 0.25]])
    book["Sheet"].merge_cells("C2:C3")
    runs = read_table(tmp_path, saved(book), name="book.xlsx").runs
    assert [(data.run.model, data.run.conditions) for data in runs] == [("m", {"shots": 5})] * 2


def test_a_sheet_with_one_far_cell_is_refused_before_it_is_loaded(tmp_path):
    book = workbook(Sheet=[["model", "score"]])
    book["Sheet"]["XFD1048576"] = 1
    with pytest.raises(TooLarge, match="sheet can span"):
        read_table(tmp_path, saved(book), name="book.xlsx")


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100_000)
    content = io.BytesIO(saved(workbook(Sheet=[["model", "score"]])))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", " " * 200_000)
    with pytest.raises(TooLarge, match="workbook can unpack"):
        read_table(tmp_path, content.getvalue(), name="book.xlsx")
