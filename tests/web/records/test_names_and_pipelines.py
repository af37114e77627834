"""Renames that last, models named after folders, and runs of one stated pipeline."""

import pytest

from tests import upload_forms
from tests.sample_files import SAMPLES, needs_samples
from tests.sharing import change_run, share
from tests.upload_forms import preview_of, submit, text_of, values_of
from tests.uploads import codes, files_at, get_json, page_text, post_files, stored, upload_counts, upload_table

site, staged = upload_forms.site, upload_forms.staged

BARE = "model,benchmark,successes,n\n{},quiz,{},1000\n"


def bare(client, model, successes=600, **options):
    return upload_table(client, BARE.format(model, successes), **options)[model]


def compared(client, base, new):
    return get_json(client, "/api/v1/compare", base=base, new=new)


@pytest.mark.both_databases
def test_a_rename_reaches_later_uploads_until_it_is_forgotten(client):
    upload_counts(client, {"/ckpt/a": (1, 10)})
    for names, into in ((["/ckpt/a"], "a"), (["a"], "alpha")):
        client.post("/api/v1/names/merge", json={"field": "model", "names": names, "into": into}).raise_for_status()
    answer = post_files(client, {"b.csv": BARE.format("/ckpt/a", 2)}).json()
    assert answer["runs"][0]["model"] == "alpha" and "renames_applied" in codes(answer)
    assert list(upload_counts(client, {"/ckpt/a": (3, 10)}, remember="no")) == ["/ckpt/a"]
    assert client.delete("/api/v1/names/renames", params={"field": "model", "name": "a"}).status_code == 204
    assert list(upload_counts(client, {"a": (4, 10)})) == ["a"]
    assert get_json(client, "/api/v1/names")["renames"] == [{"field": "model", "name": "/ckpt/a", "into": "alpha"}]


def test_renaming_a_models_last_run_is_remembered_but_moving_one_of_several_is_not(client):
    first, second = (bare(client, "old", successes) for successes in (1, 2))
    change_run(client, first, model="other")
    assert get_json(client, "/api/v1/names")["renames"] == []
    change_run(client, second, model="new")
    assert list(upload_counts(client, {"old": (3, 10)})) == ["new"]
    change_run(client, second, model="old")
    assert list(upload_counts(client, {"old": (4, 10)}, remember="no")) == ["old"]


def test_folders_name_models_in_place_but_never_the_rows_of_a_summary(client):
    files = {f"all/{name}/r.csv": BARE.format(f"/ckpt/{name}/hf", 5) for name in "ab"}
    before = [run["id"] for run in stored(post_files(client, files))]
    summary = {"all/summary.csv": "model,benchmark,score\nx,exam,0.5\ny,exam,0.6\n"}
    answer = post_files(client, files | summary, model_from="folder").json()
    assert [run["model"] for run in answer["runs"]] == ["a", "b", "x", "y"] and "folder_not_used" in codes(answer)
    assert [run["id"] for run in answer["runs"][:2]] == before
    assert "set_contradicts_file" not in codes(answer["runs"][0])


def test_equal_nameless_files_in_two_folders_are_two_models(client):
    for name in "ab":
        stored(post_files(client, {f"{name}/quiz.csv": "item_id,score\n1,1\n2,0\n"}, model_from="folder"))
    runs = get_json(client, "/api/v1/runs")["runs"]
    assert [(run["model"], run["benchmark"]) for run in runs] == [("b", "quiz"), ("a", "quiz")]


def test_the_preview_offers_folders_and_a_pipeline_only_where_they_help(site):
    page = preview_of(site, {f"{name}/r.csv": BARE.format(f"/ckpt/{name}/hf", 5) for name in "ab"})
    assert "Before you save" in text_of(page) and "set:model_from" in values_of(page)
    assert "Waived" in text_of(submit(site, page, {"set:model_from": "folder", "set:pipeline": "nightly"}))
    assert "Before you save" not in text_of(preview_of(site, {"r.csv": BARE.format("alpha", 5)}))


