"""Real files against figures that were worked out independently of the importers."""

import json
import re
from functools import cache

import numpy as np
import pytest

from tests.importers.harness_files import codes_of
from tests.reading import read
from tests.sample_files import SAMPLES, needs_samples

pytestmark = needs_samples

# What these sets' files leave unsaid.
ANSWERS = {
    "promptfoo/examples": ["benchmark@examples/node-package/output.json=unnamed"],
    "swe-bench/harness-report": ["benchmark=unnamed"],
}
METRICS = {"evaluation.score": "score", "MMLU-Pro": "MMLU-Pro (overall)"}
SETS = [
    *("helm/mmlu-5-models", "helm/narrativeqa-hellaswag", "lighteval/mcqa-4-models", "lighteval/nested-layout-dummy"),
    *("every-eval-ever/aggregates", "every-eval-ever/instance-level", "evalplus/starcoder2"),
    *("evalscope/math500-6-models", "evalscope/gsm8k-ifeval-with-config", "swe-bench/experiments-results", *ANSWERS),
]


@cache
def manifest():
    return {each["dir"]: each for each in json.loads((SAMPLES / "public/MANIFEST.json").read_text())["sets"]}


@cache
def imported(name):
    return read(SAMPLES / "public" / name, set=ANSWERS.get(name, []))


def is_run_of(data, row):
    conditions, wanted = data.run.conditions, row["conditions"]
    benchmark = re.split(r"[/,]|:subject| \(", (row["benchmark"] or "unnamed").replace("dataset=", ""))[0]
    return (
        any(file.name.endswith("/" + row["files"][0]) for file in data.run.files)
        and data.run.benchmark in benchmark.split("|")
        and (row["model"] is None or data.run.model == row.get("model_directory", row["model"]))
        and ("split" not in wanted or f"split={wanted['split']}" in conditions["dataset"])
        and data.run.recorded.get("prompt label", "").startswith(wanted.get("prompt_label", ""))
    )


def score_of(data, row):
    """The mean and the count of the row's metric, in its subject if it names one."""
    name = row["metric"].removeprefix("mean_")
    metric = data.run.metric(METRICS.get(name.partition(" (")[0], name))
    named = re.search(r"subject=([^,]+)|math_500/(.+)|\((?!overall)(.+)\)", row["benchmark"] or "")
    subject = named and named[named.lastindex]
    if not metric.per_item:
        reported = metric.reported.subjects[subject] if subject else metric.reported
        return reported.value, reported.n
    means = data.scores[metric.name].means
    means = means[np.array(data.items.labels["subject"]) == subject] if subject else means
    return means.mean(), len(means)


@pytest.mark.parametrize("name", SETS)
def test_each_set_gives_its_expected_means_and_counts(name):
    result = imported(name)
    # Two of those records call one benchmark MMLU-PRO and MMLU-Pro.
    expected = ["names_alike"] if name == "every-eval-ever/aggregates" else []
    assert ([notice.code for notice in result.notices], result.questions) == (expected, [])
    for row in manifest()[name]["expected"]:
        [data] = [data for data in result.runs if is_run_of(data, row)]
        assert score_of(data, row) == (pytest.approx(row["mean"], abs=5e-5), row["n_items"]), row
        assert not codes_of(data) & {"mean_mismatch", "samples_disagree", "out_of_range"}
        # Only the MATH-500 set lacks some of its reviews.
        assert ("samples_incomplete" in codes_of(data)) == ("math500" in name)
        for key in {"shots", "max_tokens", "harness", "harness_version"} & row["conditions"].keys():
            assert data.run.conditions[key] == row["conditions"][key]


def test_no_set_of_these_formats_is_left_out():
    formats = {name.partition("/")[0] for name in SETS}
    assert {name for name in manifest() if name.partition("/")[0] in formats} == set(SETS)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_file_that_names_no_benchmark_is_asked_about(name):
    assert [question.option for question in read(SAMPLES / "public" / name).questions] == ["benchmark"]


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        # Two splits, and one model that was run with another token limit.
        ("helm/mmlu-5-models", 4),
        # One task name on two datasets.
        ("lighteval/mcqa-4-models", 2),
        ("evalscope/gsm8k-ifeval-with-config", 2),
        ("evalscope/math500-6-models", 1),
        # Six prompts.
        ("promptfoo/examples", 6),
    ],
)
def test_models_run_alike_share_their_conditions_and_items(name, groups):
    items = {}
    for data in imported(name).runs:
        group = repr((data.run.benchmark, sorted(data.run.conditions_of(data.run.headline).items())))
        assert items.setdefault(group, data.run.item_set) == data.run.item_set
    assert len(items) == groups
