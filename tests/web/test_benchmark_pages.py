"""Score against cost, a benchmark's quality, how conditions move scores, and sharing each of them."""

import csv
import io
import math
import re

import numpy as np
import pytest
from scipy.stats import multinomial

from app.sharing.verifying import verify_evidence
from tests.boards import pass_fail, text_of, upload_subjects
from tests.sharing import share
from tests.uploads import STATED, codes, get_json, upload_counts, upload_items, upload_table

QUALITY = "/api/v1/leaderboard/quality"


def upload_priced(client, runs):
    """From `{model: (passes of 100, price of an item)}`."""
    rows = [
        f"{model},quiz,q{item},{score},{price},{'' if price == '' else 200}"
        for model, (passes, price) in runs.items()
        for item, score in enumerate(pass_fail(passes, 100))
    ]
    return upload_table(client, "\n".join(["model,benchmark,item_id,score,cost,tokens", *rows]), **STATED)


def test_cost_names_the_cheapest_run_level_with_the_leader_and_those_that_are_beaten(client):
    runs = {"dear": (81, 0.01), "thrifty": (80, 0.002), "wasteful": (50, 0.005), "tiny": (30, 0.001), "free": (9, "")}
    ids = upload_priced(client, runs)
    view = get_json(client, "/api/v1/leaderboard/cost")
    assert [(point["run_id"], point["per_item"], point["beaten_by"]) for point in view["points"]] == [
        (ids["tiny"], 0.001, None),
        (ids["thrifty"], 0.002, None),
        (ids["wasteful"], 0.005, ids["thrifty"]),
        (ids["dear"], 0.01, None),
    ]
    assert codes(view) == ["no_cost"]
    page = client.get("/leaderboard/cost")
    assert "thrifty is the cheapest run here" in text_of(page) and "$10.00" in page.text and "error_y" in page.text
    tokens = get_json(client, "/api/v1/leaderboard/cost", against="tokens")["points"]
    assert {(point["total"], point["per_item"]) for point in tokens} == {(20_000, 200)}


def test_quality_gives_the_detectable_difference_and_the_separated_neighbours(client):
    upload_items(client, {name: pass_fail(passes, 100) for name, passes in zip("abcd", (80, 78, 68, 48), strict=True)})
    view = get_json(client, QUALITY)
    # The middle pair's differences have a variance of 0.09. McNemar's test must find the gap 80% of the time.
    gap = view["detectable_difference"]
    gained, lost = np.mgrid[:40, :40]
    chances = [(0.09 + gap**2 + gap) / 2, (0.09 + gap**2 - gap) / 2, 0.91 - gap**2]
    outcomes = multinomial.pmf(np.stack([gained, lost, 100 - gained - lost], axis=-1), 100, chances)
    assert outcomes[gained - lost > 1.96 * np.sqrt(gained + lost)].sum() == pytest.approx(0.8, abs=0.015)
    assert (view["adjacent_pairs"], view["separated_alone"], view["separated_in_ranking"]) == (3, 2, 2)
    assert view["counts"]["by_kind"] == {"reversed": 0, "nobody_passes": 20, "everyone_passes": 48}

    last = get_json(client, QUALITY, items="nobody_passes", per_page=15, page=2)
    assert (last["pages"], [item["id"] for item in last["items"]]) == (2, [f"q{k:05d}" for k in range(95, 100)])
    link = re.search(r'href="(/runs/\w+/item\?id=q00080)"', client.get("/leaderboard/quality?items=nobody_passes").text)
    assert client.get(link[1]).status_code == 200


