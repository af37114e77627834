"""Make and read suites through the API."""

from tests.uploads import STATED, get_json, upload_table


def post_suite(client, parts, **fields):
    """`parts` maps each benchmark to its weight, or to its part's other fields."""
    listed = [
        {"benchmark": benchmark} | ({"weight": 1} | part if isinstance(part, dict) else {"weight": part})
        for benchmark, part in parts.items()
    ]
    return client.post("/api/v1/suites", json={"name": "Finals", "parts": listed} | fields)


def make_suite(client, parts, **fields):
    """The path of its page."""
    response = post_suite(client, parts, **fields)
    assert response.status_code == 201, response.text
    return f"/suites/{response.json()['id']}"


def read_suite(client, path, **params):
    """The page is rendered too, so that every state under test is known to have one."""
    assert client.get(path, params=params).status_code == 200
    return get_json(client, f"/api/v1{path}", **params)


def rows_of(view):
    return {row["model"]: row for row in view["rows"]}


def totals_of(view):
    return {row["model"]: row["score"]["value"] for row in view["rows"]}


def upload_scores(client, scores, benchmark, metric="accuracy", **answers):
    """Reported scores from `{model: score}`, with no n unless `answers` give one."""
    rows = [f"{model},{benchmark},{metric},{score}" for model, score in scores.items()]
    return upload_table(client, "\n".join(["model,benchmark,metric,score", *rows]), **STATED | answers)


def archive(client, *run_ids):
    assert client.post("/api/v1/runs/archive", json={"runs": run_ids}).status_code == 200
