import numpy as np
import pytest

from app.domain import limits
from app.domain.errors import TooLarge
from app.importers.tables.sources import bulk, delimited
from tests.importers.table_files import codes, question, read_table, refusal, score_of, scores_of

HEAD = "model,benchmark,item_id,score\n"


@pytest.fixture(params=["row by row", "in bulk", "in pieces"], autouse=True)
def either_reader(request, monkeypatch):
    if request.param != "row by row":
        monkeypatch.setattr(delimited, "BULK_CHARACTERS", 0)
    if request.param == "in pieces":
        monkeypatch.setattr(bulk, "PIECE_CHARACTERS", 200)


def by_id(data, metric="score"):
    return {item: row.tolist() for item, row in zip(data.items.ids, data.scores[metric].rows(), strict=True)}


def test_runs_are_matched_by_id_and_share_one_sorted_item_set(tmp_path):
    first, second = read_table(tmp_path, HEAD + "m,b,7,1\nm,b,007,0\nm,b,가,1\nk,b,가,0\nk,b,7,0\nk,b,007,1\n").runs
    assert first.items is second.items
    assert first.items.ids == ["007", "7", "가"]
    assert by_id(second) == {"007": [1], "7": [0], "가": [0]}


def test_rows_with_other_conditions_are_other_runs_and_other_spellings_are_not(tmp_path):
    table = "model,item_id,score,shots\nm,1,1,5\nm,2,0,5-shot\nm,1,1,0\nm,2,1,0.0\n"
    runs = read_table(tmp_path, table, name="quiz.csv").runs
    assert [(data.run.conditions["shots"], score_of(data)) for data in runs] == [(5, (0.5, 2)), (0, (1, 2))]
    assert runs[0].run.benchmark == "quiz"
    stated = read_table(tmp_path, table, "benchmark=other", name="quiz.csv")
    assert (stated.runs[0].run.benchmark, codes(stated)) == ("other", set())


def test_a_table_with_every_documented_column_is_read_whole(tmp_path):
    table = (
        "run_id,model,benchmark,metric,item_id,repeat,score,n,range,direction,subject,cluster,label:level,question,"
        "target,response,cost,tokens,prompt_template,judge,condition:tools,reported_by\n"
        'r1,\'=m,b,acc,q1,10,0,,0..1,higher,law,p1,easy,Why?,A,late,0.25,10,"Q:\n ",n/a,web,Lab\n'
        'r1,\'=m,b,acc,q1,2,1,,0..1,higher,law,p1,easy,Why?,A,early,0.25,10,"Q:\n ",n/a,web,Lab\n'
        'r1,\'=m,b,acc,q2,1,,,0..1,higher,art,p2,hard,How?,B,,0.5,5,"Q:\n ",n/a,web,Lab\n'
        'r1,\'=m,b,harm,q1,1,7,,1..10,lower,law,p1,easy,Why?,A,early,0.25,10,"Q:\n ",gpt-4,web,Lab\n'
        "r2,k,b,acc,,,0.008,250,0..1,higher,,,,,,,,,,,,\n"
    )
    reported, data = read_table(tmp_path, table).runs
    assert (reported.run.model, score_of(reported)) == ("k", (0.008, 250))
    run, harm = data.run, data.run.metric("harm")
    assert (run.model, run.reported_by, run.cluster, run.cost, run.tokens) == ("=m", "Lab", "cluster", 1, 25)
    assert run.conditions == {"prompt_template": "Q:\n ", "tools": "web", "repeats": 2}
    assert (harm.bounds, harm.higher_is_better, harm.conditions) == ((1, 10), False, {"judge": "gpt-4"})
    np.testing.assert_equal(by_id(data, "acc"), {"q1": [1, 0], "q2": [np.nan]})
    assert by_id(data, "harm") == {"q1": [7], "q2": []}
    assert data.items.labels == {"subject": ["law", "art"], "cluster": ["p1", "p2"], "level": ["easy", "hard"]}
    text = data.texts[0].unpack()["q1"]
    assert (text.question, text.target, text.responses) == ("Why?", "A", ["early", "late"])


