import json
from functools import cache

import numpy as np
import pytest

from app.domain.conditions import CORE_KEYS
from tests.importers.harness_logs import differing, only_run
from tests.sample_files import CONTROLLED

CASES = json.loads((CONTROLLED / "cases.json").read_text())


@cache
def controlled(name):
    return only_run(CONTROLLED / name)


@pytest.mark.parametrize(("name", "expected"), CASES["runs"].items())
def test_each_run_has_its_items_and_all_core_conditions(name, expected):
    data = controlled(name)
    scores = data.scores[expected["metric"]]
    assert (data.run.benchmark, data.run.headline.name) == (expected["benchmark"], expected["metric"])
    assert (scores.scored, scores.repeats) == (expected["n"], expected.get("repeats", 1))
    assert np.nanmean(scores.means) == pytest.approx(expected["mean"])
    assert set(CORE_KEYS) <= data.run.conditions.keys()
    assert data.run.notices == data.run.headline.notices == []


@pytest.mark.parametrize("case", [case for case in CASES["comparisons"] if "vary" not in case])
def test_only_the_changed_setting_differs(case):
    base, new = controlled(case["base"]), controlled(case["new"])
    assert base.run.conditions_of(base.run.headline).keys() == new.run.conditions_of(new.run.headline).keys()
    assert differing(base.run, new.run) == case.get("differing", [])
    assert set(new.items.fingerprints) <= set(base.items.fingerprints)


def test_errored_samples_are_attempts_without_a_score_and_clusters_are_declared():
    data = controlled("inspect/flaky")
    assert data.scores["match"].attempted == 60
    assert np.isnan(data.scores["match"].values).sum() == 15
    assert len(set(data.items.labels[data.run.cluster])) == 12


@pytest.mark.parametrize(
    ("name", "item", "question", "response"),
    [
        ("inspect/flaky", "q000", "What is 40 + 85?", "126"),
        ("lm-eval/gpt2-gen-greedy", "capitals_gen/0", "What is the capital of China?", " Beijing"),
        ("lm-eval/smollm2-0shot", "basics_calendar/0", "after Sunday?\nAnswer:\n[0]  Thursday", "[3] -2.355\n[0]"),
    ],
)
def test_texts_are_kept_for_every_item(name, item, question, response):
    data = controlled(name)
    texts = {key: text for chunk in data.texts for key, text in chunk.unpack().items()}
    assert sorted(texts) == data.items.ids
    assert question in texts[item].question
    assert texts[item].responses[0].startswith(response)
