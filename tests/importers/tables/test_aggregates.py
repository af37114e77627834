import pytest

from app.domain.metrics import MetricKind
from tests.importers.table_files import codes, question, read_table, refusal, score_of, scores_of

HEAD = "model,benchmark,score,n\n"


def only_metric(prepared):
    [data] = prepared.runs
    return data.run.headline


@pytest.mark.parametrize(
    ("cell", "value", "typed"),
    [
        ("91.0%", 0.91, "0.910"),
        ("91.0", 0.91, "0.910"),
        (".91", 0.91, "0.91"),
        ("0.8 %", 0.008, "0.008"),
        ("**71.8**", 0.718, "0.718"),
        ("７１．８％", 0.718, "0.718"),
        ('"71,8"', 0.718, "0.718"),
        ("9.1e-1", 0.91, "0.91"),
        ('"920/1,000"', 0.92, None),
        ("92% (920/1000)", 0.92, None),
        ("1", 1.0, "1"),
        ("0", 0.0, "0"),
    ],
)
def test_a_score_keeps_the_digits_that_it_was_typed_with(tmp_path, cell, value, typed):
    metric = only_metric(read_table(tmp_path, f"{HEAD}m,b,{cell},1000\n"))
    assert (metric.reported.value, metric.reported.typed, metric.kind) == (value, typed, MetricKind.PROPORTION)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (HEAD + "m,b,high,100\n", "Line 2: “high”"),
        (HEAD + "m,b,150%,100\n", "outside 0 to 100"),
        (HEAD + "m,b,0.5,0\n", "Line 2: The number of items"),
        (HEAD + "m,b,0.5,10.5\n", "Line 2: The number of items"),
        (HEAD + "m,b,0.5,1,000\n", "Line 2 has 5 cells"),
        (HEAD + "m,b,9/10,100\n", "out of 10, but n is 100"),
        (HEAD + 'm,b,0.5,10\n"k,b,0.5,10\n', "opens on line 3"),
        ("model,benchmark,successes,n\nm,b,11,10\n", "A count of 11 cannot come from 10"),
        ("model,benchmark,score,successes,n\nm,b,0.8,5,10\n", "is not 5 out of 10"),
        ("model,benchmark,score,stderr\nm,b,0.8,1.2\n", "same units"),
        ("model,benchmark,score,shots\nm,b,0.8,2.5\n", "Line 2: The condition"),
        ("m,MMLU,45.3\nk,MMLU,50.1\n", "No table with a header"),
    ],
)
def test_a_bad_row_is_refused_with_its_place(tmp_path, table, words):
    assert words in refusal(read_table(tmp_path, table))


@pytest.mark.parametrize(
    ("table", "option", "answer", "expected"),
    [
        ("model,benchmark,successes\nm,b,92\n", "n", "100", (0.92, 100)),
        ("model,benchmark,failures\nm,b,100\n", "n", "1000", (0.9, 1000)),
        ("model,benchmark,wins,n\nm,b,60,200\n", "scale@b", "100", (0.6, 200)),
        ("model;benchmark;score\nm;b;1,234\n", "decimal", "comma", (1.234, None)),
        ("model;benchmark;score\nm;b;1,234\n", "decimal", "point", (1234, None)),
        ("model;benchmark;successes;n\nm;b;500;1.000\n", "decimal", "comma", (0.5, 1000)),
        ("x,m,j\nb,45.5,60\n", "layout", "models_in_columns", (0.455, None)),
        ("Model,b,other\nm,0.8,45.5\n", "scale@b", "100", (0.008, None)),
        ("model,benchmark,Accuracy (%)\nm,b,0.61\n", "scale@b", "1", (0.61, None)),
        ("Scores in percent\nModel,b\nm,0.61\n", "scale@b", "100", (0.0061, None)),
        (HEAD + "m,b,0.8,10\nk,b,50%,10\n", "scale@b", "1", (0.8, 10)),
        ("model,benchmark,how,score\nm,b,x,0.5\nm,b,y,0.7\n", "column.how", "condition", (0.5, None)),
    ],
)
def test_an_ambiguous_table_gets_a_question_that_its_option_settles(tmp_path, table, option, answer, expected):
    asked = question(read_table(tmp_path, table))
    assert asked.option == option
    assert f"{option}=" in asked.message
    first = read_table(tmp_path, table, f"{option}={answer}").runs[0]
    assert (first.run.model, first.run.benchmark, score_of(first)) == ("m", "b", expected)


