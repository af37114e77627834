import gzip
import json
import math

import pytest

from app.domain.metrics import MetricKind
from tests.importers.harness_logs import (
    INSPECT_LOG,
    codes,
    differing,
    inspect_log,
    inspect_members,
    only_run,
    written,
    zipped,
    zipped_in_frames,
)
from tests.reading import read

GRADES = [[{"match": grade} for grade in epochs] for epochs in ("CCC", "CIC", "IIC", "III")]


@pytest.fixture
def run_of(tmp_path):
    return lambda log: only_run(written(tmp_path, "log.json", log))


def report(value, name="match", **fields):
    return {"name": name, "scorer": name, "metrics": {"accuracy": {"value": value}}} | fields


def test_every_container_gives_the_same_run(tmp_path):
    members = inspect_members()
    samples = [json.loads(content) for name, content in members.items() if name.startswith("samples/")]
    document = json.loads(members["header.json"]) | {"samples": samples[::-1]}
    (tmp_path / "log.json.gz").write_bytes(gzip.compress(json.dumps(document, sort_keys=True).encode(), 1))
    paths = [
        tmp_path / "log.json.gz",
        written(tmp_path, "log.json", document),
        written(tmp_path, "samples-first.json", {"samples": samples} | document),
        zipped(tmp_path / "deflate.zip", dict(sorted(members.items(), reverse=True))),
        zipped_in_frames(tmp_path / "frames.eval", members, frame_bytes=1000),
    ]
    assert {only_run(path).run.id for path in paths} == {only_run(INSPECT_LOG).run.id}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_killed_run_is_read_from_its_journal_and_the_last_copy_of_a_sample_wins(tmp_path):
    members = inspect_members()
    name = "samples/q000_epoch_1.json"
    copies = [(name, json.dumps(json.loads(members[name]) | {"scores": {"match": {"value": v}}})) for v in "IP"]
    data = only_run(zipped(tmp_path / "log.eval", [("_journal/start.json", members["_journal/start.json"]), *copies]))
    assert list(data.scores["match"].values) == [0.5]
    assert "log_unfinished" in codes(data.run)


@pytest.mark.parametrize(
    ("condition", "change"),
    [
        ("prompt_template", lambda log: log["plan"]["steps"][0]["params"].update(template="Think first.")),
        ("prompt_template", lambda log: log["eval"]["task_args"].update(style="fancy")),
        ("prompt_template", lambda log: log["plan"]["config"].update(system_message="Be brief.")),
        ("prompt_template", lambda log: log["plan"]["steps"][1]["params"].update(model="another/critic")),
        ("shots", lambda log: log["eval"]["task_args"].update(fewshot=5)),
        ("repeats", lambda log: log["eval"]["config"].update(epochs=5)),
        ("temperature", lambda log: log["plan"]["config"].update(temperature=0)),
        ("temperature", lambda log: log["plan"]["steps"][1]["params"].update(kwargs={"temperature": 0})),
        ("sampling", lambda log: log["plan"]["config"].update(top_p=0.9)),
        ("scorer", lambda log: log["eval"]["scorers"][0].update(options={"location": "any"})),
        ("scorer", lambda log: log["eval"]["config"].update(epochs_reducer=["max"])),
        ("dataset", lambda log: log["eval"].update(task_version=2)),
        ("subset", lambda log: log["eval"]["config"].update(limit=[10, 20])),
        ("subset", lambda log: log["eval"]["config"].update(sample_id=[1, 2])),
    ],
)
def test_a_changed_setting_changes_one_condition(run_of, condition, change):
    log = inspect_log(GRADES)
    base = run_of(log).run
    change(log)
    assert differing(base, run_of(log).run) == [condition]


def test_the_model_the_machine_and_the_connection_change_no_condition(run_of):
    def conditions(model, folder, port):
        log = inspect_log(GRADES)
        log["eval"] |= {"model": model, "model_base_url": f"http://localhost:{port}", "revision": {"commit": folder}}
        log["eval"]["task_args"] |= {"rubric": f"/{folder}/rubric.txt", "agent_url": f"http://localhost:{port}"}
        log["plan"]["config"] |= {"max_connections": port, "seed": port, "max_retries": port}
        log["plan"]["steps"][1]["params"]["model"] = model
        run = run_of(log).run
        return run.conditions_of(run.headline)

    assert conditions("a/one", "home", 1) == conditions("b/two", "srv", 2)


@pytest.mark.parametrize(
    ("options", "roles", "judge"),
    [
        ({"model": "a/judge"}, {"grader": {"model": "b/role"}}, "a/judge"),
        ({}, {"grader": {"model": "b/role", "config": {"max_connections": 3}}}, "b/role"),
        ({}, {}, "the model under test"),
    ],
)
def test_the_judge_is_a_condition_of_its_own_metric(run_of, options, roles, judge):
    log = inspect_log([[{"model_graded_qa": "C", "match": "I"}]])
    log["eval"] |= {"scorers": [{"name": "model_graded_qa", "options": options}], "model_roles": roles}
    run = run_of(log).run
    assert [metric.conditions.get("judge") for metric in run.metrics] == [judge, None]
    assert "judge" not in run.headline.conditions["scorer"]
    assert ("self_graded" in codes(run)) == (not roles)


