"""Tables as other tools and hurried people write them."""

import json

import pytest

from app.domain.metrics import MetricKind
from tests.importers.table_files import codes, question, read_table, refusal, score_of, scores_of

RESULTS = "model,benchmark,score,n\n"


def items(*scores, header="score", model="m"):
    return f"model,benchmark,item_id,{header}\n" + "".join(f"{model},b,q{i},{each}\n" for i, each in enumerate(scores))


def said(prepared, code):
    on_metrics = [each for data in prepared.runs for each in data.run.headline.notices]
    return next(notice.message for notice in [*prepared.notices, *on_metrics] if notice.code == code)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (items("C", "I", "C", "P"), (0.625, 4)),
        (items("P", "F", "P", "P"), (0.75, 4)),
        ('"model"\t"benchmark"\t"score"\t"n"\n"1"\t"m"\t"b"\t0.6\t50\n', (0.6, 50)),
        ("benchmark,b,c\nmodel,,\nm,0.6,\nk,,0.7\n", (0.6, None)),
        ("model,benchmark,passed,failed\nm,b,45,5\n", (0.9, 50)),
        ("model,benchmark,sum,count\nm,b,50,200\n", (0.25, 200)),
        ("model,benchmark,score,max_score\nm,b,45,50\n", (45, None)),
        ("model,benchmark,score,max_score\nm,b,0.5,2\nk,b,0.6,3\n", (0.5, None)),
        (RESULTS + "m,b,**46.4**±0.4,500\n", (0.464, 500)),
        (RESULTS + "m,b,\\textbf{46.4} ↑,500\n", (0.464, 500)),
        (RESULTS + "m,b,46,50\n", (0.46, 50)),
        ("model,benchmark,score,n,direction\nm,b,1.5,50,lower\n", (1.5, 50)),
        ("model,benchmark,item_id,score,reasoning\nm,b,1,1,it is so\nm,b,2,0,I think not\n", (0.5, 2)),
    ],
)
def test_a_table_gives_the_score_that_its_writer_meant(tmp_path, table, expected):
    assert scores_of(read_table(tmp_path, table))["m", "b"] == expected


def test_pandas_default_json_is_read_by_its_columns(tmp_path):
    frame = {"model": {"0": "m", "1": "k"}, "benchmark": {"0": "b", "1": "b"}, "score": {"0": 0.5, "1": 0.6}}
    prepared = read_table(tmp_path, json.dumps(frame), name="frame.json")
    assert scores_of(prepared) == {("m", "b"): (0.5, None), ("k", "b"): (0.6, None)}


def test_numbered_columns_of_zeros_and_ones_are_items(tmp_path):
    prepared = read_table(tmp_path, "model,q1,q2,q3\nm,1,0,1\nk,0,,1\n", "benchmark=b")
    assert scores_of(prepared) == {("m", "b"): (0.666666667, 3), ("k", "b"): (0.5, 2)}
    assert prepared.runs[0].items.ids == ["q1", "q2", "q3"]


def test_rows_of_n_and_of_standard_errors_are_no_metrics(tmp_path):
    run = read_table(tmp_path, "metric,gpt-4o,llama\nacc,0.9,0.8\nacc_stderr,0.03,0.04\nn,100,100\n", "benchmark=b")
    [metric] = run.runs[0].run.metrics
    assert (metric.reported.value, metric.reported.stderr, metric.reported.n) == (0.9, 0.03, 100)


@pytest.mark.parametrize(("ids", "expected"), [(["1.0", "2.0"], ["1", "2"]), (["1.0", "1.1"], ["1.0", "1.1"])])
def test_whole_ids_that_a_data_frame_made_floats_are_the_same_items(tmp_path, ids, expected):
    table = "model,benchmark,item_id,score\n" + "".join(f"m,b,{each},1\n" for each in ids)
    assert read_table(tmp_path, table).runs[0].items.ids == expected


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("m,Total,0.5,10\n", {("m", "Total")}),
        ("m,b,0.5,10\nm,Total,0.1,10\n", {("m", "b"), ("m", "Total")}),
        ("m,b,0.5,10\nm,c,0.7,10\nm,Total,0.6,20\n", {("m", "b"), ("m", "c")}),
        ("m,b,0.5,10\nensemble-mean,b,0.5,10\nMean,b,0.5,10\n", {("m", "b"), ("ensemble-mean", "b")}),
    ],
)
def test_a_row_is_left_out_as_an_average_only_if_it_could_be_one(tmp_path, rows, kept):
    assert set(scores_of(read_table(tmp_path, RESULTS + rows))) == kept


