"""Scores that are right as arithmetic, and would lead a reader to the wrong conclusion."""

import csv
import io

import numpy as np
import pytest

from app.sharing.verifying import verify_evidence
from tests.boards import board, ranks_of
from tests.comparing import Compared, limits, visible
from tests.hard_cases import close_leader, easier_mix, one_item_subjects, rounded_scores, same_questions, upload_rows
from tests.models import read_report
from tests.sharing import share
from tests.suites import make_suite, read_suite
from tests.uploads import codes, get_json, upload_items


def compared(client, ids):
    return Compared(client, ids["old"], ids["next"])


def test_subjects_of_one_item_have_the_variance_of_all_items(client):
    result = compared(client, one_item_subjects(client)).json()
    reach = 1.96 * np.std([1] * 18 + [-1] * 10 + [0] * 29, ddof=1) / 57**0.5
    assert result["verdict"] == "unresolved"
    assert limits(result["difference"]) == pytest.approx([8 / 57 - reach, 8 / 57 + reach], abs=0.015)


@pytest.mark.parametrize(
    "metric",
    [
        "balanced_accuracy",
        "Balanced Acc",
        "ROC AUC",
        "auprc",
        "Cohen's kappa",
        "F2",
        "f05",
        "error_detection_balanced_accuracy",
        "F1 (macro)",
        "F-measure",
        "균형 정확도",
    ],
)
@pytest.mark.parametrize("score", ["0.76", "76%"])
def test_a_metric_that_is_no_share_of_items_gets_no_interval_from_its_n(client, metric, score):
    ids = upload_rows(client, "screening", "model,metric,score,n", [("old", metric, score, 1000)])
    run = get_json(client, f"/api/v1/runs/{ids['old']}")
    [(found, units)] = zip(run["metrics"].values(), run["units"].values(), strict=True)
    assert (found["value"], found["low"], units["kind"]) == (0.76, None, "corpus")


@pytest.mark.parametrize("texts", [True, False], ids=["equal texts", "equal ids"])
def test_a_suite_that_has_its_questions_twice_is_no_surer_than_either_part(client, texts):
    same_questions(client, texts, lost=30, gained=44)
    twice, once = (
        read_suite(client, f"{make_suite(client, parts, name=str(len(parts)))}/compare", base="old", new="next")
        for parts in ({"first": 1, "second": 1}, {"first": 1})
    )
    assert (twice["verdict"], "shared_questions" in codes(twice)) == ("unresolved", True)
    assert limits(twice["difference"]) == pytest.approx(limits(once["difference"]))
    assert "shared_questions" in codes(read_report(client)) and "shared_questions" in codes(
        get_json(client, "/api/v1/table")
    )
    link = share(client, f"/suites/{twice['suite']['id']}")
    assert "share questions" in client.get(link).text
    assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []


def test_benchmarks_that_merely_count_their_items_alike_share_nothing(client):
    rng = np.random.default_rng(0)
    for name in "abcdef":
        ease = rng.random(300)
        upload_items(client, {model: (rng.random(300) < ease).astype(int).tolist() for model in ("old", "next")}, name)
    assert "shared_questions" not in codes(read_suite(client, make_suite(client, dict.fromkeys("abcdef", 1))))


@pytest.mark.parametrize(("rates", "warns"), [((0.45, 0.6, 0.75), True), ((0.6, 0.6, 0.6), False)])
def test_pooled_runs_that_differ_by_more_than_their_noise_are_pointed_out(client, rates, warns):
    rng = np.random.default_rng(0)
    ids = [
        upload_items(client, {"m": (rng.random(300) < rate).astype(int).tolist()}, replace="no")["m"] for rate in rates
    ]
    pooled = client.post("/api/v1/runs/pool", json={"runs": ids}).json()
    assert ("pooled_runs_differ" in codes(get_json(client, f"/api/v1/runs/{pooled['id']}"))) == warns


def test_a_verdict_says_that_it_is_not_on_a_training_recipe(bench):
    assert "training one again with another seed could change it" in bench.cells(50, 30, 2, 18).json()["report"]["text"]


def test_the_leaders_sentence_counts_what_its_rank_does_and_the_others_are_marked_in_words(client):
    close_leader(client)
    view = board(client)
    assert ranks_of(view["groups"][0])["old"] == (1, 1)
    assert "old leads, and is separated from every other run" in client.get("/leaderboard").text
    upload_items(client, {"near": [1] * 29 + [0] * 11, "old": [1] * 30 + [0] * 10, "far": [0] * 40}, "other")
    link = share(client, "/leaderboard?benchmark=other")
    assert visible(client.get(link).text).count("near level with the leader") == 1
    for suffix in ("md", "tex"):
        assert client.get(f"{link}.{suffix}").text.count("(level with the leader)") == 1
    records = csv.DictReader(io.StringIO(client.get(f"{link}.csv").text))
    assert [each["level_with_leader"].lower() for each in records] == ["true", "true", "false"]


