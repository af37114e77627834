"""What a curve says, against values worked out by SciPy or by hand."""

import math

import numpy as np
import pytest
from scipy import stats

from benchmarks.series import DESIGNS, series_rates
from tests.series import column, curve_of, log, log_series, passing
from tests.uploads import STATED, codes, get_json

Z = stats.norm.isf(0.025)


def wilson(passes, n, level):
    return stats.binomtest(passes, n).proportion_ci(level, method="wilson")


def summary(client, **params):
    return get_json(client, "/api/v1/series", **{"name": "run"} | params)["summary"]


def test_the_best_points_lower_limit_is_shared_among_its_contenders(client):
    # Against 150, McNemar's z is the root of the items lost: p is 0.16, 0.083, 0.014 and next to nothing.
    # Holm's row multiplies 0.014 by 3, which still separates it, and 0.083 by 2, which does not.
    ids = log_series(client, [100, 144, 147, 150, 148])
    curve = curve_of(client)
    assert (curve["best"]["step"], curve["best"]["contenders"]) == (400, ids[2:])
    assert curve["best"]["score"]["low"] == pytest.approx(wilson(150, 200, 1 - 0.05 / 3).low)
    assert curve["best"]["score"]["high"] == pytest.approx(wilson(150, 200, 0.95).high)
    assert curve["points"][3]["score"]["low"] == pytest.approx(wilson(150, 200, 0.95).low)


def test_where_lower_is_better_the_lowest_point_is_best_and_its_upper_limit_is_widened(client):
    log_series(client, [100, 50, 52, 90], metric="error_rate")
    curve = curve_of(client)
    assert (curve["best"]["step"], column(curve, "drop")) == (200, [False, False, False, True])
    assert curve["best"]["score"]["high"] == pytest.approx(wilson(50, 200, 0.975).high)
    assert curve["best"]["score"]["low"] == pytest.approx(wilson(50, 200, 0.95).low)


@pytest.mark.parametrize(("points", "is_a_drop"), [(4, True), (5, False)])
def test_a_drop_is_corrected_for_the_points_of_its_segment(client, points, is_a_drop):
    # Six items lost and none gained: p = 0.0143, which is under 0.05 three times over, but not four.
    log_series(client, [100] * (points - 1) + [94])
    assert column(curve_of(client), "drop") == [False] * (points - 1) + [is_a_drop]


def test_the_trend_pairs_each_items_mean_over_two_windows_of_five(client):
    scores = (np.random.default_rng(0).random((12, 150)) < np.linspace(0.3, 0.7, 12)[:, None]).astype(int)
    for step, row in enumerate(scores.tolist()):
        log(client, series="run", step=step, scores=dict(enumerate(row)))
    gains = scores[7:].mean(axis=0) - scores[2:7].mean(axis=0)
    trend = curve_of(client, method="normal")["trend"]
    assert (trend["verdict"], trend["window"], trend["difference"]["n"]) == ("better", 5, 150)
    assert trend["difference"]["low"] == pytest.approx(gains.mean() - Z * stats.sem(gains))


def test_a_window_of_totals_has_the_items_of_one_point(client):
    for step, score in enumerate([0.5, 0.52, 0.54, 0.56]):
        log(client, series="run", step=step, score=score, n=1000)
    trend = curve_of(client, method="normal")["trend"]
    assert trend["difference"]["low"] == pytest.approx(0.04 - Z * math.sqrt((0.51 * 0.49 + 0.55 * 0.45) / 1000))
    assert trend["verdict"] == "unresolved"


@pytest.mark.parametrize(
    ("counts", "state", "sentence"),
    [
        ([40, 60, 80, 100], "improving", "It is still improving."),
        (
            [40, 80, 120, 121, 120, 121, 120, 120, 121, 120, 121, 120],
            "level",
            "No gain can be detected since step 300.",
        ),
        ([100, 101, 100, 101], "noisy", "Too noisy to follow"),
        ([100, 100, 80, 60], "falling", "It is getting worse."),
        ([40, 40, 40, 150, 150, 100], "below_best", "The latest point is worse than that at step 400."),
        ([100], "untested", "One point is too few"),
    ],
)
def test_the_first_sentence_is_the_answer(client, counts, state, sentence):
    log_series(client, counts)
    assert curve_of(client)["state"] == state
    assert summary(client).startswith(sentence)
    assert sentence in client.get("/series?name=run").text


def test_the_summary_pays_for_the_number_of_benchmarks(client):
    # Five items gained: p = 0.025, which holds for one curve and not for three.
    log_series(client, [100, 105], benchmark="slight")
    assert summary(client).startswith("It is still improving.")
    for name in ("flat", "still"):
        log_series(client, [100, 100], benchmark=name)
    assert summary(client).startswith("It may still be improving on slight, but among 3 benchmarks")
    log_series(client, [100, 150], benchmark="steep")
    assert summary(client).startswith("Still improving on 1 of 4 benchmarks: steep.")
    assert "Too noisy to follow on 2: flat, still." in summary(client)


