"""Messages, dead ends and results that could change unseen."""

import csv
import io
import re
from html import unescape

import pytest
from pytest import approx

from tests.accounts import add_accounts, sign_in
from tests.sharing import change_run, share, two_runs
from tests.suites import archive, make_suite
from tests.uploads import STATED, codes, get_json, post_files, upload_counts, upload_items, upload_table


def words_of(response):
    main = re.sub(r"<(script|textarea).*?</\1>", "", response.text.partition("<main")[2], flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", main)).split())


def preview_of(client, name, content):
    return client.post("/upload", files={"files": (name, content)})


def exported(client, path, kind="csv"):
    text = client.get("/api/v1/export", params={"path": path, "format": kind}).raise_for_status().text
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")))) if kind == "csv" else text


@pytest.mark.parametrize(
    ("table", "option"),
    [
        ("model,benchmark,score\na,quiz,61.5\nb,quiz,0.9\nc,quiz,72", "scale"),
        ("model,benchmark,score\na,quiz,6.5\nb,quiz,8.1", "scale"),
        ("model,benchmark,acc\na,quiz,150\nb,quiz,80", "range"),
        ("model,benchmark,successes\na,quiz,61", "n"),
        ("model,item_id,score\na,q1,1\na,q2,0", "benchmark"),
        ("model,benchmark,item_id,score\na,quiz,q1,1\na,quiz,q1,0", "duplicates"),
    ],
)
def test_a_preview_shows_the_control_where_the_api_names_the_option(client, table, option):
    page = preview_of(client, "scores.csv", table)
    beside_the_message = page.text.partition('id="for-all"')[0]
    assert re.search(rf'name="set[^"]*:{option}"', beside_the_message)
    assert not re.search(r"[a-z]=\w", words_of(page).partition("More, as on the command line")[0])
    names = re.findall(r'<(?:input|select|textarea)[^>]* name="(set[^"]*)"', page.text)
    assert len(names) == len(set(names))
    assert re.search(rf"{option}(@\w+)?=\w", post_files(client, {"scores.csv": table}).text)


def test_a_typed_score_has_no_line(client):
    typed = {"model": "a", "benchmark": "quiz", "score": "150", "n": "100"}
    assert "Line" not in words_of(client.post("/upload/type", data=typed))


def test_a_file_that_no_answer_can_mend_gets_no_fields(client):
    assert 'name="set' not in preview_of(client, "paper.pdf", b"%PDF-1.7\n\x00\xff").text
    assert "workbook is damaged or cut short" in words_of(
        preview_of(client, "scores.xlsx", b"PK\x03\x04" + b"\x01" * 200)
    )


def test_saving_opens_the_metric_that_was_saved(client):
    upload_table(client, "model,benchmark,acc,n\na,quiz,0.5,100\nb,quiz,0.6,100")
    typed = {"model": "newcomer", "benchmark": "quiz", "set:metric": "f1", "score": "0.7"}
    page = client.post("/upload/type", data=typed)
    outline = re.search(r'name="outline" value="(\w+)"', page.text)[1]
    assert "newcomer" in words_of(client.post(page.url, data={"action": "save", "outline": outline}))


@pytest.mark.parametrize("key", ["prompt_template", "temperature"])
def test_files_that_name_no_model_become_an_experiment_on_one(client, key):
    tables = [
        "\n".join(["item_id,score", *(f"q{item},{int(item < passes)}" for item in range(40))]) for passes in (10, 30)
    ]
    base, new = (
        upload_table(client, text, f"{name}.csv", benchmark="quiz")[name]
        for name, text in zip("ab", tables, strict=True)
    )
    address, typed = f"/compare/experiment?base={base}&new={new}", {"model": "net", "key": key, "base_value": "0"}
    assert "Accept a difference anyway" not in client.get(address.replace("/experiment", "")).text
    refused = client.post(address, data=typed | {"new_value": "0"})
    assert refused.status_code == 422 and "a different value" in refused.text
    client.post(address, data=typed | {"new_value": "1"}).raise_for_status()
    found = get_json(client, "/api/v1/compare", base=base, new=new, vary=key)
    assert (found["status"], found["verdict"], found["varied"]) == ("unverified", "better", [key])


def test_exports_rank_no_lone_run_and_keep_the_direction(client):
    ids = upload_counts(client, {"a": (5, 100), "b": (30, 100)}, direction="lower")
    upload_counts(client, {"lone": (1, 100)}, direction="lower", shots=5)
    rows = exported(client, "/leaderboard")
    assert [(row["rank_best"], row["status"]) for row in rows] == [("1", "valid"), ("2", "valid"), ("", "")]
    assert "Valid" not in exported(client, "/leaderboard", "md").partition("group 2")[2]
    suite = make_suite(client, {"quiz": 1})
    pages = ["/leaderboard", "/leaderboard/matrix", "/model?name=a", f"/compare?base={ids['a']}&new={ids['b']}"]
    for page in [*pages, "/table", "/report?base=a&new=b", suite]:
        assert "↓" in exported(client, page, "md") and r"\downarrow" in exported(client, page, "tex"), page
        assert any(
            key.endswith("higher_is_better") and value == "false" for key, value in exported(client, page)[0].items()
        ), page


def test_the_item_csv_keeps_negative_answers_and_tells_errors_from_failures(client):
    table = "model,item_id,target,score\na,q1,-5,1\na,q2,-5+1,1\nb,q1,-5,\nb,q2,-5+1,0"
    ids = upload_table(client, table, benchmark="quiz", **STATED)
    text = client.get("/api/v1/compare/items.csv", params={"base": ids["a"], "new": ids["b"], "errors": "fail"}).text
    rows = [(row["new_target"], row["new_errors"], row["errors"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [("-5", "1", "fail"), ("'-5+1", "0", "fail")]


def test_the_builder_pins_its_group_and_a_floating_one_says_that_it_moved(client):
    upload_counts(client, {"a": (80, 100), "b": (40, 100)})
    form = {"name": "Pinned", "parts.0.benchmark": "quiz", "parts.0.weight": "1,5"}
    pinned, floating = (
        client.post("/suites", data=form | more).url.path for more in ({}, {"parts.0.group": "largest"})
    )
    assert "part_moved" not in codes(get_json(client, f"/api/v1{floating}"))
    upload_counts(client, {"a": (50, 100), "b": (90, 100), "c": (10, 100)}, shots=5)
    kept, moved = (get_json(client, f"/api/v1{path}") for path in (pinned, floating))
    assert (kept["rows"][0]["model"], moved["rows"][0]["model"]) == ("a", "b")
    assert "part_moved" in codes(moved) and "part_moved" not in codes(kept)
    assert "differ in shots" in words_of(client.get(floating))


def test_saving_one_waiver_leaves_the_pages_own_unsaved_and_that_can_be_removed(client):
    upload_counts(client, {"a": (80, 100), "b": (40, 100)})
    upload_counts(client, {"c": (50, 100)}, shots=5)
    upload_counts(client, {"d": (50, 100)}, harness_version="2")
    page = client.get("/leaderboard", params={"benchmark": "quiz", "waive": "shots", "reason": "For now."}).text
    assert 'href="/leaderboard?benchmark=quiz">Remove</a>' in page
    action = unescape(re.search(r'formaction="(/waivers[^"]*)"', page)[1])
    after = client.post(
        action, data={"benchmark": "quiz", "waive": ["shots", "harness_version"], "reason": "Same code."}
    )
    assert [each["key"] for each in get_json(client, "/api/v1/waivers")["waivers"]] == ["harness_version"]
    assert "For now." in after.text


@pytest.mark.parametrize("page", ["/leaderboard?benchmark=quiz", "/compare?base={alpha}&new={beta}", "/table"])
def test_a_link_never_freezes_what_its_author_did_not_see(client, page):
    ids, _comparison = two_runs(client)
    path = page.format(**ids)

    def form():
        return {"path": path, "seen": re.search(r'name="seen" value="(\w+)"', client.get(path).text)[1]}

    opened = form()
    archive(client, ids["beta"])
    assert client.post("/shares", data=opened).status_code == 409
    assert len({client.post("/shares", data=form()).raise_for_status().url for _click in range(2)}) == 1


def test_a_comparison_says_that_a_run_is_archived_and_an_archived_mistake_supersedes_nothing(client):
    ids, comparison = two_runs(client)
    link = share(client, comparison)
    mistake = upload_items(client, {"beta": [0] * 40})["beta"]
    assert get_json(client, f"{link}/updates.json")["changes"]
    archive(client, mistake)
    assert get_json(client, f"{link}/updates.json")["changes"] == []
    assert "run_archived" in codes(get_json(client, "/api/v1/compare", base=ids["alpha"], new=mistake))


@pytest.mark.both_databases
def test_a_review_is_posted_once_and_an_editor_can_remove_it(client):
    link = share(client, two_runs(client)[1], allow_comments=True)
    for name in ("One", "One", "Two"):
        client.post(f"{link}/comments", data={"name": name, "decision": "accept"}).raise_for_status()
    token = link.removeprefix("/s/")
    assert "review was removed" in client.post(f"/shares/{token}/comments/1/remove").text
    client.post(f"{link}/comments", data={"name": "Three", "decision": "accept"})
    assert [each["name"] for each in get_json(client, f"{link}/updates.json")["comments"]] == ["Two", "Three"]
    assert client.delete(f"/api/v1/shares/{token}/comments/1").status_code == 404
    add_accounts(client, "admin")
    assert client.get(f"{link}/comments").url.path == link


def test_a_reviewer_is_told_to_do_nothing(client):
    ids = upload_table(client, "model,benchmark,score\na,quiz,50%\nb,quiz,60%")
    assert not re.search(
        "upload|import|rerun",
        words_of(client.get(share(client, f"/compare?base={ids['a']}&new={ids['b']}"))),
        re.IGNORECASE,
    )


def test_reloading_makes_no_second_token_and_demoting_oneself_is_said(client):
    add_accounts(client, "admin")
    sign_in(client, "admin")
    assert [client.post("/account/tokens", data={"label": "ci"}).status_code for _load in range(2)] == [201, 422]
    client.post("/api/v1/accounts", json={"name": "other", "role": "admin", "password": "another long password"})
    page = client.post("/accounts/admin", data={"role": "viewer"})
    assert page.status_code == 200 and "no longer an administrator" in page.text


def test_a_bulk_action_says_once_what_it_did(client):
    ids, _comparison = two_runs(client)
    assert "2 runs were archived." in client.post("/runs/archive", data={"run": list(ids.values())}).text
    assert "were archived" not in client.get("/runs").text
    assert "1 run was restored." in client.post("/runs/restore", data={"run": ids["beta"]}).text


def test_numbers_are_read_as_people_type_them(client):
    ids, _comparison = two_runs(client)
    typed, plain = ({"delta": "3", "rate": "70", "power": "80", "n": "1,000"}, {"delta": 0.03, "rate": 0.7, "n": 1000})
    assert [get_json(client, "/api/v1/plan", **typed)[key] for key in ("items", "at_n")] == [
        3663,
        get_json(client, "/api/v1/plan", **plain)["at_n"],
    ]
    assert get_json(client, "/api/v1/plan", base=ids["alpha"], new=ids["beta"], delta="2")["delta"] == 0.02
    for margin in ("2", "2%", "0,02"):
        report = get_json(client, "/api/v1/report", base="beta", new="alpha", margin=margin)
        assert (report["rows"][0]["margin"], report["gate"]["passed"]) == (approx(0.02), False)
    page = client.get("/compare", params={"base": ids["alpha"], "new": ids["beta"], "margin_points": "2,5"})
    assert page.url.params["margin"] == "0.025"


def test_slices_are_in_natural_order_and_a_missing_one_is_no_dead_end(client):
    rows = [f"{model},q{item},{(1, 2, 10)[item % 3]},{item % 2}" for model in "ab" for item in range(12)]
    ids = upload_table(client, "\n".join(["model,item_id,subject,score", *rows]), benchmark="quiz", **STATED)
    pair = f"base={ids['a']}&new={ids['b']}"
    for page in ("/leaderboard?benchmark=quiz", f"/compare/items?{pair}"):
        assert re.findall(r'<option value="(\d+)"', client.get(page).text.partition('id="choose-slice"')[2]) == [
            "1",
            "2",
            "10",
        ]
    for page in ("/leaderboard?benchmark=quiz", f"/compare?{pair}"):
        assert "So this page shows all items." in client.get(f"{page}&slice=7").raise_for_status().text
        assert client.get(f"/api/v1{page}&slice=7").status_code == 404


def test_a_refused_rename_keeps_its_form_and_no_control_is_offered_that_cannot_work(client):
    page = client.post("/names/merge", data={"field": "benchmark", "name": "qiuz", "into": "exam"})
    assert "No run has the name" in page.text and 'value="qiuz"' in page.text
    ids = [upload_table(client, f"model,benchmark,score,n\na,{name},50%,100")["a"] for name in ("quiz", "exam")]
    change_run(client, ids[0], conditions={"shots": 5})
    assert "same way as the other run" not in client.get(f"/compare?base={ids[0]}&new={ids[1]}").text
    add_accounts(client, "admin", "viewer")
    sign_in(client, "viewer")
    for path in (
        "/",
        "/runs",
        "/series",
        "/suites",
        "/leaderboard/quality?benchmark=quiz",
        "/leaderboard/cost?benchmark=quiz",
    ):
        assert 'href="/upload"' not in client.get(path).raise_for_status().text, path
