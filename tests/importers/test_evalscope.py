import shutil

import pytest

from tests.importers.harness_files import codes_of, differing, evalscope, scores_of, write
from tests.reading import read


@pytest.mark.parametrize("version", [1, 2])
def test_subsets_join_as_one_run_weighted_by_items(tmp_path, version):
    result = read(evalscope(tmp_path, version=version))
    [data] = result.runs
    assert scores_of(data, "acc") == {"easy/0": 1, "easy/1": 1, "easy/2": 0, "hard/0": 0}
    assert (data.run.headline.conditions["aggregation"], result.notices, codes_of(data)) == ("micro", [], set())


@pytest.mark.parametrize(("removed", "n"), [((), 2), (["configs"], 2), (["reviews"], 2), (["configs", "reviews"], 6)])
def test_repeats_are_not_items_wherever_that_can_be_known(tmp_path, removed, n):
    evalscope(tmp_path, subsets={"main": [[1, 1, 0], [0, 0, 0]]})
    for folder in removed:
        shutil.rmtree(tmp_path / folder)
    [data] = read(tmp_path).runs
    assert (data.run.headline.reported.n, "count_may_hold_repeats" in codes_of(data)) == (n, n == 6)
    assert read(tmp_path, set=["repeats=3"]).runs[0].run.headline.reported.n == 2


@pytest.mark.parametrize(
    ("setting", "condition"),
    [
        ({"seed": 1, "work_dir": "elsewhere"}, None),
        ({"task": {"few_shot_num": 4}}, "shots"),
        ({"task": {"system_prompt": "Be brief."}}, "prompt_template"),
        ({"generation_config": {"temperature": 0.7, "do_sample": False}}, "temperature"),
        ({"limit": 3}, "subset"),
        ({"judge_model_args": {"model_id": "other"}}, "judge"),
    ],
)
def test_a_setting_changes_only_its_own_condition(tmp_path, setting, condition):
    evalscope(tmp_path / "1")
    evalscope(tmp_path / "2", "bb", **setting)
    assert differing(*read(tmp_path).runs) == {condition} - {None}


def test_a_renamed_folder_names_the_model(tmp_path):
    for folder in ("reports", "reviews"):
        evalscope(tmp_path / folder)
        shutil.move(tmp_path / folder / folder / "a", tmp_path / "run" / folder / "a-v2")
    [data] = read(tmp_path / "run").runs
    assert (data.run.model, len(data.items), codes_of(data)) == ("a-v2", 4, {"model_from_folder"})


def test_the_earlier_reviews_hold_their_repeats_in_one_row(tmp_path):
    choices = [{"message": {"content": "4"}, "review": {"gold": "4", "result": each}} for each in (1, 0)]
    evalscope(tmp_path, subsets={"main": [[1, 0]]})
    write(tmp_path / "reviews/a/quiz_main.jsonl", {"index": 7, "raw_input": {"question": "2+2?"}, "choices": choices})
    assert scores_of(read(tmp_path).runs[0]) == {"7": 0.5}


def test_a_config_whose_aliases_multiply_is_skipped(tmp_path):
    levels = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    write(evalscope(tmp_path) / "configs/task_config.yaml", "api_url: x", "a0: &a0 [1]", *levels, "dataset_args: *a11")
    result = read(tmp_path)
    assert "too large" in result.notices[0].message
    assert "shots" not in result.runs[0].run.conditions
