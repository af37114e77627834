"""Human grades arrive by API or in a table, and correct a judge's score."""

import pytest
from pytest import approx

from tests.judging import JUDGED, WORKED_GRADES, WORKED_JUDGE, grade, judged_runs, post_grades
from tests.uploads import STATED, codes, get_json, post_files, stored, upload_counts, upload_items


def limits(estimate):
    return [estimate[key] for key in ("value", "low", "high")]


def judge_of(client, run_id, **params):
    return get_json(client, f"/api/v1/runs/{run_id}/judge", **params)


@pytest.fixture
def run_id(client):
    return judged_runs(client, {"net": WORKED_JUDGE})["net"]


@pytest.mark.both_databases
def test_fifty_grades_correct_the_worked_example(client, run_id):
    before = judge_of(client, run_id)
    assert (before["corrected"], before["graded"], codes(before)) == (None, 0, ["judge_error_left_out"])

    found = grade(client, run_id, WORKED_GRADES)
    assert limits(found["corrected"]) == approx([0.7094, 0.6032, 0.8074], abs=5e-5)
    assert limits(judge_of(client, run_id, method="normal")["corrected"]) == approx([0.7094, 0.6163, 0.8025], abs=5e-5)
    assert found["judged"]["value"] == 565 / 800
    assert found["bias"]["value"] == approx(565 / 800 - 0.7094, abs=5e-5)
    agreement = found["agreement"]
    assert agreement["rate"]["value"] == 44 / 50
    assert agreement["confusion"] == {"both": 36, "judge_only": 4, "people_only": 2, "neither": 8, "split": 0}
    # Chance agreement is 0.8 × 0.76 + 0.2 × 0.24.
    assert agreement["kappa"]["value"] == approx((0.88 - 0.656) / (1 - 0.656))
    assert found["disagreement_count"] == 6
    widths = [each["width"] for each in found["forecast"]]
    assert widths[0] == approx(0.8074 - 0.6032, abs=1e-4) and widths == sorted(widths, reverse=True)
    assert "70.9% [60.3, 80.7]" in client.get(f"/runs/{run_id}").text


def test_once_every_item_is_graded_the_grades_are_the_score(client):
    run_id = judged_runs(client, {"net": [1] * 18 + [0] * 2})["net"]
    found = grade(client, run_id, [1] * 12 + [0] * 8, random=False)["corrected"]
    assert (found["value"], found["stderr"]) == approx((0.6, (0.6 * 0.4 / 20) ** 0.5))


def test_grades_that_were_picked_by_hand_give_agreement_and_no_correction(client, run_id):
    found = grade(client, run_id, WORKED_GRADES, random=False)
    assert (found["corrected"], found["agreement"]["rate"]["value"], found["agreement"]["random"]) == (
        None,
        0.88,
        False,
    )


def test_picked_grades_do_not_move_a_correction(client, run_id):
    before = grade(client, run_id, WORKED_GRADES)["corrected"]
    after = grade(client, run_id, {f"q{item:05d}": 0 for item in range(100, 200)}, random=False)
    assert (after["corrected"], after["graded"], after["sampled"]) == (before, 150, 50)


@pytest.mark.both_databases
def test_raters_are_averaged_and_compared_and_can_change_or_withdraw(client, run_id):
    grade(client, run_id, WORKED_GRADES, rater="first")
    found = grade(client, run_id, [0] + [1] * 9, rater="second")
    assert (found["raters"], found["graded"]) == ({"first": 50, "second": 10}, 50)
    assert found["between_people"]["rate"]["value"] == approx(0.9)
    assert grade(client, run_id, [1], rater="second")["between_people"]["rate"]["value"] == 1
    assert grade(client, run_id, [None] * 10, rater="second")["raters"] == {"first": 50}


