"""Which runs a suite draws on, and what it says when they are missing."""

from pytest import approx

from tests.sharing import change_run
from tests.suites import archive, make_suite, read_suite, rows_of, totals_of
from tests.uploads import codes, upload_counts, upload_items


def test_the_latest_complete_run_counts_and_never_the_best(client):
    upload_items(client, {"a": [1] * 90 + [0] * 10})
    latest = upload_items(client, {"a": [1] * 60 + [0] * 40})
    upload_items(client, {"a": [1] * 50, "b": [1] * 89})
    path = make_suite(client, {"quiz": 1})
    rows = rows_of(read_suite(client, path))
    [used] = rows["a"]["parts"]
    assert (rows["a"]["score"]["value"], used["run_id"], used["other_runs"]) == (approx(0.6), latest["a"], 2)
    assert (rows["b"]["score"]["value"], rows["b"]["rank"], codes(rows["b"])) == (None, None, ["part_partial"])
    page = client.get(path).text
    assert all(text in page for text in ("never its best", "2 other runs", "only 89 of 100 items"))


def test_a_model_that_lacks_a_part_has_no_total_and_is_told_which_run_it_needs(client):
    upload_counts(client, {"a": (5, 10), "b": (6, 10), "c": (10, 10)}, "quiz")
    upload_counts(client, {"a": (5, 10), "b": (6, 10)}, "exam")
    upload_counts(client, {"c": (10, 10)}, "exam", shots=5)
    path = make_suite(client, {"quiz": 1, "exam": 1})
    view = read_suite(client, path, top=1)
    assert totals_of(view) == {"b": approx(0.6), "a": approx(0.5), "c": None}
    [need], [elsewhere] = rows_of(view)["c"]["notices"], view["whereabouts"]
    assert need["message"].startswith("c needs a run of exam (score)")
    assert elsewhere["params"] == {"benchmark": "exam", "models": ["c"], "conditions": ["shots"]}
    assert "c" not in view["cutoff"]["calls"]
    assert "A place could still go to 1 model with no total yet." in client.get(path, params={"top": 1}).text
    refused = client.get(f"/api/v1{path}/compare", params={"base": "a", "new": "c"})
    assert (refused.status_code, need["message"] in refused.json()["detail"]) == (422, True)

    waived = read_suite(client, path, waive="shots", reason="Agreed by all teams")
    assert (waived["status"], totals_of(waived)["c"]) == ("waived", 1)
    assert [part["status"] for part in waived["parts"]] == ["valid", "waived"]
    address = f"{path}?waive=shots&reason=Agreed"
    for shown in (address, f"{path}/compare?base=a&new=c&waive=shots&reason=Agreed"):
        assert "Reason: “Agreed”" in client.get(shown).text
        assert "Reason: “Agreed”" in client.get("/api/v1/export", params={"path": shown}).text


def test_the_status_is_that_of_the_weakest_part(client):
    upload_counts(client, {"a": (90, 100), "b": (10, 100)}, "quiz")
    upload_counts(client, {"a": (90, 100), "b": (10, 100)}, "exam", temperature="")
    path = make_suite(client, {"quiz": 99, "exam": 1})
    for view in (read_suite(client, path), read_suite(client, f"{path}/compare", base="a", new="b")):
        assert (view["status"], codes(view)) == ("unverified", ["unknown_conditions"])
    assert "Provisional: a leads" in client.get(path).text
    assert "This applies to: exam." in client.get(path).text
    upload_counts(client, {"a": (90, 100)}, "test", shots="")
    [merged] = read_suite(client, make_suite(client, {"exam": 1, "test": 1}))["notices"]
    assert merged["params"] == {"conditions": ["shots", "temperature"]}


def test_a_chosen_group_is_kept_as_runs_come_and_go_while_the_default_follows_the_largest(client):
    upload_counts(client, {"a": (1, 10), "b": (2, 10), "c": (3, 10)}, shots=0)
    five = upload_counts(client, {"a": (5, 10), "b": (6, 10)}, shots=5)
    chosen, default = make_suite(client, {"quiz": {"group": five["a"]}}), make_suite(client, {"quiz": 1})
    assert (totals_of(read_suite(client, chosen))["a"], totals_of(read_suite(client, default))["a"]) == approx(
        (0.5, 0.1)
    )

    upload_counts(client, dict.fromkeys("abcd", (9, 10)), shots=9)
    assert (totals_of(read_suite(client, chosen))["a"], totals_of(read_suite(client, default))["a"]) == approx(
        (0.5, 0.9)
    )

    upload_counts(client, {"e": (7, 10)}, shots=5)
    archive(client, *five.values())
    view = read_suite(client, chosen)
    assert (totals_of(view), view["whereabouts"][0]["code"]) == ({"e": approx(0.7)}, "part_archived")


def test_a_suite_whose_runs_were_archived_or_renamed_explains_itself(client):
    quiz = upload_counts(client, {"a": (5, 10)}, "quiz")
    upload_counts(client, {"a": (9, 10)}, "quiz", shots=5)
    exam = upload_counts(client, {"a": (5, 10)}, "exam")
    path = make_suite(client, {"quiz": {"group": quiz["a"]}, "exam": 1}, top=1)

    archive(client, quiz["a"])
    view = read_suite(client, path)
    assert (totals_of(view), codes(view), view["status"]) == ({"a": None}, ["part_empty"], "unverified")
    change_run(client, exam["a"], benchmark="final exam")
    view = read_suite(client, path)
    assert (view["rows"], codes(view)) == ([], ["part_empty", "part_empty"])
    assert [notice["message"] for notice in view["whereabouts"]] == [
        "The runs of a on quiz are archived.",
        "Runs that were under exam are now under final exam.",
    ]
    assert "A group that is no longer stored" in client.get(f"{path}/edit").text
    assert "No model has every part" in client.get("/api/v1/export", params={"path": path, "format": "md"}).text


def test_a_later_run_outside_the_range_withholds_the_totals(client):
    upload_items(client, {"a": [2, 9]}, "panel")
    path = make_suite(client, {"panel": {"range": [1, 10]}})
    assert totals_of(read_suite(client, path)) == {"a": approx(0.5)}
    upload_items(client, {"b": [2, 11]}, "panel")
    view = read_suite(client, path)
    assert (totals_of(view), codes(view)) == ({"a": None, "b": None}, ["part_out_of_range"])
