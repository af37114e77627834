"""How a run comes to be a point of a series."""

import pytest

from app.domain.series import checkpoint_in
from tests.series import column, curve_of, log, passing
from tests.sharing import change_run
from tests.uploads import STATED, codes, get_json, post_files, stored, upload_counts

NIGHT = "model,benchmark,successes,n\nprod,quiz,700,1000\n"


def points(response):
    return sorted((run["series"], run["step"]) for run in stored(response))


def days(response):
    return [run["measured_at"][:10] for run in stored(response)]


@pytest.mark.parametrize(
    ("name", "series", "step"),
    [
        ("EleutherAI/pythia-410m@step113000", "EleutherAI/pythia-410m", 113000),
        ("EleutherAI/pythia-410m@step1", "EleutherAI/pythia-410m", 1),
        ("/data/run3//checkpoint-500/", "/data/run3", 500),
        ("out/run3/global_step2000_hf", "out/run3_hf", 2000),
        ("verl/global_step_40/actor", "verl/actor", 40),
        ("allenai/OLMo-2@stage1-step1000-tokens5B", "allenai/OLMo-2@stage1", 1000),
        ("TinyLlama-1.1B-intermediate-step-1431k-3T", "TinyLlama-1.1B-intermediate", 1431000),
        ("base + lora/checkpoint-20 (load_in_4bit)", "base + lora (load_in_4bit)", 20),
        ("megatron/iter_0001000", "megatron", 1000),
        ("net (step200)", "net", 200),
        ("net (step200, vllm)", "net (vllm)", 200),
    ],
)
def test_a_name_gives_the_series_and_the_step(name, series, step):
    found = checkpoint_in(name)
    assert (found.series, found.step) == (series, step)


@pytest.mark.parametrize(
    "name", ["stepfun-ai/step3", "step-2-16k", "Step-3.5-Flash", "step-1v", "SPPO-Iter3", "sdxl-4step", "lockstep200"]
)
def test_a_released_models_name_is_no_checkpoint(name):
    assert checkpoint_in(name) is None


@pytest.mark.both_databases
def test_checkpoints_keep_their_names_and_go_by_step_whatever_their_order(client):
    names = [f"run3/checkpoint-{step}" for step in (1000, 200, 500_000_000_000)]
    upload_counts(client, dict.fromkeys(names, (5, 10)))
    curve = curve_of(client, "run3")
    assert column(curve, "step") == [200, 1000, 500_000_000_000] and column(curve, "model")[0] == names[1]
    [listed] = get_json(client, "/api/v1/series")["series"]
    assert (listed["name"], listed["runs"], listed["first_step"]) == ("run3", 3, 200)


@pytest.mark.parametrize(
    "table",
    [
        "model,step,benchmark,score\nnet,1000,quiz,0.5\nnet,2000,quiz,0.5",
        "Model;Global Step;Benchmark;Score\nnet;1.000;quiz;0,5\nnet;2.000;quiz;0,55",
        'model,checkpoint,benchmark,score\nnet,"1,000",quiz,0.5\nnet,2k,quiz,0.6',
        "model,checkpoint,benchmark,score\nnet,step1000,quiz,0.5\nnet,step2000,quiz,0.6",
        "model,trainer/global_step,MMLU\nnet,1000.0,50.1\nnet,2000.0,50.1",
        "series,step,MMLU\nnet,1000,50.1\nnet,2000,52.3",
        "model,series,step,MMLU\nearly,net,1000,50.1\nlate,net,2000,52.3",
        "model,epoch,benchmark,accuracy\nnet,1000,quiz,0.5\nnet,2000,quiz,0.6",
        "모델,스텝,벤치마크,점수\nnet,1000,quiz,0.5\nnet,2000,quiz,0.6",
        "benchmark,step1000,step2000\nMMLU,50.1,52.3",
        "step,MMLU\n1000,50.1\n2000,52.3",
        "model,step,item_id,score\nnet,1000,a,1\nnet,1000,b,0\nnet,2000,a,1\nnet,2000,b,0",
    ],
)
def test_a_tables_steps_are_read_however_they_are_written(client, table):
    response = post_files(client, {"net.csv": table})
    assert points(response) == [("net", 1000), ("net", 2000)]
    assert not any("scores_conflict" in codes(run) for run in stored(response))
    assert post_files(client, {"net.csv": table}).status_code == 200