@pytest.mark.parametrize(
    ("meaning", "stderr"), [("stderr", 0.0196), ("ci95", 0.01), ("sd", 0.00196), ("unknown", None)]
)
def test_a_plus_minus_becomes_a_standard_error_only_when_explained(tmp_path, meaning, stderr):
    reported = only_metric(read_table(tmp_path, HEAD + "m,b,57.0 ± 1.96,100\n", f"plus_minus={meaning}")).reported
    assert reported.stderr == (stderr and pytest.approx(stderr, rel=1e-4))
    assert reported.plus_minus == (None if stderr else 0.0196)


@pytest.mark.parametrize(
    ("table", "answers", "value", "bounds"),
    [
        (HEAD + "m,MT-Bench,8.3,80\n", [], 8.3, None),
        (HEAD + "m,b,8.3,80\n", [], 8.3, None),
        (HEAD + "m,b,8.5/10,80\n", [], 8.5, (0, 10)),
        (HEAD + "m,b,83,80\n", ["range=0..100"], 83, (0, 100)),
        (HEAD + "m,b,83,80\n", ["kind=graded"], 83, None),
        (HEAD + "m,b,1210,80\n", [], 1210, None),
        ("model,benchmark,score,scale\nm,b,0.9,0-10\n", [], 0.9, (0, 10)),
        ("model,benchmark,score,judge\nm,b,83,gpt-4\n", [], 83, None),
        ("model,benchmark,score,aggregation\nm,b,83,macro\n", [], 0.83, (0, 1)),
        ("model,benchmark,rougeL,n\nm,b,0.45,100\n", [], 0.45, (0, 1)),
        ("model,benchmark,metric,score\nm,b,macro_avg/acc,83\n", [], 0.83, (0, 1)),
    ],
)
def test_a_rating_or_an_average_of_subjects_is_never_a_proportion(tmp_path, table, answers, value, bounds):
    metric = only_metric(read_table(tmp_path, table, *answers))
    assert (metric.reported.value, metric.bounds, metric.kind) == (value, bounds, MetricKind.GRADED)


def test_the_metric_and_not_the_size_of_a_value_gives_the_scale(tmp_path):
    table = "model,benchmark,accuracy,acc_norm,acc_norm_stderr,F1,BLEU,perplexity\nm,b,6.8,7.5,0.4,80.1,31.2,45.5\n"
    [data] = read_table(tmp_path, table, "scale=100").runs
    values = {metric.name: metric.reported.value for metric in data.run.metrics}
    assert values == {"accuracy": 0.068, "acc_norm": 0.075, "f1": 0.801, "bleu": 31.2, "perplexity": 45.5}
    assert [metric.reported.stderr for metric in data.run.metrics[:2]] == [None, 0.004]
    assert scores_of(read_table(tmp_path, HEAD + "m,GSM8K,6.8,1319\n")) == {("m", "GSM8K"): (0.068, 1319)}


def test_headings_give_conditions_counts_and_directions(tmp_path):
    table = 'Rank,Model,Params (B),"GSM8K (8-shot, CoT, n=1,319)",stderr,Toxicity (%) ↓,Avg.\n1,m,7,40.5,1.3,2.5,21.5\n'
    maths, toxicity = (data.run for data in read_table(tmp_path, table).runs)
    assert (maths.benchmark, maths.conditions) == ("GSM8K", {"shots": 8, "chain_of_thought": True})
    assert (maths.headline.reported.n, maths.headline.reported.stderr) == (1319, 0.013)
    assert maths.recorded == {"Params (B)": "7"}
    assert (toxicity.benchmark, toxicity.headline.reported.value) == ("Toxicity", 0.025)
    assert not toxicity.headline.higher_is_better


def test_a_score_column_beside_benchmarks_is_their_summary(tmp_path):
    assert set(scores_of(read_table(tmp_path, "Model,Score,MMLU,BBH\nm,45,40,50\n"))) == {("m", "MMLU"), ("m", "BBH")}


