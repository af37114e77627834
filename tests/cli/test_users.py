"""`evalmargin user`."""

import io
import subprocess

from tests.accounts import PASSWORD, sign_in, site, status_of
from tests.servers import EVALMARGIN


def test_an_account_is_added_changed_and_removed_under_a_running_server(evalmargin, client, database_url, monkeypatch):
    def user(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return evalmargin("user", *arguments, database=database_url)

    assert user("add", "lead", "--role", "admin", "--password-stdin", typed=f"{PASSWORD}\r\n").code == 0
    assert (status_of(client), sign_in(client, "lead").status_code) == (401, 303)
    refused = user("remove", "lead")
    assert (refused.code, "last account" in refused.err) == (2, True)
    assert "from 8 to" in user("add", "ci", "--role", "viewer", "--password-stdin").err
    user("add", "ci", "--role", "viewer", "--password-stdin", typed=PASSWORD)
    assert "only administrator" in user("role", "lead", "viewer").err
    user("role", "ci", "editor")
    assert user("list").out == "ci\teditor\tpassword\nlead\tadmin\tpassword\n"

    user("password", "lead", "--password-stdin", typed="a new password\n")
    assert (status_of(client), sign_in(client, "lead", "a new password").status_code) == (401, 303)
    token = {"Authorization": f"Bearer {user('token', 'ci').out.strip()}"}
    assert client.get("/api/v1/account", headers=token).json()["name"] == "ci"
    user("remove", "ci")
    assert status_of(client, token) == 401
    assert "no such account" in user("token", "ci").err


def test_a_password_is_asked_for_twice(sqlite_url):
    # In a session of its own the command has no terminal, so its prompt reads the pipe.
    added = subprocess.run(
        [EVALMARGIN, "user", "add", "lead", "--role", "admin"],
        input=f"mistyped once\n{PASSWORD}\n{PASSWORD}\n{PASSWORD}\n",
        env={"EVALMARGIN_DATABASE_URL": sqlite_url},
        capture_output=True,
        text=True,
        start_new_session=True,
        check=True,
    )
    assert PASSWORD not in added.stdout + added.stderr
    with site(sqlite_url) as client:
        assert sign_in(client, "lead").status_code == 303
