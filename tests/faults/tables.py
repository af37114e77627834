"""Per-item tables whose every number can be worked out from the table's own name."""

from tests.uploads import get_json

MODELS = ("a", "b", "c")


def table(benchmark, items):
    """Model number k fails every item whose number divides by k + 2."""
    rows = [
        f"{model},{benchmark},q{item},Question {item}?,{int(item % (place + 2) > 0)}"
        for place, model in enumerate(MODELS)
        for item in range(items)
    ]
    return "\n".join(["model,benchmark,item_id,question,score", *rows])


def assert_whole(client, benchmark, items):
    runs = get_json(client, "/api/v1/runs", benchmark=benchmark)["runs"]
    counts = {run["model"]: (run["counts"]["score"]["passes"], run["counts"]["score"]["n"]) for run in runs}
    assert len(runs) == len(MODELS)
    assert counts == {model: (items - len(range(0, items, place + 2)), items) for place, model in enumerate(MODELS)}
    for run in runs:
        assert f"Question {items - 1}?" in client.get(f"/api/v1/runs/{run['id']}/item?id=q{items - 1}").text


def benchmarks(client):
    first = get_json(client, "/api/v1/benchmarks")
    later = [get_json(client, "/api/v1/benchmarks", page=page) for page in range(2, first["pages"] + 1)]
    return {each["name"] for page in (first, *later) for each in page["benchmarks"]}