def test_a_header_of_two_rows_names_benchmarks_and_shots(tmp_path):
    runs = read_table(tmp_path, "Model,MMLU,,BBH,\n,0-shot,5-shot,0-shot,3-shot\nm,40,45,33,34\n").runs
    found = [(data.run.benchmark, data.run.conditions["shots"], score_of(data)[0]) for data in runs]
    assert found == [("MMLU", 0, 0.4), ("MMLU", 5, 0.45), ("BBH", 0, 0.33), ("BBH", 3, 0.34)]


@pytest.mark.parametrize(("title", "conditions"), [("All 5-shot", {"shots": 5}), ("MMLU is 5-shot", {})])
def test_a_title_gives_shots_only_if_it_speaks_of_the_whole_table(tmp_path, title, conditions):
    runs = read_table(tmp_path, f"{title}\nModel,MMLU,BBH\nm,40,45\n").runs
    assert [data.run.conditions for data in runs] == [conditions] * 2


def test_tables_stacked_in_one_file_keep_their_own_headers(tmp_path):
    prepared = read_table(tmp_path, "Model,MMLU,BBH\nm,45,50\n\nKorean\nModel,KMMLU\nm,33\n")
    assert scores_of(prepared) == {("m", "MMLU"): (0.45, None), ("m", "BBH"): (0.5, None), ("m", "KMMLU"): (0.33, None)}


def test_a_cell_of_a_wide_table_that_is_no_score_is_left_out_with_a_notice(tmp_path):
    prepared = read_table(tmp_path, "Model,MMLU,BBH\nm,45,50.1/52\nk,46,51\n")
    assert set(scores_of(prepared)) == {("m", "MMLU"), ("k", "MMLU"), ("k", "BBH")}
    assert "cells_unread" in codes(prepared)


def test_two_scores_for_one_run_are_both_kept_and_a_copy_is_not(tmp_path):
    prepared = read_table(tmp_path, HEAD + "m,b,0.5,100\nm,b,0.6,100\nm,b,0.5,100\n")
    assert [score_of(data)[0] for data in prepared.runs] == [0.5, 0.6]
    assert "scores_conflict" in codes(prepared)


def test_scores_from_several_sources_are_not_one_source(tmp_path):
    runs = read_table(tmp_path, "model,benchmark,score,source\nm,b,0.5,paper\nk,b,0.6,blog\n").runs
    assert [data.run.reported_by for data in runs] == ["paper", "blog"]


def test_an_answer_is_remembered_for_the_same_header_and_yields_to_a_stated_one(tmp_path):
    table = "model,benchmark,got\nm,b,0.8\n"
    digest = read_table(tmp_path, table).tables[0].header_digest
    answers = {"scale@b": "100", "direction": "lower", "column.got": "score"}
    recall = {digest: answers}.__getitem__
    prepared = read_table(tmp_path, table.upper().replace("M,B", "m,b"), "column.GOT=score", recall=recall)
    assert scores_of(prepared) == {("m", "b"): (0.008, None)}
    assert not only_metric(prepared).higher_is_better
    assert "answers_remembered" in codes(prepared)
    overruled = read_table(tmp_path, table, "scale=1", recall=recall)
    assert scores_of(overruled) == {("m", "b"): (0.8, None)}
    assert "scale@b" not in overruled.tables[0].remembered


def test_an_unknown_role_gets_a_question_and_the_preview_still_has_the_columns(tmp_path):
    prepared = read_table(tmp_path, HEAD + "m,b,0.5,10\n", "column.n=size")
    assert question(prepared).option == "column.n"
    assert [column.examples for column in prepared.tables[0].columns] == [["m"], ["b"], ["0.5"], ["10"]]


@pytest.mark.parametrize("top", [1, 10])
@pytest.mark.parametrize("column", ["note", "item_id"])
def test_a_range_stated_for_ratings_is_not_forced_on_a_perplexity_beside_them(tmp_path, column, top):
    table = f"model,benchmark,{column},metric,score\nm,chat,a,rating,0.5\nm,wiki,a,perplexity,25.5\n"
    prepared = read_table(tmp_path, table, f"range=0..{top}")
    assert [data.run.headline.bounds for data in prepared.runs] == [(0, top), None]
    assert score_of(prepared.runs[1])[0] == 25.5 and "set_ignored" in codes(prepared)


def test_a_corpus_score_is_not_asked_for_its_range(tmp_path):
    assert "range_unknown" not in codes(
        read_table(tmp_path, "model,benchmark,comet\nm,b,-3.5\n", "kind=corpus", "column.comet=score")
    )