@pytest.mark.parametrize(("runs", "beyond_chance"), [(4, False), (16, True)])
def test_a_reversed_item_is_a_finding_only_with_enough_runs(client, runs, beyond_chance):
    upload_items(client, {f"m{k}": [int(k < runs / 2), *pass_fail(5 + 2 * k, 40)] for k in range(runs)})
    view = get_json(client, QUALITY)
    [item] = view["items"]
    reversal = item["reversal"]
    assert (item["id"], reversal["stronger"], reversal["weaker"]) == ("q00000", 0, 1)
    assert reversal["p_value"] == pytest.approx(1 / math.comb(runs, runs // 2))
    assert reversal["beyond_chance"] is beyond_chance
    assert ("even a fully reversed item can be luck" in client.get("/leaderboard/quality").text) is not beyond_chance


def test_passing_means_the_low_end_where_lower_is_better(client):
    upload_items(client, {"a": [0, 0, 0, 1], "b": [0, 0, 1, 1]}, direction="lower")
    assert get_json(client, QUALITY)["counts"]["by_kind"] == {"reversed": 0, "nobody_passes": 1, "everyone_passes": 2}


def test_the_examples_show_llama_moving_far_more_than_its_sampling_error(client):
    client.post("/examples")
    [mmlu] = get_json(client, "/api/v1/model", name="llama-65b")["benchmarks"]
    [llama] = mmlu["models"]
    assert llama["spread"] == pytest.approx(0.637 - 0.488)
    assert llama["sampling_error"] == pytest.approx(1.96 * math.sqrt(0.488 * 0.512 / 14042), rel=0.01)
    finding = "On MMLU, llama-65b moves 14.9 points between setups, against a sampling error of 0.8 points."
    for path in ("/model?name=llama-65b", "/leaderboard/sensitivity?benchmark=MMLU"):
        assert finding in text_of(client.get(path))


def two_harnesses(client):
    upload_counts(client, {"a": (800, 1000), "b": (700, 1000), "c": (500, 1000), "d": (495, 1000)})
    upload_counts(client, {"a": (600, 1000), "b": (720, 1000), "c": (400, 1000), "d": (410, 1000)}, harness="other")


def test_a_change_of_order_is_firm_only_where_each_setup_separates_the_pair(client):
    two_harnesses(client)
    view = get_json(client, "/api/v1/leaderboard/sensitivity")
    assert (view["pairs"], view["changed_pairs"], view["firmly_changed_pairs"]) == (6, 2, 1)
    assert [[tuple(lead.values()) for lead in change["leads"]] for change in view["order_changes"]] == [
        [("a", 0, 0.1, True), ("b", 1, 0.12, True)],
        [("c", 0, 0.005, False), ("d", 1, 0.01, False)],
    ]
    spreads = {each["model"]: each["spread"] for each in view["effects"]["models"]}
    assert spreads == pytest.approx({"a": 0.2, "c": 0.1, "d": 0.085, "b": 0.02})
    # The gaps are 0.005, 0.2, 0.1 and 0.01, 0.19, 0.12.
    assert view["effects"]["typical_gap"] == pytest.approx(0.11)
    assert get_json(client, share(client, "/model?name=a") + ".json")["share"]["status"] == view["status"] == "invalid"
    assert not re.search("verdict|p_value", client.get("/api/v1/leaderboard/sensitivity").text)


def test_a_model_stands_by_its_latest_complete_run_and_lists_them_all(client):
    upload_items(client, {"m": pass_fail(90, 100)})
    upload_items(client, {"m": pass_fail(70, 100)})
    upload_items(client, {"m": pass_fail(10, 10)})
    upload_items(client, {"m": pass_fail(60, 100)}, shots=5)
    upload_counts(client, {"m": (1, 10)}, benchmark="other")
    view = get_json(client, "/api/v1/model", name="m")
    [quiz] = view["benchmarks"]
    assert [row["score"]["value"] for row in quiz["models"][0]["rows"]] == [0.7, 0.6]
    assert ["partial_run" in codes(run) for run in view["runs"]] == [False, False, False, True, False]
    assert client.get("/model?name=nobody").status_code == 404


def test_scores_on_different_scales_have_no_spread(client):
    upload_items(client, {"m": [2, 9, 7]}, range="1..10")
    upload_items(client, {"m": [20, 90, 70]}, range="0..100")
    assert get_json(client, "/api/v1/model", name="m")["benchmarks"] == []


PAGES = ["/leaderboard", *(f"/leaderboard/{tab}" for tab in ("matrix", "cost", "quality", "sensitivity"))]


def test_every_page_opens_and_exports_where_there_is_nothing_to_rank(client):
    upload_table(client, "model,benchmark,score\nm,quiz,71%")
    upload_table(client, "model,benchmark,score\nm,quiz,61%")
    for path in [*PAGES, "/model?name=m"]:
        assert client.get(path).status_code == 200, path
        for file_format in ("csv", "tex"):
            assert client.get("/api/v1/export", params={"path": path, "format": file_format}).status_code == 200, path


def test_every_page_is_shared_without_links_and_verifies_from_its_evidence(client):
    hostile = "<i>b</i>"
    runs = {"a": (18, 9), hostile: (9, 12), "c": (3, 2)}
    for shots in (0, 5):
        scores = {
            name: {"law": pass_fail(x - shots // 2, 20), "art": pass_fail(y, 20)} for name, (x, y) in runs.items()
        }
        upload_subjects(client, scores, shots=shots)
    upload_counts(client, {"total-only": (30, 40)})
    paths = [*(f"{page}?slice=law&simultaneous=true" for page in PAGES), "/leaderboard/matrix", "/model?name=a"]
    for path in paths:
        link = share(client, path)
        for page in (client.get(path).text, client.get(link).text):
            assert hostile not in page
        body = client.get(link).text.partition('<div class="shared-page">')[2]
        assert not re.search(r'(href|action)="/(runs|compare|leaderboard|model|waivers|upload)', body), path
        assert verify_evidence(client.get(f"{link}/evidence.json").content).faults == [], path


def test_the_matrix_exports_one_line_for_each_pair_with_status_and_conditions(client):
    upload_items(client, {"a": pass_fail(30, 40), "b": pass_fail(20, 40)})
    exported = client.get("/api/v1/export", params={"path": "/leaderboard/matrix"}).text
    first, second = csv.DictReader(io.StringIO(exported))
    assert [first[key] for key in ("model", "other_model", "corrected_verdict", "status")] == [
        "a",
        "b",
        "better",
        "valid",
    ]
    assert (float(second["difference"]), second["condition.shots"]) == (-0.25, "0")
    assert float(first["p_value"]) == pytest.approx(math.erfc(math.sqrt(10 / 2)))


def test_a_run_that_errors_left_partial_is_named_and_gives_no_spread(client):
    upload_items(client, {"m": pass_fail(15, 20)})
    upload_items(client, {"m": [None] * 10 + pass_fail(5, 10)}, shots=5)
    view = get_json(client, "/api/v1/leaderboard/sensitivity")
    assert (view["effects"], codes(view)) == (None, ["partial_run"])
    evidence = client.get(share(client, "/leaderboard/sensitivity") + "/evidence.json")
    assert verify_evidence(evidence.content).faults == []
