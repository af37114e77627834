"""The report on two models: its verdicts, the runs that it uses, and its gate."""

import csv
import io
from math import sqrt
from statistics import NormalDist, stdev

import pytest

from app.sharing.verifying import verify_evidence
from tests.models import CLEAR_GAIN, CLEAR_LOSS, NO_CHANGE, SLIGHT_LOSS, read_report, rows_of, upload_pair
from tests.sample_files import SAMPLES, needs_samples
from tests.sharing import change_run, share
from tests.suites import archive, make_suite, read_suite, upload_scores
from tests.uploads import STATED, codes, files_at, get_json, post_files, stored, upload_items, upload_table


def upload_study(client):
    for benchmark, changes in {"lost": CLEAR_LOSS, "gained": CLEAR_GAIN, "slipped": SLIGHT_LOSS}.items():
        upload_pair(client, benchmark, changes)
    upload_pair(client, "same", NO_CHANGE)


def upload_unlike(client, benchmark="unlike"):
    upload_items(client, {"old": [1] * 157 + [0] * 43}, benchmark)
    upload_items(client, {"next": [1] * 31 + [0] * 169}, benchmark, shots=5)


def exported(client, path, format):
    return client.get("/api/v1/export", params={"path": path, "format": format}).raise_for_status().text


@pytest.mark.both_databases
def test_the_first_sentence_counts_and_names_the_regressions(client):
    upload_study(client)
    upload_unlike(client)
    view = read_report(client)
    assert view["summary"] == (
        "1 benchmark got worse (lost), 1 improved, 2 cannot be told apart; 1 was not compared. "
        "Worth a look, though among so many it may be chance: slipped."
    )
    assert view["verdict"] == "mixed"
    assert view["counts"] == {"worse": 1, "better": 1, "unresolved": 2, "not_compared": 1}
    assert [(row["benchmark"], row["verdict"], row["verdict_alone"]) for row in view["rows"]] == [
        ("lost", "worse", "worse"),
        ("slipped", "unresolved", "worse"),
        ("same", "unresolved", "unresolved"),
        ("gained", "better", "better"),
        ("unlike", None, None),
    ]


def test_each_interval_is_widened_for_the_rows_and_the_overall_difference(client):
    upload_study(client)
    view = read_report(client, method="normal")
    z = NormalDist().inv_cdf(1 - 0.05 / 5 / 2)
    errors = {}
    for name, (lost, gained) in {
        "lost": CLEAR_LOSS,
        "gained": CLEAR_GAIN,
        "slipped": SLIGHT_LOSS,
        "same": NO_CHANGE,
    }.items():
        errors[name] = stdev([-1] * lost + [1] * gained + [0] * (200 - lost - gained)) / sqrt(200)
        mean, found = (gained - lost) / 200, rows_of(view)[name]["difference"]
        assert [found["low"], found["high"]] == pytest.approx([mean - z * errors[name], mean + z * errors[name]])
    mean, error = (-38 + 27 - 10 + 0) / 800, sqrt(sum(each**2 for each in errors.values())) / 4
    overall = view["overall"]["difference"]
    assert [overall["low"], overall["high"]] == pytest.approx([mean - z * error, mean + z * error])


def test_a_row_is_the_comparison_pages_result(client):
    upload_study(client)
    for row in read_report(client)["rows"]:
        pair = {"base": row["base_run"], "new": row["new_run"]}
        alone, corrected = (get_json(client, "/api/v1/compare", **pair, level=level) for level in (0.95, 0.99))
        assert (row["verdict_alone"], row["verdict"]) == (alone["verdict"], corrected["verdict"])
        assert row["difference"] == pytest.approx(corrected["difference"])
        assert (row["base"], row["new"]) == (alone["base"], alone["new"])


def test_a_small_loss_everywhere_fails_the_gate_though_no_row_shows_it(client):
    for number in range(12):
        upload_pair(client, f"part {number}", (14, 8))
    view = read_report(client)
    assert {row["verdict_alone"] for row in view["rows"]} == {"unresolved"}
    assert (view["verdict"], view["overall"]["verdict"], view["gate"]["exit_code"]) == ("regressed", "worse", 1)
    assert view["summary"].startswith("Over 12 benchmarks together, the new model is worse: −3.0 points")


def test_a_gain_overall_does_not_hide_a_row_that_got_worse(client):
    upload_pair(client, "lost", CLEAR_LOSS)
    for number in range(6):
        upload_pair(client, f"gained {number}", CLEAR_GAIN)
    view = read_report(client)
    assert (view["overall"]["verdict"], view["verdict"], view["gate"]["exit_code"]) == ("better", "mixed", 1)


