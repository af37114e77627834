"""What comes back from the store when a run arrives in two uploads, under a merged name, or from an export."""

import json
from functools import partial

import pytest

from app.store.runs import get_run
from tests.clients import client_on
from tests.importers.harness_files import evalscope, helm
from tests.importers.harness_logs import GENERATION, results_file, results_of
from tests.uploads import STATED, codes, files_at, get_json, post_files, stored, upload_counts, upload_table

SAMPLES = next(GENERATION.glob("samples_*"))


@pytest.fixture
def elsewhere(tmp_path):
    with client_on(f"sqlite:///{tmp_path / 'elsewhere.db'}") as client:
        yield client


def in_store(client, run):
    with client.app.state.database.read() as tx:
        return get_run(tx, run["id"])


def without_filter_names(passed, metric="exact_match"):
    """A results file and its samples as lm-eval wrote them before 0.4.7. `passed` has each filter's correct items."""
    results = results_of(GENERATION)
    results["results"]["capitals_gen"] = {f"{metric},{name}": len(items) / 20 for name, items in passed.items()}
    rows = [
        {"doc_id": item, "doc": item, "resps": [], "filtered_resps": [], metric: float(item in items)}
        for items in passed.values()
        for item in range(20)
    ]
    return {results_file(GENERATION).name: json.dumps(results)}, {SAMPLES.name: "\n".join(map(json.dumps, rows))}


@pytest.mark.parametrize(
    "passed",
    [{"first-word": {0}}, {"first-word": {0}, "last-word": {1, 2}}, {"first-word": {3}, "last-word": {3}}],
    ids=["one filter", "two figures", "equal scores"],
)
def test_samples_that_name_no_filter_find_their_metrics_whichever_is_the_headline(client, passed):
    results, samples = without_filter_names(passed)
    stored(post_files(client, results, metric=f"exact_match,{list(passed)[-1]}"))
    [run] = stored(post_files(client, samples))
    assert [metric.attempted for metric in in_store(client, run).metrics] == [20] * len(passed)
    values = {name: score["value"] for name, score in run["metrics"].items()}
    assert values == {f"exact_match,{name}": len(items) / 20 for name, items in passed.items()}


def test_filters_with_one_figure_from_different_items_wait_for_their_results_file(client):
    results, samples = without_filter_names({"first-word": {0}, "last-word": {1}})
    [aggregate] = stored(post_files(client, results))
    refused = post_files(client, samples)
    assert refused.status_code == 422 and "not clear which" in refused.json()["detail"]
    [run] = stored(post_files(client, results | samples))
    assert run["id"] == aggregate["id"] and in_store(client, run).headline.attempted == 20


def test_a_metric_that_the_samples_lack_is_named(client):
    stored(post_files(client, files_at(results_file(GENERATION))))
    first_filter = "".join(line for line in SAMPLES.read_text().splitlines(True) if '"last-word"' not in line)
    assert "metrics_without_samples" in codes(post_files(client, {SAMPLES.name: first_filter}).json())


def test_items_give_a_metric_of_unknown_range_the_range_that_it_would_have_had(client):
    results, samples = without_filter_names({"first-word": {0}}, metric="judged")
    assert "range_unknown" in codes(stored(post_files(client, results))[0])
    [run] = stored(post_files(client, samples))
    assert in_store(client, run).headline.bounds == (0, 1) and "range_unknown" not in codes(run)


@pytest.mark.parametrize(
    ("write", "first"),
    [
        (helm, ("/run_spec.json", "/stats.json")),
        (evalscope, "/quiz.json"),
        (partial(evalscope, subsets={"all": [[1, 0], [1, 1]]}), "/quiz.json"),
    ],
    ids=["HELM", "EvalScope", "EvalScope with repeats"],
)
def test_the_whole_folder_completes_its_report_as_if_they_had_come_together(client, elsewhere, tmp_path, write, first):
    write(tmp_path / "run")
    folder = files_at(tmp_path / "run")
    [aggregate] = stored(post_files(client, {name: body for name, body in folder.items() if name.endswith(first)}))
    [completed], [together] = (stored(post_files(server, folder)) for server in (client, elsewhere))
    assert completed["id"] == aggregate["id"] and in_store(client, completed).item_set
    for field in ("metrics", "conditions", "notices"):
        assert completed[field] == together[field]


def test_an_every_eval_ever_export_keeps_clusters_labels_and_added_conditions(client, elsewhere):
    rows = "".join(f"m,reading,q{item},p{item // 2},{'ab'[item % 2]},{int(item < 4)}\n" for item in range(8))
    upload_table(client, "model,benchmark,item_id,cluster,label:level,score\n" + rows, tools="search", **STATED)
    upload_table(client, "model,benchmark,score\nm,guessed,57.0% ± 0.5", n=1000, n_basis="assumed")
    export = client.get("/api/v1/runs/export", params={"format": "eee"}).content
    copies = {run["benchmark"]: run for run in stored(post_files(elsewhere, {"runs.zip": export}))}
    reading = in_store(elsewhere, copies["reading"])
    assert (reading.cluster, reading.conditions["tools"]) == ("cluster", "search")
    item = get_json(elsewhere, f"/api/v1/runs/{reading.id}/items")["items"][0]
    assert item["labels"] == {"cluster": "p0", "level": "a"}
    guessed = in_store(elsewhere, copies["guessed"]).headline.reported
    assert (guessed.n, guessed.n_basis, guessed.plus_minus) == (1000, "assumed", 0.005)


def test_waivers_and_suite_parts_follow_a_merged_benchmark(client):
    upload_counts(client, {"a": (1, 10)}, benchmark="Quiz")
    upload_counts(client, {"b": (2, 10)}, benchmark="Quiz", shots=5)
    upload_counts(client, {"a": (3, 10)}, benchmark="quiz")
    waiver = {"benchmark": "Quiz", "key": "shots", "values": [0, 5], "reason": "The examples are ignored."}
    saved = client.post("/api/v1/waivers", json=waiver).json()
    for names in (["Quiz"], ["Quiz", "quiz"]):
        parts = [{"benchmark": name, "weight": 1} for name in names]
        client.post("/api/v1/suites", json={"name": f"of {len(names)}", "parts": parts})

    client.post("/api/v1/names/merge", json={"field": "benchmark", "names": ["Quiz"], "into": "quiz"})
    assert get_json(client, "/api/v1/waivers", benchmark="quiz")["waivers"] == [saved]
    suites = get_json(client, "/api/v1/suites")["suites"]
    listed = {suite["name"]: [part["benchmark"] for part in suite["parts"]] for suite in suites}
    assert listed == {"of 1": ["quiz"], "of 2": ["Quiz", "quiz"]}
