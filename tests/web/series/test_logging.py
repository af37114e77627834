"""One run as JSON."""

import json

import pytest

from tests.series import column, curve_of, log, passing
from tests.uploads import STATED, get_json, post_files, stored

RUN = {"model": "haneul-7b", "benchmark": "KoQuiz", "scores": {"q1": 1, "q2": [0, 1]}, "conditions": {"shots": 5}}


@pytest.mark.both_databases
def test_a_run_is_stored_once_and_answered_as_an_import_is(client):
    body = RUN | {"series": "run3", "step": 2000, "tags": {"commit": "ab12", "gpus": 8}, "cost": 0.25}
    first, second = (client.post("/api/v1/runs", json=body) for _ in range(2))
    assert (first.status_code, second.status_code, set(first.json())) == (
        201,
        200,
        {"runs", "notices", "upload", "votes"},
    )
    [run] = stored(second)
    assert (run["id"], run["series"], run["step"]) == (stored(first)[0]["id"], "run3", 2000)
    assert (run["metrics"]["score"]["value"], run["metrics"]["score"]["n"]) == (0.75, 2)
    assert (run["tags"], run["conditions"]["shots"]) == ({"commit": "ab12", "gpus": "8"}, 5)
    assert get_json(client, f"/api/v1/runs/{run['id']}")["cost"] == 0.25


@pytest.mark.parametrize(
    "other", [{"step": 2}, {"series": "b"}, {"model": "b"}, {"conditions": {"shots": 0}}, {"step": None}]
)
def test_equal_scores_of_another_point_or_setup_are_another_run(client, other):
    for body in (RUN | {"series": "a", "step": 1}, RUN | {"series": "a", "step": 1} | other):
        stored(client.post("/api/v1/runs", json=body))
    assert get_json(client, "/api/v1/runs")["total"] == 2


def test_a_loop_that_states_no_protocol_gets_provisional_findings(client):
    for step, count in enumerate([100, 150, 90]):
        log(client, scores=passing(count), conditions={"shots": 5}, series="run", step=step)
    curve = curve_of(client)
    assert (column(curve, "drop"), curve["status"]) == ([False, False, True], "unverified")
    log(client, model="stranger", scores=passing(10), conditions={"shots": 5})
    assert get_json(client, "/api/v1/report", base="stranger", new="net")["verdict"] is None


def test_logged_and_uploaded_scores_are_paired(client):
    base = log(client, scores={"7": True, "8": False, "mean": None, "total": True})
    [new] = stored(
        post_files(
            client, {"a.csv": "item_id,score\n7,1\n8,1\nmean,0\ntotal,1\nz,1"}, model="b", benchmark="quiz", **STATED
        )
    )
    assert (base["counts"]["score"]["n"], base["counts"]["score"]["errors"]) == (3, 1)
    assert get_json(client, "/api/v1/compare", base=base["id"], new=new["id"])["difference"]["n"] == 3


def test_rows_bring_their_metrics_labels_and_texts(client):
    rows = [
        {"id": item, "correct": item < 3, "f1": 0.5, "passage": f"p{item // 2}", "question": f"{item}?"}
        for item in range(4)
    ]
    run = log(client, scores=rows, cluster="passage")
    assert {name: each["value"] for name, each in run["metrics"].items()} == {"score": 0.75, "f1": 0.5}
    assert run["counts"]["score"]["clusters"] == 2
    assert "3?" in client.get(f"/api/v1/runs/{run['id']}/item?id=3").text


def test_names_are_taken_as_they_are_and_secrets_are_not_kept(client):
    conditions = {"sampling": {"top_p": 0.9}, "api_key": "hunter2", "prompt_template": " Q: {q}\n"}
    run = log(client, model="Average", benchmark="MMLU (5-shot)", score=0.92, n=1000, conditions=conditions)
    assert (run["model"], run["benchmark"], run["metrics"]["score"]["method"]) == ("Average", "MMLU (5-shot)", "wilson")
    known = {key: value for key, value in run["conditions"].items() if value is not None}
    assert known == {"sampling": "top_p=0.9", "prompt_template": " Q: {q}\n"}


@pytest.mark.parametrize(
    ("changed", "field"),
    [
        ({"model": " "}, "model"),
        ({"scores": None}, "scores"),
        ({"scores": {}}, "scores"),
        ({"scores": [1, 0]}, "scores.0"),
        ({"scores": [{"answer": "B"}]}, "scores"),
        ({"scores": {"q7": "yes"}}, "scores.q7"),
        ({"scores": {"q7": float("inf")}}, "scores.q7"),
        ({"scores": {"q7": []}}, "scores.q7"),
        ({"scores": {"q7": None}}, "scores"),
        ({"scores": {"q7": 11}, "range": "1..10"}, "scores"),
        ({"score": 0.5}, "scores"),
        ({"n": 2}, "n"),
        ({"scores": None, "score": "0.5"}, "score"),
        ({"scores": None, "score": 0.5, "n": 0}, "n"),
        ({"step": -1}, "step"),
        ({"step": True}, "step"),
        ({"date": "tonight"}, "date"),
        ({"shots": 5}, "shots"),
        ({"conditions": {"shots": -1}}, "conditions.shots"),
        ({"tags": {"a:b": "c"}}, "tags"),
    ],
)
def test_bad_json_names_its_field_and_stores_nothing(client, changed, field):
    response = client.post("/api/v1/runs", content=json.dumps(RUN | changed))
    assert response.status_code == 422 and response.json()["detail"].startswith(f"{field}: ")
    assert get_json(client, "/api/v1/runs")["total"] == 0 and get_json(client, "/api/v1/uploads")["uploads"] == []


def test_a_body_may_be_larger_than_a_form_but_has_a_limit(client, monkeypatch):
    rows = [{"item_id": item, "score": 1, "response": f"{item} " * 1500} for item in range(1000)]
    assert log(client, scores=rows)["metrics"]["score"]["n"] == 1000
    monkeypatch.setattr("app.domain.limits.LOGGED_RUN_BYTES", 1024**2)
    assert client.post("/api/v1/runs", json=RUN | {"scores": rows}).status_code == 413
    assert client.post("/api/v1/runs", content="{oops").json() == {"detail": "body: This is not valid JSON."}