def test_a_rise_is_a_loss_where_lower_is_better(client):
    upload_pair(client, "errors", CLEAR_GAIN, direction="lower")
    upload_pair(client, "same", NO_CHANGE)
    view = read_report(client)
    assert rows_of(view)["errors"]["verdict"] == "worse"
    assert view["overall"]["difference"]["value"] == pytest.approx(-27 / 400)


@pytest.mark.parametrize(
    ("upload", "missing", "status", "exit_code"),
    [
        (upload_unlike, None, "invalid", 3),
        (lambda client, name: upload_items(client, {"old": [1, 0]}, name), "new", None, 4),
        (lambda client, name: upload_items(client, {"next": [1, 0]}, name), "base", None, 0),
        (lambda client, name: upload_scores(client, {"old": 0.9, "next": 0.2}, name, "f1"), None, "valid", 4),
    ],
    ids=["invalid", "only the base", "only the new side", "no interval"],
)
def test_a_benchmark_that_cannot_be_compared_takes_no_verdict_away(client, upload, missing, status, exit_code):
    upload_pair(client, "gained", CLEAR_GAIN)
    upload(client, "odd")
    view = read_report(client)
    odd = rows_of(view)["odd"]
    assert (odd["missing"], odd["status"], odd["verdict"], odd["verdict_alone"]) == (missing, status, None, None)
    assert odd["reason"] in client.get("/report?base=old&new=next").text
    assert (view["verdict"], view["gate"]["exit_code"], view["gate"]["passed"]) == (
        "improved",
        exit_code,
        not exit_code,
    )


def test_an_invalid_pair_has_no_verdict_in_any_page_export_or_share(client):
    upload_unlike(client)
    path = "/report?base=old&new=next&margin=0.02"
    link = share(client, path)
    for view in (read_report(client, margin=0.02), get_json(client, f"{link}.json")):
        [row] = view["rows"]
        assert (view["verdict"], view["overall"], view["gate"]["exit_code"]) == (None, None, 3)
        assert [row["verdict"], row["verdict_alone"], row["margin_verdict"], row["difference"]["low"]] == [None] * 4
    texts = [client.get(each).text for each in (path, link, f"{link}.md", f"{link}.tex")]
    for text in (*texts, exported(client, path, "md"), exported(client, path, "tex")):
        assert "Measured differently" in text
        assert not any(number in text for number in ("78.5", "15.5", "63.0"))
    [record] = csv.DictReader(io.StringIO(exported(client, path, "csv").lstrip("\ufeff")))
    assert (record["status"], record["verdict"], record["difference"]) == ("invalid", "", "")


def test_a_provisional_verdict_passes_only_where_that_is_allowed(client):
    upload_pair(client, "gained", CLEAR_GAIN, shots="not reported")
    assert read_report(client)["gate"]["exit_code"] == 4
    assert read_report(client, allow_unverified=True)["gate"]["passed"]


def test_a_margin_must_be_met_by_every_row(client):
    upload_pair(client, "slipped", SLIGHT_LOSS)
    upload_pair(client, "same", NO_CHANGE)

    def outcome(*margins):
        view = read_report(client, margin=margins)
        return [row["margin_verdict"] != "not_shown" for row in view["rows"]], view["gate"]["exit_code"]

    # The losses that are not ruled out are about 10 and 4 points.
    assert outcome("0.12") == ([True, True], 0)
    assert outcome("6%") == ([False, True], 1)
    assert outcome("6%", "slipped=12%") == ([True, True], 0)
    assert outcome("12%", "same=1%") == ([True, False], 1)


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ({"new": "old"}, 422, "two different models"),
        ({"new": "nxet"}, 404, "nxet"),
        ({"new": "baseline:none"}, 404, "none"),
        ({"benchmark": "smae"}, 404, "smae"),
        ({"margin": "smae=1%"}, 422, "smae"),
        ({"margin": "a lot"}, 422, "a lot"),
        ({"margin": "200"}, 422, "under 100 points"),
        ({"tag": "team:safety"}, 404, "team:safety"),
    ],
)
def test_a_mistake_is_named_and_never_passes(client, query, status, words):
    upload_pair(client, "same", NO_CHANGE)
    response = client.get("/api/v1/report", params={"base": "old", "new": "next"} | query)
    assert (response.status_code, words in response.json()["detail"]) == (status, True)


def test_a_row_uses_the_newest_complete_runs_that_compare_and_never_the_best(client):
    def upload(passes, items=200, **answers):
        return upload_items(client, {"next": [1] * passes + [0] * (items - passes)}, **answers)["next"]

    upload_items(client, {"old": [1] * 150 + [0] * 50})
    upload(199)
    wanted = upload(100)
    assert "older_run_used" not in codes(read_report(client)["rows"][0])
    upload(190, shots=5)
    upload(20, items=20)
    archive(client, upload(198))
    [row] = read_report(client)["rows"]
    assert (row["new_run"], row["verdict"], "older_run_used" in codes(row)) == (wanted, "worse", True)


