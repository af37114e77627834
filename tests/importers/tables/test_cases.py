"""The made-up tables of tests/data/tables, and real ones with figures worked out elsewhere."""

import csv
import json

import pytest

from app.domain.metrics import CountBasis, MetricKind
from tests.importers.table_files import codes, question, score_of
from tests.reading import read
from tests.sample_files import SAMPLES, TABLES, needs_samples

CASES = [case for case in json.loads((TABLES / "cases.json").read_text("utf-8")) if not case["file"].endswith(".json")]
NOTICES = {"02": "averages_left_out", "03": "plus_minus_unstated", "04": "score_footnote", "05": "duplicates_dropped"}
CONDITIONS = {"shots": "shots", "cot": "chain_of_thought", "repeats": "repeats"}


def public_set(name):
    sets = json.loads((SAMPLES / "public" / "MANIFEST.json").read_text("utf-8"))["sets"]
    found = next(each for each in sets if each["name"] == name)
    prepared = read(SAMPLES / "public" / found["dir"])
    assert not prepared.questions
    assert len(prepared.runs) == len(found["expected"])
    return found["expected"], prepared


@pytest.mark.parametrize("case", [case for case in CASES if "expected" in case], ids=lambda case: case["kind"])
def test_a_made_up_table_comes_out_as_listed(case):
    prepared = read(TABLES / case["file"])
    for data, expected in zip(prepared.runs, case["expected"], strict=True):
        run = data.run
        assert (run.model, run.benchmark) == (expected["model"], expected["benchmark"])
        assert score_of(data) == (expected["mean"], expected["n"])
        assert {
            key: run.conditions[CONDITIONS[key]] for key in CONDITIONS if key in expected
        }.items() <= expected.items()
        assert run.headline.higher_is_better is not expected.get("lower_is_better", False)
        assert (run.headline.kind is MetricKind.PROPORTION) is run.headline.higher_is_better
        if run.headline.reported:
            assert (run.headline.reported.plus_minus, run.headline.reported.stderr) == (
                expected.get("plus_minus"),
                None,
            )
            assert "repeats" not in run.conditions
        else:
            scores = data.scores["score"]
            assert scores.attempted - scores.scored == expected.get("errors", 0)
        if "stderr" in expected:
            assert scores.means.std(ddof=1) / scores.scored**0.5 == pytest.approx(expected["stderr"], abs=1e-6)
    assert {code for number, code in NOTICES.items() if case["file"].startswith(number)} <= codes(prepared)


def test_scores_on_both_sides_of_one_get_a_question_that_names_their_lines():
    prepared = read(TABLES / "10_mixed_scales.csv")
    assert question(prepared).option == "scale@KoQuiz"
    assert "lines 2, 5" in question(prepared).message
    assert [column.role for column in prepared.tables[0].columns] == ["model", "benchmark", "score", "n"]
    answered = read(TABLES / "10_mixed_scales.csv", set=["scale@KoQuiz=100"])
    assert [score_of(data)[0] for data in answered.runs] == [0.00614, 0.63, 0.718, 0.009]


@needs_samples
@pytest.mark.parametrize(
    "name",
    ["arena-humaneval-plus", "arena-cruxeval-output", "haerae-22-models", "click-korean", "kmmlu-hard-0-vs-5-shot"],
)
def test_real_per_item_tables_match_their_manifest(name):
    expected, prepared = public_set(name)
    found = {(data.run.model, data.run.conditions.get("shots")): data for data in prepared.runs}
    for each in expected:
        data = found[each["model"].removesuffix("-5shot"), each["conditions"].get("shots")]
        assert data.run.benchmark == each["benchmark"]
        assert score_of(data) == (pytest.approx(each["mean"]), each["n_items"])
        assert (data.items is not None) is each.get("has_item_id", True)
        reused = each.get("distinct_ids", each["n_items"]) < each["n_items"]
        assert ("ids_reused" in {notice.code for notice in data.run.notices}) is reused


@needs_samples
@pytest.mark.parametrize("name", ["evalverse-wide-csv", "kollm-readme"])
def test_real_score_tables_match_their_manifest(name):
    expected, prepared = public_set(name)
    found = {(data.run.model, data.run.benchmark): data.run for data in prepared.runs}
    for each in expected:
        run = found[each["model"], each["benchmark"].partition("(")[0]]
        is_rated = run.benchmark.startswith(("MT-Bench", "EQ-Bench", "Logickor", "K^2", "KoMT"))
        assert run.headline.kind is (MetricKind.GRADED if is_rated else MetricKind.PROPORTION)
        assert run.headline.reported.value == pytest.approx(each["mean"] if is_rated else each["mean"] / 100)
        assert run.conditions == ({"shots": 0} if "0-shot" in each["benchmark"] else {})


@needs_samples
def test_published_scores_keep_their_sources_and_their_assumed_n():
    with (SAMPLES / "published-scores.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for data, row in zip(read(SAMPLES / "published-scores.csv").runs, rows, strict=True):
        assert score_of(data) == (pytest.approx(float(row["score"]) / int(row["scale"][2:])), int(row["n"]))
        assert data.run.headline.reported.n_basis is CountBasis.ASSUMED
        assert (data.run.reported_by, data.run.recorded["url"]) == (row["reported_by"], row["url"])
