"""A series on its own page, in a report, and among other models."""

import csv
import html
import io
import json
import re

import pytest

from app.sharing.verifying import verify_evidence
from tests.sample_files import SAMPLES, needs_samples
from tests.series import column, curve_of, log, log_series, passing
from tests.sharing import links_beyond, share
from tests.suites import make_suite
from tests.uploads import STATED, codes, files_at, get_json, post_files, stored, upload_items

pytestmark = pytest.mark.both_databases


def models(client, **params):
    return [
        row["model"] for group in get_json(client, "/api/v1/leaderboard", **params)["groups"] for row in group["rows"]
    ]


def checkpoints(client, benchmark="quiz", steps=range(30)):
    scores = {f"net@step{100 * step}": [1] * (40 - step) + [0] * step for step in steps}
    return upload_items(client, scores | {"rival": [1, 0] * 20}, benchmark)


def test_a_drop_opens_the_report_against_the_point_before(client):
    ids = log_series(client, [100, 120, 80, 122])
    log_series(client, [50, 50, 50, 50], benchmark="other")
    page = client.get("/series?name=run").text
    [link] = re.findall(r'<a href="([^"]+)">It dropped at step 300: −20.0 points', page)
    report = get_json(client, "/api/v1/report", **dict(client.get(html.unescape(link)).url.params))
    assert [(row["base_run"], row["new_run"], row["verdict"]) for row in report["rows"][:1]] == [(*ids[1:3], "worse")]
    assert (report["base_label"], report["new_label"], len(report["rows"])) == ("run (step 200)", "run (step 300)", 2)
    assert get_json(client, "/api/v1/report", base="series:run@200", new="series:run")["new_label"] == "run (step 400)"
    assert client.get("/api/v1/report?base=series:run@250&new=series:run").status_code == 404


@pytest.mark.parametrize("dates", [("2026-01-01T02:00", "2026-01-02T02:00"), ("2026-01-01", "2026-01-01T09:30:00.5")])
def test_a_point_without_a_step_opens_its_report_too(client, dates):
    ids = [
        log(client, series="a@b", date=date, scores=passing(count))["id"]
        for date, count in zip(dates, (150, 100), strict=True)
    ]
    [link] = re.findall(r'<a href="([^"]+)">It dropped', client.get("/series", params={"name": "a@b"}).text)
    [row] = client.get(f"/api/v1{html.unescape(link)}").json()["rows"]
    assert [row["base_run"], row["new_run"]] == ids


def test_overlaid_series_share_a_chart_and_say_when_they_were_measured_differently(client):
    log_series(client, [100, 120])
    log_series(client, [90, 150], series="twin")
    log_series(client, [170, 180], series="prompted", conditions=STATED | {"shots": 5})
    curves = get_json(client, "/api/v1/series", name=["run", "twin", "prompted"])["curves"]
    assert ["series_differ" in codes(curve) for curve in curves] == [False, False, True]
    page = client.get("/series?name=run&name=twin&name=prompted").text
    assert (page.count('class="curves"'), page.count("<polyline")) == (
        1,
        3,
    ) and "prompted and run differ in shots" in page


def test_a_logarithmic_axis_spaces_powers_evenly_and_keeps_step_zero(client):
    for name, steps in (("run", (10, 100, 1000)), ("zero", (0, 1, 3))):
        for step in steps:
            log(client, series=name, step=step, score=0.5, n=10)
        assert re.findall(r'<circle cx="([\d.]+)%', client.get(f"/series?name={name}&axis=log").text) == [
            "0.0",
            "50.0",
            "100.0",
        ]


def test_filters_narrow_a_series_and_wrong_names_are_named(client):
    log_series(client, [100, 120], tags={"team": "a"})
    log_series(client, [130], first=3, tags={"team": "b"})
    log(client, series="run", score=0.5, n=10)
    assert column(curve_of(client, tag="team:a"), "step") == [100, 200]
    assert codes(get_json(client, "/api/v1/series", name="run")) == ["points_without_step"]
    for wrong in ("name=nope", "name=run&benchmark=nope", "name=run&metric=nope", "name=run&tag=team:nope"):
        response = client.get(f"/api/v1/series?{wrong}")
        assert response.status_code == 404 and "nope" in response.json()["detail"]


def test_a_shared_series_is_frozen_verifies_and_exports_every_point(client):
    log_series(client, [100, 140, 90])
    log_series(client, [150, 152], first=4, conditions=STATED | {"shots": 5})
    link = share(client, "/series?name=run&axis=log")
    log_series(client, [10], first=6)
    assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == []
    assert links_beyond(client, link) == [] and "It dropped at step 300" in client.get(f"{link}.md").text
    rows = list(csv.DictReader(io.StringIO(client.get(f"{link}.csv").text.lstrip("\ufeff"))))
    assert [(row["step"], row["drop"], row["best"], row["condition.shots"]) for row in rows[2:]] == [
        ("300", "true", "false", "0"),
        ("400", "false", "false", "5"),
        ("500", "false", "true", "5"),
    ]
    assert "300 스텝에서 하락했습니다" in client.get(f"{link}?lang=ko").text


