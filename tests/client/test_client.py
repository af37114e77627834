"""The Python client against a real server."""

import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from evalmargin import Client, EvalmarginError, InvalidInput, NotFound

from tests.judging import JUDGED, WORKED_GRADES, WORKED_JUDGE
from tests.sample_files import CONTROLLED
from tests.series import passing
from tests.servers import running_server
from tests.uploads import STATED


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """One server for these tests, each of which uses names of its own."""
    with running_server(f"sqlite:///{tmp_path_factory.mktemp('client') / 'evalmargin.db'}") as server:
        yield server.url


@pytest.fixture
def remote(address, monkeypatch):
    monkeypatch.setenv("EVALMARGIN_SERVER", address)
    with Client() as client:
        yield client


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "evalmargin", *map(str, arguments)], capture_output=True, text=True)


def test_a_training_loop_marks_its_drop_and_fails_the_gate_on_it(remote):
    passed = []
    for step, count in enumerate([100, 110, 120, 130, 140, 145, 105, 150, 152, 153]):
        remote.log("looped", "loop", passing(count), conditions=STATED, series="loop", step=step)
        if step == 0:
            remote.set_baseline("best", "looped")
            continue
        report = remote.report("baseline:best", "looped")
        passed.append(bool(remote.promote(report)))
    assert passed == [True] * 5 + [False] + [True] * 3
    [curve] = remote.series("loop").curves
    assert ([point.step for point in curve.drops], curve.best.step, curve.status) == ([6], 9, "valid")

    failed = command("report", "baseline:best", "series:loop@6", "--fail-on", "regression", "--markdown")
    assert failed.returncode == 1 and "| **loop (score)** | **worse" in failed.stdout
    assert command("report", "series:loop@5", "series:loop@6").returncode == 0
    assert command("report", "series:loop@9", "series:loop@8", "--margin", "0.1%").returncode == 1
    missing = command("report", "baseline:none", "looped", "--fail-on", "regression")
    assert missing.returncode == 2 and "none" in missing.stderr and "Traceback" not in missing.stderr


def test_the_command_uploads_paths_and_promotes(remote):
    old, new = (CONTROLLED / "lm-eval" / name for name in ("distilgpt2-0shot", "smollm2-0shot"))
    assert command("baseline", "files", old).returncode == 0
    moved = command("report", "baseline:files", new, "--promote", "--allow-unverified")
    assert moved.returncode == 0 and "The gate passes." in moved.stdout and "SmolLM2" in moved.stderr
    assert "SmolLM2" in remote.get("/api/v1/baselines/files")["label"]


@pytest.mark.parametrize(
    "scores",
    [
        {"a": 1, "b": [0, 1], "c": None},
        {"a": np.True_, "b": np.array([0, 1]), "c": np.float32("nan")},
        pd.Series([1, 0, 1, None], index=["a", "b", "b", "c"]),
        [
            {"item_id": i, "repeat": r, "score": s}
            for i, r, s in (("a", 1, 1), ("b", 1, 0), ("b", 2, 1), ("c", 1, None))
        ],
        pd.DataFrame({"id": list("abbc"), "trial": [1, 1, 2, 1], "correct": pd.array([True, False, True, None])}),
        pd.DataFrame({"repeat": [1, 1, 2, 1], "score": [1, 0, 1, np.nan]}, index=list("abbc")),
        pl.DataFrame({"item_id": list("abbc"), "repeat": [1, 1, 2, 1], "score": [1, 0, 1, None]}),
    ],
    ids=["dict", "numpy", "series", "rows", "frame", "indexed frame", "polars"],
)
def test_every_shape_of_scores_gives_the_same_run(remote, scores):
    same = {"step": np.int64(3), "date": datetime(2026, 1, 2, tzinfo=UTC)}
    run = remote.log("shaped", "shapes", scores, **same)
    assert (run.score.value, run.score.n, run.step) == (0.75, 2, 3)
    assert run.id == remote.log("shaped", "shapes", {"a": 1, "b": [0, 1], "c": None}, **same).id


def test_rows_are_never_given_their_position_for_an_id(remote):
    with pytest.raises(InvalidInput, match="needs an item_id"):
        remote.log("m", "positions", pd.DataFrame({"score": [1, 0, 1]}))


