"""Real harness output in which one condition changes at a time."""

import json

import pytest

from tests.sample_files import CONTROLLED
from tests.uploads import codes, get_json, upload_controlled

CASES = json.loads((CONTROLLED / "cases.json").read_text())


def test_every_run_and_comparison_comes_out_as_listed(client):
    ids = {name: upload_controlled(client, name) for name in CASES["runs"]}
    for name, expected in CASES["runs"].items():
        run = get_json(client, f"/api/v1/runs/{ids[name]}")
        score = run["metrics"][expected["metric"]]
        assert (run["benchmark"], score["n"]) == (expected["benchmark"], expected["n"]), name
        assert score["value"] == pytest.approx(expected["mean"]), name
        assert run["conditions"]["repeats"] == expected.get("repeats", 1), name
    for case in CASES["comparisons"]:
        query = {"base": ids[case["base"]], "new": ids[case["new"]], "vary": case.get("vary", "")}
        result = get_json(client, "/api/v1/compare", **query)
        assert result["status"] == case["status"], case
        assert result["differing"] == case.get("differing", result["differing"]), case
        assert (result["verdict"] is None) == (case["status"] == "invalid"), case
        assert client.get("/compare", params=query).status_code == 200


def test_twenty_of_twenty_has_an_interval_of_some_width(client):
    run = get_json(client, f"/api/v1/runs/{upload_controlled(client, 'lm-eval/gpt2-gen-greedy')}")
    score = run["metrics"]["exact_match,first-word"]
    assert (score["low"], score["high"]) == pytest.approx((0.839, 1), abs=5e-4)


def test_items_that_errored_in_one_run_are_left_out_of_the_pairing_with_a_notice(client):
    large, flaky = (upload_controlled(client, f"inspect/{name}") for name in ("large", "flaky"))
    result = get_json(client, "/api/v1/compare", base=large, new=flaky)
    assert (result["paired"], result["difference"]["n"], result["items"]["unmatched"]) == (True, 55, 5)
    assert result["difference"]["method"] == "t-guarded-clustered"
    assert result["difference"]["value"] == pytest.approx(result["new"]["value"] - result["base"]["value"])
    assert {"paired_on_shared", "errored_items"} <= set(codes(result))


def test_the_leaderboard_keeps_the_two_shot_run_and_the_limited_run_apart(client):
    for name in ("distilgpt2-0shot", "smollm2-0shot", "distilgpt2-2shot", "gpt2-limit10"):
        upload_controlled(client, f"lm-eval/{name}")
    groups = get_json(client, "/api/v1/leaderboard", benchmark="basics")["groups"]
    assert [(len(group["rows"]), group["differing"]) for group in groups] == [(2, []), (1, ["shots"]), (1, ["subset"])]
    assert [row["rank"] for row in groups[0]["rows"]] == [{"best": 1, "worst": 1}, {"best": 2, "worst": 2}]
    assert "Differs from group 1 in: shots" in client.get("/leaderboard", params={"benchmark": "basics"}).text
