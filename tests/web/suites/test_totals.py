"""Totals, ranks, cut-offs, weights and comparisons, against values worked by hand."""

import json
import math
from pathlib import Path

import pytest
from pytest import approx

from tests.suites import make_suite, read_suite, rows_of, totals_of, upload_scores
from tests.uploads import codes, upload_counts, upload_items

CASES = json.loads((Path(__file__).parents[2] / "data" / "reference-values.json").read_text(encoding="utf-8"))["cases"]
Z95, Z99 = 1.959963984540054, 2.5758293035489


@pytest.mark.parametrize("case", [case for case in CASES if case["design"] == "composite"])
@pytest.mark.parametrize("per_item", [False, True])
def test_the_composite_reference_values_hold(client, case, per_item):
    for number, (passes, n) in enumerate(case["input"]["parts"]):
        if per_item:
            upload_items(client, {"a": [1] * passes + [0] * (n - passes)}, f"part {number}")
        else:
            upload_counts(client, {"a": (passes, n)}, f"part {number}")
    view = read_suite(client, make_suite(client, {f"part {at}": w for at, w in enumerate(case["input"]["weights"])}))
    [row], expected = view["rows"], case["expected"]
    found = [row["score"][name] for name in ("value", "low", "high")]
    assert found == approx([expected["estimate"], *expected["interval"]], abs=case["tolerance"], rel=0)
    assert (row["model"], row["run_id"], row["rank"], view["status"]) == ("a", None, {"best": 1, "worst": 1}, "valid")


def test_parts_are_put_on_their_ranges_and_turned_round_where_lower_is_better(client):
    upload_items(client, {"a": [2, 4] * 50, "b": [8, 10] * 50}, "delay", range="0..20", direction="lower")
    upload_items(client, {"a": [4, 5] * 50, "b": [4, 5] * 50}, "panel")
    path = make_suite(client, {"delay": 3, "panel": {"weight": 1, "range": "1..5"}})
    view = read_suite(client, path, method="normal", level=0.99)
    assert totals_of(view) == approx({"a": 0.75 * 17 / 20 + 0.25 * 3.5 / 4, "b": 0.75 * 11 / 20 + 0.25 * 3.5 / 4})
    assert [row["rank"] for row in view["rows"]] == [{"best": 1, "worst": 1}, {"best": 2, "worst": 2}]
    # The items lie 1 and 0.5 from their means.
    stderr = math.sqrt((0.75 * 1 / 20) ** 2 / 99 + (0.25 * 0.5 / 4) ** 2 / 99)
    score = view["rows"][0]["score"]
    assert (score["stderr"], score["high"] - score["value"]) == approx((stderr, Z99 * stderr))
    assert view["rows"][0]["parts"][0]["score"]["value"] == 3

    compared = read_suite(client, f"{path}/compare", base="b", new="a")
    delay = compared["contributions"][0]
    assert (compared["verdict"], delay["difference"]["value"], delay["gap"]) == ("better", -6, approx(0.75 * 6 / 20))


