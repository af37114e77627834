"""Every route of the real application, as a stranger, a link holder and each role."""

import pkgutil
import re
from importlib import import_module

import pytest
from fastapi import APIRouter
from fastapi.routing import iter_route_contexts

from app.web import routes as features
from app.web.security.access import ADMINS, ANYONE, EDITORS, VIEWERS
from tests.accounts import add_accounts, site, with_session, with_token
from tests.sharing import share, two_runs

OPEN_TO_ANYONE = {
    "GET /healthz",
    "GET /login",
    "POST /login",
    "GET /login/oidc",
    "GET /login/oidc/callback",
    "POST /s/{token}/comments",
    "POST /s/{token}/comments.json",
}
# Each changes only the viewer's own account.
WRITES_OF_VIEWERS = {
    "POST /logout",
    "POST /account/password",
    "POST /account/tokens",
    "POST /account/credentials/{credential_id}/end",
    "PUT /api/v1/account/password",
    "POST /api/v1/account/tokens",
    "DELETE /api/v1/account/credentials/{credential_id}",
}
LEVELS = [ANYONE, VIEWERS, EDITORS, ADMINS]


@pytest.fixture
def client(sqlite_url):
    with site(sqlite_url) as client:
        yield client


def routes_of(app):
    """Each route's method, path and level, which counts from 0 for anyone. A route without a rule has None."""
    return [
        (method, route.path_format, max(map(LEVELS.index, set(route.dependencies) & set(LEVELS)), default=None))
        for route in iter_route_contexts(app.routes)
        if route.path != "/static"
        for method in route.methods
    ]


def faults_in(app):
    faults = []
    for method, path, level in routes_of(app):
        name = f"{method} {path}"
        if level is None:
            faults.append(f"{name} declares no rule")
        elif level == 0 and name not in OPEN_TO_ANYONE and not name.startswith("GET /s/{token}"):
            faults.append(f"{name} is open to anyone")
        elif level > 0 and path.startswith("/s/"):
            faults.append(f"{name} uses a session where requests of no origin are let in")
        elif level == 1 and method != "GET" and name not in WRITES_OF_VIEWERS:
            faults.append(f"{name} lets viewers write")
        elif level < 3 and re.match(r"(/api/v1)?/accounts", path):
            faults.append(f"{name} is not kept to administrators")
    return faults


def outcome(client, method, path, headers):
    response = client.request(method, path, headers=headers, follow_redirects=False)
    assert response.status_code < 500, f"{method} {path}"
    if path.startswith("/api/") and response.status_code in (401, 403):
        assert list(response.json()) == ["detail"]
    if path in ("/login", "/logout") and response.status_code != 403 and (headers or path == "/login"):
        return "let in"
    if response.status_code == 401 or response.headers.get("location", "").startswith("/login"):
        return "asked to sign in"
    return "refused" if response.status_code == 403 else "let in"


def test_every_route_declares_a_rule_that_fits_it(client):
    assert len(routes_of(client.app)) > 60
    assert faults_in(client.app) == []


def test_no_route_is_hidden_by_an_earlier_one(client):
    routes = [route for route in iter_route_contexts(client.app.routes) if route.methods]
    for route in routes:
        address = re.sub(r"{\w+}", "x", route.path_format)
        first = next(each for each in routes if each.methods & route.methods and each.path_regex.match(address))
        assert first.path_format == route.path_format


def test_every_module_of_routes_is_listed():
    modules = [import_module(f"app.web.routes.{each.name}") for each in pkgutil.iter_modules(features.__path__)]
    assert [module.__name__ for module in modules if module.router not in features.routers()] == []


def test_a_careless_route_is_found_and_one_with_no_rule_is_closed(sqlite_url):
    careless = APIRouter()
    careless.get("/forgotten")(lambda: "secret")
    careless.get("/open", dependencies=[ANYONE])(lambda: "")
    careless.post("/loose", dependencies=[VIEWERS])(lambda: "")
    client = site(sqlite_url)
    client.app.include_router(careless)
    assert faults_in(client.app) == [
        "GET /forgotten declares no rule",
        "GET /open is open to anyone",
        "POST /loose lets viewers write",
    ]
    with client:
        assert client.get("/forgotten").status_code == 403
        add_accounts(client, "admin")
        assert client.get("/forgotten", headers=with_session(client, "admin")).status_code == 403


@pytest.mark.parametrize("who", ["stranger", "link holder", "viewer", "editor", "admin"])
def test_each_visitor_gets_only_what_the_rule_allows(client, who, monkeypatch):
    monkeypatch.setattr("app.web.routes.examples.load_examples", lambda *_arguments: None)
    token = "unknown"
    if who == "link holder":
        token = share(client, two_runs(client)[1], allow_comments=True).removeprefix("/s/")
    add_accounts(client, "viewer", "editor", "admin")
    own_level = {"viewer": 1, "editor": 2, "admin": 3}.get(who, 0)
    if own_level:
        as_program, as_browser = with_token(client, who), with_session(client, who)
    else:
        as_program = {"Authorization": f"Bearer {token}"} if who == "link holder" else {}
        as_browser = {}
    got, expected = {}, {}
    for method, path, level in sorted(routes_of(client.app), key=lambda route: route[1] == "/logout"):
        filled = re.sub(r"{\w+}", "x", path.replace("{token}", token).replace("{suffix}", "csv"))
        got[method, path] = outcome(client, method, filled, as_program if path.startswith("/api/") else as_browser)
        expected[method, path] = "let in" if own_level >= level else "refused" if own_level else "asked to sign in"
        if method == "GET" and path.startswith("/s/"):
            assert client.get(filled).status_code == (200 if who == "link holder" else 404), path
    assert got == expected
    assert client.get("/static/icon.svg").status_code == 200


def test_no_body_is_read_from_someone_who_may_not_write(client):
    add_accounts(client, "viewer")

    async def status(method, path, headers):
        sent = []

        async def receive():
            raise AssertionError(f"{method} {path} read the body")

        async def send(message):
            sent.append(message)

        headers = {"Host": "localhost", "Content-Type": "multipart/form-data; boundary=x", **headers}
        encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        scope = {"type": "http", "http_version": "1.1", "scheme": "http", "method": method, "path": path}
        await client.app(scope | {"query_string": b"", "headers": encoded}, receive, send)
        return sent[0]["status"]

    as_viewer = with_token(client, "viewer")
    writes = [(method, path) for method, path, level in routes_of(client.app) if method != "GET" and level > 1]
    assert ("POST", "/api/v1/imports") in writes
    for method, path in writes:
        assert client.portal.call(status, method, path, {}) in (303, 401)
        assert client.portal.call(status, method, path, as_viewer) == 403
