import pytest

from tests.importers.harness_files import codes_of, evalplus, scores_of, swe_bench, write
from tests.reading import read

EXPERIMENT = {"resolved": [f"org__web-{i}" for i in range(30)], "no_generation": ["org__db-1"], "no_logs": []}


def test_a_swe_bench_report_counts_every_instance_and_says_which_never_ran(tmp_path):
    [data] = read(swe_bench(tmp_path)).runs
    assert (data.run.model, data.run.benchmark) == ("org/a-1.5", "SWE-bench Lite")
    assert scores_of(data) == {"org__web-1": 1, "org__db-2": 1, "org__web-3": 0, "org__db-4": 0, "org__db-5": 0}
    assert set(data.items.labels["subject"]) == {"org/web", "org/db"}
    assert codes_of(data) == {"model_from_path", "not_submitted", "errors_unresolved"}


def test_stating_the_submitted_count_scores_that_subset(tmp_path):
    [data] = read(swe_bench(tmp_path), set=["n=4", "model=agent"]).runs
    assert (data.run.headline.reported.value, data.run.conditions["subset"]) == (0.5, 4)
    assert codes_of(data) == {"errors_unresolved"}


def test_a_report_whose_counts_contradict_its_lists_is_refused(tmp_path):
    result = read(swe_bench(tmp_path, resolved_instances=3))
    assert (result.runs, "do not agree" in result.notices[0].message) == ([], True)


@pytest.mark.parametrize(
    ("folder", "answers", "n"),
    [
        ("verified/agent", [], 500),
        ("swebench_lite_agent", [], 300),
        ("agent", ["benchmark=SWE-bench Lite"], 300),
        ("verified/agent", ["n=50"], 50),
    ],
)
def test_an_experiment_takes_n_from_its_split_and_makes_up_no_items(tmp_path, folder, answers, n):
    write(tmp_path / folder / "results/results.json", EXPERIMENT)
    [data] = read(tmp_path, set=answers).runs
    reported = data.run.headline.reported
    assert (data.run.model, reported.value, reported.n, data.scores) == ("agent", 30 / n, n, {})


@pytest.mark.parametrize("answers", [[], ["n=30"]])
def test_an_experiment_of_unknown_size_is_asked_about(tmp_path, answers):
    write(tmp_path / "flash-lite/results/results.json", EXPERIMENT)
    assert [question.option for question in read(tmp_path, set=answers).questions] == ["n"]


def test_the_leaderboard_export_gives_a_run_for_each_model(tmp_path):
    export = {
        "a": {"org__web-1": {"resolved": True, "cost": 0.5}, "org__web-2": {"resolved": False, "cost": 1}},
        "b": {"org__web-1": {"resolved": False}},
    }
    one, other = read(write(tmp_path / "info.json", export), set=["benchmark=SWE-bench Verified"]).runs
    assert (one.run.model, scores_of(one), one.run.cost) == ("a", {"org__web-1": 1, "org__web-2": 0}, 1.5)
    assert other.run.cost is None


def test_evalplus_plus_needs_both_sets_of_tests_to_pass(tmp_path):
    base, plus = read(evalplus(tmp_path)).runs
    assert (base.run.benchmark, list(scores_of(base).values())) == ("HumanEval", [1, 0])
    assert (plus.run.benchmark, list(scores_of(plus).values())) == ("HumanEval+", [0.5, 0])
    assert (base.run.model, base.run.conditions["temperature"], base.run.conditions["repeats"]) == ("org/a", 0.2, 2)


def test_older_evalplus_lists_are_read_and_a_nameless_file_is_asked_about(tmp_path):
    evalplus(tmp_path, "samples_eval_results.json", {"Mbpp/2": {"base": [["success", []], ["failed", []]], "plus": []}})
    assert [question.option for question in read(tmp_path).questions] == ["model"]
    [data] = read(tmp_path, set=["model=a"]).runs
    assert (data.run.benchmark, scores_of(data)) == ("Mbpp", {"Mbpp/2": 0.5})
