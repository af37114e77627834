import math

import pytest

from tests.importers.harness_logs import codes, written
from tests.reading import read


def group_results(scores, figure, sizes=(40, 360), name="civics", counted=True):
    subtasks = dict(zip(("law", "art"), zip(scores, sizes, strict=True), strict=True))
    rows = {
        task: {"acc,none": score, "acc_stderr,none": math.sqrt(score * (1 - score) / (n - 1))}
        for task, (score, n) in subtasks.items()
    }
    return {
        "results": rows | {name: {"acc,none": figure}},
        "group_subtasks": {name: list(subtasks)},
        "configs": {task: {"task": task, "output_type": "multiple_choice"} for task in subtasks},
        "versions": {},
        "n-samples": {task: {"original": n, "effective": n} for task, (_score, n) in subtasks.items() if counted},
        "config": {"model": "hf", "model_args": f"pretrained=m{scores[0]}"},
    }


def weightings(folder, *documents):
    paths = [written(folder, f"{number}.json", document) for number, document in enumerate(documents)]
    return [data.run.headline.conditions.get("aggregation") for data in read(*paths).runs]


@pytest.mark.parametrize(("figure", "weighting"), [(0.7, "macro"), (0.54, "micro")])
def test_a_figure_that_both_weightings_give_follows_the_other_runs_of_its_group(tmp_path, figure, weighting):
    tied, telling = group_results((0.5, 0.5), 0.5), group_results((0.9, 0.5), figure)
    assert weightings(tmp_path, tied, telling) == [weighting] * 2


@pytest.mark.parametrize(("name", "weighting"), [("mmlu", "micro"), ("longbench", "macro"), ("civics", None)])
def test_alone_it_is_known_only_for_a_group_of_the_harness(tmp_path, name, weighting):
    [data] = read(written(tmp_path, "r.json", group_results((0, 0), 0, name=name))).runs
    assert data.run.headline.conditions.get("aggregation") == weighting
    assert ("group_weights_untold" in codes(data.run)) == (weighting is None)


@pytest.mark.parametrize("counted", [True, False])
def test_subtasks_of_one_size_are_weighted_by_item_whether_or_not_the_file_counts_them(tmp_path, counted):
    assert weightings(tmp_path, group_results((0.9, 0.5), 0.7, (40, 40), counted=counted)) == ["micro"]


def test_without_counts_the_standard_errors_show_an_average_of_subtasks(tmp_path):
    assert weightings(tmp_path, group_results((0.9, 0.5), 0.7, counted=False)) == ["macro"]
