"""Failures that no handler answers, and HEAD."""

import httpx
import pytest
from fastapi.testclient import TestClient

from tests.clients import client_on
from tests.servers import running_server
from tests.sharing import share, two_runs

FIVE_MEGABYTES = [b"x" * 1024**2] * 5
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def database_url(tmp_path_factory):
    return f"sqlite:///{tmp_path_factory.mktemp('failures') / 'evalmargin.db'}"


@pytest.fixture(scope="module")
def client(database_url):
    with client_on(database_url) as client:
        yield client


@pytest.fixture(scope="module")
def link(client):
    return share(client, two_runs(client)[1], allow_comments=True)


@pytest.fixture(scope="module")
def served(database_url, link):
    """A test client neither sends a body in chunks nor shows what follows the answer to HEAD."""
    with running_server(database_url) as server, httpx.Client(base_url=server.url) as served:
        yield served


def fail(*_arguments):
    raise RuntimeError("a private detail")


@pytest.mark.parametrize("broken", ["app.web.routes.home.overview", "app.web.security.gate.identify"])
def test_an_unexpected_error_is_explained_to_the_reader_and_raised_for_the_log(client, broken, monkeypatch):
    monkeypatch.setattr(broken, fail)
    browser = TestClient(client.app, base_url="http://localhost", raise_server_exceptions=False)
    page, answer = browser.get("/"), browser.get("/api/v1/benchmarks")
    assert "tell whoever runs this server" in page.text
    assert "Please report it" in answer.json()["detail"]
    for response in (page, answer):
        assert (response.status_code, response.headers["X-Content-Type-Options"]) == (500, "nosniff")
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "private detail" not in response.text
    assert '<html lang="ko">' in browser.get("/", headers={"Accept-Language": "ko"}).text
    with pytest.raises(RuntimeError, match="private detail"):
        client.get("/")


def test_an_unexpected_error_on_a_share_leads_nowhere_else(client, link, monkeypatch):
    monkeypatch.setattr("app.sharing.opening.changes_since", fail)
    page = TestClient(client.app, base_url="http://localhost", raise_server_exceptions=False).get(link)
    assert (page.status_code, page.headers["Referrer-Policy"]) == (500, "no-referrer")
    assert "Please report it" in page.text
    assert 'href="/"' not in page.text


@pytest.mark.parametrize("sent", [b"".join, iter], ids=["declared", "chunked"])
def test_a_large_body_is_refused_in_json_or_with_a_page(served, link, sent):
    for path in ("/api/v1/shares", f"{link}/comments.json"):
        refused = served.post(path, content=sent(FIVE_MEGABYTES), headers={"Content-Type": "application/json"})
        assert (refused.status_code, "at most 4 MB" in refused.json()["detail"]) == (413, True)
    for path in ("/upload/paste", "/login", f"{link}/comments"):
        refused = served.post(path, content=sent([b"a=", *FIVE_MEGABYTES]), headers=FORM)
        assert (refused.status_code, refused.headers["Content-Type"]) == (413, "text/html; charset=utf-8")
        assert "at most 4 MB" in refused.text
        assert "Content-Security-Policy" in refused.headers


def test_an_upload_in_chunks_stops_at_its_own_limit(client, monkeypatch):
    monkeypatch.setattr("app.domain.limits.UPLOAD_BYTES", 5 * 1024**2)
    opening = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    refused = client.post("/api/v1/imports", content=iter([opening, *FIVE_MEGABYTES]), headers=headers)
    assert (refused.status_code, "An upload can have at most 5 MB" in refused.json()["detail"]) == (413, True)


def test_head_is_answered_as_get_without_the_body(served, link):
    statuses = {"/healthz": 200, link: 200, f"{link}.json": 200, "/": 200, "/s/unknown": 404, "/examples": 405}
    for path, status in statuses.items():
        # Bytes after the headers would be read as the start of the next answer on this connection.
        head, whole = served.head(path), served.get(path)
        assert (head.status_code, whole.status_code, head.content) == (status, status, b""), path
        assert head.headers["Content-Length"] == whole.headers["Content-Length"]
    assert "noindex" in served.head(link).headers["X-Robots-Tag"]
