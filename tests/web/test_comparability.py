"""The statuses and groups of the manual's conditions page, through HTTP."""

import re

import pytest

from tests.sample_files import CONTROLLED, TABLES
from tests.uploads import (
    STATED,
    codes,
    files_at,
    get_json,
    post_files,
    stored,
    upload_counts,
    upload_items,
    upload_table,
)

GOOD = [1] * 90 + [0] * 10
POOR = [1] * 50 + [0] * 50


def compare(client, ids, **query):
    return get_json(client, "/api/v1/compare", base=ids["a"], new=ids["b"], **query)


def groups(client, **query):
    board = get_json(client, "/api/v1/leaderboard", benchmark="quiz", **query)
    return [(group["status"], sorted(row["model"] for row in group["rows"])) for group in board["groups"]]


def assert_no_inference(result):
    difference = result["difference"]
    assert (result["verdict"], result["p_value"]) == (None, None)
    assert (difference["low"], difference["high"], difference["stderr"]) == (None, None, None)
    assert (result["success_increase"], result["failure_reduction"], result["items"]) == (None, None, None)


@pytest.mark.parametrize("changed", [{"shots": 5}, {"harness_version": "1.00"}, {"prompt_template": "Q: {question} "}])
def test_a_known_difference_is_invalid_and_splits_the_leaderboard(client, changed):
    ids = upload_items(client, {"a": POOR}) | upload_items(client, {"b": GOOD}, **changed)
    result = compare(client, ids)
    assert (result["status"], result["differing"]) == ("invalid", list(changed))
    assert (result["difference"]["value"], result["difference"]["method"]) == (pytest.approx(0.4), "arithmetic")
    assert_no_inference(result)
    assert groups(client) == [("valid", ["a"]), ("valid", ["b"])]


def test_other_spellings_of_one_value_raise_no_alarm(client):
    ids = upload_items(client, {"a": POOR}, shots="5", harness="lm-evaluation-harness", cot="Yes")
    spelled = {"shots": "5-shot", "harness": "LM_Eval", "temperature": "greedy", "harness_version": "v1.0"}
    ids |= upload_items(client, {"b": GOOD}, chain_of_thought="true", **spelled)
    assert compare(client, ids)["status"] == "valid"
    assert groups(client) == [("valid", ["a", "b"])]


def test_an_unknown_core_condition_or_a_one_sided_extended_one_is_provisional(client):
    ids = upload_items(client, {"a": POOR}, temperature="") | upload_items(client, {"b": GOOD}, my_flag="on")
    result = compare(client, ids)
    assert (result["status"], result["unknown"], result["verdict"]) == (
        "unverified",
        ["temperature", "my_flag"],
        "better",
    )
    assert groups(client) == [("unverified", ["a"]), ("valid", ["b"])]


def test_aggregates_with_different_n_are_provisional(client):
    result = compare(client, upload_counts(client, {"a": (900, 1000), "b": (1840, 2000)}))
    assert (result["status"], result["paired"]) == ("unverified", False)
    assert groups(client) == [("unverified", ["a", "b"])]


def test_scores_with_no_protocol_are_compared_only_within_their_source(client):
    table = "model,benchmark,successes,n\n{},quiz,500,1000\n{},quiz,900,1000"
    ids = upload_table(client, table.format("a", "c")) | upload_table(client, table.format("d", "b"))
    result = compare(client, ids)
    assert result["status"] == "unverified" and "protocol_unstated" in codes(result)
    assert_no_inference(result)
    assert_no_inference(compare(client, ids, waive=["harness", "prompt_template"], reason="trust me"))
    assert compare(client, {"a": ids["a"], "b": ids["c"]})["verdict"] == "better"
    assert groups(client) == [("unverified", ["a", "c"]), ("unverified", ["b", "d"])]


def test_a_waiver_needs_a_reason_and_covers_only_what_it_names(client):
    ids = upload_items(client, {"a": POOR}) | upload_items(client, {"b": GOOD}, shots=5, temperature=1)
    assert (
        client.get("/api/v1/compare", params={"base": ids["a"], "new": ids["b"], "waive": "shots"}).status_code == 422
    )
    partly = compare(client, ids, waive="shots", reason="checked")
    assert (partly["status"], partly["differing"], partly["waivers"][0]["reason"]) == (
        "invalid",
        ["temperature"],
        "checked",
    )
    wholly = {"waive": ["shots", "temperature"], "reason": "checked"}
    assert compare(client, ids, **wholly)["status"] == "waived"
    assert groups(client, **wholly) == [("waived", ["a", "b"])]


def test_no_waiver_joins_two_benchmarks(client):
    ids = upload_items(client, {"a": POOR}) | upload_items(client, {"b": GOOD}, benchmark="exam")
    result = compare(client, ids, waive="benchmark", reason="close enough")
    assert (result["status"], result["differing"]) == ("invalid", ["benchmark"])
    assert_no_inference(result)