@pytest.mark.parametrize(
    "table",
    [
        "model,item_id,step,score\nnet,a,3,1\nnet,b,7,0\nnet,c,3,1\nnet,d,9,1",
        "model,item_id,date,score\nnet,a,2026-01-01,1\nnet,b,2026-01-01,0\nnet,c,2026-01-02,1\nnet,d,2026-01-02,1",
        "model,item_id,trial,date,score\nnet,a,1,2026-01-01,1\nnet,b,1,2026-01-01,0\nnet,a,2,2026-01-02,1\nnet,b,2,2026-01-02,1",
    ],
)
def test_an_items_own_step_or_date_splits_no_run(client, table):
    assert points(post_files(client, {"quiz.csv": table})) == [(None, None)]


def test_a_family_of_models_is_no_series(client):
    response = post_files(client, {"a.csv": "series,model,MMLU\nLlama 2,llama-7b,45.3\nLlama 2,llama-70b,68.9"})
    assert [run["series"] for run in stored(response)] == [None, None]


def test_a_step_that_is_no_number_is_named(client):
    response = post_files(client, {"a.csv": "model,step,MMLU\nnet,10,45.3\nnet,20,46.3\nnet,final,48.9"})
    assert [run["step"] for run in stored(response)] == [10, 20, None] and "steps_unread" in codes(response.json())


@pytest.mark.parametrize(
    "cells",
    [
        ("2026-03-04", "2026-03-14T23:00:00Z"),
        ("2026/3/4", "2026/3/14 9:30"),
        ("2026. 3. 4.", "2026년 3월 14일"),
        ("04/03/2026", "14/03/2026"),
        ("3/4/2026", "3/14/2026"),
        ("Mar 4 2026", "14 March 2026"),
        ("20260304", "2026-03-15T08:00+09:00"),
    ],
)
def test_a_date_column_is_the_runs_date(client, cells):
    table = "model,benchmark,date,score\n" + "\n".join(f"prod,quiz,{cell},0.7" for cell in cells)
    assert days(post_files(client, {"a.csv": table})) == ["2026-03-04", "2026-03-14"]
    assert len(curve_of(client, "prod")["points"]) == 2


def test_dates_that_could_be_read_two_ways_are_not_guessed(client):
    response = post_files(client, {"a.csv": "model,benchmark,date,score\na,quiz,03/04/2026,0.7\nb,quiz,03/05/2026,0.6"})
    assert "dates_unread" in codes(response.json()) and [run["series"] for run in stored(response)] == [None, None]


@pytest.mark.both_databases
def test_the_same_file_on_three_nights_is_three_points_and_one_row(client):
    for day in (2, 1, 3, 3):
        stored(post_files(client, {"results.csv": NIGHT}, series="nightly", date=f"2026-01-0{day}"))
    curve = curve_of(client, "nightly")
    assert [each[:10] for each in column(curve, "measured_at")] == ["2026-01-01", "2026-01-02", "2026-01-03"]
    assert (column(curve, "segment"), curve["status"]) == ([0, 0, 0], "unverified")
    [group] = get_json(client, "/api/v1/leaderboard")["groups"]
    assert [row["run_id"] for row in group["rows"]] == column(curve, "run_id")[-1:]


def test_a_date_alone_makes_no_two_reports_one_source(client):
    for day, score in ((1, 0.5), (2, 0.9)):
        stored(
            post_files(client, {f"{day}.csv": f"model,benchmark,date,score,n\ngpt,quiz,2026-01-0{day},{score},1000"})
        )
    curve = curve_of(client, "gpt")
    assert (column(curve, "segment"), curve["trend"]) == ([0, 1], None) and "protocol_unstated" in codes(curve)


def test_a_night_that_differs_in_one_item_is_no_correction(client):
    for passes in (150, 151):
        table = "item_id,score\n" + "\n".join(f"{item},{score}" for item, score in passing(passes).items())
        response = post_files(client, {"r.csv": table}, model="prod", benchmark="quiz", series="nightly", replace="yes")
    assert len(curve_of(client, "nightly")["points"]) == 2 and "supersedes" not in codes(response.json())


