"""Comparisons, leaderboards and reports on corrected scores, and two judges on the same answers."""

import numpy as np
import pytest
from pytest import approx

from app.sharing.verifying import verify_evidence
from tests.judging import WORKED_GRADES, WORKED_JUDGE, grade, judged_runs
from tests.sharing import share
from tests.uploads import codes, get_json, page_text

ITEMS, GRADED = 400, 120
# People pass both models on the same 60% of the items. The judge also passes the wordy one on another 20%.
PEOPLE = [int(item % 5 < 3) for item in range(ITEMS)]
FLATTERED = [int(item % 5 < 4) for item in range(ITEMS)]


@pytest.fixture
def ids(client):
    found = judged_runs(client, {"terse": PEOPLE, "wordy": FLATTERED})
    for run_id in found.values():
        grade(client, run_id, PEOPLE[:GRADED], rater="a-grader")
    return found


def compared(client, ids, **params):
    return get_json(client, "/api/v1/compare", base=ids["terse"], new=ids["wordy"], **params)


def test_a_comparison_says_that_the_correction_changes_its_verdict(client, ids):
    plain, corrected = compared(client, ids), compared(client, ids, corrected=True)
    assert (plain["verdict"], corrected["verdict"]) == ("better", "unresolved")
    assert corrected["difference"]["value"] == approx(0, abs=1e-9)
    assert "correction_changes_verdict" in codes(corrected) and "judge_error_left_out" not in codes(corrected)
    assert "Corrected by people" in client.get("/compare", params={"base": ids["terse"], "new": ids["wordy"]}).text


def test_a_paired_difference_follows_the_normal_formula(client):
    chance = np.random.default_rng(5)
    people = chance.random((2, ITEMS)) < [[0.5], [0.7]]
    judge = people ^ (chance.random((2, ITEMS)) < 0.1)
    ids = judged_runs(client, {"terse": judge[0].astype(int).tolist(), "wordy": judge[1].astype(int).tolist()})
    for run_id, its in zip(ids.values(), people, strict=True):
        grade(client, run_id, its[:GRADED].astype(int).tolist())
    y, f = np.diff(people.astype(float), axis=0)[0, :GRADED], np.diff(judge.astype(float), axis=0)[0]
    weight = np.cov(y, f[:GRADED], bias=True)[0, 1] / max(f[:GRADED].var(), f.var())
    rest = y - weight * f[:GRADED]
    found = compared(client, ids, corrected=True, method="normal")["difference"]
    assert found["value"] == approx(rest.mean() + weight * f.mean())
    assert found["stderr"] == approx((y.var() / ITEMS + (1 / GRADED - 1 / ITEMS) * rest.var()) ** 0.5)


def test_corrected_and_uncorrected_scores_never_share_a_ranking_or_a_verdict(client, ids):
    ungraded = judged_runs(client, {"ungraded": FLATTERED[::-1]})["ungraded"]
    board = get_json(client, "/api/v1/leaderboard", corrected=True)
    assert [sorted(row["model"] for row in group["rows"]) for group in board["groups"]] == [
        ["terse", "wordy"],
        ["ungraded"],
    ]
    assert [row["rank"] for row in board["groups"][0]["rows"]] == [{"best": 1, "worst": 2}] * 2
    mixed = get_json(client, "/api/v1/compare", base=ids["terse"], new=ungraded, corrected=True)
    assert (mixed["status"], mixed["verdict"]) == ("invalid", None)


def test_a_judged_board_without_grades_says_once_that_the_judges_error_is_left_out(client):
    judged_runs(client, {"terse": PEOPLE, "wordy": FLATTERED, "third": PEOPLE[::-1]})
    [group] = get_json(client, "/api/v1/leaderboard")["groups"]
    [notice] = [each for each in group["rows"][0]["notices"] if each["code"] == "judge_error_left_out"]
    assert page_text(client, "/leaderboard").count(notice["message"].split("'")[-1]) == 1


def test_a_report_and_its_gate_use_the_corrected_scores(client, ids):
    plain, corrected = (get_json(client, "/api/v1/report", base="wordy", new="terse", corrected=its) for its in (0, 1))
    assert (plain["verdict"], plain["gate"]["exit_code"]) == ("regressed", 1)
    assert (corrected["verdict"], corrected["gate"]["exit_code"]) == ("unresolved", 0)
    assert "correction_changes_verdict" in codes(corrected)


def test_a_new_grade_reaches_a_cached_page(client):
    run_id = judged_runs(client, {"net": WORKED_JUDGE})["net"]
    scores = []
    for grades in ([1] * 50, WORKED_GRADES):
        grade(client, run_id, grades)
        scores.append(get_json(client, "/api/v1/leaderboard", corrected=True)["groups"][0]["rows"][0]["score"]["value"])
    assert scores == approx([1, 0.7094], abs=5e-5)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "page",
    ["/compare?base={terse}&new={wordy}&", "/leaderboard?", "/leaderboard/matrix?", "/report?base=terse&new=wordy&"],
)
def test_a_share_freezes_the_grades_without_their_graders(client, ids, page):
    path = page.format(**ids) + "corrected=true"
    link = share(client, path)
    before, evidence = client.get(f"{link}.json").text, client.get(f"{link}/evidence.json").content
    assert verify_evidence(evidence).faults == []
    assert "a-grader" not in before + evidence.decode() + client.get(link).text
    for kind in ("csv", "md", "tex"):
        assert "corrected" in client.get("/api/v1/export", params={"path": path, "format": kind}).text.lower()

    assert not get_json(client, f"{link}/updates.json")["verdicts_changed"]
    grade(client, ids["wordy"], [1] * GRADED, rater="a-grader")
    assert client.get(f"{link}.json").text == before
    assert "Human grades have been added" in client.get(link).text


def test_two_judges_of_the_same_answers_are_compared_by_their_agreement_with_people(client):
    lenient = judged_runs(client, {"net": FLATTERED}, judge="lenient")["net"]
    strict = judged_runs(client, {"net": PEOPLE}, judge="strict")["net"]
    pair = {"base": lenient, "new": strict, "vary": "judge"}
    ungraded = get_json(client, "/api/v1/compare", **pair)
    assert ungraded["is_of_judges"] and "help" not in ungraded["summary"] + client.get("/compare", params=pair).text

    grade(client, lenient, PEOPLE[:GRADED])
    found = get_json(client, "/api/v1/compare", **pair)
    judges = found["judges"]
    assert (judges["base"]["value"], judges["new"]["value"], judges["verdict"]) == (approx(0.8), 1, "better")
    assert "strict agrees with people more" in found["summary"]
    link = share(client, f"/compare?base={lenient}&new={strict}&vary=judge")
    assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []
