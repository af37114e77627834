"""`tests/data/releases/1.0-checkpoints.db` is what release 1.0 stored of these synthetic files, one upload each."""

import shutil

import pytest

from tests.clients import client_on
from tests.sample_files import DATA
from tests.series import column, curve_of
from tests.uploads import STATED, get_json, post_files, stored

HEADER = "benchmark,successes,n"
FILES = {
    "named.csv": (f"model,{HEADER}\nnet@step200,named,70,100\nnet@step100,named,50,100", STATED),
    "steps.csv": (
        f"model,step,{HEADER}\nlog,1,steps,50,100\nlog,2,steps,60,100\nlog,3,steps,60,100",
        STATED | {"column.step": "recorded", "remember": "no"},
    ),
    "dates.csv": (f"model,date,{HEADER}\nprod,2026-01-01,dates,50,100\nprod,2026-01-02,dates,60,100", STATED),
    "one.csv": (f"model,{HEADER}\nold,stated,50,100", STATED | {"step": 1}),
    "two.csv": (f"model,{HEADER}\nold,stated,70,100", STATED | {"step": 2}),
}


@pytest.fixture
def client(tmp_path):
    with client_on(f"sqlite:///{shutil.copy(DATA / 'releases/1.0-checkpoints.db', tmp_path)}") as client:
        yield client


def ids_on(client, benchmark):
    return {run["id"] for run in get_json(client, "/api/v1/runs", benchmark=benchmark)["runs"]}


def test_neither_the_upgrade_nor_a_tag_makes_a_series(client):
    client.patch("/api/v1/runs", json={"runs": list(ids_on(client, "named")), "tags": {"a": "b"}}).raise_for_status()
    assert get_json(client, "/api/v1/series")["series"] == []
    assert len(get_json(client, "/api/v1/leaderboard", benchmark="named")["groups"][0]["rows"]) == 2


@pytest.mark.parametrize(("name", "series", "points"), [("named", "net", 2), ("steps", "log", 3), ("dates", "prod", 2)])
def test_its_runs_join_a_series_in_place_when_their_files_are_read_again(client, name, series, points):
    before = ids_on(client, name)
    stored(post_files(client, {f"{name}.csv": FILES[f"{name}.csv"][0]}, **STATED))
    curve = curve_of(client, series)
    assert before <= set(column(curve, "run_id")) == ids_on(client, name) and len(curve["points"]) == points


def test_an_edit_gives_the_series_and_the_names_give_the_steps(client):
    client.patch("/api/v1/runs", json={"runs": list(ids_on(client, "named")), "series": "mine"}).raise_for_status()
    assert column(curve_of(client, "mine"), "step") == [100, 200]


def test_a_step_that_was_stored_as_a_condition_stays_one_until_it_is_turned(client):
    assert len(get_json(client, "/api/v1/leaderboard", benchmark="stated")["groups"]) == 2
    client.patch("/api/v1/runs", json={"runs": list(ids_on(client, "stated")), "to_point": ["step"]})
    assert curve_of(client, "old")["trend"]["verdict"] == "better"
