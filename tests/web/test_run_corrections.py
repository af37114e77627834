import pytest

from tests.run_forms import form_fields, submit
from tests.uploads import STATED, codes, get_json, upload_controlled, upload_counts, upload_items, upload_table


def patch(client, run_id, **changes):
    response = client.patch(f"/api/v1/runs/{run_id}", json=changes)
    assert response.status_code == 200, response.text
    return response.json()


def history(run):
    return [(edit["field"], edit["before"], edit["after"]) for edit in reversed(run["edits"])]


def published(client, model, source, **answers):
    table = f"model,benchmark,score,n\n{model},KMMLU,57.0%,1000"
    return upload_table(client, table, reported_by=source, **answers)[model]


def compared(client, base, new):
    return get_json(client, "/api/v1/compare", base=base, new=new)


def test_a_form_posted_back_unchanged_changes_nothing(client):
    awkward = upload_table(client, "model,benchmark,score\nm,quiz,57.0 ± 0.5", n=1000, n_basis="assumed")["m"]
    conditions = {"prompt_template": "\n\nQ: </textarea>\r{q}\n A: ", "tools": True, "reasoning": False, "top": 1e-5}
    patch(client, awkward, conditions=conditions | {"temperature": "n/a"})
    for run_id in (awkward, upload_controlled(client, "lm-eval/gpt2-limit10")):
        before, action = get_json(client, f"/api/v1/runs/{run_id}"), f"/runs/{run_id}/edit"
        for metric in before["metrics"]:
            assert submit(client, client.get(action, params={"metric": metric}), action).status_code == 303
        assert get_json(client, f"/api/v1/runs/{run_id}") == before


def test_the_form_records_what_changed_and_keeps_a_template_as_typed(client):
    run_id = upload_counts(client, {"m": (9, 10)})["m"]
    action = f"/runs/{run_id}/edit"
    typed = {"model": " new  name", "condition.prompt_template": "\r\nQ:\r\nA: ", "new_key": "Tools", "new_value": "2"}
    response = submit(client, client.get(action, params={"next": "/leaderboard?benchmark=quiz"}), action, typed)
    assert response.headers["location"] == "/leaderboard?benchmark=quiz"
    run = get_json(client, f"/api/v1/runs/{run_id}")
    expected = [("model", "m", "new name"), ("prompt_template", "Q: {question}", "\nQ:\nA: "), ("tools", None, 2)]
    assert history(run) == expected
    assert run["edits"][0]["at"] >= run["created_at"]
    assert "new name" in client.get(f"/runs/{run_id}").text


def test_a_refused_form_keeps_what_was_typed_and_saves_none_of_it(client):
    run_id = upload_counts(client, {"m": (9, 10)})["m"]
    action = f"/runs/{run_id}/edit"
    page = client.get(action)
    refused = submit(client, page, action, {"model": "typed", "condition.shots": "2.5"})
    assert refused.status_code == 422 and "whole number" in refused.text
    assert form_fields(refused, action)["model"] == ["typed"]
    assert get_json(client, f"/api/v1/runs/{run_id}")["edits"] == []


def test_a_form_opened_earlier_does_not_undo_a_later_correction(client):
    run_id = upload_counts(client, {"m": (9, 10)})["m"]
    action = f"/runs/{run_id}/edit"
    page = client.get(action)
    patch(client, run_id, conditions={"shots": 3, "judge": "j"})
    submit(client, page, action, {"model": "typed"})
    expected = [("shots", 0, 3), ("judge", None, "j"), ("model", "m", "typed")]
    assert history(get_json(client, f"/api/v1/runs/{run_id}")) == expected


def test_next_never_leads_to_another_site(client):
    run_id = upload_counts(client, {"m": (9, 10)})["m"]
    for target in ("//example.org", "/\\example.org", "https://example.org/", "/\t/example.org", "runs"):
        response = client.post("/runs/archive", data={"run": run_id, "next": target}, follow_redirects=False)
        assert response.headers["location"] == "/runs"