def test_benchmarks_are_narrowed_by_name_suite_or_tag(client):
    upload_study(client)
    upload_pair(client, "tagged", NO_CHANGE, **{"tag.team": "safety"})
    suite = make_suite(client, {"gained": 1, "same": 1}).removeprefix("/suites/")
    assert set(rows_of(read_report(client, benchmark=["slipped"]))) == {"slipped"}
    assert read_report(client, benchmark=["slipped"])["verdict"] == "regressed"
    assert set(rows_of(read_report(client, suite=suite))) == {"gained", "same"}
    assert set(rows_of(read_report(client, tag="team:safety"))) == {"tagged"}


@pytest.mark.parametrize("model", ["old", "/cluster/models/old"])
def test_a_condition_is_varied_between_two_uploads_of_one_model(client, model):
    def upload(model, passes, prompt):
        rows = [f"{model},quiz,q{item},{int(item < passes)}" for item in range(100)]
        files = {f"{prompt}/quiz.csv": "\n".join(["model,benchmark,item_id,score", *rows])}
        return "upload:" + post_files(client, files, **STATED | {"prompt_template": prompt}).json()["upload"]

    first, second, of_other = upload(model, 80, "A"), upload(model, 50, "B"), upload("next", 50, "B")
    assert read_report(client, first, second)["verdict"] is None
    offered = [client.get("/report", params={"base": first, "new": new}).text for new in (second, of_other)]
    assert ['name="vary"' in page for page in offered] == [True, False]
    varied = read_report(client, first, second, vary="prompt_template")
    assert (varied["verdict"], varied["rows"][0]["varied"]) == ("regressed", ["prompt_template"])
    assert read_report(client, first, of_other, vary="prompt_template")["rows"][0]["status"] == "invalid"


def test_cost_and_latency_stand_beside_the_scores(client):
    rows = [
        f"{model},quiz,q{item},{int(item < passes)},{cost},{seconds}"
        for model, passes, cost, seconds in (("old", 50, 0.001, 1.5), ("next", 80, 0.002, 4.5))
        for item in range(100)
    ]
    ids = upload_table(client, "\n".join(["model,benchmark,item_id,score,cost,score:latency", *rows]), **STATED)
    comparison = f"/compare?base={ids['old']}&new={ids['next']}"
    for expenses in (read_report(client)["rows"][0]["expenses"], client.get(f"/api/v1{comparison}").json()["expenses"]):
        assert [(each["kind"], each["base"], each["new"]) for each in expenses] == [
            ("cost", pytest.approx(0.001), pytest.approx(0.002)),
            ("latency", 1.5, 4.5),
        ]
    for path in ("/report?base=old&new=next", comparison):
        for text in (client.get(path).text, exported(client, path, "md"), client.get(share(client, path)).text):
            assert "×2.00" in text and "×3.00" in text, path


def test_the_markdown_of_sixty_benchmarks_fits_a_comment_and_keeps_every_loss(client):
    lost = [f"b{number}" for number in range(7, 60, 20)]
    rows = [
        f"{model},b{number},{500 if model == 'next' and f'b{number}' in lost else 700},1000"
        for model in ("old", "next")
        for number in range(60)
    ]
    upload_table(client, "\n".join(["model,benchmark,successes,n", *rows]), **STATED)
    text = exported(client, "/report?base=old&new=next", "md")
    assert len(text.splitlines()) < 40
    assert all(f"| **{name} " in text for name in lost)
    assert len(exported(client, "/report?base=old&new=next", "csv").splitlines()) == 1 + 60 + 1


@pytest.mark.both_databases
def test_a_shared_report_verifies_and_keeps_its_numbers(client):
    upload_study(client)
    upload_unlike(client)
    upload_items(client, {"old": [1, 0]}, "dropped")
    live, link = read_report(client), share(client, "/report?base=old&new=next")
    change_run(client, rows_of(live)["lost"]["new_run"], archived=True)
    assert rows_of(read_report(client))["lost"]["missing"] == "new"
    frozen = get_json(client, f"{link}.json")
    assert (frozen["summary"], frozen["gate"], frozen["overall"]) == (live["summary"], live["gate"], live["overall"])
    evidence = client.get(f"{link}/evidence.json")
    assert verify_evidence(evidence.content).faults == []
    assert verify_evidence(evidence.content.replace(b'"mixed"', b'"improved"')).faults