@pytest.mark.parametrize(
    ("grades", "fields", "words"),
    [
        ({"q00001": 1, "nowhere": 1}, {}, "nowhere"),
        ({"q00001": 1, "q00002": 2}, {}, "outside the range 0 to 1"),
        ({"q00001": 1, "q00002": "good"}, {}, "q00002"),
        ({"q00001": 1}, {"metric": "other"}, "other"),
        ({"q00001": 1}, {"random": "maybe"}, "random"),
        ({}, {}, "grades"),
    ],
)
def test_bad_grades_are_refused_whole(client, run_id, grades, fields, words):
    response = post_grades(client, run_id, grades, **fields)
    assert response.status_code == 422 and words in response.text
    assert get_json(client, f"/api/v1/runs/{run_id}/grades")["grades"] == []


def test_a_run_without_items_takes_no_grades(client):
    assert post_grades(client, upload_counts(client, {"net": (7, 10)})["net"], [1]).status_code == 422


def test_one_models_grades_never_correct_another(client):
    ids = judged_runs(client, {"net": WORKED_JUDGE, "other": WORKED_JUDGE})
    grade(client, ids["net"], WORKED_GRADES)
    assert judge_of(client, ids["other"])["corrected"] is None


def test_a_run_without_a_judge_is_not_asked_for_grades(client):
    run_id = upload_items(client, {"net": [1, 0, 1]})["net"]
    assert codes(judge_of(client, run_id)) == []


def graded_table(header="score,human", separator=","):
    people = WORKED_GRADES + [""] * 750
    rows = [
        f"q{item:05d},{judge},{person}" for item, (judge, person) in enumerate(zip(WORKED_JUDGE, people, strict=True))
    ]
    return "\n".join([f"item_id,{header}", *rows]).replace(",", separator)


@pytest.mark.parametrize("header", ["score,human", "score,human:score", "Judge score,Human label", "judge,human"])
def test_a_column_of_grades_corrects_once_it_is_stated_to_be_random(client, header):
    answers = {"model": "net", "benchmark": "quiz"} | STATED | JUDGED
    [run] = stored(post_files(client, {"net.csv": graded_table(header)}, **answers))
    assert len(run["metrics"]) == 1
    picked = judge_of(client, run["id"])
    assert (picked["corrected"], picked["graded"]) == (None, 50)

    [again] = stored(post_files(client, {"net.csv": graded_table(header)}, grades="random", **answers))
    assert again["id"] == run["id"]
    assert judge_of(client, run["id"])["corrected"]["value"] == approx(0.7094, abs=5e-5)


@pytest.mark.both_databases
def test_grades_join_a_stored_run_and_leave_with_their_upload(client):
    answers = {"model": "net", "benchmark": "quiz"} | STATED | JUDGED
    bare = "\n".join(line.rpartition(",")[0] for line in graded_table().splitlines())
    [run] = stored(post_files(client, {"net.csv": bare}, **answers))
    upload = post_files(client, {"net.csv": graded_table()}, grades="random", **answers).json()
    assert [each["id"] for each in upload["runs"]] == [run["id"]]
    assert judge_of(client, run["id"])["graded"] == 50
    client.post(f"/api/v1/uploads/{upload['upload']}/undo").raise_for_status()
    assert judge_of(client, run["id"])["graded"] == 0


def test_a_grade_outside_the_range_stores_nothing_of_its_table(client):
    table = "item_id,score,human\nq1,1,1\nq2,0,7\nq3,1,"
    response = post_files(client, {"net.csv": table}, model="net", benchmark="quiz")
    assert response.status_code == 422 and "q2" in response.text
    assert get_json(client, "/api/v1/runs")["runs"] == []


@pytest.mark.both_databases
def test_deleting_a_run_deletes_its_grades(client, run_id):
    grade(client, run_id, WORKED_GRADES)
    client.patch(f"/api/v1/runs/{run_id}", json={"archived": True}).raise_for_status()
    client.delete(f"/api/v1/runs/{run_id}").raise_for_status()
    assert judge_of(client, judged_runs(client, {"net": WORKED_JUDGE})["net"])["graded"] == 0


def test_a_graders_name_stays_text_in_the_csv(client, run_id):
    grade(client, run_id, [1], rater="=SUM(A1)")
    assert "q00000,'=SUM(A1),1" in client.get(f"/api/v1/runs/{run_id}/grades.csv").text