def test_contradicting_the_file_leaves_a_notice_until_its_value_is_back(client):
    run_id = upload_table(client, "model,benchmark,score,n,shots\nm,quiz,90%,100,5")["m"]
    for value, notices, origin in (
        (0, ["set_contradicts_file"], ("stated", 5)),
        (None, ["condition_cleared"], ("stated", 5)),
        ("5-shot", [], ("file", None)),
    ):
        run = patch(client, run_id, conditions={"num_fewshot": value})
        [shots] = [each for each in run["condition_origins"] if each["key"] == "shots"]
        assert (codes(run), (shots["origin"], shots["in_file"])) == (notices, origin)
    assert history(run) == [("shots", 5, 0), ("shots", 0, None), ("shots", None, 5)]


def test_a_judge_belongs_to_one_metric_and_a_renamed_metric_keeps_its_scores(client):
    run_id = upload_table(client, "model,benchmark,item_id,score:a,score:b\nm,quiz,1,1,0\nm,quiz,2,1,1")["m"]
    run = patch(client, run_id, metric="b", conditions={"judge": "j"}, metric_name="c")
    assert run["conditions"]["judge"] is None
    assert {"key": "judge", "value": "j", "origin": "stated"}.items() <= run["condition_origins"][-1].items()
    assert client.patch(f"/api/v1/runs/{run_id}", json={"metric_name": "b"}).status_code == 422
    run = patch(client, run_id, metric="c", metric_name="b", headline="c")
    assert [(name, score["value"]) for name, score in run["metrics"].items()] == [("b", 0.5), ("a", 1)]
    assert run["conditions"]["judge"] == "j"


def test_stating_n_gives_an_interval_and_an_assumed_one_says_so(client):
    run_id = upload_table(client, "model,benchmark,score\nm,quiz,90%")["m"]
    run = patch(client, run_id, n=1000, n_basis="assumed")
    # Wilson's lower limit for 900 of 1,000.
    assert run["metrics"]["score"]["low"] == pytest.approx(0.879848, abs=1e-6)
    assert codes(run) == codes(patch(client, run_id, n=500)) == ["n_assumed"]
    assert codes(patch(client, run_id, n_basis="stated")) == []
    assert codes(patch(client, run_id, n=None)) == ["missing_n"]


def test_the_meaning_of_a_stored_plus_minus_can_be_stated_changed_and_withdrawn(client):
    run_id = upload_table(client, "model,benchmark,score\nm,MT-Bench,7.5 ± 0.98", range="1..10")["m"]
    assert client.patch(f"/api/v1/runs/{run_id}", json={"plus_minus": "sd"}).status_code == 422
    for changes, stderr in (
        ({"plus_minus": "stderr"}, 0.98),
        ({"plus_minus": "ci95"}, 0.5),
        ({"plus_minus": "sd", "n": 49}, 0.14),
        ({"n": 100}, 0.098),
    ):
        assert patch(client, run_id, **changes)["metrics"]["score"]["stderr"] == pytest.approx(stderr, abs=1e-4)
    run = patch(client, run_id, plus_minus="unknown")
    assert (run["metrics"]["score"]["low"], run["counts"]["score"]["plus_minus"]) == (None, 0.98)
    assert "plus_minus_unstated" in codes(run)


def test_range_direction_and_cluster_reach_the_statistics(client):
    rows = [f"m,quiz,{item},p{item // 10},{3 + item // 10}" for item in range(40)]
    run_id = upload_table(client, "\n".join(["model,benchmark,item_id,label:passage,score", *rows]))["m"]
    before = get_json(client, f"/api/v1/runs/{run_id}")
    assert client.patch(f"/api/v1/runs/{run_id}", json={"range": "1..5"}).status_code == 422
    run = patch(client, run_id, range="1..10", direction="lower", cluster="passage")
    assert "range_unknown" in set(codes(before)) - set(codes(run))
    assert run["units"]["score"] == {"metric": "score", "kind": "graded", "bounds": [1, 10], "higher_is_better": False}
    assert (run["metrics"]["score"]["value"], run["counts"]["score"]["clusters"]) == (4.5, 4)
    assert run["metrics"]["score"]["stderr"] > 3 * before["metrics"]["score"]["stderr"]