def test_two_models_are_paired_where_a_part_allows_and_each_part_has_its_shares(client):
    upload_items(client, {"old": [1] * 60 + [0] * 40, "new": [0] * 5 + [1] * 70 + [0] * 25}, "quiz")
    upload_counts(client, {"old": (140, 200), "new": (130, 200)}, "exam")
    path = make_suite(client, {"quiz": 3, "exam": 1})
    view = read_suite(client, f"{path}/compare", base="old", new="new", method="normal")
    # 15 items improved and 5 regressed, so the squared deviations of the differences sum to 20 − 100 × 0.1².
    quiz, exam = 0.75**2 * 19 / 100**2, 0.25**2 * (0.7 * 0.3 + 0.65 * 0.35) / 200
    stderr = math.sqrt(quiz * 100 / 99 + exam)
    assert [view["difference"][name] for name in ("value", "low")] == approx([0.0625, 0.0625 - Z95 * stderr])
    assert (view["verdict"], view["p_value"]) == ("unresolved", approx(math.erfc(0.0625 / stderr / math.sqrt(2))))
    parts = view["contributions"]
    assert [part["paired"] for part in parts] == [True, False]
    assert [part["gap_share"] for part in parts] == approx([1.2, -0.2])
    assert [part["variance_share"] for part in parts] == approx([quiz / (quiz + exam), exam / (quiz + exam)])

    # At 90% the same test separates them, in the comparison and in the ranking alike.
    assert (
        read_suite(client, f"{path}/compare", base="new", new="old", method="normal", level=0.9)["verdict"] == "worse"
    )
    for level, worst in ((0.95, 2), (0.9, 1)):
        assert read_suite(client, path, method="normal", level=level)["rows"][0]["rank"] == {"best": 1, "worst": worst}
    for base, status in (("new", 422), ("nobody", 404)):
        assert client.get(f"/api/v1{path}/compare", params={"base": base, "new": "new"}).status_code == status


def test_errors_are_left_out_or_counted_as_failures_and_the_page_says_when_that_matters(client):
    upload_items(client, {"a": [None] * 36 + [1] * 364, "b": [1] * 400}, "quiz")
    path = make_suite(client, {"quiz": 1})
    skipped, failed = read_suite(client, path), read_suite(client, path, errors="fail")
    assert (totals_of(skipped)["a"], "part_errors" in codes(skipped)) == (1, True)
    assert (totals_of(failed)["a"], "part_errors_fail" in codes(failed)) == (approx(0.91), True)
    compared = read_suite(client, f"{path}/compare", base="b", new="a")
    assert compared["verdict"] == "unresolved"
    assert {"errors_change_verdict", "paired_on_shared", "small_sample"} <= set(codes(compared))
    assert read_suite(client, f"{path}/compare", base="b", new="a", errors="fail")["verdict"] == "worse"


def test_the_cut_off_calls_only_what_the_ranks_settle(client):
    upload_counts(client, {"a": (900, 1000), "b": (700, 1000), "c": (690, 1000), "d": (400, 1000)}, "quiz")
    path = make_suite(client, {"quiz": 1}, top=2)
    calls = {"a": "in", "b": "cannot_be_called", "c": "cannot_be_called", "d": "out"}
    assert read_suite(client, path)["cutoff"] == {"top": 2, "calls": calls, "without_total": 0}
    assert read_suite(client, path, top=3)["cutoff"]["calls"] == calls | {"b": "in", "c": "in"}

    # A total with no interval could be anywhere, so it could take the third place, but not a's.
    upload_scores(client, {"e": 0.1}, "quiz", "score", kind="proportion")
    unsure = dict.fromkeys("bce", "cannot_be_called")
    assert read_suite(client, path, top=3)["cutoff"]["calls"] == {"a": "in", "d": "out"} | unsure
    assert set(read_suite(client, path, top=5)["cutoff"]["calls"].values()) == {"in"}


def test_each_weight_has_the_values_at_which_the_leader_and_the_cut_off_change(client):
    upload_counts(client, {"a": (90, 100), "b": (60, 100), "c": (20, 100)}, "quiz")
    upload_counts(client, {"a": (50, 100), "b": (70, 100), "c": (90, 100)}, "exam")
    leader, cut = read_suite(client, make_suite(client, {"quiz": 10, "exam": 10}), top=2)["weights"]

    def crossings(line):
        return [(part["lower"], part["upper"]) for part in line["parts"]]

    def passes_a(weight, model):
        return {"weight": approx(weight), "rises": model, "falls": "a"}

    # a leads b by 0.3 × quiz − 0.2 × exam, and c by 0.7 × quiz − 0.4 × exam. c passes a before it passes b.
    assert crossings(leader) == [(passes_a(20 / 3, "b"), None), (None, passes_a(15, "b"))]
    assert crossings(cut) == [(passes_a(40 / 7, "c"), None), (None, passes_a(17.5, "c"))]
    assert read_suite(client, make_suite(client, {"quiz": 10, "exam": 15}))["weights"][0]["tied"]