def test_a_growing_table_adds_only_its_new_rows_whatever_the_options(client):
    rows = ["model,step,benchmark,score", *(f"net,{step},quiz,0.{50 + step % 3}" for step in range(130))]
    stored(post_files(client, {"log.csv": "\n".join(rows[:-10])}))
    stored(post_files(client, {"log.csv": "\n".join(rows)}, n=100))
    assert get_json(client, "/api/v1/runs")["total"] == 130


def test_options_place_a_stored_run_and_do_not_store_it_again(client):
    [run] = stored(post_files(client, {"a.csv": NIGHT}))
    [again] = stored(post_files(client, {"a.csv": NIGHT}, series="run3", step="2k"))
    assert (again["id"], again["series"], again["step"]) == (run["id"], "run3", 2000)


def test_a_checkpoints_folder_gives_the_step_of_a_model_with_one_name(client):
    files = {f"out/checkpoint-{step}/results.csv": NIGHT for step in (5, 10)}
    assert points(post_files(client, files)) == [("prod", 5), ("prod", 10)]
    assert points(post_files(client, {"step1.csv": NIGHT.replace("prod", "other")})) == [(None, None)]


def test_a_name_stated_with_the_upload_names_the_series_and_a_later_rename_does_not(client):
    files = {f"{step}.csv": NIGHT.replace("prod", f"secret@step{step}") for step in (10, 20)}
    assert points(post_files(client, files, model="public")) == [("public", 10), ("public", 20)]
    ids = upload_counts(client, {"net@step10": (1, 9), "net@step20": (2, 9)})
    change_run(client, ids["net@step20"], model="net-final")
    assert column(curve_of(client, "net"), "model") == ["net@step10", "net-final"]


def test_a_run_can_stay_out_of_a_series_or_leave_it(client):
    assert points(post_files(client, {"a.csv": NIGHT}, model="a@step10", series="none")) == [(None, None)]
    run = log(client, model="b@step10", score=0.5)
    assert client.patch(f"/api/v1/runs/{run['id']}", json={"series": None}).json()["step"] is None
    assert get_json(client, "/api/v1/series")["series"] == []
    assert client.patch(f"/api/v1/runs/{run['id']}", json={"step": 7}).json()["series"] == "b"


@pytest.mark.parametrize("option", [{"step": "final"}, {"step": -1}, {"date": "03/04/2026"}])
def test_a_step_or_date_that_cannot_be_read_stores_nothing(client, option):
    response = post_files(client, {"a.csv": NIGHT}, **option)
    assert response.status_code == 422 and str(*option.values()) in response.json()["detail"]
    assert get_json(client, "/api/v1/runs")["total"] == 0


def test_conditions_named_step_and_series_stay_until_a_person_turns_them(client):
    ids = [log(client, score=0.5, n=100, conditions=STATED | {"step": step, "series": "old"})["id"] for step in (1, 2)]
    assert len(get_json(client, "/api/v1/leaderboard")["groups"]) == 2
    client.post("/runs/described", data={"run": ids, "to_point": ["step", "series"]})
    curve = curve_of(client, "old")
    assert (column(curve, "step"), column(curve, "segment")) == ([1, 2], [0, 0])
    assert {"series", "step"} <= {edit["field"] for edit in get_json(client, f"/api/v1/runs/{ids[0]}")["edits"]}


def test_checkpoints_are_not_pooled_as_repeats(client):
    ids = [log(client, scores=passing(step), step=step)["id"] for step in (10, 20)]
    response = client.post("/api/v1/runs/pool", json={"runs": ids})
    assert response.status_code == 422 and "differ in step" in response.text


@pytest.mark.parametrize("file_format", ["csv", "eee"])
def test_an_export_carries_the_series_to_another_server(client, module_client, file_format):
    name = f"run-{file_format}"
    for step in (0, 2.5):
        log(client, series=name, step=step, scores=passing(100), benchmark=name)
    exported = client.get("/api/v1/runs/export", params={"format": file_format}).raise_for_status()
    suffix = "csv" if file_format == "csv" else "zip"
    assert points(post_files(module_client, {f"runs.{suffix}": exported.content})) == [(name, 0), (name, 2.5)]
