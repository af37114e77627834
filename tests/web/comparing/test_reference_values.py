"""The cases of tests/data/reference-values.json that can be uploaded, from the file to the JSON."""

import json
from pathlib import Path

import pytest

from tests.comparing import items, limits

CASES = json.loads((Path(__file__).parents[2] / "data" / "reference-values.json").read_text(encoding="utf-8"))["cases"]
# What the JSON does not give: the inputs of the padded interval, and an interval that it does not use.
INTERNAL = {"var", "n_eff", "df", "student"}


def two_runs(bench, given):
    if "new" in given:
        return bench.counts(given["base"], given["new"]).json()
    both, only_new, only_base = given.get("both", 0), given["only_new"], given["only_base"]
    neither = given["neither"] if "neither" in given else given["n"] - only_new - only_base
    return bench.cells(both, only_new, only_base, neither).json()


def graded(bench, base, new, clusters=None, **answers):
    columns = {"cluster": clusters} if clusters else {}
    return bench.pair(items(base, **columns), items(new, **columns), **answers).json()


def stated(estimate):
    return {"estimate": estimate["value"], "interval": limits(estimate)}


def single(bench, given):
    counts = given["successes"], given["n"]
    return stated(bench.counts(counts, counts).json(level=given["level"])["base"])


def difference(bench, given):
    result = two_runs(bench, given)
    return stated(result["difference"]) | {"p": result["p_value"]}


def relative(bench, given):
    result = two_runs(bench, given)
    return {f"{name}_interval": limits(result[name]) for name in ("success_increase", "failure_reduction")}


def one_run(bench, given):
    scores = given.get("scores") or given["unbounded"]
    answers = {"range": "0..1", "kind": "graded"} if "scores" in given else {}
    return stated(graded(bench, scores, scores[::-1], given.get("clusters"), **answers)["base"])


def repeats(bench, given):
    result = bench.repeats(given["repeats"], given["repeats"]).json()
    return stated(result["base"]) | {"between_within": [result["base_repeats"][part] for part in ("between", "within")]}


def pass_k(bench, given):
    rows = [[int(attempt < passes) for attempt in range(given["tries"])] for passes in given["correct"]]
    [tries] = [each for each in bench.repeats(rows, rows).json()["new_repeats"]["tries"] if each["k"] == given["k"]]
    return {name: stated(tries[name]) for name in ("pass_at_k", "pass_hat_k")}


def report_figures(bench, given):
    result = two_runs(bench, given)
    failures, rates = result["failures"], result["failure_rates"]
    return {
        "points": 100 * result["difference"]["value"],
        **{
            f"{name}_pct": result[name] and 100 * result[name]["value"]
            for name in ("success_increase", "failure_reduction")
        },
        "failures_before": failures["base"],
        "failures_after": failures["new"],
        "failure_count_change": failures["new"] - failures["base"],
        "failures_avoided_per_1000": rates["base_per_1000"] - rates["new_per_1000"],
    }


DESIGNS = {
    "single": single,
    "paired": difference,
    "unpaired": difference,
    "relative": relative,
    "graded": one_run,
    "clusters": one_run,
    "repeats": repeats,
    "pass@k": pass_k,
    "report figures": report_figures,
}


def assert_matches(found, expected, tolerance):
    for key in expected.keys() - INTERNAL:
        if isinstance(expected[key], dict):
            assert_matches(found[key], expected[key], tolerance)
        elif expected[key] is None:
            assert found[key] is None, key
        else:
            assert found[key] == pytest.approx(expected[key], abs=tolerance, rel=0), key


@pytest.mark.parametrize("case", [case for case in CASES if case["design"] in DESIGNS], ids=lambda case: case["design"])
def test_the_reference_value_holds_over_http(bench, case):
    assert_matches(DESIGNS[case["design"]](bench, case["input"]), case["expected"], case["tolerance"])