def test_one_metric_under_two_judges_is_two_runs(tmp_path):
    runs = read_table(tmp_path, "model,item_id,score,judge\nm,1,1,a\nm,1,0,b\n").runs
    assert [(data.run.headline.conditions["judge"], score_of(data)[0]) for data in runs] == [("a", 1), ("b", 0)]


def test_several_score_columns_are_metrics_and_latency_is_no_headline(tmp_path):
    [data] = read_table(tmp_path, "model,id,latency,correct,f1\nm,1,2.5,true,0.5\nm,2,3.5,false,0.25\n").runs
    assert [(each.name, score_of(data, each.name)[0]) for each in data.run.metrics] == [
        ("score", 0.5),
        ("f1", 0.375),
        ("latency", 3),
    ]


def test_a_column_for_each_model_is_a_run_for_each(tmp_path):
    prepared = read_table(tmp_path, "id,gpt-4,llama-7b\nq1,O,X\nq2,O,O\nq3,,X\nq4,X,X\n합계,2,1\n", name="quiz.csv")
    assert scores_of(prepared) == {("gpt-4", "quiz"): (round(2 / 3, 9), 3), ("llama-7b", "quiz"): (0.25, 4)}
    assert question(read_table(tmp_path, "id,fluency,style\nq1,3,4\n")).option == "layout"


def test_predictions_are_marked_and_a_failed_request_is_no_zero(tmp_path):
    table = 'id,answer,pred,error\n1,B,(b),\n2,"1,000",1000.0,\n3,A,C,\n4,A,,\n5,A,FAILED,\n6,A,,timeout\n7,,A,\n'
    prepared = read_table(tmp_path, table, name="[Quiz] gpt-4o-5shot.csv")
    assert scores_of(prepared) == {("gpt-4o", "Quiz"): (0.5, 4)}
    assert prepared.runs[0].run.conditions == {"shots": 5, "repeats": 1}
    assert "empty_predictions" in codes(prepared)


def test_letters_are_not_marked_against_numbers(tmp_path):
    assert "cannot be compared" in refusal(read_table(tmp_path, "model,id,answer,pred\nm,1,A,0\nm,2,B,1\n"))


def test_without_ids_rows_are_paired_by_their_question(tmp_path):
    first, second = read_table(tmp_path, "model,question,score\nm,Why?,1\nm,How?,0\nk,How?,0\nk, Why? ,1\n").runs
    assert first.items is second.items
    assert by_id(first) == by_id(second)


def test_without_ids_or_questions_only_the_mean_is_kept(tmp_path):
    prepared = read_table(tmp_path, ",model,correct\n0,m,1\n1,m,0\n2,m,\n3,m,1\n4,m,1\n")
    assert scores_of(prepared) == {("m", "table"): (0.75, 4)}
    assert prepared.runs[0].items is None
    assert {"no_item_ids", "rows_unscored"} <= codes(prepared)


def test_many_ratings_with_nothing_between_them_are_one_run(tmp_path):
    assert scores_of(read_table(tmp_path, "model,score\nm,7\nm,8\nm,3\nm,9\nm,8\n")) == {("m", "table"): (7, 5)}


def test_tasks_that_each_pass_or_fail_are_items(tmp_path):
    table = "model,task,passed\n" + "".join(f"m,t{number},{number % 2}\n" for number in range(6))
    assert scores_of(read_table(tmp_path, table)) == {("m", "table"): (0.5, 6)}


def test_ids_that_start_again_in_each_subject_are_different_items(tmp_path):
    [data] = read_table(tmp_path, "모델,문항 번호,과목,정답 여부\nm,1,법,정답\nm,2,법,오답\nm,1,수학,정답\n").runs
    assert by_id(data) == {"법/1": [1], "법/2": [0], "수학/1": [1]}


