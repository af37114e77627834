"""The change, stated properly."""

import pytest

from tests.comparing import limits
from tests.uploads import codes


def test_90_to_92_percent_is_two_points_and_two_relative_changes_and_unresolved(bench):
    pair = bench.counts((900, 1000), (920, 1000))
    result = pair.json()
    values = [result[name]["value"] for name in ("difference", "success_increase", "failure_reduction")]
    assert values == pytest.approx([0.02, 20 / 900, 0.2])
    assert (result["verdict"], result["failures"], codes(result)) == (
        "unresolved",
        {"base": 100, "new": 80},
        ["unpaired"],
    )
    page = pair.page()
    assert "Difference +2.0 points [−0.5, +4.5]" in page
    assert "Relative rise in successes 2.22%" in page
    assert "Relative fall in the failure rate 20%" in page
    assert "between a loss of 0.5 points and a gain of 4.5 points" in page


def test_a_falling_failure_rate_with_more_failures_says_so(bench):
    pair = bench.counts((900, 1000), (1840, 2000))
    result = pair.json()
    assert (result["failures"], result["failure_reduction"]["value"]) == ({"base": 100, "new": 160}, pytest.approx(0.2))
    assert "rate_and_count_disagree" in codes(result)
    assert "100 of 1,000 became 160 of 2,000" in result["report"]["text"]
    assert "Projected, not observed: at these rates, 1,000 items would give 100 failures before and 80" in pair.page()
    assert "rate_and_count_disagree" not in codes(bench.counts((900, 1000), (1800, 2000)).json())


def test_a_small_sample_is_flagged_on_the_page_and_in_the_report(bench):
    pair = bench.counts((45, 50), (46, 50))
    result = pair.json(margin=0.5)
    assert "small_sample" in codes(result)
    assert "too small a basis for a claim" in result["report"]["text"]
    before_anything_folded = pair.get().text.partition('id="verdict"')[2].partition("<details")[0]
    assert 'data-code="small_sample"' in before_anything_folded


@pytest.mark.parametrize(
    ("passes", "undefined", "defined"),
    [(0, "success_increase", "failure_reduction"), (10, "failure_reduction", "success_increase")],
)
def test_a_relative_change_from_a_zero_base_is_undefined(bench, passes, undefined, defined):
    pair = bench.counts((passes, 10), (5, 10))
    result = pair.json()
    assert (result[undefined], abs(result[defined]["value"])) == (None, pytest.approx(0.5))
    assert "undefined Its base is zero" in pair.page()


def test_no_observed_failure_comes_with_its_upper_limit(bench):
    # Wilson's limit for none of n is z²/(n + z²).
    pair = bench.counts((15, 20), (20, 20))
    result = pair.json()
    assert result["failure_rates"]["new"]["high"] == pytest.approx(3.841459 / 23.841459)
    assert "could still be as high as 16.1%" in result["report"]["text"]
    assert "could still be as high as 16.1%" in pair.page(method="normal")


def test_the_same_net_change_is_better_or_unresolved_by_how_many_items_moved(bench):
    clean, churned = bench.cells(900, 20, 0, 80), bench.cells(820, 100, 80, 0)
    assert (clean.json()["verdict"], churned.json()["verdict"]) == ("better", "unresolved")
    assert churned.json()["items"] == {"improved": 100, "regressed": 80, "unchanged": 820, "unmatched": 0}
    assert "80 items got worse." in churned.page()
    assert clean.json(base=clean.ids["new"], new=clean.ids["base"])["summary"] == "old is worse than young."


@pytest.mark.parametrize(("n", "points"), [(100, 9.0), (300, 5.2), (1000, 2.8), (14000, 0.8)])
def test_the_normal_method_gives_the_textbook_half_widths(bench, n, points):
    low, high = limits(bench.counts((7 * n // 10, n), (n // 2, n)).json(method="normal")["base"])
    assert round(100 * (high - low) / 2, 1) == points


def test_a_worse_run_is_said_to_have_a_rise_in_failures_not_a_negative_fall(bench):
    page = bench.counts((920, 1000), (900, 1000)).page()
    assert "Relative rise in the failure rate 25%" in page
    assert "Relative fall in successes 2.17%" in page


def test_where_lower_is_better_the_score_is_the_failure_rate(bench):
    pair = bench.cells(10, 0, 30, 60, direction="lower")
    result = pair.json()
    assert (result["verdict"], result["failures"], result["items"]["improved"]) == (
        "better",
        {"base": 40, "new": 10},
        30,
    )
    assert result["breakdown"]["transitions"] == {"pass": {"pass": 60, "fail": 0}, "fail": {"pass": 30, "fail": 10}}
    assert "Relative fall in the failure rate 75%" in pair.page()
    assert "lower is better" in result["report"]["text"]


def test_a_graded_change_is_relative_to_the_ends_of_its_range(bench):
    page = bench.scores([6, 8] * 10, [8] * 20, range="1..10").page()
    assert "Relative rise in the lead over the worst score 16.7%" in page
    assert "Relative fall in the gap to the best score 33.3%" in page
    assert "Failure rate" not in page


def test_an_unbounded_metric_has_no_relative_change(bench):
    assert "no relative change" in bench.scores([120, 95, 210, 80], [100, 99, 150, 70]).page()


@pytest.mark.parametrize(
    ("base", "new", "notice"),
    [
        ([{"score": "70%"}], [{"score": "80%"}], "missing_n"),
        (*([{"item_id": i, "score": 10} for i in range(5)] for _side in range(2)), "no_spread"),
    ],
)
def test_a_difference_without_an_interval_gets_no_verdict_and_says_why(bench, base, new, notice):
    pair = bench.pair(base, new)
    result = pair.json(margin=0.02)
    assert (result["status"], result["verdict"], result["margin_verdict"], result["outlook"]) == (
        "valid",
        None,
        None,
        None,
    )
    assert notice in codes(result)
    assert "No verdict: the difference has no interval" in pair.page()


def test_the_report_gives_counts_interval_method_and_conditions(bench):
    report = bench.counts((900, 1000), (920, 1000), benchmark="Q&A", of_new={"model": "_new_ 50%"}).json()["report"]
    for part in (
        "_new_ 50% cannot be told apart from old on this data.",
        "scored 920/1,000 (92.0%) and old scored 900/1,000 (90.0%)",
        "+2.0 points (95% interval [−0.5, +4.5], p = 0.118; Miettinen–Nurminen",
        "harness version = 1.0",
        "shots = 0",
    ):
        assert part in report["text"]
    assert report["markdown"].startswith(r"**\_new\_ 50% cannot be told")
    assert report["latex"].startswith(r"\textbf{\_new\_ 50\% cannot be told")
    assert r"Q\&A" in report["latex"]
    assert report["latex"].isascii()


def test_the_exports_hold_the_relative_changes_and_the_margin(bench):
    pair = bench.cells(900, 20, 0, 80)
    path = "/compare?base={base}&new={new}&margin=0.01".format(**pair.ids)
    text = bench.client.get("/api/v1/export", params={"path": path, "format": "md"}).text
    assert "| Relative fall in the failure rate | 20% |" in text
    assert "Non-inferior" in text
    assert "20 items improved and 0 regressed." in text


def test_a_normal_interval_of_no_width_is_never_left_to_pass_for_certainty(bench):
    pair = bench.scores([1, 0] * 10, [1, 0] * 10)
    normal = pair.json(method="normal", margin=0.01)
    assert limits(normal["difference"]) == [0, 0] and "interval of no width" in normal["report"]["text"]
    assert "no width" not in pair.page()
