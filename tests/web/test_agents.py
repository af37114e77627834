"""pass@k and pass^k as metrics, and responses shown as conversations and choices."""

import json
import re

import pytest

from app.domain.choices import choices_in
from app.domain.conversations import ToolCall, conversation_in
from app.sharing.verifying import verify_evidence
from tests.sample_files import SAMPLES, needs_samples
from tests.series import log
from tests.sharing import share
from tests.uploads import STATED, files_at, get_json, post_files, stored, upload_controlled

# Of three attempts at each of four items. By hand, pass@2 is (1 + 1 + 2/3 + 0)/4 and pass^2 is (1 + 1/3 + 0 + 0)/4.
ATTEMPTS = {"a": [1, 1, 1], "b": [1, 0, 1], "c": [0, 1, 0], "d": [0, 0, 0]}
REPEATED = STATED | {"repeats": 3}


def agent(client, model="agent", scores=ATTEMPTS, **fields):
    return log(client, model=model, scores=scores, **{"conditions": REPEATED} | fields)["id"]


@needs_samples
def test_tau_bench_gives_its_published_figures(client):
    [run] = stored(post_files(client, files_at(SAMPLES / "studies/tau-bench-airline")))
    for k, published in enumerate([0.420, 0.273, 0.220, 0.200], start=1):
        detail = get_json(client, f"/api/v1/runs/{run['id']}", metric=f"pass^{k}")
        assert detail["metrics"][f"pass^{k}"]["value"] == pytest.approx(published, abs=5e-4)
    page = client.get(f"/runs/{run['id']}/item?id=0").text
    assert page.count('class="conversation"') == 4 and "<b>get_user_details</b>" in page
    assert "&#34;role&#34;" not in page


@pytest.mark.parametrize(("metric", "expected"), [("pass@2", 2 / 3), ("pass^2", 1 / 3), ("score pass^3", 1 / 4)])
def test_every_page_gives_the_same_chance_and_its_share_verifies(client, metric, expected):
    base, new = agent(client, "old", {item: [0, 0, 1] for item in ATTEMPTS}), agent(client)
    pages = {
        "/leaderboard": ({"benchmark": "quiz"}, lambda view: view["groups"][0]["rows"]),
        "/table": ({"model": "agent"}, lambda view: view["rows"][0]["cells"]),
        "/report": ({"base": "old", "new": "agent"}, lambda view: [{"score": view["rows"][0]["new"]}]),
        "/compare": ({"base": base, "new": new}, lambda view: [{"score": view["new"]}]),
    }
    own = get_json(client, f"/api/v1/runs/{new}", metric=metric)["metrics"][metric]
    assert own["value"] == pytest.approx(expected)
    for path, (params, rows) in pages.items():
        assert own in [row["score"] for row in rows(get_json(client, f"/api/v1{path}", metric=metric, **params))]
        page = client.get(path, params=params | {"metric": metric})
        assert re.search(f'<option value="{re.escape(metric)}" selected', page.text)
        link = share(client, page.url.raw_path.decode())
        assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []
        assert get_json(client, f"{link}/updates.json")["changes"] == []


def test_an_errored_attempt_is_no_try_unless_errors_count_as_failures(client):
    run = agent(client, scores={"a": [1, None, 1], "b": [1, 1, 1]})
    left_out, failed = (
        get_json(client, f"/api/v1/runs/{run}", metric="pass^2", errors=way) for way in ("skip", "fail")
    )
    assert left_out["metrics"]["pass^2"]["value"] == 1
    assert failed["metrics"]["pass^2"]["value"] == pytest.approx((1 / 3 + 1) / 2)


def test_a_run_without_the_tries_has_no_such_metric(client):
    enough, single = agent(client), log(client, model="once", scores={"a": 1, "b": 0, "c": 1, "d": 0})["id"]
    claimed = agent(client, "claims", {"a": 1, "b": 0, "c": 0, "d": 0})
    assert client.get(f"/api/v1/runs/{enough}?metric=pass^4").status_code == 404
    assert get_json(client, "/api/v1/leaderboard", metric="pass^2")["without_metric"] == 2
    for other in (single, claimed):
        found = get_json(client, "/api/v1/compare", base=other, new=enough, metric="pass^2")
        assert (found["status"], found["verdict"]) == ("invalid", None)
    assert client.get("/api/v1/report?base=once&new=agent&metric=nonsense").status_code == 404


