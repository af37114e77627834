"""Ratings, head-to-head results and what is said beside them."""

import csv
import io
import json
import math

import pytest
from pytest import approx

from app.sharing.verifying import verify_evidence
from tests.judging import upload_votes, votes_table
from tests.sample_files import SAMPLES, needs_samples
from tests.sharing import share
from tests.uploads import codes, files_at, get_json, post_files

POINTS = 400 / math.log(10)
THREE = {("a1", "b2"): (30, 4, 6), ("b2", "a1"): (7, 2, 31), ("b2", "c3"): (22, 0, 18), ("c3", "b2"): (19, 1, 20)}


def groups(client, **params):
    return get_json(client, "/api/v1/votes", **params)["groups"]


def head_to_head(client, base, new, **params):
    return get_json(client, "/api/v1/votes/compare", base=base, new=new, **params)


def test_two_models_follow_the_closed_form(client):
    upload_votes(client, votes_table({("strong", "weak"): (75, 0, 25)}))
    strong, weak = groups(client, method="normal")[0]["rows"]
    assert strong["rating"]["value"] == approx(1000 + POINTS * math.log(3) / 2)
    # The log odds have the variance 1 / (n p q), and each centred rating is half of them.
    assert weak["rating"]["stderr"] == approx(POINTS * (100 * 0.75 * 0.25) ** -0.5 / 2)


@pytest.mark.both_databases
def test_a_board_has_rank_ranges_and_records(client):
    upload_votes(client, votes_table(THREE))
    [group] = groups(client)
    rows = [(row["model"], *row["rank"].values(), row["wins"], row["ties"], row["losses"]) for row in group["rows"]]
    assert rows == [("a1", 1, 1, 61, 6, 13), ("b2", 2, 3, 55, 7, 98), ("c3", 2, 3, 37, 1, 42)]
    assert (group["status"], group["first_position_wins"]["value"]) == ("valid", approx(78 / 153))
    assert "a1 leads" in client.get("/votes?benchmark=arena").text
    assert "/votes?benchmark=arena" in client.get("/benchmarks").text


def test_an_unbeaten_model_stays_finite_under_either_method(client):
    upload_votes(client, votes_table({("strong", "weak"): (10, 0, 0)}))
    for method in ({}, {"method": "normal"}):
        [group] = groups(client, **method)
        assert 1000 < group["rows"][0]["rating"]["low"] < group["rows"][0]["rating"]["high"] < 2000
    assert "no_normal_ratings" in codes(group)


def test_repeating_a_prompts_votes_buys_no_certainty(client):
    rows = [f"x,y,{'a' if prompt < 7 else 'b'},p{prompt}" for prompt in range(10)]
    upload_votes(client, "\n".join(["model_a,model_b,winner,item_id", *rows * 50]))
    [usual], [normal] = groups(client), groups(client, method="normal")
    assert [row["rank"]["worst"] for row in usual["rows"]] == [2, 2] and "few_prompts" in codes(usual)
    assert normal["rows"][0]["rank"]["worst"] == 1 and "votes_taken_as_independent" in codes(normal)
    found = head_to_head(client, "y", "x")
    assert (found["win_rate"]["value"], found["win_rate"]["n"], found["verdict"]) == (approx(0.7), 10, "unresolved")


def test_judges_are_different_groups_and_models_that_never_met_are_rated_apart(client):
    upload_votes(client, votes_table(THREE))
    upload_votes(client, votes_table({("a1", "b2"): (5, 0, 9), ("x", "y"): (4, 0, 3)}), judge="another")
    found = groups(client)
    assert [(each["conditions"]["judge"], len(each["rows"])) for each in found] == [
        ("synthetic-judge", 3),
        ("another", 2),
        ("another", 2),
    ]
    assert ["not_connected" in codes(each) for each in found] == [False, True, True]
    assert head_to_head(client, "b2", "a1", group=found[1]["id"])["wins"] == 5


def test_files_that_name_no_judge_are_not_pooled_or_called_valid(client):
    for name, counts in (("one.csv", (9, 0, 3)), ("two.csv", (2, 0, 8))):
        upload_votes(client, votes_table({("x", "y"): counts}), name, judge=None)
    assert [each["status"] for each in groups(client)] == ["unverified"] * 2


