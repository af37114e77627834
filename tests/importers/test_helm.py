import shutil

import pytest

from tests.importers.harness_files import codes_of, differing, helm, scores_of
from tests.reading import read


def test_subjects_join_as_one_run_that_weighs_them_equally(tmp_path):
    helm(tmp_path, subject="law", scores=[[1, 0, 1, 1]])
    result = read(helm(tmp_path, subject="art", scores=[[0]]))
    [data] = result.runs
    assert (data.run.model, data.run.benchmark, result.notices, codes_of(data)) == ("org/a", "quiz", [], set())
    assert scores_of(data) == {"art/id0": 0, "law/id0": 1, "law/id1": 0, "law/id2": 1, "law/id3": 1}
    [metric] = data.run.metrics
    assert (metric.reported.value, metric.reported.n, metric.conditions["aggregation"]) == (0.375, 5, "macro")
    assert len(set(data.items.fingerprints)) == 5
    assert data.texts[0].unpack()["art/id0"].target == "yes"


def test_splits_are_separate_runs_and_trials_are_repeats(tmp_path):
    test, valid = read(helm(tmp_path, scores=[[1, 0, 1], [0, 0, 1]], splits=["test", "test", "valid"])).runs
    assert (scores_of(test), scores_of(valid)) == ({"law/id0": 0.5, "law/id1": 0}, {"law/id2": 1})
    assert differing(test, valid) == {"dataset"}
    assert test.run.conditions["repeats"] == 2


@pytest.mark.parametrize(
    ("setting", "condition"),
    [
        ({}, None),
        ({"chain_of_thought_suffix": "\n"}, None),
        ({"temperature": 0.7}, "temperature"),
        ({"max_train_instances": 0}, "shots"),
        ({"instructions": "Answer."}, "prompt_template"),
        ({"max_eval_instances": 3}, "subset"),
        ({"stop_sequences": []}, "scorer"),
    ],
)
def test_a_setting_changes_only_its_own_condition(tmp_path, setting, condition):
    helm(tmp_path)
    assert differing(*read(helm(tmp_path, model="org/b", **setting)).runs) == {condition} - {None}


def test_examples_that_did_not_fit_are_noticed(tmp_path):
    [data] = read(helm(tmp_path, shots_used=0.25)).runs
    assert [notice.params for notice in data.run.notices] == [{"asked": 5, "used": 0.25}]


def test_stats_alone_count_instances_and_not_trials(tmp_path):
    next(helm(tmp_path).rglob("per_instance_stats.json")).unlink()
    [data] = read(tmp_path).runs
    assert (data.run.headline.reported.n, data.scores, codes_of(data)) == (3, {}, {"samples_missing"})


def test_files_of_two_runs_in_one_folder_are_not_guessed_at(tmp_path):
    [stats] = helm(tmp_path).rglob("stats.json")
    shutil.copy(stats, stats.with_name("stats (1).json"))
    result = read(tmp_path)
    assert not result.runs
    assert "its own folder" in result.notices[0].message