@pytest.mark.parametrize(
    ("reducer", "expected"),
    [
        ("max", [1, 1, 1, 0]),
        ("median", [1, 1, 0, 0]),
        ("mode", [1, 1, 0, 0]),
        ("at_least_3", [1, 0, 0, 0]),
        ("pass_at_2", [1, 1, 2 / 3, 0]),
        ("pass_k_2", [1, 1 / 3, 0, 0]),
    ],
)
def test_each_reducer_is_a_metric_with_one_score_for_each_item(run_of, reducer, expected):
    data = run_of(inspect_log(GRADES, [report(sum(expected) / 4, reducer=reducer), report(0.5, reducer="mean")]))
    assert [metric.name for metric in data.run.metrics] == [f"match,{reducer}", "match"]
    assert list(data.scores[f"match,{reducer}"].values) == pytest.approx(expected)
    assert data.scores["match"].repeats == 3
    assert codes(data.run) == set()


def test_a_custom_reducer_is_read_from_the_reductions_or_else_left_as_reported(run_of):
    log = inspect_log(GRADES, [report(0.25, reducer="unanimous")])
    assert run_of(log).scores == {}
    reduced = [{"sample_id": item, "value": value} for item, value in enumerate("CIII", start=1)]
    log["reductions"] = [{"scorer": "match", "reducer": "unanimous", "samples": reduced}]
    assert list(run_of(log).scores["match"].values) == [1, 0, 0, 0]


def test_values_convert_as_in_inspect(run_of):
    values = ["C", "P", "I", "N", "Yes", "false", True, "0.25", 7, math.nan, None]
    data = run_of(inspect_log([[{"grade": value}] for value in values]))
    by_id = dict(zip(data.items.ids, data.scores["grade"].values, strict=True))
    expected = [1, 0.5, 0, 0, 1, 0, 1, 0.25, 7, math.nan, math.nan]
    assert [by_id[str(item)] for item in range(1, 12)] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("reported", "notice", "per_item"), [(0.5, "scores_counted_as_zero", True), (1.0, "scores_unreadable", False)]
)
def test_an_unreadable_value_is_zero_only_where_inspect_made_it_so(run_of, reported, notice, per_item):
    run = run_of(inspect_log([[{"match": "C"}], [{"match": "SAFE"}]], [report(reported)])).run
    assert (run.headline.per_item, notice in codes(run)) == (per_item, True)


def test_a_dictionary_gives_a_metric_for_each_key_and_the_log_picks_the_headline(run_of):
    scores = [
        [{"rubric": {"style": 1, "facts": "C"}}],
        [{"rubric": {"style": 0, "facts": "C"}}],
        [{"rubric": math.nan}],
    ]
    log = inspect_log(scores, [report(0.5, "style", scorer="rubric"), report(1.0, "facts", scorer="rubric")])
    log["results"]["headline"] = {"scorer": "rubric", "score": "facts", "metric": "accuracy"}
    data = run_of(log)
    assert [metric.name for metric in data.run.metrics] == ["rubric/facts", "rubric/style"]
    assert list(data.scores["rubric/style"].values) == pytest.approx([1, 0, math.nan], nan_ok=True)


def test_a_custom_figure_is_kept_apart_from_the_items(run_of):
    figures = {"accuracy": {"value": 0.5}, "stderr": {"value": 0.2}, "std": {"value": 0.4}, "tests": {"value": 0.9}}
    _mean, custom = run_of(inspect_log(GRADES, [report(0.5, metrics=figures)])).run.metrics
    assert (custom.name, custom.kind, custom.reported.value) == ("match/tests", MetricKind.CORPUS, 0.9)


def test_a_log_without_samples_counts_items_and_not_epochs(run_of):
    log = inspect_log(GRADES, [report(0.5)]) | {"samples": None}
    log["results"] |= {"total_samples": 12, "completed_samples": 12}
    assert run_of(log).run.headline.reported.n == 4


def test_a_run_in_which_every_sample_failed_has_no_score(tmp_path):
    log = inspect_log([[{}], [{}]], [report(0.0, scored_samples=0)])
    prepared = read(written(tmp_path, "log.json", log))
    assert (prepared.runs, [notice.code for notice in prepared.notices]) == ([], ["no_score"])


def test_shuffled_choices_and_message_ids_leave_the_question_the_same(run_of):
    def fingerprints(message_id, choices, target):
        log = inspect_log([[{"match": "C"}]])
        question = [{"id": message_id, "role": "user", "content": "Which?"}]
        log["samples"][0] |= {"input": question, "choices": choices, "target": target}
        return run_of(log).items.fingerprints

    assert fingerprints("x", ["cat", "dog"], "A") == fingerprints("y", ["dog", "cat"], "B")
    assert fingerprints("x", ["cat", "dog"], "A") != fingerprints("x", ["cat", "dog"], "B")


def test_metadata_with_few_values_is_a_slice_and_never_a_cluster(run_of):
    log = inspect_log(GRADES)
    for sample in log["samples"]:
        sample["metadata"] = {"topic": "ab"[sample["id"] % 2], "serial": sample["id"], "source": "same"}
    data = run_of(log)
    assert (data.items.labels, data.run.cluster) == ({"topic": ["b", "a", "b", "a"]}, None)


def test_tokens_and_cost_leave_out_the_judge(run_of):
    log = inspect_log(GRADES)
    usage = {log["eval"]["model"]: {"total_tokens": 120, "total_cost": 0.5}, "a/judge": {"total_tokens": 900}}
    log["stats"]["model_usage"] = usage
    run = run_of(log).run
    assert (run.tokens, run.cost) == (120, 0.5)