@pytest.mark.parametrize(
    ("counts", "code"),
    [
        (dict.fromkeys((("r", "s"), ("s", "p"), ("p", "r")), (40, 0, 5)), "preferences_circle"),
        ({("x", "y"): (40, 0, 10), ("y", "x"): (40, 0, 10)}, "position_matters"),
        ({("x", "y"): (40, 0, 10)}, "one_order"),
    ],
)
def test_what_one_rating_hides_is_said(client, counts, code):
    upload_votes(client, votes_table(counts))
    upload_votes(client, votes_table(THREE), benchmark="plain")
    assert code in codes(groups(client, benchmark="arena")[0])
    assert code not in codes(groups(client, benchmark="plain")[0])


def test_one_voter_who_dominates_is_said_and_never_named_in_a_share(client):
    rows = [f"x,y,{'ab'[place % 3 == 0]},secret-prompt-{place},secret-voter-{max(place, 30)}" for place in range(40)]
    upload_votes(client, "\n".join(["model_a,model_b,winner,item_id,voter", *rows]), judge=None)
    [group] = groups(client)
    assert (group["conditions"]["judge"], "voter_dominates" in codes(group)) == ("people", True)
    assert "secret-voter" in client.get("/votes/compare?base=x&new=y").text
    for page in ("/votes?benchmark=arena", "/votes/compare?base=x&new=y"):
        link = share(client, page)
        assert not any("secret" in client.get(link + end).text for end in ("", ".json", ".csv", "/evidence.json"))


def test_head_to_head_joins_both_orders_and_gives_no_verdict_without_votes(client):
    upload_votes(client, votes_table(THREE))
    found = head_to_head(client, "b2", "a1")
    assert [found[key] for key in ("wins", "ties", "losses", "verdict")] == [61, 6, 13, "better"]
    assert (found["win_rate"]["value"], len(found["votes"])) == (approx(64 / 80), 80)
    assert head_to_head(client, "a1", "b2")["verdict"] == "worse"
    assert head_to_head(client, "a1", "c3")["verdict"] is None
    assert client.get("/votes/compare?base=a1&new=c3").status_code == 200
    assert client.get("/api/v1/votes/compare?base=a1&new=nobody").status_code == 404


@pytest.mark.both_databases
@pytest.mark.parametrize("page", ["/votes?benchmark=arena", "/votes/compare?benchmark=arena&base=b2&new=a1"])
def test_a_share_is_frozen_and_verified_and_says_when_votes_were_added(client, page):
    upload_votes(client, votes_table(THREE))
    link = share(client, page)
    before, evidence = client.get(f"{link}.json").text, client.get(f"{link}/evidence.json").json()
    assert verify_evidence(json.dumps(evidence).encode()).faults == []
    assert "Votes have been added" not in client.get(link).text

    upload_votes(client, votes_table({("a1", "b2"): (0, 0, 90)}), "more.csv")
    assert client.get(f"{link}.json").text == before and "Votes have been added" in client.get(link).text
    evidence["context"]["groups"][0]["shares"][0] = 0
    assert verify_evidence(json.dumps(evidence).encode()).faults


def test_the_export_has_the_boards_numbers(client):
    upload_votes(client, votes_table(THREE))
    text = client.get("/api/v1/export", params={"path": "/votes", "format": "csv"}).text
    exported = [(row["model"], float(row["rating"])) for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))]
    assert exported == [(row["model"], approx(row["rating"]["value"])) for row in groups(client)[0]["rows"]]


@needs_samples
def test_llmfao_matches_its_manifest_and_says_how_little_its_prompts_allow(client):
    sets = json.loads((SAMPLES / "studies" / "MANIFEST.json").read_text())["sets"]
    expected = next(each for each in sets if each["dir"] == "llmfao")["expected"]["computed"]
    post_files(client, files_at(SAMPLES / "studies" / "llmfao" / "crowd-comparisons.csv.gz")).raise_for_status()
    [group] = groups(client, method="normal")
    assert [group[key] for key in ("votes", "prompts", "voters")] == [
        expected[key] for key in ("votes", "prompts", "workers")
    ]
    strengths = {row["model"]: math.exp(row["rating"]["value"] / POINTS) for row in group["rows"]}
    total = sum(strengths.values())
    assert {model: its / total for model, its in strengths.items()} == approx(expected["bradley_terry"], rel=1e-5)
    assert all("only 13 prompts" in client.get(f"/votes{query}").text for query in ("", "?method=normal"))


def test_the_only_model_with_an_interval_has_no_rank(client):
    upload_votes(client, "model_a,model_b,winner,item_id\nhub,east,a,p1\nhub,east,b,p1\nhub,west,a,p2\nhub,west,b,p2")
    [group] = get_json(client, "/api/v1/votes")["groups"]
    assert [row["rank"] for row in group["rows"]] == [None] * 3