def test_an_id_with_two_answers_is_two_items_paired_by_the_answer(tmp_path):
    first, second = read_table(tmp_path, "model,id,answer,pred\nm,1,A,A\nm,1,B,C\nk,1,B,C\nk,1,A,A\n").runs
    assert score_of(first) == (0.5, 2)
    assert by_id(first) == by_id(second)


def test_an_id_with_two_scores_gets_a_question(tmp_path):
    table = HEAD + 'm,b,1,1\n\nm,b,"two\nlines",1\nm,b,1,0\n'
    asked = question(read_table(tmp_path, table))
    assert (asked.option, "lines 2, 6" in asked.message) == ("duplicates@b", True)
    assert scores_of(read_table(tmp_path, table, "duplicates=repeats")) == {("m", "b"): (0.75, 2)}
    assert scores_of(read_table(tmp_path, table, "duplicates=separate")) == {("m", "b"): (round(2 / 3, 9), 3)}


@pytest.mark.parametrize(
    ("header", "cells", "answers", "mean"),
    [
        ("accuracy", "100 0", [], 0.5),
        ("score", "80% 40%", [], 0.6),
        ("score", "80 40", [], 60),
        ("score (%)", "80 0.5", [], 0.4025),
        ("score (%)", "0.8 0.4", [], 0.6),
        ("score", "80 40", ["scale=100"], 0.6),
        ("score", "1 0", ["scale=100"], 0.5),
        ("score", "3/4 1/4", [], 0.5),
    ],
)
def test_item_scores_become_fractions_only_where_they_are_percentages(tmp_path, header, cells, answers, mean):
    rows = "".join(f"m,{item},{cell}\n" for item, cell in enumerate(cells.split()))
    assert score_of(read_table(tmp_path, f"model,id,{header}\n{rows}", *answers).runs[0]) == (mean, 2)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("m,b,1,1\nm,b,2,maybe\n", "Line 3: “maybe”"),
        ("m,b,1,1\nm,b,,1\n", "Line 3: The column “item_id” is empty"),
        ("m,b,1,1\n,b,2,1\n", "Line 3: The column “model” is empty"),
        ("m,b,1,1\nm,b,2,0,5\n", "Line 3 has 5 cells"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, rows, words):
    assert words in refusal(read_table(tmp_path, HEAD + rows))


@pytest.mark.parametrize(
    ("rows", "code"), [("m,b,1,1\nm,b,2", "rows_short"), ("m,Quiz,1,1\nm,quiz.,2,0\n", "names_alike")]
)
def test_a_likely_slip_gets_a_notice(tmp_path, rows, code):
    assert code in codes(read_table(tmp_path, HEAD + rows))


def test_files_joined_end_to_end_are_one_table(tmp_path):
    prepared = read_table(tmp_path, f"{HEAD}m,b,1,1\n{HEAD}k,b,1,0\n")
    assert scores_of(prepared) == {("m", "b"): (1, 1), ("k", "b"): (0, 1)}


@pytest.mark.parametrize(
    ("limit", "row"),
    [("ITEMS", "m,b,{},1"), ("REPEATS", "m,b,q,1"), ("RUNS", "m{},b,q,1"), ("LINE_BYTES", "m,b,q{},1")],
)
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit, row):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(TooLarge):
        read_table(tmp_path, HEAD + "".join(row.format(number) + "\n" for number in range(6)))


def test_each_run_keeps_the_range_and_direction_of_its_own_rows(tmp_path):
    rows = "a,b,q1,4,1..5,higher\na,b,q2,2,,\nk,b,q1,4,,\nk,b,q2,9,1..10,lower\n"
    runs = read_table(tmp_path, "model,benchmark,item_id,score,range,direction\n" + rows).runs
    meanings = [(data.run.headline.bounds, data.run.headline.higher_is_better) for data in runs]
    assert meanings == [((1, 5), True), ((1, 10), False)]