def test_a_leaderboard_shows_a_series_by_its_latest_point_and_not_its_best(client):
    ids = checkpoints(client)
    assert models(client) == ["rival", "net@step2900"]
    assert codes(get_json(client, "/api/v1/leaderboard")) == ["series_folded"]
    [address] = re.findall(r'href="([^"]+)">Unfold', client.get("/leaderboard").text)
    assert (
        len(models(client, **dict(client.get(html.unescape(address)).url.params)))
        == len(models(client, unfold="all"))
        == 31
    )
    # A bookmark by a point that has been folded away since.
    assert client.get(f"/leaderboard/matrix?group={ids['net@step100']}").status_code == 200
    assert verify_evidence(client.get(share(client, "/leaderboard") + "/evidence.json").content).faults == []


def test_a_partial_latest_point_does_not_take_a_series_off_the_ranking(client):
    [_first, whole] = log_series(client, [100, 120])
    partial = log(client, series="run", step=300, scores=passing(5, of=10))["id"]
    [group] = get_json(client, "/api/v1/leaderboard")["groups"]
    assert [(row["run_id"], row["mark"]) for row in group["rows"]] == [(whole, "step 200"), (partial, "step 300")]


def test_checkpoints_do_not_push_other_models_out_of_the_table(client):
    upload_items(client, {"older": [1, 0] * 20})
    checkpoints(client)
    table = get_json(client, "/api/v1/table")
    assert [row["model"] for row in table["rows"]] == ["net@step2900", "older", "rival"] and not table["more_models"]
    assert len(get_json(client, "/api/v1/table", unfold="net")["rows"]) == 32
    assert 'href="/table?unfold=net">Unfold' in client.get("/").text
    assert len(get_json(client, "/api/v1/table", model=["net@step0", "net@step100"])["rows"]) == 2


def test_a_model_with_one_name_stands_by_its_highest_step_and_unfolds_into_points(client):
    [late] = log_series(client, [120], first=2)
    [early] = log_series(client, [150])
    [row] = get_json(client, "/api/v1/table")["rows"]
    assert (row["cells"][0]["run_id"], row["cells"][0]["notices"]) == (late, [])
    rows = get_json(client, "/api/v1/table", unfold="run")["rows"]
    assert [(row["label"], row["cells"][0]["run_id"]) for row in rows] == [
        ("run (step 100)", early),
        ("run (step 200)", late),
    ]
    names = [row["model"] for row in rows]
    assert get_json(client, "/api/v1/table", model=names)["rows"] == rows
    assert dict(client.get("/report/ticked", params={"model": names[::-1]}).url.params)["new"] == "series:run@200"
    assert verify_evidence(client.get(share(client, "/table?unfold=run") + "/evidence.json").content).faults == []


def test_a_suite_takes_the_latest_checkpoint_that_has_every_part(client):
    checkpoints(client, "quiz", range(4))
    checkpoints(client, "exam", range(3))
    suite = make_suite(client, {"quiz": 1, "exam": 1})
    assert [row["model"] for row in get_json(client, f"/api/v1{suite}")["rows"]] == ["net@step200", "rival"]
    assert len(get_json(client, f"/api/v1{suite}", unfold="net")["rows"]) == 5


@needs_samples
@pytest.mark.sqlite_only
def test_pythias_checkpoints_are_one_series_with_the_published_scores(client):
    stored(post_files(client, files_at(SAMPLES / "studies" / "pythia-410m")))
    sets = json.loads((SAMPLES / "studies" / "MANIFEST.json").read_text())["sets"]
    expected = next(each["expected"] for each in sets if each["dir"] == "pythia-410m")
    curves = {
        each["benchmark"]: each
        for each in get_json(client, "/api/v1/series", name="EleutherAI/pythia-v1.1-410m")["curves"]
    }
    assert len(curves) == 87
    for benchmark, scores in expected["published"]["acc_by_step"].items():
        curve = curves[benchmark]
        assert column(curve, "step") == expected["computed"]["steps"] and set(column(curve, "segment")) == {0}
        assert [score["value"] for score in column(curve, "score")] == scores
        assert curve["best"]["step"] == expected["computed"]["acc"][benchmark]["best_step"]
    assert models(client, benchmark="piqa") == ["EleutherAI/pythia-v1.1-410m@step143000"]