def test_passes_of_different_metrics_never_share_a_ranking(client):
    agent(client, "one", metric="compiles"), agent(client, "two", metric="solves")
    assert len(get_json(client, "/api/v1/leaderboard", metric="pass@2")["groups"]) == 2


CALL = ToolCall("search", '{"q": "x"}')


@pytest.mark.parametrize(
    "turns",
    [
        [
            {"role": "assistant", "content": None, "tool_calls": [{"function": vars(CALL)}]},
            {"role": "tool", "content": "found"},
        ],
        [
            {"role": "assistant", "content": [{"type": "tool_use", "name": "search", "input": {"q": "x"}}]},
            {"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "found"}]}]},
        ],
        [
            {"role": "assistant", "content": "", "tool_calls": [{"function": "search", "arguments": {"q": "x"}}]},
            {"role": "tool", "content": "found", "function": "search"},
        ],
    ],
    ids=["OpenAI", "Anthropic", "Inspect"],
)
def test_each_spelling_of_a_tool_call_is_read(turns):
    messages = conversation_in(json.dumps([{"role": "user", "content": "hi \ud83d"}, *turns]))
    expected = [("user", "hi ?", []), ("assistant", "", [CALL]), ("tool", "found", [])]
    assert [(each.role, each.text, each.calls) for each in messages] == expected


@pytest.mark.parametrize(
    "text", ["[1, 2]", '[{"name": "x", "role": "cook"}]', "[{broken", '[{"a": 1}, {"b": 2}]', "[{}]"]
)
def test_other_json_is_no_conversation(text):
    assert conversation_in(text) is None


def test_conversations_stand_side_by_side_as_text_and_survive_a_share(client):
    def rows(model, score):
        turns = [{"role": "system", "content": "rule " * 3000}, {"role": "assistant", "content": f"<i>{model}</i>"}]
        return json.dumps({"model": model, "item_id": "1", "score": score, "response": turns})

    runs = stored(post_files(client, {"a.jsonl": f"{rows('old', 1)}\n{rows('new', 0)}"}, benchmark="quiz", **STATED))
    query = f"base={runs[0]['id']}&new={runs[1]['id']}"
    for address in (f"/compare/items?{query}", share(client, f"/compare?{query}", include_texts=True)):
        page = client.get(address).text
        assert page.count('class="conversation"') == 2 and "&lt;i&gt;new&lt;/i&gt;" in page


@pytest.mark.parametrize(
    ("metric", "score", "picked"),
    [("acc,none", 0, ["no"]), ("acc_norm,none", 1, ["a long answer"]), ("acc", 1, []), ("mc2", 1, [])],
)
def test_the_picked_choice_depends_on_the_metric_and_never_contradicts_the_score(metric, score, picked):
    asked = choices_in("Q?\nAnswer:\n[0]  no\n[1]  a long answer", "1", "[0] -3.190\n[1] -6.500", metric, score)
    assert [each.text for each in asked.choices if each.is_picked] == picked
    assert (asked.question, [each.is_target for each in asked.choices]) == ("Q?\nAnswer:", [False, True])


@pytest.mark.parametrize("metric", ["acc", "acc_norm"])
def test_every_real_item_shows_a_pick_that_agrees_with_the_harness(client, metric):
    run = upload_controlled(client, "lm-eval/smollm2-0shot")
    items = get_json(client, f"/api/v1/runs/{run}/items", metric=metric)["items"]
    for item in items:
        asked = choices_in(item["question"], item["target"], item["responses"][0], metric, None)
        assert [each.is_target for each in asked.choices if each.is_picked] == [item["scores"][metric]["mean"] == 1]
    assert client.get(f"/runs/{run}", params={"metric": metric}).text.count(">picked<") == len(items) > 0
