"""Reviewers' comments on a share."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from app.settings import Settings
from app.web.application import create_app
from tests.sharing import later, share, two_runs
from tests.uploads import get_json

pytestmark = pytest.mark.both_databases

REVIEW = {"name": "Reviewer", "comment": "Rerun it\r\nwith <b>more</b> items.\0", "decision": "needs_changes"}


def test_a_review_is_taken_only_where_allowed_and_shown_as_unauthenticated_text(client):
    _ids, path = two_runs(client)
    closed, link = share(client, path), share(client, path, allow_comments=True)
    assert client.post(f"{closed}/comments.json", json=REVIEW).status_code == 422
    assert "<form" not in client.get(closed).text
    for fault in ({"name": " "}, {"name": "n" * 81}, {"comment": "c" * 2001}, {"decision": "maybe"}):
        assert client.post(f"{link}/comments.json", json=REVIEW | fault).status_code == 422, fault
    refused = client.post(f"{link}/comments", data=REVIEW | {"name": ""})
    assert (refused.status_code, "This is required." in refused.text, "Rerun it" in refused.text) == (422, True, True)

    page = client.post(f"{link}/comments", data=REVIEW).text
    assert "with &lt;b&gt;more&lt;/b&gt; items." in page
    assert "unauthenticated" in page
    [comment] = get_json(client, f"{link}/updates.json")["comments"]
    assert (comment["comment"], comment["authenticated"]) == ("Rerun it\nwith <b>more</b> items.\ufffd", False)
    assert [each["comments"] for each in get_json(client, "/api/v1/shares")["shares"]] == [[comment], []]


def test_the_limits_hold_across_two_servers_on_one_database(client, database_url, monkeypatch):
    link = share(client, two_runs(client)[1], allow_comments=True)

    def post(server):
        return server.post(f"{link}/comments.json", json=REVIEW).status_code

    second = TestClient(create_app(Settings(database_url=database_url)), base_url="http://localhost")
    with second, ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(post, [client, second] * 7)) == [201] * 10 + [429] * 4
    refused = client.post(f"{link}/comments", data=REVIEW | {"name": "Another"})
    assert (refused.status_code, "Try again in 10 minutes" in refused.text) == (429, True)
    monkeypatch.setattr("app.store.shares.COMMENTS_PER_SHARE", 11)
    with later(monkeypatch, minutes=11):
        assert [post(client), post(client)] == [201, 429]
