"""Repeats, what an eval could have told, and margins."""

import math

import pytest

from tests.comparing import visible
from tests.uploads import codes, get_json

# z at 97.5% plus z at 80%.
REACH = 1.959963985 + 0.841621234


def test_an_unresolved_result_says_what_it_could_detect_and_how_many_items_would_do(bench):
    pair = bench.cells(820, 100, 80, 0)
    variance = 0.18 - 0.02**2
    outlook = pair.json()["outlook"]
    assert outlook["detectable_difference"] == pytest.approx(REACH * math.sqrt(variance / 1000))
    assert outlook["items_needed"] == math.ceil(REACH**2 * variance / 0.02**2) == 3525
    assert "about 3,525 items" in pair.page()
    assert "/plan?base={base}&amp;new={new}&amp;metric=score".format(**pair.ids) in pair.get().text


def test_no_number_of_items_is_given_for_a_gap_of_zero_or_a_resolved_one(bench):
    assert bench.cells(50, 10, 10, 30).json()["outlook"]["items_needed"] is None
    assert bench.cells(50, 30, 2, 18).json()["outlook"]["items_needed"] is None
    assert "no variation" in bench.cells(50, 0, 0, 50).page()


def test_more_repeats_are_offered_where_the_noise_is_sampling(bench):
    # Every item has a within variance of 1/2 in the base run, and 2 in 3 have in the new one: more than all of σ².
    result = bench.repeats([[1, 0]] * 600, [[0, 1]] * 400 + [[1, 1]] * 109 + [[0, 0]] * 91).json()
    outlook, gap = result["outlook"], 9 / 600
    assert outlook["removable_share"] == 1
    assert outlook["repeats_needed"] == math.ceil((1 / 2 + 1 / 3) * REACH**2 / (600 * gap**2))


def test_identical_sampled_repeats_get_a_notice_and_would_not_help(bench):
    base, new = [[1, 1]] * 6 + [[0, 0]] * 6, [[0, 0]] * 2 + [[1, 1]] * 7 + [[0, 0]] * 3
    pair = bench.repeats(base, new)
    assert "repeats_identical" in codes(pair.json())
    assert "More repeats alone would not do" in pair.page()
    assert "repeats_identical" not in codes(bench.repeats(base, new, temperature=0).json())


def test_each_repeat_s_own_score_is_shown_as_a_spread(bench):
    rows = [[1, 1], [1, 0], [1, 0], [0, 0]]
    pair = bench.repeats(rows, rows)
    # The item means have a variance of 1/6, of which (1/4)/2 is sampling.
    assert pair.json()["base_repeats"]["sampling_share"] == pytest.approx(0.75)
    assert "its repeats scored from 25.0% to 75.0%" in pair.page()


@pytest.fixture(scope="module")
def pair(bench):
    """The difference lies in [−0.5, +4.5] points."""
    return bench.counts((900, 1000), (920, 1000))


@pytest.mark.parametrize(("margin", "expected"), [(0.002, "not_shown"), (0.01, "non_inferior"), (0.05, "equivalent")])
def test_a_margin_adds_its_own_verdict_and_leaves_the_first(pair, margin, expected):
    result = pair.json(margin=margin)
    assert (result["verdict"], result["margin_verdict"]) == ("unresolved", expected)


def test_a_margin_typed_in_points_becomes_a_fraction_in_the_address(pair):
    response = pair.get(margin_points="0.7")
    assert dict(response.url.params) == pair.ids | {"margin": "0.007"}
    assert "not worse by as much as the margin of 0.7 points" in visible(response.text)


@pytest.mark.parametrize("query", [{"margin": 2}, {"margin": -1}, {"margin": "nan"}, {"level": 1.2}])
def test_nonsense_is_refused_and_the_page_says_which_field(pair, query):
    page = pair.get(**query)
    assert (pair.get("/api/v1/compare", **query).status_code, page.status_code) == (422, 422)
    assert f"not applied {next(iter(query))} :" in visible(page.text)


def test_a_mistyped_margin_stays_in_its_field_beside_the_message(pair):
    page = pair.get(margin_points="250").text
    assert 'value="250"' in page
    assert '<span class="field-error">This must be less than 100.' in page


def test_a_margin_verdict_on_unverified_runs_is_provisional_too(bench):
    page = bench.counts((900, 1000), (1840, 2000)).page(margin=0.01)
    assert "Provisional: Non-inferior: the new run is not worse by as much as the margin of 1 point." in page


def test_a_plan_from_stored_runs_counts_errors_as_the_comparison_does(bench):
    pair = bench.scores([1, 0] * 20, [1] * 38 + [""] * 2)
    assert [pair.json("/api/v1/plan", errors=errors)["at_n"]["n"] for errors in ("skip", "fail")] == [38, 40]


def test_a_plan_from_a_variance_allows_for_the_range_of_the_scores(client):
    def items(**query):
        return get_json(client, "/api/v1/plan", **query)["items"]

    # By the rule of three, a gain of 7 points needs (1/1.07)ⁿ < 0.05, or 45 items, to be resolved half the time.
    assert items(delta=0.07, variance=0.017, method="normal") == 28 and 50 < items(delta=0.07, variance=0.017) < 60
    assert items(delta=0.63, variance=0.017 * 81, range="1..10") == items(delta=0.07, variance=0.017)
    assert "assumed to lie in 0 to 1" in client.get("/plan?delta=0.07&variance=0.017").text
    assert "So few items cannot be relied on" in client.get("/plan?n=3&variance=2&range=1..10").text
    assert client.get("/api/v1/plan?delta=9&variance=2&range=1..10").status_code == 422