def test_equal_ids_with_different_questions_are_never_paired_or_ranked_together(client):
    rows = "model,benchmark,item_id,question,score\n{0},quiz,q1,What is 1+1?,1\n{0},quiz,q2,{1},0"
    ids = upload_table(client, rows.format("a", "Capital of Peru?"), **STATED)
    ids |= upload_table(client, rows.format("b", "Capital of Chad?"), **STATED)
    result = compare(client, ids)
    assert (result["status"], result["differing"]) == ("invalid", ["questions"])
    assert [models for _, models in groups(client)] == [["a"], ["b"]]


def test_one_metric_name_on_two_ranges_is_two_metrics(client):
    ids = upload_items(client, {"a": [2, 4, 5]}, range="1..5") | upload_items(client, {"b": [2, 4, 9]}, range="1..10")
    assert compare(client, ids)["differing"] == ["metric"]
    assert len(groups(client)) == 2


def test_a_run_under_nine_tenths_of_its_group_is_listed_without_a_rank(client):
    ids = upload_items(client, {"whole": GOOD, "ninety": GOOD[:90], "a": GOOD[:89], "b": POOR[:89]})
    [group] = get_json(client, "/api/v1/leaderboard")["groups"]
    assert {row["model"] for row in group["rows"] if row["rank"]} == {"whole", "ninety"}
    result = compare(client, ids)
    assert result["status"] == "unverified" and "partial_run" in codes(result)


def test_a_score_without_n_gets_no_interval_rank_or_verdict(client):
    ids = upload_table(client, "model,benchmark,score,n\na,quiz,50%,\nb,quiz,90%,100", **STATED)
    rows = {row["model"]: row for row in get_json(client, "/api/v1/leaderboard")["groups"][0]["rows"]}
    assert (rows["a"]["rank"], rows["a"]["score"]["low"], codes(rows["a"])) == (None, None, ["missing_n"])
    assert rows["b"]["rank"] == {"best": 1, "worst": 1}
    assert compare(client, ids)["verdict"] is None


def test_errors_are_left_out_until_asked_and_a_changed_verdict_is_said(client):
    ids = upload_items(client, {"a": [1] * 100, "b": [1] * 91 + [None] * 9})
    skipped, failed = compare(client, ids), compare(client, ids, errors="fail")
    assert (skipped["new"]["value"], skipped["verdict"]) == (1, "unresolved")
    assert (failed["new"]["value"], failed["verdict"]) == (pytest.approx(0.91), "worse")
    assert skipped["new_run"]["counts"]["errors_as_failures"]["value"] == pytest.approx(0.91)
    assert "errors_change_verdict" in codes(skipped)


def test_a_lower_score_wins_where_lower_is_better(client):
    ids = upload_items(client, {"a": GOOD, "b": POOR}, direction="lower")
    assert compare(client, ids)["verdict"] == "better"
    rows = get_json(client, "/api/v1/leaderboard")["groups"][0]["rows"]
    assert [(row["model"], row["rank"]["worst"]) for row in rows] == [("b", 1), ("a", 2)]


def test_an_average_of_subjects_is_no_proportion_of_its_items(client):
    [run] = stored(post_files(client, files_at(TABLES / "09_group_macro_zero_stderr.json")))
    score = run["metrics"]["acc"]
    assert (score["value"], score["stderr"], score["n"]) == (pytest.approx(0.7), pytest.approx(0.027405, abs=1e-6), 400)
    assert (score["method"], run["conditions"]["aggregation"]) == ("padded-composite", "macro")


def test_a_harness_run_without_its_samples_stays_with_one_whose_items_happen_to_lie_in_0_to_1(client):
    """The metric is renamed to one whose range is not known."""
    ids = []
    for name, kept in (("distilgpt2-0shot", "results"), ("smollm2-0shot", "")):
        files = files_at(CONTROLLED / "lm-eval" / name)
        renamed = {
            path: re.sub(rb'"acc(?=[",]|_stderr)', b'"merit', body) for path, body in files.items() if kept in path
        }
        ids += [run["id"] for run in stored(post_files(client, renamed))]
    view = get_json(client, "/api/v1/compare", base=ids[0], new=ids[1], metric="merit")
    assert (view["status"], view["verdict"]) == ("valid", "better")
    assert len(get_json(client, "/api/v1/leaderboard", metric="merit")["groups"]) == 1


@pytest.mark.parametrize("word", ["default", "Not reported", "알 수 없음"])
def test_the_same_word_for_not_knowing_does_not_make_two_runs_valid(client, word):
    base, new = upload_counts(client, {"a": (90, 100), "b": (92, 100)}, temperature=word).values()
    compared = get_json(client, "/api/v1/compare", base=base, new=new)
    assert (compared["status"], compared["unknown"]) == ("unverified", ["temperature"])
