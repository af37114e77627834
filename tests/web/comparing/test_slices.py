"""Slices and mixes."""

import json
from statistics import NormalDist

import pytest

from tests.comparing import Compared, items, limits
from tests.uploads import STATED, codes, post_files, stored


def mixed(prefix, **slices):
    """Items from each subject's passes and size."""
    scores = [int(place < passes) for passes, size in slices.values() for place in range(size)]
    return items(scores, prefix, subject=[name for name, (_passes, size) in slices.items() for _place in range(size)])


@pytest.fixture(scope="module")
def pair(bench):
    """Law loses 15 of 40 items, maths gains 30 of 40, and art 5 of 20, which only an uncorrected test would call."""
    labels = {"subject": ["law"] * 40 + ["maths"] * 40 + ["art"] * 20, "difficulty": ["easy", "hard"] * 50}
    base = [1] * 40 + [0] * 60
    new = [0] * 15 + [1] * 55 + [0] * 10 + [1] * 5 + [0] * 15
    return bench.pair(items(base, **labels), items(new, **labels))


def test_slices_are_corrected_for_their_number(pair):
    slices = pair.json()["slices"]
    assert (slices["label"], slices["level"]) == ("subject", pytest.approx(1 - 0.05 / 3))
    # Art's McNemar z is √5 = 2.24: past 1.96, but short of the corrected 2.39.
    assert [(row["name"], row["difference"]["value"], row["verdict"]) for row in slices["rows"]] == [
        ("law", -15 / 40, "worse"),
        ("art", 5 / 20, "unresolved"),
        ("maths", 30 / 40, "better"),
    ]


def test_a_slice_counts_its_regressions_though_its_gains_cancel_them(bench):
    labels = {"subject": ["law"] * 6 + ["maths"] * 6}
    pair = bench.pair(items([1, 1, 0, 0, 1, 1] + [0] * 6, **labels), items([0, 0, 1, 1, 1, 1] + [1] * 6, **labels))
    rows = pair.json()["slices"]["rows"]
    assert [(row["name"], row["difference"]["value"], row["regressed"]) for row in rows] == [
        ("law", 0, 2),
        ("maths", 1, 0),
    ]


def test_a_normal_slice_interval_is_the_corrected_z_times_its_standard_error(pair):
    reach = NormalDist().inv_cdf(1 - 0.05 / 6) * (0.375 * 0.625 / 39) ** 0.5
    law = pair.json(method="normal")["slices"]["rows"][0]
    assert limits(law["difference"]) == pytest.approx([-0.375 - reach, -0.375 + reach])


def test_a_slice_that_got_worse_is_named_beside_a_better_verdict(pair):
    result = pair.json()
    assert (result["verdict"], result["mix"]) == ("better", None)
    assert "By subject, the new run is shown to be worse on: law." in result["report"]["text"]


def test_any_label_can_slice_and_an_unknown_one_is_refused(pair):
    assert {row["name"] for row in pair.json(slice_by="difficulty")["slices"]["rows"]} == {"easy", "hard"}
    assert "By difficulty" in pair.page(slice_by="difficulty")
    assert "subject, difficulty" in pair.get("/api/v1/compare", slice_by="colour").json()["detail"]


def test_an_easier_mix_that_hides_a_loss_is_shown_at_a_common_mix(bench):
    # 90% → 80% on easy items and 40% → 30% on hard ones, yet 50% → 70% in all.
    pair = bench.pair(mixed("a", easy=(18, 20), hard=(32, 80)), mixed("b", easy=(64, 80), hard=(6, 20)))
    result = pair.json()
    mix = result["mix"]
    assert (mix["observed"], mix["difference"]["value"]) == pytest.approx((0.2, -0.1))
    assert mix["rows"][0] == {"name": "easy", "base": 0.2, "new": 0.8, "common": 0.5}
    assert codes(result)[0] == "mix_reversal"
    assert "At a common mix it is −10.0 points" in result["summary"]
    assert "Both at a common mix −10.0 points" in pair.page()


def test_different_mixes_that_agree_in_sign_get_no_reversal_notice(bench):
    result = bench.pair(mixed("a", easy=(16, 20), hard=(24, 80)), mixed("b", easy=(72, 80), hard=(8, 20))).json()
    assert result["mix"]["difference"]["value"] == pytest.approx(0.1)
    assert "mix_reversal" not in codes(result)


def test_a_paired_run_that_skipped_hard_items_is_compared_at_the_mix_they_share(bench):
    result = bench.pair(mixed("q", easy=(36, 40), hard=(8, 40)), mixed("q", easy=(32, 40), hard=(2, 10))).json()
    assert (result["mix"]["observed"], result["mix"]["difference"]["value"]) == pytest.approx((34 / 50 - 44 / 80, -0.2))
    assert "mix_reversal" in codes(result)


def test_a_group_known_only_by_its_reported_subjects_is_sliced_by_them(bench):
    def upload(model, law, art):
        results = {"g": {"acc,none": (law + art) / 2}, "g_law": {"acc,none": law}, "g_art": {"acc,none": art}}
        report = {
            "results": results,
            "groups": {"g": results["g"]},
            "group_subtasks": {"g": ["g_law", "g_art"]},
            "configs": {name: {"task": name, "output_type": "multiple_choice"} for name in ("g_law", "g_art")},
            "n-samples": {name: {"original": 100, "effective": 100} for name in ("g_law", "g_art")},
            "versions": {"g_law": 1, "g_art": 1},
            "config": {"model": "hf"},
            "model_name": model,
        }
        [run] = stored(post_files(bench.client, {"results.json": json.dumps(report)}, **STATED))
        return run["id"]

    rows = Compared(bench.client, upload("a", 0.5, 0.6), upload("b", 0.8, 0.55)).json(method="normal")["slices"]["rows"]
    # A harness's standard error has n − 1 below the line.
    reach = NormalDist().inv_cdf(1 - 0.05 / 4) * (0.25 / 99 + 0.16 / 99) ** 0.5
    assert [(row["name"], row["verdict"]) for row in rows] == [("g_art", "unresolved"), ("g_law", "better")]
    assert limits(rows[1]["difference"]) == pytest.approx([0.3 - reach, 0.3 + reach])
