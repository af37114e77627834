"""Share pages through the API, and change runs behind them."""

import re
from contextlib import contextmanager
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from tests.uploads import upload_items

BASE_SCORES = [1] * 20 + [0] * 20
NEW_SCORES = [1] * 34 + [0] * 6


def share(client, path, **options):
    """The link's path: `/s/TOKEN`."""
    response = client.post("/api/v1/shares", json={"path": path, **options})
    assert response.status_code == 201, response.text
    return urlsplit(response.json()["url"]).path


def two_runs(client):
    """Their ids, and the address of their comparison: 20 against 34 of the same 40 items."""
    ids = upload_items(client, {"alpha": BASE_SCORES, "beta": NEW_SCORES})
    return ids, f"/compare?base={ids['alpha']}&new={ids['beta']}"


def links_beyond(client, link):
    addresses = re.findall(r'\b(?:href|src|action|hx-\w+|data-plotly)="([^"]*)"', client.get(link).text)
    return [each for each in addresses if not each.startswith((link, "/static/", "#"))]


def change_run(client, run_id, **fields):
    response = client.patch(f"/api/v1/runs/{run_id}", json=fields)
    assert response.status_code == 200, response.text


@contextmanager
def later(monkeypatch, **interval):
    """Move the clock by which shares expire and comments are counted."""

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(**interval)

    with monkeypatch.context() as patch:
        patch.setattr("app.domain.shares.datetime", Later)
        patch.setattr("app.store.shares.datetime", Later)
        yield
