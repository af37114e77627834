"""Leaderboards and comparisons as CSV, Markdown and LaTeX."""

import csv
import io
import re
from urllib.parse import urlencode

import pytest

from tests.boards import pass_fail, upload_subjects
from tests.uploads import upload_counts, upload_table

FORMULA = "=1+1 | a_b & 5%"
SPELLED = {"md": r"=1+1 \| a_b \& 5%", "tex": r"=1+1 \textbar{} a\_b \& 5\%"}
WEAK = {"law": pass_fail(10, 50), "art": pass_fail(10, 50)}
STRONG = {"law": pass_fail(45, 50), "art": pass_fail(45, 50)}


@pytest.fixture(scope="module")
def client(module_client):
    return module_client


@pytest.fixture(scope="module")
def ids(client):
    ids = upload_counts(client, {"old": (900, 1000), FORMULA: (920, 1000)}, "exam")
    ids |= upload_counts(client, {"prompted": (990, 1000)}, "exam", shots=5)
    ids |= upload_table(client, "model,benchmark,score\nno-n,exam,99.5%")
    ids |= upload_table(client, "model,benchmark,successes,n\nunstated,exam,100,1000")
    return ids | upload_subjects(client, {"weak": WEAK}) | upload_subjects(client, {"strong": STRONG}, shots=5)


def exported(client, path, file_format):
    response = client.get("/api/v1/export", params={"path": path, "format": file_format})
    assert response.status_code == 200, response.text
    return response.content.decode()


def records(client, path):
    text = exported(client, path, "csv")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def numbers(record, *columns):
    return pytest.approx([float(record[column]) for column in columns], abs=1e-4)


def test_a_leaderboard_csv_ranks_within_groups_and_keeps_a_formula_as_text(client, ids):
    rows = {row["model"]: row for row in records(client, "/leaderboard?benchmark=exam")}
    old = rows["old"]
    # Wilson's interval for 900 of 1,000.
    assert numbers(old, "score", "score_low", "score_high") == [0.9, 0.8798, 0.9171]
    assert (old["status"], old["condition.shots"], old["rank_best"], old["rank_worst"]) == ("valid", "0", "1", "2")
    assert rows[f"'{FORMULA}"]["group"] == old["group"] != rows["prompted"]["group"]
    bare = rows["no-n"]
    assert (bare["rank_best"], bare["score_low"], bare["status"]) == ("", "", "unverified")
    assert bare["condition.shots"] == "unknown"


def test_a_comparison_csv_keeps_a_negative_number_a_number(client, ids):
    [row] = records(client, f"/compare?base={ids[FORMULA]}&new={ids['old']}")
    assert (row["base_model"], row["status"], row["verdict"]) == (f"'{FORMULA}", "valid", "unresolved")
    assert numbers(row, "difference", "new_low", "new_high") == [-0.02, 0.8798, 0.9171]
    assert float(row["difference_low"]) < -0.02 < 0 < float(row["difference_high"])
    assert (row["base.shots"], row["new.harness"]) == ("0", "in-house")


@pytest.mark.parametrize("file_format", SPELLED)
def test_documents_have_intervals_conditions_and_status(client, ids, file_format):
    for path, condition in (
        ("/leaderboard?benchmark=exam", "shots: 0"),
        (f"/compare?base={ids['old']}&new={ids[FORMULA]}", "shots = 0"),
    ):
        text = exported(client, path, file_format)
        for part in ("88.0, 91.7", condition, "Valid: Measured the same way.", SPELLED[file_format]):
            assert part in text, (path, part)


@pytest.mark.parametrize(
    ("base", "new", "query"),
    [
        ("old", "prompted", {}),
        ("old", "unstated", {"waive": ["harness", "prompt_template", "reported_by"], "reason": "trust me"}),
        ("old", "weak", {"waive": ["benchmark", "metric", "questions"], "reason": "trust me"}),
        ("weak", "strong", {"method": "normal", "errors": "fail"}),
        ("weak", "strong", {"vary": "shots", "waive": "shots", "reason": "trust me"}),
        ("weak", "strong", {"waive": "temperature", "reason": "trust me", "slice": "art"}),
        ("weak", "strong", {"weighting": "subjects", "slice_by": "language"}),
    ],
)
def test_no_export_of_runs_that_cannot_be_compared_infers_anything(client, ids, base, new, query):
    asked = urlencode({"base": ids[base], "new": ids[new], "margin": 0.01} | query, doseq=True)
    [row] = records(client, f"/compare?{asked}")
    inferred = re.compile(r"verdict|p_value|difference_|success_increase|failure_reduction|improved|regressed")
    assert {value for column, value in row.items() if inferred.search(column)} == {""}
    assert row["method"] == "arithmetic" and row["status"] in ("invalid", "unverified")
    for file_format in SPELLED:
        text = exported(client, f"/compare?{asked}", file_format)
        assert "No verdict" in text
        assert not re.search(r"Difference|\bp [=<\\]|better|worse|inferior|Relative|improved", text)
    for route in ("plan", "compare/items.csv"):
        assert client.get(f"/api/v1/{route}?{asked}").status_code == 422
