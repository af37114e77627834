"""Put runs into a server through the API. Works with a TestClient or an httpx.Client."""

import re
from pathlib import Path

from tests.sample_files import CONTROLLED

# Every core condition, so that runs given these are `valid` against each other.
STATED = {
    "harness": "in-house",
    "harness_version": "1.0",
    "prompt_template": "Q: {question}",
    "shots": 0,
    "repeats": 1,
    "temperature": 0,
}


def post_files(client, files, **answers):
    """`files` maps each name to its text or bytes."""
    parts = [("files", (name, body.encode() if isinstance(body, str) else body)) for name, body in files.items()]
    return client.post("/api/v1/imports", files=parts, data={"set": [f"{k}={v}" for k, v in answers.items()]})


def files_at(*paths):
    return {
        file.relative_to(path.parent).as_posix(): file.read_bytes()
        for path in map(Path, paths)
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file()
    }


def stored(response):
    assert response.status_code in (200, 201), response.text
    return response.json()["runs"]


def upload_controlled(client, name):
    """The id of the run in one of the folders of `tests/data/controlled`, such as `lm-eval/smollm2-0shot`."""
    [run] = stored(post_files(client, files_at(CONTROLLED / name)))
    return run["id"]


def upload_table(client, text, name="scores.csv", **answers):
    """Each model's run id."""
    return {run["model"]: run["id"] for run in stored(post_files(client, {name: text}, **answers))}


def upload_counts(client, counts, benchmark="quiz", **answers):
    """Aggregates from `{model: (successes, n)}`, measured the same way unless `answers` say otherwise."""
    rows = [f"{model},{benchmark},{successes},{n}" for model, (successes, n) in counts.items()]
    return upload_table(client, "\n".join(["model,benchmark,successes,n", *rows]), **STATED | answers)


def upload_items(client, scores, benchmark="quiz", **answers):
    """Per-item runs from `{model: [score, …]}`. None is an errored item."""
    rows = [
        f"{model},{benchmark},q{item:05d},{'' if score is None else score}"
        for model, its_scores in scores.items()
        for item, score in enumerate(its_scores)
    ]
    return upload_table(client, "\n".join(["model,benchmark,item_id,score", *rows]), **STATED | answers)


def get_json(client, path, **params):
    response = client.get(path, params=params)
    assert response.status_code == 200, response.text
    return response.json()


def codes(holder):
    return [notice["code"] for notice in holder["notices"]]


def page_text(client, path):
    """Without its scripts, as a chart's data repeats the page's sentences for a saved image."""
    return re.sub(r"<script.*?</script>", "", client.get(path).text)
