"""`serve`, `demo` and their settings."""

import os
import re
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from app.settings import Settings
from tests.accounts import PASSWORD, sign_in, site, status_of
from tests.servers import EVALMARGIN, free_port

MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"


@pytest.fixture
def started(monkeypatch):
    """The configurations that uvicorn would have listened with."""
    configs = []
    monkeypatch.setattr("uvicorn.Server.run", lambda server: configs.append(server.config))
    return configs


def test_a_server_that_others_could_reach_needs_an_account(evalmargin, started, monkeypatch):
    assert evalmargin("serve").code == evalmargin("serve", "--host", "::1").code == 0
    refusals = [evalmargin("serve", "--host", host) for host in ("0.0.0.0", "")]
    monkeypatch.setenv("EVALMARGIN_PUBLIC_URL", "https://example.org")
    for refused in [*refusals, evalmargin("serve")]:
        assert (refused.code, "evalmargin user add NAME --role admin" in refused.err) == (2, True)
    assert len(started) == 2


def test_the_first_administrator_is_made_once_and_never_overwritten(evalmargin, started, monkeypatch, sqlite_url):
    for name, password in [("admin", PASSWORD), ("admin", "changed later"), ("second", "changed later")]:
        monkeypatch.setenv("EVALMARGIN_ADMIN_NAME", name)
        monkeypatch.setenv("EVALMARGIN_ADMIN_PASSWORD", password)
        assert evalmargin("serve", "--host", "0.0.0.0").code == 0
    assert started[0].app.state.reach.listens_on_network
    assert evalmargin("user", "list").out == "admin\tadmin\tpassword\n"
    with site(sqlite_url) as client:
        assert sign_in(client, "admin").status_code == 303


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("PUBLIC_URL", "example.org/evals", "PUBLIC_URL: It must be a whole address"),
        ("PUBLIC_URL", "https://me:hidden@example.org", "PUBLIC_URL: It cannot hold a user name"),
        ("PUBLIC_URL", "https://example.org/a;b", "PUBLIC_URL: Its path"),
        ("SESSION_HOURS", "0", "SESSION_HOURS: "),
        ("TRUSTED_PROXIES", "10.0.0.0/8, proxy", "TRUSTED_PROXIES: 'proxy'"),
        ("ADMIN_PASSWORD", "hidden", "ADMIN_PASSWORD: A password has from 8"),
        ("OIDC_ISSUER", "http://example.org", "OIDC_ISSUER: It must start with https"),
        ("OIDC_CLIENT_SECRET", "hidden", "OIDC_ISSUER; EVALMARGIN_OIDC_CLIENT_ID; one of"),
        ("OIDC_ADMINS", "example.org", "OIDC_ADMINS: 'example.org' is none of"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(evalmargin, started, monkeypatch, name, value, said):
    monkeypatch.setenv(f"EVALMARGIN_{name}", value)
    refused = evalmargin("serve")
    assert (refused.code, started) == (2, [])
    assert f"EVALMARGIN_{said}" in refused.err and "hidden" not in refused.err


def test_the_manual_lists_every_setting():
    listed = set(re.findall(r"`EVALMARGIN_(\w+)`", MANUAL.read_text()))
    assert listed == {name.upper() for name in Settings.model_fields} | {"SERVER", "TOKEN"}


def test_a_reachable_demo_prints_its_address_and_a_password_and_leaves_nothing_on_sigterm(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "EVALMARGIN_PUBLIC_URL": "http://localhost"}
    port = free_port()
    command = [EVALMARGIN, "demo", "--port", str(port)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            password = demo.stdout.readline().split()[-1]
            assert demo.stdout.readline() == "evalmargin is at http://localhost/\n"
            with httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
                assert status_of(client) == 401
                sign_in(client, "admin", password)
                assert client.get("/api/v1/benchmarks").json()["benchmarks"]
            assert list(tmp_path.glob("evalmargin-demo-*"))
        finally:
            demo.terminate()
    assert list(tmp_path.glob("evalmargin-demo-*")) == []


def test_serve_prints_its_address_and_is_not_open_through_a_bare_proxy(sqlite_url):
    environment = os.environ | {"EVALMARGIN_DATABASE_URL": sqlite_url}
    with subprocess.Popen([EVALMARGIN, "serve", "--port", "0"], env=environment, stdout=subprocess.PIPE) as server:
        try:
            address = httpx.URL(server.stdout.readline().split()[-1].decode())
            assert httpx.get(address).status_code == 200
            with socket.create_connection((address.host, address.port)) as as_nginx_asks:
                as_nginx_asks.sendall(b"GET /api/v1/benchmarks HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
                assert as_nginx_asks.recv(12).endswith(b"401")
        finally:
            server.kill()