def test_each_run_is_read_on_its_own_scale_and_one_run_cannot_have_two(tmp_path):
    table = "model,benchmark,item_id,score,scale\na,b,q1,50,0-100\na,b,q2,100,%\nk,b,q1,0.5,0-1\nk,b,q2,1,0-1\n"
    assert scores_of(read_table(tmp_path, table)) == {("a", "b"): (0.75, 2), ("k", "b"): (0.75, 2)}
    assert "Line 6: Its scale" in refusal(read_table(tmp_path, table + "k,b,q3,0.5,0-100\n"))


@pytest.mark.parametrize("text", ["=1", "＝1", "＠a", " +1", "\nA", "\tA"])
def test_the_apostrophe_that_guards_a_formula_is_taken_off_and_no_other(tmp_path, text):
    [data] = read_table(tmp_path, f"{HEAD}m,b,\"'{text}\",1\nm,b,'tis,0\n").runs
    assert set(data.items.ids) == {text.strip(), "'tis"}


@pytest.mark.parametrize(
    ("header", "answers", "higher"),
    [("failed", [], False), ("is_wrong", [], False), ("failed", ["direction=higher"], True), ("solved", [], True)],
)
def test_less_of_a_fault_is_better_unless_a_person_says_otherwise(tmp_path, header, answers, higher):
    [data] = read_table(tmp_path, f"model,benchmark,item_id,{header}\nm,b,1,1\nm,b,2,0\n", *answers).runs
    assert data.run.headline.higher_is_better is higher


def test_a_latency_does_not_displace_passes_under_an_unknown_name(tmp_path):
    [data] = read_table(tmp_path, "model,benchmark,id,latency_ms,fine\nm,b,1,230,1\nm,b,2,90,0\n").runs
    assert [metric.name for metric in data.run.metrics] == ["fine", "latency_ms"]


def test_numbered_runs_in_columns_are_repeats(tmp_path):
    [data] = read_table(tmp_path, "id,run1,run2,run3\na,1,0,1\nb,0,0,0\n", "model=m", "benchmark=b").runs
    assert [row.tolist() for row in data.scores["score"].rows()] == [[1, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize(
    ("rows", "words"),
    [("a,1,0.93\nb,0,0.12\n", "“pred” holds “0.93”"), ("a,1,0\nb,2,1\nc,3,2\n", "one from 0 and one from 1")],
)
def test_predictions_that_would_all_be_marked_wrong_are_refused(tmp_path, rows, words):
    assert words in refusal(read_table(tmp_path, "id,label,pred\n" + rows, "model=m", "benchmark=b"))


def test_a_column_of_answers_for_each_model_is_marked(tmp_path):
    table = "id,answer,gpt-4o,claude\n1,A,A,B\n2,B,C,B\n3,C,C,A\n4,D,D,D\n"
    assert scores_of(read_table(tmp_path, table, "benchmark=b")) == {
        ("gpt-4o", "b"): (0.75, 4),
        ("claude", "b"): (0.5, 4),
    }


@pytest.mark.parametrize(("role", "means"), [("prediction", (0.75, 0.5)), ("score", (0.25, 0.5))])
def test_numbers_that_could_be_answers_or_scores_are_asked_about_once(tmp_path, role, means):
    table = "id,label,gpt-4o,claude\n1,1,1,0\n2,0,0,0\n3,0,0,1\n4,1,0,1\n"
    assert question(read_table(tmp_path, table, "benchmark=b")).option == "column.gpt-4o"
    found = scores_of(read_table(tmp_path, table, "benchmark=b", f"column.gpt-4o={role}"))
    assert found == {("gpt-4o", "b"): (means[0], 4), ("claude", "b"): (means[1], 4)}


def test_a_classifiers_confidence_is_not_taken_for_its_score(tmp_path):
    table, names = "id,label,prediction,score\n1,cat,cat,0.98\n2,dog,cat,0.91\n", ("model=m", "benchmark=b")
    assert question(read_table(tmp_path, table, *names)).option == "column.score"
    assert scores_of(read_table(tmp_path, table, *names, "column.score=ignore")) == {("m", "b"): (0.5, 2)}
    assert scores_of(read_table(tmp_path, table.replace("0.98", "1.0"), *names)) == {("m", "b"): (0.955, 2)}
