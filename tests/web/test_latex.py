"""Every LaTeX export compiles with the packages that it names, fits the page, and keeps names as they are."""

import re
import shutil
import subprocess

import pytest

from tests.store.sample_data import store_sample_data
from tests.uploads import upload_counts

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="pdflatex or pdftotext is not on PATH"
)

PATH = "/data/checkpoints/experiments/2026-01-31/sweep-0042/llama-3.1-8b-instruct-lr1e-5/global-step-113000/merged"
NAMES = [
    "Qwen--Qwen1.5",
    PATH,
    "w" * 90,
    "하늘-7b",
    "模型 Жук 😀",
    "50% & $5 #1 {x} ~a^b \\relax",
    "[first]",
    'say "hi"',
]


def export(client, path, **params):
    return client.get("/api/v1/export", params={"path": path, "format": "tex", **params}).raise_for_status().text


def compiled(folder, *exports):
    """The text of the pages, and their number."""
    packages = {each for text in exports for each in re.findall(r"\\usepackage\{\w+\}", text.partition("\n")[0])}
    source = [r"\documentclass{article}", *sorted(packages), r"\begin{document}", *exports, r"\end{document}"]
    (folder / "paper.tex").write_text("\n".join(source), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace").stdout
    assert "Output written" in log, log[-1500:]
    assert re.findall(r"Overfull.*\n.*|Float too large.*", log) == []
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, text=True)
    return text, text.count("\f")


def test_a_board_of_awkward_names_breaks_across_pages_and_keeps_them(client, tmp_path):
    names = NAMES + [f"model-{number}" for number in range(41)]
    quoted = {'"' + name.replace('"', '""') + '"': (900 - 9 * place, 14042) for place, name in enumerate(names)}
    upload_counts(client, quoted, "quiz")
    text, pages = compiled(tmp_path, export(client, "/leaderboard"))
    joined = re.sub(r"\s", "", text)
    assert pages > 1 and text.count("Rank Model") == pages and "Table 1:" in text
    assert all(name in joined for name in ("Qwen--Qwen1.5", PATH, "w" * 90, "model-40", "U+6A21"))
    others = ("/leaderboard/matrix", "/table?" + "&".join(f"model=model-{number}" for number in range(41)))
    compiled(tmp_path, *(export(client, path) for path in (*others, f"/report?base={PATH}&new=하늘-7b")))


def test_a_table_of_many_benchmarks_goes_on_below(client, tmp_path):
    for number in range(18):
        upload_counts(client, {PATH: (50, 100), "small": (99, 100)}, f"Benchmark-{number}")
    text, _pages = compiled(tmp_path, export(client, "/table"))
    assert text.count("small") > 1 and text.count("Table ") == 1


def test_every_kind_of_page_compiles_in_both_languages(client, tmp_path):
    paths = store_sample_data(client).shared
    for language in ("en", "ko"):
        compiled(tmp_path, *(export(client, path, lang=language) for path in paths))
