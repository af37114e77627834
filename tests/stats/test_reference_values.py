"""Every case of tests/data/reference-values.json, each of which names its source."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from app import stats
from app.domain.estimates import Method
from app.domain.items import ItemScores
from app.domain.method_changes import methods_of_1_0
from app.stats import Composite, Experiment, Inference, ItemSample, Proportion, RepeatOutlook
from app.stats import power as textbook
from app.stats.pairing import pair

CASES = json.loads((Path(__file__).parents[1] / "data" / "reference-values.json").read_text(encoding="utf-8"))["cases"]
USUAL = Inference()
NORMAL = Inference(normal=True)


def limits(estimate):
    return [estimate.low, estimate.high]


def proportion(counts):
    return Proportion(counts[0] / counts[1], counts[1])


def graded(scores, clusters=None):
    return ItemSample(np.array(scores, dtype=float), (0, 1), False, clusters and np.array(clusters))


def two_runs(given):
    if "new" in given:
        return proportion(given["base"]), proportion(given["new"]), False
    both, only_new, only_base = given.get("both", 0), given["only_new"], given["only_base"]
    counts = [both, only_new, only_base, given["neither"] if "neither" in given else given["n"] - only_new - only_base]
    base, new = (ItemSample(np.repeat(cells, counts), (0, 1), True) for cells in ([1.0, 0, 1, 0], [1.0, 1, 0, 0]))
    return base, new, True


def padded(estimate, moments):
    return {
        "estimate": estimate.value,
        "interval": limits(estimate),
        "var": float(moments.variance),
        "n_eff": float(moments.size),
        "df": "inf" if math.isinf(moments.df) else float(moments.df),
    }


def padded_score(sample):
    return padded(stats.estimate(sample, USUAL), sample.moments)


def single(given):
    inference, successes, n = Inference(given["level"]), given["successes"], given["n"]
    aggregate = stats.estimate(Proportion(successes / n, n), inference)
    per_item = stats.estimate(ItemSample((np.arange(n) < successes) * 1.0, (0, 1), True), inference)
    assert limits(per_item) == limits(aggregate)
    assert per_item.method is aggregate.method is Method.WILSON
    return {"interval": limits(aggregate)}


def difference(given):
    contrast = stats.compare(*two_runs(given), USUAL)
    assert contrast.difference.method is (Method.MIETTINEN_NURMINEN if "new" in given else Method.TANGO)
    return {"interval": limits(contrast.difference), "p": contrast.p_value}


def relative(given):
    changes = stats.relative_changes(*two_runs(given), USUAL, True)
    return {
        "success_increase_interval": limits(changes.success_increase),
        "failure_reduction_interval": limits(changes.failure_reduction),
    }


def one_run(given):
    if "scores" in given:
        return padded_score(graded(given["scores"], given.get("clusters")))
    sample = ItemSample(np.array(given["unbounded"]), None, False)
    # Against a constant but for a trace of noise, Welch's interval is Student's.
    zero = ItemSample(np.array([-1e-12, 1e-12]), None, False)
    student = stats.compare(zero, sample, False, USUAL).difference
    return {"interval": limits(stats.estimate(sample, USUAL)), "student": limits(student)}


def repeats(given):
    scores = ItemScores.from_rows(given["repeats"])
    split = stats.variance_split(scores)
    return padded_score(graded(scores.means)) | {"between_within": [split.between, split.within]}


def paired_graded(given):
    base, new = (graded(given[side], given.get("clusters")) for side in ("base", "new"))
    # These values are of the padded interval, by which shares of that release are still verified.
    with methods_of_1_0():
        contrast = stats.compare(base, new, True, USUAL)
    return padded(contrast.difference, pair(base, new, True).at(1.0)) | {"p": contrast.p_value}


def composite(given):
    return padded_score(Composite([proportion(part) for part in given["parts"]], given["weights"]))


def pass_k(given):
    scores = ItemScores.from_rows([np.arange(given["tries"]) < passes for passes in given["correct"]])
    return {
        "pass_at_k": padded_score(stats.pass_at_k(scores, given["k"])),
        "pass_hat_k": padded_score(stats.pass_hat_k(scores, given["k"])),
    }


def power(given):
    if "unpaired_rate" in given:
        variance = textbook.unpaired_variance(given["unpaired_rate"])
        return {"items_per_run": textbook.items_needed(given["delta"], variance, USUAL)}
    if "delta" in given:
        unrounded = (textbook.detectable_difference(1, given["omega2"], USUAL) / given["delta"]) ** 2
        return {"textbook_n": unrounded, "printed": textbook.items_needed(given["delta"], given["omega2"], USUAL)}
    between, within, repeats = given["omega2"], 2 * given["within_var_each"], given["K"]
    detectable = textbook.detectable_difference(given["n"], between + within / repeats, USUAL)
    experiment = Experiment.assumed(between, None, True, False, 1, 0).with_items(given["n"])
    assert RepeatOutlook(between, within, within).repeats_needed(experiment, detectable + 1e-9, NORMAL) == repeats
    return {"textbook_mde": detectable, "printed": math.floor(detectable * 1000) / 1000}


def attainable(given):
    return {"attainable": stats.attainable(given["reported"], given["steps"], given["scale"])}


def report_figures(given):
    base, new, paired = two_runs(given)
    changes = stats.relative_changes(base, new, paired, USUAL, True)
    gap = stats.compare(base, new, paired, USUAL).difference.value
    before, after = (stats.flipped(side).value * side.n for side in (base, new))
    return {
        "points": 100 * gap,
        "success_increase_pct": changes.success_increase and 100 * changes.success_increase.value,
        "failure_reduction_pct": changes.failure_reduction and 100 * changes.failure_reduction.value,
        "failures_before": before,
        "failures_after": after,
        "failure_count_change": after - before,
        "failures_avoided_per_1000": 1000 * gap,
    }


def normal_half_width(given):
    estimate = stats.estimate(Proportion(given["p"], given["n"]), NORMAL)
    planned = textbook.half_width(given["n"], given["p"] * (1 - given["p"]), USUAL)
    return {"wald_half_width_points": 100 * (estimate.high - estimate.value), "printed": round(100 * planned, 1)}


DESIGNS = {
    "single": single,
    "paired": difference,
    "unpaired": difference,
    "relative": relative,
    "graded": one_run,
    "clusters": one_run,
    "repeats": repeats,
    "paired graded": paired_graded,
    "composite": composite,
    "pass@k": pass_k,
    "power": power,
    "attainable": attainable,
    "report figures": report_figures,
    "normal half-width": normal_half_width,
}


def assert_matches(found, expected, tolerance):
    for key, value in expected.items():
        if isinstance(value, dict):
            assert_matches(found[key], value, tolerance)
        elif isinstance(value, str | bool | None):
            assert found[key] == value, key
        else:
            assert found[key] == pytest.approx(value, abs=tolerance, rel=0), key


@pytest.mark.parametrize("case", CASES, ids=[case["design"] for case in CASES])
def test_the_reference_value_holds(case):
    assert_matches(DESIGNS[case["design"]](case["input"]), case["expected"], case["tolerance"])
