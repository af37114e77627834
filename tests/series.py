"""Log synthetic checkpoints through the API."""

from tests.uploads import STATED, get_json, stored


def passing(count, of=200):
    """The first `count` items pass, so a lower count only ever loses items."""
    return {f"q{item:04d}": int(item < count) for item in range(of)}


def log(client, **fields):
    """The stored run."""
    body = {"model": "net", "benchmark": "quiz", "conditions": STATED} | fields
    return stored(client.post("/api/v1/runs", json=body))[0]


def log_series(client, counts, first=1, of=200, **fields):
    """One point for each count of passes, at steps 100 apart. Gives the runs' ids."""
    fields = {"series": "run"} | fields
    return [
        log(client, scores=passing(count, of), step=100 * place, **fields)["id"]
        for place, count in enumerate(counts, start=first)
    ]


def curve_of(client, name="run", **params):
    [curve] = get_json(client, "/api/v1/series", name=name, **params)["curves"]
    return curve


def column(curve, key):
    return [point[key] for point in curve["points"]]
