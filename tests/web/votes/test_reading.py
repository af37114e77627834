"""Files of votes as people and harnesses write them, sent once or again."""

import json

import pytest

from tests.judging import upload_votes, votes_table
from tests.uploads import codes, get_json, post_files, stored

# x wins twice, ties once and loses once.
RECORD = {"x": (2, 1, 1), "y": (1, 1, 2)}
BATTLES = [("x", "y", "model_a"), ("y", "x", "model_b"), ("x", "y", "tie (bothbad)"), ("y", "x", "model_a")]


def records(client, **params):
    [group] = get_json(client, "/api/v1/votes", **params)["groups"]
    return {row["model"]: (row["wins"], row["ties"], row["losses"]) for row in group["rows"]}


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def added(answer):
    return [(each["added"], each["stored"]) for each in answer["votes"]]


@pytest.mark.parametrize(
    "table",
    [
        "model_a,model_b,winner\nx,y,a\ny,x,b\nx,y,tie\ny,x,a",
        "Votes of May\n\nModel A;Model B;Winner\nx;y;A\ny;x;B\n\nx;y;Tie\ny;x;A\n",
        "left\tright\twinner\nx\ty\tleft\ny\tx\tright\nx\ty\tdraw\ny\tx\tleft",
        "model_a,model_b,winner\nx,y,x\ny,x,X\nx,y,tie\ny,x,y",
        "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie\n1,x,y,1,0,0\n2,y,x,0,1,0\n3,x,y,0,0,1\n4,y,x,1,0,0",
        "모델 A,모델 B,승자\nx,y,A\ny,x,B\nx,y,무승부\ny,x,A",
        "model_a,model_b,winner\nx,y,a\ny,x,b\nx,y,tie\ny,x,a\nx,x,a\nx,y,",
    ],
)
def test_a_table_is_read_however_it_is_written(client, table):
    upload_votes(client, table)
    assert records(client) == RECORD


@pytest.mark.parametrize("write", [json.dumps, lines])
def test_chatbot_arenas_battles_are_peoples_and_only_anonymous_ones_count(client, write):
    battles = [
        {"question_id": f"q{place}", "model_a": a, "model_b": b, "winner": winner, "judge": f"arena_user_{place}"}
        | {"anony": place < 4, "language": "English", "tstamp": 1.7e9 + place, "turn": 1}
        | {"conversation_a": [{"role": "user", "content": "Hello"}], "conv_metadata": {"sum_user_tokens": 5}}
        for place, (a, b, winner) in enumerate([*BATTLES, ("x", "y", "model_b")])
    ]
    upload_votes(client, write(battles), "battles.json", judge=None, prompt_template=None)
    [group] = get_json(client, "/api/v1/votes")["groups"]
    assert (records(client), group["conditions"]["judge"], group["voters"]) == (RECORD, "people", 4)


def test_alpaca_evals_preferences_are_shares_of_a_vote(client):
    rows = [
        {"instruction": f"Task {place}", "output_1": "One", "generator_1": "y", "output_2": "Two", "generator_2": "x"}
        | {"dataset": "helpful_base", "annotator": "weighted_judge", "preference": preference}
        for place, preference in enumerate([1.9, 2.0, 1.5, 1.2, None])
    ]
    answer = post_files(client, {"annotations.json": json.dumps(rows)}).json()
    found = get_json(client, "/api/v1/votes/compare", benchmark="AlpacaEval", base="y", new="x")
    assert (records(client), found["win_rate"]["value"]) == (RECORD, pytest.approx((0.9 + 1 + 0.5 + 0.2) / 4))
    assert "votes_undecided" in codes(answer) and found["when_first"] is None


