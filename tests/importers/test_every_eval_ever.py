import pytest

from tests.importers.harness_files import codes_of, differing, every_eval_ever, scores_of
from tests.reading import read


def test_a_line_for_each_metric_is_not_a_repeat(tmp_path):
    [data] = read(every_eval_ever(tmp_path)).runs
    assert scores_of(data, "accuracy") == {"q0": 1, "q1": 0, "q2": 1, "q3": 1}
    assert scores_of(data, "f1") == {"q0": 0.5, "q1": 0.5, "q2": 1, "q3": 0}
    expected = {"harness": "lm-eval", "harness_version": "0.4.9", "shots": 5, "repeats": 1, "temperature": 0}
    assert data.run.conditions.items() >= expected.items()
    assert (data.run.reported_by, codes_of(data)) == ("Lab of org/a", set())


@pytest.mark.parametrize(
    ("setting", "condition"),
    [({}, None), ({"temperature": 1}, "temperature"), ({"prompt_template": "Q:"}, "prompt_template")],
)
def test_a_setting_changes_only_its_own_condition_and_no_fingerprint(tmp_path, setting, condition):
    every_eval_ever(tmp_path / "a")
    every_eval_ever(tmp_path / "b", "org/b", **setting)
    one, other = read(tmp_path).runs
    assert differing(one, other) == {condition} - {None}
    assert one.items.digest == other.items.digest


def test_lines_with_placeholder_ids_are_linked_by_file_name_and_mean(tmp_path):
    def unlink(record, lines):
        del lines[:4]
        for line in lines:
            line.update(evaluation_id="None_samples", evaluation_result_id=None)

    [data] = read(every_eval_ever(tmp_path, change=unlink)).runs
    assert list(data.scores) == ["f1"]


def test_unlabelled_second_lines_are_asked_about(tmp_path):
    def unlabel(record, lines):
        for line in lines:
            del line["evaluation_result_id"]

    assert [each.option for each in read(every_eval_ever(tmp_path, change=unlabel)).questions] == ["duplicates"]


def test_a_percentage_becomes_a_fraction_because_its_range_says_so(tmp_path):
    def in_percent(record, lines):
        [result] = record["evaluation_results"]
        result["metric_config"]["max_score"] = 100
        result["score_details"] = {"score": 0.8, "uncertainty": {"standard_error": {"value": 0.2}}}

    every_eval_ever(tmp_path, scores={"accuracy": [0]}, change=in_percent)
    reported = read(tmp_path / "record.json").runs[0].run.headline.reported
    assert (reported.value, reported.stderr, reported.n) == (0.008, 0.002, None)


def test_a_converted_helm_record_does_not_take_its_one_trial_for_n(tmp_path):
    def as_converted(record, lines):
        [result] = record["evaluation_results"]
        result.update(
            evaluation_name="exact_match test on mmlu", metric_config={"evaluation_description": "exact_match"}
        )
        result["score_details"].update(uncertainty={"num_samples": 1}, details={"count": "1", "split": "test"})

    every_eval_ever(tmp_path, scores={"accuracy": [1, 0]}, change=as_converted)
    run = read(tmp_path / "record.json").runs[0].run
    assert (run.benchmark, run.headline.name, run.headline.reported.n) == ("mmlu", "exact_match", None)