def test_a_pipeline_sets_aside_what_neither_run_records(client):
    base, new = bare(client, "alpha", pipeline="nightly"), bare(client, "beta", 700, pipeline="nightly")
    view = compared(client, base, new)
    assert (view["status"], view["verdict"], view["unknown"]) == ("waived", "better", [])
    assert len(view["waivers"]) == 6 and all("nightly" in waiver["reason"] for waiver in view["waivers"])
    assert [group["status"] for group in get_json(client, "/api/v1/leaderboard")["groups"]] == ["waived"]
    for path in ("/leaderboard", share(client, "/leaderboard"), "/api/v1/export?path=/leaderboard&format=md"):
        assert page_text(client, path).count("came from one unchanged pipeline") == 1


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"pipeline": "nightly", "shots": 0}, "invalid"),
        ({"pipeline": "nightly"}, "unverified"),
        ({"pipeline": "weekly", "shots": 5}, "unverified"),
        ({"shots": 5}, "unverified"),
    ],
    ids=["a known difference", "known on one side", "another pipeline", "none"],
)
def test_a_pipeline_sets_aside_nothing_else(client, options, status):
    base = bare(client, "alpha", pipeline="nightly", shots=5, harness="mine")
    assert compared(client, base, bare(client, "beta", harness="mine", **options))["status"] == status


def test_one_run_outside_the_pipeline_leaves_its_group_provisional_until_it_is_stated(client):
    bare(client, "alpha", pipeline="nightly", harness="mine")
    outsider = bare(client, "beta", harness="mine")
    assert [group["status"] for group in get_json(client, "/api/v1/leaderboard")["groups"]] == ["unverified"]
    change_run(client, outsider, pipeline="nightly")
    assert [group["status"] for group in get_json(client, "/api/v1/leaderboard")["groups"]] == ["waived"]


@needs_samples
def test_latxa_gives_fifteen_models_on_boards_that_are_not_provisional(client):
    files = files_at(SAMPLES / "studies/latxa")
    runs = stored(post_files(client, files, model_from="folder", pipeline="latxa"))
    assert len({run["model"] for run in runs}) == 15
    for benchmark in {run["benchmark"] for run in runs}:
        groups = get_json(client, "/api/v1/leaderboard", benchmark=benchmark)["groups"]
        assert {group["status"] for group in groups} <= {"waived", "valid"}, benchmark


@pytest.mark.parametrize(("second_benchmark", "suggested"), [("exam", "folder"), ("quiz", "")])
def test_the_preview_starts_with_folders_where_one_model_has_several_paths(site, second_benchmark, suggested):
    files = {f"{name}/1.csv": BARE.format(f"/ckpt/{name}/hf", 5) for name in "ab"}
    files["a/2.csv"] = BARE.format("/scratch/a", 6).replace("quiz", second_benchmark)
    page = preview_of(site, files)
    assert values_of(page)["set:model_from"] == suggested
    assert values_of(submit(site, page, {"set:model_from": ""}))["set:model_from"] == ""


def test_a_rename_that_is_taken_back_or_mends_a_swap_is_not_remembered(client):
    alpha, beta = bare(client, "alpha", 1), bare(client, "beta", 2)
    for run_id, name in ((alpha, "gamma"), (alpha, "alpha"), (alpha, "beta"), (beta, "alpha")):
        change_run(client, run_id, model=name)
    assert get_json(client, "/api/v1/names")["renames"] == []


def test_a_folder_of_several_models_is_warned_of_and_can_be_undone(client):
    files = {f"logs/{name}.csv": BARE.format(name, successes) for name, successes in (("alpha", 5), ("beta", 6))}
    stored(post_files(client, files))
    answer = post_files(client, files, model_from="folder").json()
    assert "folder_merges_models" in codes(answer)
    client.post(f"/api/v1/uploads/{answer['upload']}/undo").raise_for_status()
    assert {run["model"] for run in get_json(client, "/api/v1/runs")["runs"]} == {"alpha", "beta"}
