"""What a small eval does show, and which question each answer is to."""

import csv
import io
import math

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_rel

from app.sharing.verifying import verify_evidence
from tests.comparing import Compared, items, limits
from tests.hard_cases import ratings, tripled_cost, upload_repeats
from tests.models import read_report
from tests.sharing import change_run, share
from tests.suites import make_suite, read_suite, totals_of
from tests.uploads import codes, get_json, upload_items

# Passes of 64 on 30 problems: 25 gain 6, 3 lose 5 and 2 stay, which is 135/1920, or 7.0 points.
BEFORE = [2 * item for item in range(25)] + [50] * 5
AFTER = [passes + 6 for passes in BEFORE[:25]] + [45] * 3 + [50] * 2


def contest(client):
    runs = {"old": BEFORE, "next": AFTER}
    ids = upload_repeats(client, "contest", {m: [[1] * k + [0] * (64 - k) for k in its] for m, its in runs.items()})
    return Compared(client, ids["old"], ids["next"])


def test_thirty_problems_leave_the_default_unresolved_and_a_second_sentence_speaks_of_these_items(client):
    result = contest(client).json()
    assert (result["verdict"], result["these_items"]["verdict"]) == ("unresolved", "better")
    assert (
        "cannot be told apart from old on this data. On these very items, though, the new run is better: +7.0"
        in result["summary"]
    )
    [notice] = (each for each in result["notices"] if each["code"] == "consistent_direction")
    assert binomtest(25, 28).pvalue < 0.001 and notice["params"] == {"better": 25, "worse": 3, "p": "p < 0.001"}
    report = read_report(client)
    assert {"resolved_on_these_items", "consistent_direction"} <= set(codes(report["rows"][0]))
    assert "the data does show a difference on: contest" in report["summary"]


def test_these_items_count_only_the_noise_of_repeats_on_every_page_that_takes_the_scope(client):
    pair = contest(client)
    error = math.sqrt(sum(k / 64 * (1 - k / 64) / 63 for k in BEFORE + AFTER)) / 30
    textbook = pair.json(scope="these_items", method="normal")["difference"]
    assert limits(textbook) == pytest.approx([135 / 1920 - 1.959964 * error, 135 / 1920 + 1.959964 * error])
    result = pair.json(scope="these_items")
    assert result["summary"] == "On these very items: next is better than old."
    assert limits(result["difference"]) == pytest.approx(limits(textbook), abs=0.001)
    assert result["difference"] == pair.json()["these_items"]["difference"]
    assert read_report(client, scope="these_items")["rows"][0]["difference"] == result["difference"]
    rows = get_json(client, "/api/v1/leaderboard", scope="these_items")["groups"][0]["rows"]
    assert [(row["rank"]["worst"], row["score"]) for row in rows] == [(1, result["new"]), (2, result["base"])]
    compare = "/compare?base={base}&new={new}&".format(**pair.ids)
    boards = [f"/leaderboard{page}?" for page in ("", "/matrix", "/quality")]
    for page in (compare, "/report?base=old&new=next&", *boards):
        link = share(client, f"{page}scope=these_items")
        assert all("these very items" in client.get(address).text for address in (link, f"{link}.md")), page
        assert next(csv.DictReader(io.StringIO(client.get(f"{link}.csv").text)))["scope"] == "these_items"
        assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []


@pytest.mark.parametrize("new", [[[1, 1]] * 9 + [[1]], [[1]] * 10])
def test_these_items_need_two_scored_repeats_of_every_item(bench, new):
    pair = bench.repeats([[0, 1]] * 10, new, repeats=2)
    result = pair.json(scope="these_items", waive="repeats", reason="testing")
    assert (result["verdict"], "needs_repeats" in codes(result), pair.json()["these_items"]) == (None, True, None)