@pytest.mark.parametrize("seed", range(5))
def test_on_any_board_the_leaders_worst_rank_is_the_number_level_with_it(client, seed):
    rng = np.random.default_rng(seed)
    upload_items(client, {f"m{k}": (rng.random(200) < 0.5 + k / 100).astype(int).tolist() for k in range(25)})
    for rows in (board(client)["groups"][0]["rows"], read_suite(client, make_suite(client, {"quiz": 1}))["rows"]):
        assert sum(row["level_with_leader"] for row in rows) == rows[0]["rank"]["worst"]


def test_a_gap_that_is_all_in_the_mix_is_not_called_better(client):
    result = compared(client, easier_mix(client)).json()
    assert (result["mix"]["observed"], result["mix"]["difference"]["value"]) == pytest.approx((0.12, 0))
    assert "is better" not in result["summary"] and "next cannot be told apart from old" in result["summary"]
    assert "At a common mix it is 0.0 points [−4." in result["summary"] and codes(result)[0] == "mix_decides"
    link = share(client, "/report?base=old&new=next")
    assert "The gap depends on a different mix of items on: mixed." in client.get(link).text
    assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []


def test_rounded_scores_are_compared_as_the_counts_that_they_stand_for(client):
    typed = get_json(client, "/api/v1/check", base="86.7", new="93.3", base_n=30)
    for result in (typed, compared(client, rounded_scores(client)).json()):
        assert (result["difference"]["value"], result["failure_reduction"]["value"]) == pytest.approx((2 / 30, 0.5))
    page = visible(client.get("/check?base=86.7&new=93.3&base_n=30").text)
    assert "+6.7 points" in page and "+6.6" not in page and "49.6%" not in page


def classifiers(client, unsafe=50):
    """Of 1,000 items, `old` finds 90% of each class, and `next` always answers “safe”."""
    targets = ["unsafe"] * unsafe + ["safe"] * (1000 - unsafe)
    other = {"safe": "unsafe", "unsafe": "safe"}
    rows = [("old", k, target, target if k % 10 else other[target]) for k, target in enumerate(targets)]
    rows += [("next", k, target, "safe") for k, target in enumerate(targets)]
    return upload_rows(client, "guard", "model,item_id,target,prediction", rows)


def test_always_giving_the_common_answer_is_shown_for_what_it_is(client):
    ids = classifiers(client)
    pair = compared(client, ids)
    result = pair.json()
    assert result["summary"] == "next is better than old. But the recall of “unsafe” fell from 90.0% to 0.0%."
    recalls = {row["name"]: (row["base"]["value"], row["new"]["value"]) for row in result["classes"]["rows"]}
    assert (result["classes"]["baseline"], recalls) == (0.95, {"safe": (0.9, 1), "unsafe": (0.9, 0)})
    assert "always answering “safe” would score 95.0%" in pair.page()
    assert "unsafe 0.0%" in visible(client.get(f"/runs/{ids['next']}").text)
    assert "The recall of a class fell on: guard." in read_report(client)["summary"]
    for page in ("/compare?base={base}&new={new}".format(**pair.ids), "/leaderboard", "/report?base=old&new=next"):
        link = share(client, page)
        assert "Always answering “safe” would score 95.0%" in client.get(f"{link}.md").text.replace("\\", "")
        evidence = client.get(f"{link}/evidence.json").content
        assert verify_evidence(evidence).faults == [] and (b"unsafe" in evidence) == (page != "/leaderboard")


def test_even_classes_need_no_baseline(client):
    result = compared(client, classifiers(client, unsafe=450)).json()
    assert result["classes"] is None and "majority_class" not in codes(result)


def test_a_reports_share_holds_only_the_classes_that_it_speaks_of(client):
    classifiers(client)
    for benchmark, rare in (("steady", "kept-back"), ("slipping", "missed")):
        targets = ["usual"] * 300 + [rare] * 50 + ["never-named"] * 50
        rows = [
            (model, k, target, "usual" if (model, target) == ("next", "missed") else target)
            for model in ("old", "next")
            for k, target in enumerate(targets)
        ]
        upload_rows(client, benchmark, "model,item_id,target,prediction", rows)
    evidence = client.get(f"{share(client, '/report?base=old&new=next')}/evidence.json").content
    assert b"missed" in evidence and b"kept-back" not in evidence and b"never-named" not in evidence
    assert verify_evidence(evidence).faults == []


def test_a_suite_marks_those_level_with_its_leader_on_its_page_and_in_its_exports(client):
    upload_items(client, {"near": [1] * 29 + [0] * 11, "old": [1] * 30 + [0] * 10, "far": [0] * 40})
    link = share(client, make_suite(client, {"quiz": 1}))
    assert visible(client.get(link).text).count("near level with the leader") == 1
    assert client.get(f"{link}.md").text.count("near (level with the leader)") == 1
    records = csv.DictReader(io.StringIO(client.get(f"{link}.csv").text))
    assert [each["level_with_leader"].lower() for each in records] == ["true", "true", "false"]