def test_a_part_with_no_n_leaves_the_value_and_the_measured_share(client):
    upload_counts(client, {"a": (8000, 10_000), "b": (8000, 10_000)}, "quiz")
    upload_scores(client, {"a": 0.7, "b": 0.6}, "exam")
    path = make_suite(client, {"quiz": 40, "exam": 60})
    view = read_suite(client, path, method="normal", top=1)
    row = rows_of(view)["a"]
    assert (row["score"]["value"], row["score"]["low"], row["rank"]) == (approx(0.74), None, None)
    assert (row["measured"]["share"], row["measured"]["score"]["low"]) == approx((0.4, 0.8 - Z95 * 0.004))
    assert "part_needs_n" in codes(view)
    assert set(view["cutoff"]["calls"].values()) == {"cannot_be_called"}
    compared = read_suite(client, f"{path}/compare", base="b", new="a")
    assert (compared["verdict"], compared["p_value"], compared["difference"]["low"]) == (None, None, None)

    needed = math.ceil(0.6**2 * (0.21 + 0.24) / ((0.06 / Z95) ** 2 - 0.4**2 * 2 * 0.16 / 10_000))
    assert (view["resolution"]["n"], view["resolution"]["pairs"][0]["n"]) == (needed, needed)


def test_assuming_the_n_that_the_page_names_resolves_the_order_and_one_less_does_not(client):
    upload_scores(client, {"a": 0.8, "b": 0.7, "c": 0.65}, "exam")
    needed = read_suite(client, make_suite(client, {"exam": 1}))["resolution"]["n"]
    for n, resolved in ((needed - 1, False), (needed, True)):
        view = read_suite(client, make_suite(client, {"exam": {"assumed_n": n}}))
        assert all(row["rank"]["best"] == row["rank"]["worst"] for row in view["rows"]) is resolved
    upload_scores(client, {"d": 0.65}, "exam")
    assert read_suite(client, make_suite(client, {"exam": 1}))["resolution"]["n"] is None


def test_a_rating_needs_a_deviation_too_and_assumptions_are_labelled_everywhere(client):
    upload_scores(client, {"a": 8.2, "b": 6.4}, "panel", "rating", range="1..10")
    upload_scores(client, {"c": 5.5}, "panel", "rating", range="1..10", n=100)
    n_alone = read_suite(client, make_suite(client, {"panel": {"assumed_n": 25}}))
    assert [row["score"]["low"] for row in n_alone["rows"]] == [None] * 3
    assert ("part_needs_sd" in codes(n_alone), n_alone["assumed"], n_alone["resolution"]) == (True, False, None)

    path = make_suite(client, {"panel": {"assumed_n": 25, "assumed_sd": 1.8}})
    view = read_suite(client, path)
    # The n that c states is not overruled.
    assert [row["score"]["stderr"] for row in view["rows"]] == approx([1.8 / 9 / 5, 1.8 / 9 / 5, 1.8 / 9 / 10])
    assert [row["parts"][0]["counts"]["n_basis"] for row in view["rows"]] == ["assumed", "assumed", "stated"]
    assert {"part_n_assumed", "part_sd_assumed"} <= set(codes(view))
    for address in (path, f"{path}/compare?base=b&new=a"):
        assert "This rests on assumed figures." in client.get(address).text
        assert "from assumed figures" in client.get(address).text, "the saved chart's title"
        for file_format, label in (("csv", "part_sd_assumed"), ("md", "(assumed)"), ("tex", "(assumed)")):
            assert label in client.get("/api/v1/export", params={"path": address, "format": file_format}).text