def test_a_new_prompt_breaks_the_line_and_is_never_read_as_progress(client):
    log_series(client, [100, 101, 100])
    later = log_series(client, [160, 161], first=4, conditions=STATED | {"prompt_template": "Think. {question}"})
    log_series(client, [60], first=6, conditions=STATED | {"shots": 5})
    curve = curve_of(client)
    assert column(curve, "segment") == [0, 0, 0, 1, 1, 2] and not any(column(curve, "drop"))
    assert (curve["trend"], curve["best"]["step"]) == (None, 600)
    assert "Measured differently from step 600: prompt template" in (page := client.get("/series?name=run").text)
    assert "shots 0 → 5" in page and "%40400&amp;new=series%3Arun%40500" in page and "%40300&amp;new" not in page
    assert curve_of(client, condition="shots=0")["best"]["contenders"] == later
    assert column(curve_of(client, waive=["shots", "prompt_template"], reason="Trying."), "drop")[-1]


def test_a_return_to_earlier_conditions_starts_a_third_segment(client):
    for first, shots in ((1, 0), (3, 5), (5, 0)):
        log_series(client, [100, 100], first=first, conditions=STATED | {"shots": shots})
    assert column(curve_of(client), "segment") == [0, 0, 1, 1, 2, 2]


def test_two_setups_side_by_side_are_two_whole_lines(client):
    log_series(client, [40, 60, 80, 100])
    for place, count in ((2, 90), (4, 130)):
        log_series(client, [count], first=place, conditions=STATED | {"shots": 5})
    curve = curve_of(client)
    assert column(curve, "segment") == [0, 0, 1, 0, 0, 1]
    assert (curve["segment"], curve["state"]) == (0, "improving")


def test_a_crashed_run_is_drawn_apart_and_breaks_nothing(client):
    log_series(client, [40, 60])
    log(client, series="run", step=250, scores=passing(20, of=20))
    log_series(client, [80, 100], first=3)
    log(client, series="run", step=450, scores=passing(0, of=20))
    curve = curve_of(client)
    assert column(curve, "segment") == [0, 0, 1, 0, 0, 2] and "points_partial" in codes(curve)
    assert (curve["state"], curve["best"]["step"], curve["status"]) == ("improving", 400, "valid")


def test_a_step_that_was_measured_again_shows_its_latest_run_and_not_its_best(client):
    log_series(client, [100, 150])
    [again] = log_series(client, [101], first=2)
    curve = curve_of(client)
    assert column(curve, "run_id")[1:] == [again] and "points_repeated" in codes(curve)


def test_a_gain_that_rests_on_errors_being_left_out_is_provisional(client):
    log_series(client, [100])
    scores = passing(112) | {f"q{item:04d}": None for item in range(14)}
    log(client, series="run", step=200, scores=scores)
    curve = curve_of(client)
    assert (curve["state"], curve["status"]) == ("improving", "unverified")
    assert summary(client).startswith("Provisional") and curve_of(client, errors="fail")["state"] == "noisy"


def test_scores_without_intervals_get_a_line_and_no_verdict(client):
    for step, loss in enumerate([300, 2.1, 2.4]):
        log(client, series="run", step=step, score=loss, metric="loss")
    curve = curve_of(client)
    assert (curve["state"], curve["trend"], curve["best"]["step"]) == ("untested", None, 1)
    assert not any(column(curve, "drop")) and "logarithmic scale" in client.get("/series?name=run").text


def test_a_latest_point_without_an_interval_leaves_no_earlier_verdict_standing(client):
    for step, score in enumerate([0.3, 0.5, 0.7]):
        log(client, series="run", step=step, score=score, n=1000)
    log(client, series="run", step=3, score=0.01, metric="score", kind="proportion")
    assert curve_of(client)["state"] == "untested"


@pytest.mark.parametrize("design", DESIGNS)
def test_on_a_flat_series_the_best_point_is_covered_and_drops_are_rare(design):
    rates = series_rates(DESIGNS[design], points=40, items=300, rises=False, replicates=150)
    assert rates.covered > max(0.9, rates.plainly_covered)
    assert max(rates.has_drop, rates.has_trend) < 0.09


@pytest.mark.parametrize(
    ("counts", "step"), [([150, 150, 60, 150], 300), ([150, 60, 150, 150], 200), ([150, 60, 60, 150, 150, 150], 200)]
)
def test_a_dip_that_has_passed_is_said_first_and_is_no_trend(client, counts, step):
    log_series(client, counts)
    curve = curve_of(client)
    assert curve["trend"]["verdict"] != "unresolved" and curve["state"] == "noisy"
    assert summary(client).startswith(f"It dropped at: step {step}.")
