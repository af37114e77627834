"""Synthetic judged runs, grades and votes, stored through the API."""

import csv
import gzip
import json
import re
import string

from tests.sample_files import SAMPLES
from tests.uploads import STATED, post_files, upload_items

JUDGED = {"judge": "synthetic-judge"}
# A judge passes 565 of 800. Of the first 50, both pass 36, only the judge 4, only the person 2, and neither 8.
WORKED_JUDGE = [1] * 40 + [0] * 10 + [1] * 525 + [0] * 225
WORKED_GRADES = [1] * 36 + [0] * 4 + [1] * 2 + [0] * 8


def judged_runs(client, scores, **answers):
    return upload_items(client, scores, **JUDGED | answers)


def post_grades(client, run_id, grades, **fields):
    """A list grades the first items."""
    by_item = grades if isinstance(grades, dict) else {f"q{item:05d}": its for item, its in enumerate(grades)}
    return client.post(f"/api/v1/runs/{run_id}/grades", json={"grades": by_item, "random": True} | fields)


def grade(client, run_id, grades, **fields):
    response = post_grades(client, run_id, grades, **fields)
    assert response.status_code == 200, response.text
    return response.json()


def votes_table(counts, prompts=True):
    """From `{(first, second): (wins, ties, losses)}`, with each vote on a prompt of its own."""
    rows = [
        f"{first},{second},{winner}"
        for (first, second), its in counts.items()
        for winner, count in zip(("a", "tie", "b"), its, strict=True)
        for _ in range(count)
    ]
    if not prompts:
        return "\n".join(["model_a,model_b,winner", *rows])
    return "\n".join(["model_a,model_b,winner,item_id", *(f"{row},p{place}" for place, row in enumerate(rows))])


def upload_votes(client, text, name="votes.csv", **answers):
    stated = {"benchmark": "arena", "prompt_template": STATED["prompt_template"]} | JUDGED | answers
    response = post_files(client, {name: text}, **{key: value for key, value in stated.items() if value is not None})
    assert response.status_code in (200, 201), response.text
    return response.json()


def nq301():
    """For each system, its answers' verdicts by GPT-4 and by people, joined as the samples' manifest says."""
    folder = SAMPLES / "studies" / "nq301"
    judge, people = (_labels(folder / name) for name in ("NQ301_gpt-4.tsv.gz", "NQ301_human.tsv"))
    systems = {}
    for file in sorted((folder / "model_outputs").iterdir()):
        rows = [json.loads(line) for line in _lines(file)]
        answers = (row["prediction"] if isinstance(row["prediction"], str) else row["prediction"][0] for row in rows)
        keys = [(_normal(row["question"]), _normal(answer)) for row, answer in zip(rows, answers, strict=True)]
        systems[file.name.split(".")[0]] = [(judge[key], people[key]) for key in keys if key in judge and key in people]
    return systems


def _lines(file):
    return (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).decode().splitlines(True)


def _normal(text):
    words = text.lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", words).split())


def _labels(file):
    found = {}
    for row in csv.DictReader(_lines(file), delimiter="\t"):
        found.setdefault((_normal(row["Question"]), _normal(row["Model answer"])), set()).add(row["Acceptable?"])
    return {key: int(its == {"Yes"}) for key, its in found.items() if its in ({"Yes"}, {"No"})}
