"""`import`, `runs`, `leaderboard` and `compare`."""

import json
import subprocess
import sys

import httpx
import pytest

from tests.sample_files import CONTROLLED, TABLES
from tests.store.test_corrected_methods import link_of, restored
from tests.uploads import STATED, get_json

LM_EVAL = CONTROLLED / "lm-eval"
WEAK, STRONG, TWO_SHOT = (LM_EVAL / name for name in ("distilgpt2-0shot", "smollm2-0shot", "distilgpt2-2shot"))
GATE = ("--fail-on", "regression")
ALL_STATED = [f"--set={key}={value}" for key, value in STATED.items()]


@pytest.fixture
def counts(tmp_path):
    def write(model, score, n=""):
        path = tmp_path / f"{model}.csv"
        path.write_text(f"model,benchmark,score,n\n{model},quiz,{score},{n}\n")
        return path

    return write


def test_the_commands_print_the_numbers_of_the_api(evalmargin, client, database_url):
    imported = evalmargin("import", WEAK, STRONG, TWO_SHOT, "--json", database=database_url)
    weak, strong = (
        next(
            run["id"]
            for run in json.loads(imported.out)["runs"]
            if run["metrics"]["acc"]["value"] == pytest.approx(value)
        )
        for value in (46 / 95, 70 / 95)
    )
    printed = {
        "leaderboard": (["basics"], get_json(client, "/api/v1/leaderboard", benchmark="basics")),
        "compare": ([weak, strong], get_json(client, "/api/v1/compare", base=weak, new=strong)),
        "runs": ([], {"runs": get_json(client, "/api/v1/runs")["runs"]}),
    }
    for command, (arguments, expected) in printed.items():
        assert json.loads(evalmargin(command, *arguments, "--json", database=database_url).out) == expected
        table = evalmargin(command, *arguments, database=database_url).out
        assert "73.7%" in table and "[64.0, 81.5]" in table and "70/95" in table


def test_the_same_commands_work_against_a_server(evalmargin, server, tmp_path):
    unused = f"sqlite:///{tmp_path / 'unused.db'}"
    runs = json.loads(
        evalmargin("import", WEAK, STRONG, "--set", "judge=없음", "--server", server, "--json", database=unused).out
    )["runs"]
    assert [(run["counts"]["acc"]["passes"], run["conditions"]["judge"]) for run in runs] == [
        (46, "없음"),
        (70, "없음"),
    ]
    assert httpx.get(f"{server}/api/v1/runs/{runs[0]['id']}").json().items() >= runs[0].items()
    assert runs[1]["id"] in evalmargin("runs", "--server", server, database=unused).out
    assert "70/95" in evalmargin("leaderboard", "basics", "--server", server, database=unused).out
    assert evalmargin("compare", runs[1]["id"], runs[0]["id"], *GATE, "--server", server, database=unused).code == 1
    refused = evalmargin("import", TABLES / "10_mixed_scales.csv", "--server", server, database=unused)
    assert refused.code == 2 and "scale" in refused.err
    assert not (tmp_path / "unused.db").exists()


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ((WEAK, STRONG, *GATE), 0),
        ((WEAK, WEAK, *GATE), 0),
        ((STRONG, WEAK), 0),
        ((STRONG, WEAK, *GATE), 1),
        ((STRONG, WEAK, *GATE, "--margin", "0.5"), 0),
        ((WEAK, WEAK, *GATE, "--margin", "0.01"), 1),
        ((TWO_SHOT, STRONG, *GATE), 3),
        ((TWO_SHOT, STRONG, *GATE, "--allow-unverified"), 3),
        ((TWO_SHOT, STRONG, *GATE, "--waive", "shots", "--reason", "agreed"), 0),
        ((TWO_SHOT, WEAK, *GATE, "--vary", "shots"), 0),
        ((WEAK, STRONG, *GATE, "--level", "120"), 2),
        ((WEAK, STRONG, *GATE, "--metric", "no-such-metric"), 2),
        ((WEAK, LM_EVAL, *GATE), 2),
        ((WEAK, LM_EVAL / "missing", *GATE), 2),
        ((WEAK,), 2),
    ],
)
def test_comparing_files_gates_a_pipeline_and_stores_nothing(evalmargin, tmp_path, arguments, code):
    assert evalmargin("compare", *arguments).code == code
    assert list(tmp_path.iterdir()) == []


def test_an_unverified_comparison_passes_only_when_allowed(evalmargin, counts):
    base, better, worse = counts("base", "50%", 1000), counts("better", "60%", 1000), counts("worse", "40%", 1000)
    assert evalmargin("compare", base, better, *GATE).code == 4
    assert evalmargin("compare", base, better, *GATE, "--allow-unverified").code == 0
    assert evalmargin("compare", base, worse, *GATE, "--allow-unverified").code == 1
    assert evalmargin("compare", base, better, *GATE, *ALL_STATED).code == 0


def test_a_comparison_with_no_verdict_never_passes(evalmargin, counts):
    arguments = (counts("base", "50%"), counts("new", "60%"), *GATE, "--allow-unverified", *ALL_STATED)
    assert evalmargin("compare", *arguments).code == 4


def test_markdown_for_a_pull_request_has_the_interval_and_the_status(evalmargin, counts):
    printed = evalmargin("compare", counts("a", "90%", 1000), counts("b", "92%", 1000), "--markdown").out
    assert "| --- |" in printed and "[−0.5, +4.5]" in printed and "Unverified" in printed


def test_a_name_is_neither_markup_nor_a_control_code_in_the_terminal(evalmargin, tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("model,benchmark,score,n\n[bold]x[/red]\x1b[2J,quiz,50%,10\n")
    printed = evalmargin("import", path).out
    assert "[bold]x[/red]" in printed and "\x1b" not in printed


def test_help_loads_nothing_heavy():
    script = "import sys, app.cli; print({'numpy', 'pydantic', 'sqlalchemy', 'fastapi', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_errors_that_cannot_count_as_failures_do_not_pass_the_gate(evalmargin, tmp_path):
    for name, gap in (("old", 1000), ("next", 20)):
        rows = (f"{name},quiz,{item},{2 + item % 8 if item % gap != 7 else ''}" for item in range(200))
        (tmp_path / f"{name}.csv").write_text("\n".join(["model,benchmark,item_id,score", *rows]))
    command = ["compare", tmp_path / "old.csv", tmp_path / "next.csv", *ALL_STATED, *GATE, "--errors=fail"]
    assert [evalmargin(*command, *more).code for more in ([], ["--allow-unverified"])] == [4, 4]
    assert evalmargin(*command, "--set=range=1..10").code == 1


def test_verify_says_which_method_has_been_corrected_since(evalmargin, tmp_path):
    with restored(f"sqlite:///{tmp_path}/restored.db") as client:
        evidence = client.get(f"{link_of(client, 'subjects')}/evidence.json").content
    (tmp_path / "evidence.json").write_bytes(evidence)
    done = evalmargin("verify", tmp_path / "evidence.json")
    assert done.code == 0 and "next is better than old" in done.out and "a mean of subjects were too narrow" in done.out
    assert "today's methods find: next cannot be told apart from old" in done.out