def test_a_suites_comparison_names_the_parts_that_got_worse(client):
    upload_study(client)
    path = make_suite(client, {"gained": 2, "same": 1, "slipped": 1, "lost": 1}) + "/compare"
    view = read_suite(client, path, base="old", new="next")
    assert view["verdict"] == "unresolved"
    assert "1 benchmark got worse (lost)" in view["summary"] and "chance: slipped" in view["summary"]
    assert "1 benchmark got worse (lost)" in exported(client, f"{path}?base=old&new=next", "md")


def test_a_suite_takes_five_hundred_parts(client):
    rows = [f"{model},b{number},700,1000" for model in ("old", "next") for number in range(501)]
    upload_table(client, "\n".join(["model,benchmark,successes,n", *rows]), **STATED)
    parts = [{"benchmark": f"b{number}", "weight": 1} for number in range(501)]
    answers = [client.post("/api/v1/suites", json={"name": "All", "parts": each}) for each in (parts, parts[:500])]
    assert [each.status_code for each in answers] == [422, 201]
    totals = get_json(client, f"/api/v1/suites/{answers[1].json()['id']}")["rows"]
    assert [row["score"]["value"] for row in totals] == pytest.approx([0.7, 0.7])


@needs_samples
def test_latxa_names_both_regressions_in_either_language(client):
    folders = [SAMPLES / "studies/latxa/latxa" / model for model in ("latxa-13b-v1", "latxa-13b-v1.1")]
    stored(post_files(client, files_at(*folders), model_from="folder"))
    for lang in ("en", "ko"):
        view = read_report(client, "latxa-13b-v1", "latxa-13b-v1.1", lang=lang)
        assert "eus_reading" in view["summary"] and "epec_koref_bin" in view["summary"]
        assert ("benchmark" in view["summary"]) == (lang == "en")
    assert [row["difference"]["value"] for row in view["rows"][:2]] == pytest.approx([-0.102, -0.102], abs=5e-4)
    # Three F1 tasks have no standard error, and the base has no file for a fourth.
    assert view["counts"]["not_compared"] == 4


def test_models_measured_in_two_ways_say_which_is_shown_and_the_other_can_be_asked_for(client):
    upload_pair(client, "quiz", CLEAR_LOSS)
    upload_pair(client, "quiz", NO_CHANGE, shots=5)
    view, table = read_report(client), get_json(client, "/api/v1/table")
    assert view["rows"][0]["new_run"] == table["rows"][0]["cells"][0]["run_id"]
    for text in (exported(client, "/report?base=old&new=next", "md"), client.get("/table").text):
        assert "also measured with other shots. Only one way is shown: shots=5." in text
    chosen = read_report(client, condition="Shots=0-shot")
    assert (view["verdict"], chosen["verdict"], codes(chosen)) == ("unresolved", "regressed", ["conditions_chosen"])
    cells = [row["cells"][0] for row in get_json(client, "/api/v1/table", condition="shots=0")["rows"]]
    assert [cell["score"]["value"] for cell in cells] == [0.51, 0.7]
    assert read_report(client, condition="shots=3")["gate"]["exit_code"] == 4


def test_asking_for_an_unknown_condition_gives_the_runs_that_do_not_record_it(client):
    upload_pair(client, "quiz", CLEAR_LOSS, shots="unknown")
    upload_pair(client, "quiz", NO_CHANGE, shots=5)
    assert read_report(client, condition="shots=unknown")["verdict"] == "regressed"


def test_a_percentage_margin_is_of_the_range_or_else_of_the_bases_score(client):
    upload_items(client, {"old": [4, 6] * 10, "next": [5, 6] * 10}, "rated", range="1..11")
    upload_items(client, {"old": [20, 60] * 10, "next": [21, 60] * 10}, "unbounded")
    assert {row["benchmark"]: row["margin"] for row in read_report(client, margin="2%")["rows"]} == {
        "rated": 0.2,
        "unbounded": 0.8,
    }


def test_a_provisional_report_leads_to_stating_a_pipeline(client):
    ids = upload_pair(client, "quiz", CLEAR_GAIN, shots="not reported")
    form = client.get("/report?base=old&new=next").text.partition('action="/runs/describe"')[2].partition("</form>")[0]
    assert all(f'name="run" value="{run_id}"' in form for run_id in ids.values())
    client.post("/runs/described", data={"run": list(ids.values()), "pipeline": "nightly"})
    assert read_report(client)["status"] == "waived"


def test_a_smaller_likelihood_difference_is_better(client):
    upload_items(client, {"old": [14, 15] * 20, "next": [4, 6] * 20}, metric="likelihood_difference")
    assert read_report(client)["verdict"] == "improved"