def test_bad_corrections_are_refused_whole(client):
    run_id = upload_items(client, {"m": [1, 0]})["m"]
    for changes in (
        {"score": 1},
        {"model": " "},
        {"benchmark": None},
        {"n": 5},
        {"plus_minus": "stderr"},
        {"kind": "corpus"},
        {"cluster": "none such"},
        {"range": f"0..1{'0' * 200}"},
        {"conditions": {"model": "x"}},
        {"conditions": {"repeats": 1e300}},
        {"conditions": {"shots": 1, "n_shot": 2}},
    ):
        response = client.patch(f"/api/v1/runs/{run_id}", json={"reported_by": "x"} | changes)
        assert response.status_code == 422, changes
    assert get_json(client, f"/api/v1/runs/{run_id}")["edits"] == []


def test_archiving_takes_a_run_off_the_leaderboard_until_it_is_restored(client):
    ids = upload_counts(client, {"a": (9, 10), "b": (5, 10)})
    for action, models in (("archive", ["b"]), ("archive", ["b"]), ("restore", ["a", "b"])):
        client.post(f"/runs/{action}", data={"run": ids["a"]})
        assert [row["model"] for row in get_json(client, "/api/v1/leaderboard")["groups"][0]["rows"]] == models
    run = get_json(client, f"/api/v1/runs/{ids['a']}")
    assert history(run) == [("archived", False, True), ("archived", True, False)]


def test_same_as_fills_unknown_conditions_and_refuses_known_differences(client):
    full, bare = published(client, "a", "Lab", **STATED), published(client, "b", "Press")
    different = published(client, "c", "Blog", shots=5)
    response = client.post(f"/runs/{bare}/same-as", data={"other": full, "next": "/runs"}, follow_redirects=False)
    assert response.headers["location"] == "/runs"
    assert compared(client, full, bare)["status"] == "valid"
    refused = client.post(f"/api/v1/runs/{different}/same-as", json={"other": full})
    assert refused.status_code == 422 and "shots" in refused.json()["detail"]
    assert get_json(client, f"/api/v1/runs/{different}")["edits"] == []


def test_same_as_without_any_protocol_gives_a_provisional_verdict_and_can_be_withdrawn(client):
    one, other, third = (published(client, model, f"{model} lab") for model in "abc")
    assert compared(client, other, one)["verdict"] is None
    run = client.post(f"/api/v1/runs/{one}/same-as", json={"other": other}).json()
    assert history(run) == [("same_as", None, other)]
    assert run["reported_by"] == "a lab" and not any(run["conditions"].values())
    result = compared(client, other, one)
    assert (result["status"], result["verdict"]) == ("unverified", "unresolved")
    assert "same_way_stated" in codes(result) and "protocol_unstated" not in codes(result)
    assert compared(client, third, one)["verdict"] is None

    patch(client, other, reported_by="another name")
    assert compared(client, other, one)["verdict"] == "unresolved"
    assert submit(client, client.get(f"/runs/{one}"), "/runs/archive").status_code == 303
    client.post(f"/runs/{one}/same-as/withdraw")
    assert "protocol_unstated" in codes(compared(client, other, one))


def test_same_as_never_makes_runs_without_a_protocol_valid(client):
    no_protocol = STATED | {"harness": "n/a", "prompt_template": "n/a"}
    other, bare = published(client, "a", "Lab", **no_protocol), published(client, "b", "Press")
    client.post(f"/runs/{bare}/same-as", data={"other": other})
    result = compared(client, other, bare)
    assert (result["status"], result["verdict"]) == ("unverified", "unresolved")
    alike = published(client, "c", "Blog", **no_protocol)
    assert client.post(f"/runs/{alike}/same-as", data={"other": other}).status_code == 422