def test_mt_benchs_two_orders_are_one_prompt(client):
    rows = [
        {"question_id": place, "model_1": "x", "model_2": "y", "g1_winner": first, "g2_winner": second}
        | {"judge": ["gpt-4", "pair-v2"], "turn": 1}
        for place, (first, second) in enumerate([("model_1", "model_1"), ("tie", "model_2"), ("error", "error")])
    ]
    post_files(client, {"gpt-4_pair.jsonl": lines(rows)}).raise_for_status()
    found = get_json(client, "/api/v1/votes/compare", benchmark="MT-Bench", base="y", new="x")
    assert (records(client), found["win_rate"]["n"], found["conditions"]["judge"]) == (RECORD, 2, "gpt-4")


def test_arena_hard_shows_the_baseline_first_and_then_second(client):
    rows = [
        {"uid": f"u{place}", "category": "hard_prompt", "judge": "gpt-4.1", "model": "x", "baseline": "y"}
        | {"games": [{"score": score, "judgment": {"answer": "…"}} for score in scores]}
        for place, scores in enumerate([("B>>A", "A>B"), ("A=B", "B>A")])
    ]
    post_files(client, {"x.jsonl": lines(rows)}).raise_for_status()
    assert records(client) == RECORD


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("x,y,a\nx,y,z", "Line 3"),
        ("x,y,a\nx,y,0", "does not say who won"),
        ("x,y,a\n,y,a", "is empty"),
        ("b,a,a\na,b,a", "a model's name or a side"),
        ("z,z,a", "two different models"),
    ],
)
def test_a_vote_that_cannot_be_read_stores_nothing(client, rows, words):
    response = post_files(client, {"votes.csv": f"model_a,model_b,winner\n{rows}"})
    assert response.status_code == 422 and words in response.json()["detail"]
    assert get_json(client, "/api/v1/votes/files")["files"] == []


@pytest.mark.parametrize("marks", ["10", "YN"])
def test_columns_of_scores_under_two_models_are_no_votes(client, marks):
    table = "item_id,model_a,model_b,winner\nq1,{0},{1},a\nq2,{1},{0},b\nq3,{0},{0},tie".format(*marks)
    assert len(stored(post_files(client, {"scores.csv": table}, benchmark="quiz"))) == 2


@pytest.mark.both_databases
@pytest.mark.parametrize("prompts", [True, False])
def test_a_file_again_adds_nothing_and_a_longer_one_adds_its_new_votes(client, prompts):
    longer = votes_table({("x", "y"): (5, 1, 4), ("y", "x"): (3, 0, 2)}, prompts)
    shorter = "\n".join(longer.splitlines()[:11])
    sent = [
        added(upload_votes(client, text, f"{place}.csv"))
        for place, text in enumerate([shorter, shorter, longer, longer, shorter])
    ]
    assert sent == [[(10, 0)], [(0, 10)], [(5, 10)], [(0, 15)], [(0, 10)]]
    assert records(client)["x"] == (7, 1, 7)


def test_another_file_of_like_votes_counts_in_full(client):
    upload_votes(client, "model_a,model_b,winner\nx,y,a\nx,y,b\nx,y,a")
    assert added(upload_votes(client, "model_a,model_b,winner\nx,y,b\nx,y,b\nx,y,a\nx,y,a", "next.csv")) == [(4, 0)]


@pytest.mark.both_databases
def test_votes_are_tagged_corrected_and_undone(client):
    upload_votes(client, votes_table({("x", "y"): (2, 1, 1)}), **{"tag.round": "one"})
    second = upload_votes(client, votes_table({("y", "x"): (6, 0, 0)}), "second.csv")
    assert (records(client, tag="round:one"), records(client)["y"]) == (RECORD, (7, 1, 2))

    file = get_json(client, "/api/v1/votes/files")["files"][1]
    client.patch(f"/api/v1/votes/files/{file['id']}", json={"conditions": {"judge": "another"}}).raise_for_status()
    assert len(get_json(client, "/api/v1/votes")["groups"]) == 2
    client.post(f"/api/v1/uploads/{second['upload']}/undo").raise_for_status()
    assert records(client) == RECORD
    assert added(upload_votes(client, votes_table({("y", "x"): (6, 0, 0)}), "second.csv")) == [(6, 0)]