def test_a_total_of_every_benchmark_is_no_model_on_the_last_one(tmp_path):
    prepared = read_table(tmp_path, HEAD + "m,a,0.2,100\nm,b,0.3,100\nTotal,,0.5,200\n")
    assert scores_of(prepared) == {("m", "a"): (0.2, 100), ("m", "b"): (0.3, 100)}
    assert "averages_left_out" in codes(prepared)


@pytest.mark.parametrize(
    ("table", "answers"),
    [
        ("model,benchmark,failures,n\nm,b,100,1000\n", []),
        ("model,benchmark,wrong,total\nm,b,100,1000\n", []),
        ('모델,벤치마크,오답 수,문항 수\nm,b,100,"1,000"\n', []),
        ("model,benchmark,errors,n\nm,b,100,1000\n", ["column.errors=failures"]),
        ("model,benchmark,correct\nm,b,900\n", ["n=1000", "column.correct=successes"]),
    ],
)
def test_a_count_is_never_read_as_a_percentage(tmp_path, table, answers):
    assert scores_of(read_table(tmp_path, table, *answers)) == {("m", "b"): (0.9, 1000)}


def test_a_stated_n_makes_a_column_of_correct_answers_a_question(tmp_path):
    assert "90 of the 200 items" in question(read_table(tmp_path, "model,benchmark,correct\nm,b,90\n", "n=200")).message


@pytest.mark.parametrize("upper", [",MMLU,MMLU,GSM8K", ",MMLU,,GSM8K", "Benchmark,MMLU,,GSM8K"])
def test_benchmarks_above_a_row_of_shots_are_no_title(tmp_path, upper):
    runs = read_table(tmp_path, f"{upper}\nModel,0-shot,5-shot,8-shot\nm,60.1,65.2,50.0\n").runs
    found = {(data.run.benchmark, data.run.conditions["shots"]): score_of(data)[0] for data in runs}
    assert found == {("MMLU", 0): 0.601, ("MMLU", 5): 0.652, ("GSM8K", 8): 0.5}


def test_a_size_keeps_the_family_that_stands_above_it(tmp_path):
    table = ",Llama 3,,Qwen 2\nBenchmark,8B,70B,7B\nMMLU,66.6,79.5,70.3\n"
    assert [model for model, _benchmark in scores_of(read_table(tmp_path, table))] == [
        "Llama 3 (8B)",
        "Llama 3 (70B)",
        "Qwen 2 (7B)",
    ]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("model,benchmark,mean,std,runs\nm,MMLU,0.9,0.01,5\n", (0.9, None)),
        ("model,MMLU,Δ,Price ($/1M)\nm,90.0,+5.1,0.5\n", (0.9, None)),
        ("model,benchmark,metric,value\nm,MMLU,accuracy,0.9\nm,MMLU,n,1000\n", (0.9, 1000)),
    ],
)
def test_numbers_beside_a_score_are_no_scores(tmp_path, table, expected):
    prepared = read_table(tmp_path, table)
    assert scores_of(prepared) == {("m", "MMLU"): expected} and len(prepared.runs[0].run.metrics) == 1


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("all.csv", "MMLU\nModel,Score,N\nm,0.9,100\n\nGSM8K\nModel,Score,N\nm,0.8,200\n"),
        ("all.md", "# MMLU\n|Model|Score|\n|-|-|\n|m|90/100|\n\n# GSM8K\n|Model|Score|\n|-|-|\n|m|160/200|"),
    ],
)
def test_each_of_several_tables_is_named_by_its_title(tmp_path, name, table):
    assert scores_of(read_table(tmp_path, table, name=name)) == {("m", "MMLU"): (0.9, 100), ("m", "GSM8K"): (0.8, 200)}


def test_a_language_that_differs_between_runs_gets_a_notice(tmp_path):
    table = "model,benchmark,language,shots,score\na,b,en,5,90%\nc,b,ko,5,70%\n"
    assert "columns_differ" in codes(read_table(tmp_path, table))


def test_scores_at_two_difficulties_are_two_benchmarks(tmp_path):
    prepared = read_table(tmp_path, "model,benchmark,difficulty,score\na,b,easy,90%\nc,b,hard,70%\n")
    assert list(scores_of(prepared)) == [("a", "b/easy"), ("c", "b/hard")] and "columns_differ" not in codes(prepared)
