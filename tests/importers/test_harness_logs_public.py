"""Other people's lm-eval and Inspect files, against figures that were worked out independently."""

import json

import numpy as np
import pytest

from app.domain.items import SUBJECT
from tests.importers.harness_logs import codes
from tests.reading import read
from tests.sample_files import SAMPLES, needs_samples

pytestmark = needs_samples
SETS = json.loads((SAMPLES / "public/MANIFEST.json").read_text())["sets"] if SAMPLES else []
OURS = {each["name"]: each for each in SETS if each["format"] in ("lm-eval", "lm-eval-0.3", "inspect")}
# Its rows have lost their ids, and items are never paired by position.
WITHOUT_IDS = "leaderboard_bbh_tracking_shuffled_objects_seven_objects"
# A group inside a group is no run: the run is the outer group, and its subjects are the tasks.
INNER_GROUPS = {"mmlu_humanities", "mmlu_other", "mmlu_social_sciences", "mmlu_stem"}


def figure(data, name, benchmark):
    """The mean and count of the run, or of one subject of it, and whether they come from items."""
    metric = data.run.metric(name)
    if not metric.per_item:
        reported = metric.reported.subjects.get(benchmark, metric.reported)
        return reported.value, reported.n, False
    means = data.scores[name].means
    if benchmark != data.run.benchmark:
        means = means[np.array(data.items.labels[SUBJECT]) == benchmark]
    return np.nanmean(means), np.count_nonzero(~np.isnan(means)), True


def holds(data, name, benchmark):
    metric = data.run.metric(name)
    return metric and (data.run.benchmark == benchmark or (metric.reported and benchmark in metric.reported.subjects))


@pytest.mark.parametrize("name", OURS)
def test_each_set_gives_its_manifest_s_figures(name):
    folder = SAMPLES / "public" / OURS[name]["dir"]
    prepared = read(folder)
    for expected in OURS[name]["expected"]:
        file = f"{folder.name}/{expected['files'][0]}".removesuffix(".gz")
        if expected["basis"] == "no-score":
            assert any(notice.params["file"] == file for notice in prepared.notices)
            continue
        # One log in both containers is one run, under the name of the first.
        runs = [data for data in prepared.runs if data.run.files[0].name == file] or read(folder.parent / file).runs
        if expected["benchmark"] in INNER_GROUPS:
            assert [(data.run.benchmark, len(data.run.headline.reported.subjects)) for data in runs] == [("mmlu", 57)]
        else:
            check(runs, expected)


def check(runs, expected):
    conditions, benchmark = expected["conditions"], expected["benchmark"]
    name = f"{expected['metric']},{conditions.get('filter', 'none')}".removesuffix(",none")
    (data,) = [data for data in runs if holds(data, name, benchmark)]
    mean, n, per_item = figure(data, name, benchmark)
    if "disagreement" in expected:
        assert (mean, n) == (pytest.approx(expected["harness_mean"]), expected["harness_n"])
        assert "samples_incomplete" in codes(data.run)
    else:
        assert (mean, n) == (pytest.approx(expected["mean"]), expected["n_items"])
        assert per_item or expected["basis"] == "reported" or benchmark == WITHOUT_IDS
    assert data.run.model.partition("@")[0] == expected["model"]
    assert data.run.conditions["repeats"] == expected["repeats"]
    assert "mean_mismatch" not in codes(data.run)
    assert ("log_unfinished" in codes(data.run)) == (expected.get("status", "success") != "success")
    # The manifest copies a group's shots from the file, where early releases write 0 whatever its tasks use.
    keys = {"harness", "harness_version", "temperature"} | (set() if expected.get("is_group") else {"shots"})
    for key in conditions.keys() & keys:
        assert data.run.conditions[key] == conditions[key]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("winogrande-4-models", [1, 1, 1, 4]),
        ("gsm8k-two-filters", [2, 2]),
        ("triviaqa-truthfulqa-2-models", [2, 2]),
        ("open-llm-v1-early-0.4", [2] * 6),
        ("perplexity-and-groups", [2] * 24),
        ("popularity-5-models", [3, 6]),
        ("vitals-3-epochs", [2]),
    ],
)
def test_models_that_were_run_alike_have_equal_conditions(name, sizes):
    runs = [data.run for data in read(SAMPLES / "public" / OURS[name]["dir"]).runs]
    setups = [json.dumps([run.benchmark, run.conditions_of(run.headline)], sort_keys=True) for run in runs]
    assert sorted(map(setups.count, set(setups))) == sizes