def test_results_are_data_frames_with_limits_and_display_as_tables(remote):
    frame = pd.DataFrame({"model": ["<b>x</b> 1", "모델"], "benchmark": "framed", "successes": [90, 50], "n": 100})
    upload = remote.upload(frame, conditions=STATED, tags={"team": "frames"})
    good, poor = (run.model for run in upload)
    board = remote.leaderboard("framed", tags={"team": "frames"})
    # Wilson's interval for 90 of 100, from R's prop.test without the continuity correction.
    assert board.to_pandas().loc[0, ["score", "low", "high", "rank_best"]].tolist() == pytest.approx(
        [0.9, 0.825634, 0.944771, 1], abs=1e-6
    )
    report = remote.report(good, poor)
    assert report.to_pandas().loc[0, "difference_high"] < 0 and not report.gate and report.verdict == "regressed"
    for result in (upload, board, report, remote.table([good, poor]), remote.runs(benchmark="framed")):
        assert "90.0% [82.6, 94.5]" in repr(result) and "90.0% [82.6, 94.5]" in result._repr_html_()
        assert len(result.to_pandas()) == len(result.to_records()) > 0


def test_names_stay_text_in_a_notebook_and_series_are_listed(remote):
    for step in (1, 2):
        run = remote.log("<img src=x>", "marked", score=0.5, n=10, series="<i>s", step=step)
    for result in (run, remote.series("<i>s"), remote.list_series()):
        assert "&lt;i" in result._repr_html_() and "<i" not in result._repr_html_()
    assert remote.series("<i>s").to_pandas()["step"].tolist() == [1, 2]


def test_errors_are_one_family_with_the_servers_sentence(remote, address):
    with pytest.raises(InvalidInput, match=r"scores\.q1: A score is a number") as refused:
        remote.log("m", "bad", {"q1": "yes"})
    assert isinstance(refused.value, EvalmarginError) and refused.value.status == 422
    with pytest.raises(NotFound, match="시리즈가 없습니다"):
        Client(address, language="ko").series("nope")
    with pytest.raises(InvalidInput, match="margn"):
        remote.report("a", "b", margn=0.01)


def test_a_large_upload_shows_progress_and_leaves_weights_behind(remote, tmp_path, capsys, monkeypatch):
    (tmp_path / "checkpoint-50").mkdir()
    (tmp_path / "checkpoint-50" / "model.safetensors").write_bytes(b"\0" * 100)
    (tmp_path / "checkpoint-50" / "r.csv").write_text("model,benchmark,successes,n\nweighed,weights,5,10\n")
    assert ([run.step for run in remote.upload(tmp_path)], capsys.readouterr().err) == ([50], "")
    monkeypatch.setattr("evalmargin._files.LARGE_UPLOAD_BYTES", 10)
    assert [notice.code for notice in remote.upload(tmp_path).notices] == ["already_stored"]
    assert "100%" in capsys.readouterr().err


def test_the_manuals_example_gives_what_its_comments_say(remote):
    example = (Path(__file__).parents[2] / "docs/python.md").read_text().split("```")[1].removeprefix("python")
    names = {}
    exec(example, names)
    best, frame, passed = (eval(line, names) for line in example.strip().splitlines()[-3:])
    assert (best, list(frame)[:4], passed) == (2000, ["model", "score", "low", "high"], False)


def test_grades_and_votes_go_through_the_client(remote):
    scores = {f"q{item:03d}": score for item, score in enumerate(WORKED_JUDGE)}
    run = remote.log("judged", "essays", scores, conditions=STATED | JUDGED)
    assert remote.judge(run).corrected is None
    grades = pd.Series(np.array(WORKED_GRADES, dtype=bool), index=list(scores)[:50])
    found = remote.grade(run, grades, random=True, rater="first")
    assert found.to_pandas()["corrected_low"][0] == pytest.approx(0.6032, abs=5e-5) and "70.9%" in repr(found)
    assert remote.leaderboard("essays", corrected=True).to_records()[0]["score"] == found.corrected.value
    with pytest.raises(InvalidInput, match="nowhere"):
        remote.grade(run.id, {"nowhere": 1}, random=True)

    votes = pd.DataFrame({"model_a": "one", "model_b": "other", "winner": ["a"] * 30 + ["b"] * 10})
    assert "40 new" in repr(remote.upload(votes, benchmark="duel", judge="people"))
    board, pair = remote.votes("duel"), remote.head_to_head("other", "one", benchmark="duel")
    assert board.to_pandas()[["model", "wins", "rank_worst"]].values.tolist() == [["one", 30, 1], ["other", 10, 2]]
    assert (pair.win_rate.value, pair.verdict) == (0.75, "better")
    assert "30 / 0 / 10" in repr(board) and "75.0%" in repr(pair) and "75.0%" in remote.export(pair)