def test_other_items_are_never_these_items(client):
    upload_repeats(client, "quiz", {"old": [[0, 0, 1]] * 40 + [[]] * 40, "next": [[]] * 40 + [[1, 1, 0]] * 40})
    assert read_report(client, scope="these_items")["rows"][0]["verdict"] is None
    rows = get_json(client, "/api/v1/leaderboard", scope="these_items")["groups"][0]["rows"]
    assert [row["rank"] for row in rows] == [{"best": 1, "worst": 2}] * 2


def test_a_direction_is_counted_over_clusters_and_needs_more_than_chance(bench):
    def wins(count):
        clusters = [f"c{item // 3}" for item in range(24)]
        new = [0.52 if item // 3 < count else 0.49 for item in range(24)]
        result = bench.pair(items([0.5] * 24, cluster=clusters), items(new, cluster=clusters), range="0..1").json()
        return [notice["message"] for notice in result["notices"] if notice["code"] == "consistent_direction"]

    # Eight of eight has p = 2/256, and seven has 18/256.
    assert "better on 8 clusters and worse on 0, which is more one-sided than chance allows (p = 0.008)" in wins(8)[0]
    assert wins(7) == []


def test_a_modest_gain_on_a_hundred_ratings_is_found(client):
    ids = ratings(client, range="1..10")
    result = Compared(client, ids["old"], ids["next"]).json()
    student = ttest_rel(np.repeat([-2, -1, 0, 1, 2, 3], [10, 20, 25, 20, 20, 5]), np.zeros(100))
    assert (result["verdict"], result["p_value"]) == ("better", pytest.approx((9 / 9.35) ** 100))
    # The far limit is Student's. The near one is the rule of three's: 1 − 0.05^(1/100) of the way to −9.
    assert limits(result["difference"]) == pytest.approx(
        [0.35 - 0.02951 * 9.35, student.confidence_interval().high], abs=0.006
    )


def test_a_tripled_cost_is_worse_in_any_unit_and_asks_for_its_range(client):
    pairs = [Compared(client, *tripled_cost(client, unit, f"spend {unit}").values()) for unit in (1, 1000)]
    dollars, thousandths = (pair.json() for pair in pairs)
    assert dollars["verdict"] == "worse" and dollars["p_value"] == pytest.approx(thousandths["p_value"], abs=0)
    assert [1000 * limit for limit in limits(dollars["base"])] == pytest.approx(limits(thousandths["base"]))
    assert "within the observed range, approximate" in pairs[0].page() and "State its range" in pairs[0].page()
    # The mean of item % 23 over 200 items is 10.72.
    assert "0.00207 → 0.00622" in pairs[0].page()
    # A suite may still take the range to be 0 to 1, and there lower is better.
    totals = totals_of(read_suite(client, make_suite(client, {"spend 1": 1})))
    assert totals["old"] == pytest.approx(1 - dollars["base"]["value"])


def test_a_cost_that_never_varies_and_a_free_model_are_told_apart_too(client):
    upload_items(client, {"free": [0] * 200, "old": [0.001] * 200, "next": [0.003] * 200}, direction="lower")
    assert [read_report(client, base=base)["rows"][0]["verdict"] for base in ("old", "free")] == ["worse", "worse"]


def test_a_score_of_exactly_one_or_a_statement_bears_the_range_out(client):
    ids = upload_items(client, {"old": [0.2, 0.4, 0.9] * 10, "next": [0.3, 0.5, 1] * 10, "c": [0.1, 0.2, 0.3] * 10})
    assert Compared(client, ids["old"], ids["next"]).json()["difference"]["method"] == "t-guarded"
    assert get_json(client, "/api/v1/leaderboard")["groups"][0]["units"]["bounds"] == [0, 1]
    guessed = Compared(client, ids["old"], ids["c"])
    assert guessed.json()["difference"]["method"] == "t-guarded-approximate"
    change_run(client, ids["c"], range="0..1")
    assert guessed.json()["difference"]["method"] == "t-guarded"