@pytest.mark.parametrize(("first", "second"), [(0.5, -0.2), (0.5, 1.5), (50, 150), (40, 45), (0, 920)])
def test_a_score_beside_an_n_that_cannot_be_a_proportion_is_asked_about_by_its_line(tmp_path, first, second):
    n = 1000 if second == 920 else 50
    table = f"{RESULTS}m,b,{first},{n}\nk,b,{second},{n}\n"
    asked = question(read_table(tmp_path, table))
    assert asked.message.startswith("Line 3")
    assert scores_of(read_table(tmp_path, table, f"{asked.option}=graded"))["k", "b"] == (second, n)


@pytest.mark.parametrize(
    ("table", "answers"),
    [
        (items(1, 6, 3), ["range=1..5"]),
        (items(10, 150, 50), ["scale=100"]),
        (items("10%", "150%"), []),
        (items(1, -1, 0, header="accuracy"), []),
        (items(1, 200, 0, header="accuracy"), []),
        (RESULTS + "m,b,4,10\nk,b,6,10\n", ["range=1..5"]),
    ],
)
def test_a_score_outside_its_range_is_refused_by_its_line(tmp_path, table, answers):
    assert "Line 3: The score" in refusal(read_table(tmp_path, table, *answers))


@pytest.mark.parametrize(
    ("table", "code", "words"),
    [
        (items(1, -1, 0, 1), "stray_scores", "lines 3"),
        (RESULTS + "m,b,0.5,10\nk,b,0.5,10\nm,b,0.6,10\n", "scores_conflict", "2, 4"),
        (RESULTS + "m,b,0.5,10\nk,b,,10\n", "rows_without_score", "lines 3"),
        ("model,benchmark,score,shots,setup\nm,b,0.5,5,x\nk,b,0.6,5,y\n", "columns_differ", "setup"),
        ("Model,MMLU,BBH\nm,about 45,50\n", "columns_unused", "MMLU"),
    ],
)
def test_what_may_be_a_slip_gets_a_notice_with_its_place(tmp_path, table, code, words):
    assert words in said(read_table(tmp_path, table), code)


def test_an_item_rated_out_of_five_keeps_a_stated_range(tmp_path):
    assert score_of(read_table(tmp_path, items("4/5", "3/5"), "range=1..5").runs[0]) == (3.5, 2)


def test_successes_are_a_proportion_whoever_judged_them(tmp_path):
    [data] = read_table(tmp_path, "model,benchmark,successes,n,judge\nm,b,45,50,gpt-4o\n").runs
    assert data.run.headline.kind is MetricKind.PROPORTION


def test_scores_on_different_subjects_are_different_benchmarks(tmp_path):
    prepared = read_table(tmp_path, "model,benchmark,subject,score\nm,b,law,0.5\nk,b,art,0.6\nk,b,all,0.7\n")
    assert set(scores_of(prepared)) == {("m", "b/law"), ("k", "b/art"), ("k", "b")}


def test_a_run_whose_pass_rates_happen_to_be_whole_has_the_conditions_of_the_others(tmp_path):
    table = items(0.7, 0.2, header="pass1") + items(1, 0, header="pass1", model="k").partition("\n")[2]
    assert [data.run.conditions for data in read_table(tmp_path, table).runs] == [{}, {}]


def test_a_note_that_tells_two_results_of_an_item_apart_is_asked_about(tmp_path):
    table = "model,note,benchmark,item_id,score\nm,v1,b,q,1\nm,v2,b,q,0\n"
    assert question(read_table(tmp_path, table)).option == "column.note"
    assert len(read_table(tmp_path, table, "column.note=run").runs) == 2


def test_whole_sentences_are_not_marked_against_short_answers(tmp_path):
    table = "model,id,answer,prediction\nm,1,Paris,The answer is Paris.\nm,2,Rome,I think it is Rome\n"
    assert "cannot be compared" in refusal(read_table(tmp_path, table, "benchmark=b"))
    wrong = read_table(tmp_path, "model,id,answer,prediction\nm,1,Paris,Lyon\nm,2,Rome,Milan\n", "benchmark=b")
    assert (scores_of(wrong), codes(wrong)) == ({("m", "b"): (0, 2)}, set())


def test_a_pointer_to_a_large_file_is_named_as_one(tmp_path):
    assert "git lfs pull" in refusal(read_table(tmp_path, "version https://git-lfs.github.com/spec/v1\nsize 9\n"))
