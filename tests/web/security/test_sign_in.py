"""Passwords, sessions and tokens."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import Engine, event, update

from app.domain.accounts import Role
from app.store.accounts import add_account
from app.store.backups import restore_backup, write_backup
from app.store.database import Database
from app.store.sign_in_attempts import record_attempt, sign_in_attempts
from tests.accounts import COOKIE, PASSWORD, add_accounts, sign_in, site, status_of, with_session, with_token
from tests.sharing import two_runs
from tests.uploads import get_json

pytestmark = pytest.mark.both_databases


@pytest.fixture
def team(database_url):
    with site(database_url) as client:
        add_accounts(client, "editor", "admin")
        yield client


def test_an_account_made_by_another_process_closes_the_server_at_once(client, database_url):
    assert status_of(client) == status_of(client, {"Cookie": f"{COOKIE}=stale"}) == 200
    with closing(Database(database_url)) as other, other.write() as tx:
        add_account(tx, "admin", Role.ADMIN)
    refused = client.get("/api/v1/benchmarks")
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_a_page_leads_to_the_login_and_back_and_signing_out_ends_the_session(client):
    add_accounts(client, "viewer")
    login = client.get("/runs?model=a%20b&page=1")
    assert (login.url.path, login.url.params["next"]) == ("/login", "/runs?model=a%20b&page=1")
    assert 'href="/shares"' not in login.text
    signed_in = sign_in(client, " Viewer ", next=login.url.params["next"])
    assert signed_in.headers["location"] == "/runs?model=a%20b&page=1"
    flags = signed_in.headers["set-cookie"].split("; ")[1:]
    assert sorted(flags) == ["HttpOnly", "Max-Age=1209600", "Path=/", "SameSite=lax"]
    assert 'href="/upload"' not in client.get("/").text
    copied = {"Cookie": f"{COOKIE}={client.cookies[COOKIE]}"}
    assert status_of(client, copied) == 200
    assert client.post("/logout").url.path == "/login"
    assert status_of(client, copied) == 401


def test_htmx_is_told_to_leave_the_page_when_a_session_has_expired(team):
    response = team.get("/runs", headers=with_session(team, "editor", hours=-1) | {"HX-Request-Type": "partial"})
    assert (response.status_code, response.headers["hx-redirect"]) == (401, "/login?next=%2Fruns")


def test_the_login_never_leads_to_another_site(team):
    headers = with_session(team, "editor")
    for elsewhere in ("//example.org", "/\\example.org", "/\t/example.org", "https://example.org", "", "/a\r\nX: y"):
        response = team.get("/login", params={"next": elsewhere}, headers=headers, follow_redirects=False)
        assert response.headers["location"] == "/"


def test_a_wrong_name_and_a_wrong_password_look_the_same(team):
    wrong_password, wrong_name = sign_in(team, "editor", "wrong\0"), sign_in(team, "nobody")
    assert wrong_password.status_code == wrong_name.status_code == 401
    assert wrong_password.text.replace("editor", "nobody") == wrong_name.text


def test_guessing_is_throttled_across_processes_even_when_it_comes_all_at_once(client, database_url):
    add_accounts(client, "admin")
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda guess: sign_in(client, "ADMIN", f"guess {guess}").status_code, range(8))
    assert sorted(statuses) == [401] * 5 + [429] * 3
    with site(database_url) as other_process:
        assert sign_in(other_process, "admin").headers["retry-after"] == "900"
    assert sign_in(TestClient(client.app, "http://localhost", client=("192.0.2.1", 1)), "admin").status_code == 303
    assert sign_in(client, "admin").status_code == 429
    with client.app.state.database.write() as tx:
        tx.connection.execute(update(sign_in_attempts).values(at=datetime.now(UTC) - timedelta(minutes=15)))
    assert sign_in(client, "admin").status_code == 303


@pytest.mark.parametrize(
    "earlier",
    [[("editor", f"192.0.2.{each}") for each in range(50)], [(f"name{each}", "2001:db8::/64") for each in range(100)]],
    ids=["one name from many addresses", "many names from one network"],
)
def test_guessing_that_is_spread_out_is_throttled_too(team, earlier):
    with team.app.state.database.write() as tx:
        for name, address in earlier:
            record_attempt(tx, name, address)
    assert sign_in(TestClient(team.app, "http://localhost", client=("2001:db8::7", 1)), "editor").status_code == 429
    assert sign_in(team, "admin").status_code == 303


def test_a_token_acts_as_its_account_until_it_is_revoked(client):
    add_accounts(client, "editor", "viewer")
    session = with_session(client, "editor")
    made = client.post("/api/v1/account/tokens", json={"label": "nightly"}, headers=session).json()
    client.headers["Authorization"] = f"bearer {made['secret']}"
    shared = client.post("/api/v1/shares", json={"path": two_runs(client)[1]})
    assert shared.json()["created_by"] == "editor"
    assert [token["label"] for token in get_json(client, "/api/v1/account")["tokens"]] == ["nightly"]
    assert made["secret"] not in client.get("/account").text + client.get("/api/v1/account").text
    revoke = f"/api/v1/account/credentials/{made['id']}"
    assert client.delete(revoke, headers=with_token(client, "viewer")).status_code == 404
    assert client.delete(revoke).status_code == 204
    assert status_of(client) == status_of(client, session) == 401


def test_a_session_is_no_token_and_a_token_no_session(team):
    session, token = with_session(team, "admin")["Cookie"], with_token(team, "admin")["Authorization"]
    assert status_of(team, {"Authorization": session.replace(f"{COOKIE}=", "Bearer ")}) == 401
    assert status_of(team, {"Cookie": token.replace("Bearer ", f"{COOKIE}=")}) == 401


def test_changing_a_password_needs_the_old_one_and_ends_the_other_sessions(team):
    here, elsewhere, token = with_session(team, "editor"), with_session(team, "editor"), with_token(team, "editor")
    composed, decomposed = "한" * 8, "\u1112\u1161\u11ab" * 8
    wrong = team.post("/account/password", data={"current_password": "no", "password": composed}, headers=here)
    assert (wrong.status_code, "not your current password" in wrong.text) == (422, True)
    asked = {"current_password": PASSWORD, "password": composed}
    assert team.put("/api/v1/account/password", json=asked, headers=here).status_code == 204
    assert [status_of(team, each) for each in (here, elsewhere, token)] == [200, 401, 200]
    assert [sign_in(team, "editor", each).status_code for each in (PASSWORD, decomposed)] == [401, 303]


@pytest.mark.sqlite_only
@pytest.mark.usefixtures("real_hashes")
def test_only_hashes_are_stored_and_they_survive_a_move_to_postgresql(team, tmp_path, postgres_url):
    sign_in(team, "typed into the wrong field")
    token = with_token(team, "admin")
    team.patch("/api/v1/accounts/editor", json={"password": PASSWORD}, headers=token)
    sign_in(team, "editor")
    write_backup(team.app.state.database, tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "$argon2id$v=19$m=65536," in everything
    for secret in (PASSWORD, team.cookies[COOKIE], token["Authorization"].split()[1], "wrong field"):
        assert secret not in everything
    with site(postgres_url) as moved:
        restore_backup(moved.app.state.database, tmp_path / "backup.zip")
        assert (status_of(moved), status_of(moved, token), sign_in(moved, "editor").status_code) == (401, 200, 303)


def test_the_check_costs_one_query_and_a_static_file_none(team):
    headers, queries = with_session(team, "editor"), []

    def note(_connection, _cursor, statement, *_rest):
        if statement.startswith("SELECT"):
            queries.append(statement)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        assert team.get("/static/icon.svg", headers=headers).status_code == 200
        assert team.get("/docs", headers=headers).status_code == 200
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert len(queries) == 1
