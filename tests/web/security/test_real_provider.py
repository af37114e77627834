"""Single sign-on against Glewlwyd, an OpenID Connect server, with both it and evalmargin behind nginx and TLS."""

import json
import shutil
import sqlite3
import ssl
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import pytest
from joserfc.jwk import RSAKey

from tests.accounts import PASSWORD
from tests.servers import NGINX, free_port, running_program, running_server

SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
PROVIDER = """
port={port}
bind_address="127.0.0.1"
external_url="{url}"
login_url="login.html"
api_prefix="api"
log_mode="console"
cookie_secure=1
admin_scope="g_admin"
profile_scope="g_profile"
user_module_path="/usr/lib/glewlwyd/user"
client_module_path="/usr/lib/glewlwyd/client"
user_auth_scheme_module_path="/usr/lib/glewlwyd/scheme"
plugin_module_path="/usr/lib/glewlwyd/plugin"
database={{ type="sqlite3"; path="provider.db"; }}
"""
PROXY = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off; client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        proxy_http_version 1.1; proxy_set_header Host $http_host;
        location /evals/ {{ proxy_pass http://127.0.0.1:{site}/; }}
        location / {{ proxy_pass http://127.0.0.1:{provider}; }}
    }}
}}
"""
CERTIFICATE = (
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
)

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("glewlwyd")), reason="nginx or glewlwyd is not installed")


@contextmanager
def browser_of(url, folder, user, password):
    """Signed in at the provider."""
    trusted = ssl.create_default_context(cafile=folder / "cert.pem")
    with httpx.Client(base_url=url, verify=trusted, trust_env=False) as client:
        client.post("/api/auth/", json={"username": user, "password": password}).raise_for_status()
        yield client


def set_up(admin, url):
    key = RSAKey.generate_key(2048, {"kid": "only", "alg": "RS256"}).as_dict(private=True)
    parameters = {"iss": f"{url}/api/oidc", "jwks-private": json.dumps({"keys": [key]}), "default-kid": "only"}
    parameters |= {"auth-type-code-enabled": True, "pkce-allowed": True, "pkce-required": True, "jwks-show": True}
    parameters |= {"email-claim": "mandatory", "allowed-scope": ["openid"], "access-token-duration": 3600}
    client = {"client_id": "evals", "confidential": True, "password": "secret", "authorization_type": ["code"]}
    client |= {"redirect_uri": [f"{url}/evals/login/oidc/callback"], "scope": []}
    client["token_endpoint_auth_method"] = ["client_secret_basic"]
    person = {
        "username": "member",
        "email": "member@example.org",
        "password": PASSWORD,
        "scope": ["openid", "g_profile"],
    }
    plugin = {"module": "oidc", "name": "oidc", "parameters": parameters}
    for path, body in (("mod/plugin/", plugin), ("client/", client), ("user/", person)):
        answer = admin.post(f"/api/{path}", json=body)
        assert answer.is_success, answer.text


def sign_on(person):
    person.put("/api/auth/grant/evals", json={"scope": "openid"}).raise_for_status()
    # Its login page adds this once the person has agreed.
    there = person.get("/evals/login/oidc?next=/account").headers["location"] + "&g_continue"
    return person.get(there, follow_redirects=True)


def test_a_person_signs_in_and_a_refusal_is_explained_in_the_log(sqlite_url, tmp_path, capsys):
    port, site, provider = (free_port() for _each in range(3))
    url = f"https://127.0.0.1:{port}"
    subprocess.run(["openssl", *CERTIFICATE.split()], cwd=tmp_path, check=True, capture_output=True)
    with closing(sqlite3.connect(tmp_path / "provider.db")) as database:
        database.executescript(SCHEMA.read_text())
    (tmp_path / "provider.conf").write_text(PROVIDER.format(port=provider, url=url))
    (tmp_path / "nginx.conf").write_text(PROXY.format(port=port, site=site, provider=provider))
    settings = {"PUBLIC_URL": f"{url}/evals", "ADMIN_PASSWORD": PASSWORD, "OIDC_ISSUER": f"{url}/api/oidc"}
    settings |= {"OIDC_CLIENT_ID": "evals", "OIDC_CLIENT_SECRET": "secret", "OIDC_SCOPES": "openid"}
    env = {f"EVALMARGIN_{name}": value for name, value in settings.items()} | {
        "SSL_CERT_FILE": str(tmp_path / "cert.pem")
    }
    with ExitStack() as stack:
        stack.enter_context(running_program(["glewlwyd", "--config-file=provider.conf"], provider, cwd=tmp_path))
        stack.enter_context(running_program([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], port))
        set_up(stack.enter_context(browser_of(url, tmp_path, "admin", "password")), url)
        person = stack.enter_context(browser_of(url, tmp_path, "member", PASSWORD))

        # This provider does not say that it has verified an address.
        with running_server(sqlite_url, env=env | {"EVALMARGIN_OIDC_VIEWERS": "@example.org"}, port=site):
            assert sign_on(person).status_code == 403
        assert "no address that is marked as verified" in capsys.readouterr().out

        with running_server(sqlite_url, env=env | {"EVALMARGIN_OIDC_EDITORS": "*"}, port=site):
            answer = sign_on(person)
            assert (answer.status_code, answer.url) == (200, f"{url}/evals/account")
            assert person.get("/evals/api/v1/account").json()["role"] == "editor"
            assert all(cookie.secure for cookie in person.cookies.jar)
