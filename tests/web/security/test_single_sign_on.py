"""OpenID Connect, against a provider that the test starts."""

import httpx
import pytest

from tests.accounts import add_accounts, sign_in, site, status_of, with_token
from tests.identity_provider import CLIENT_ID, CLIENT_SECRET, new_key, running_provider
from tests.uploads import get_json

MEMBER = {"sub": "1", "email": "member@example.org", "email_verified": True}


@pytest.fixture
def provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def team(database_url, provider):
    settings = {"oidc_issuer": provider.issuer, "oidc_client_id": CLIENT_ID, "oidc_client_secret": CLIENT_SECRET}
    people = {
        "oidc_viewers": "@example.org, sub:guest",
        "oidc_editors": "group:evals",
        "oidc_admins": "Lead@example.org",
    }
    with site(database_url, public_url="http://localhost/evals", **settings, **people) as client:
        add_accounts(client, "admin")
        client.base_url = "http://localhost/evals"
        client.follow_redirects = False
        yield client


def way_back(client, provider, claims):
    provider.claims = claims
    client.cookies.clear()
    there = client.get("/login/oidc?next=/runs").headers["location"]
    return httpx.get(there, trust_env=False).headers["location"]


def sign_on(client, provider, claims):
    return client.get(way_back(client, provider, claims))


def test_the_settings_decide_who_gets_which_role(team, provider):
    assert "/evals/login/oidc" in team.get("/login").text
    for claims, name, role in [
        (MEMBER, "member@example.org", "viewer"),
        (MEMBER | {"groups": ["other", "evals"]}, "member@example.org", "editor"),
        (MEMBER | {"email": "renamed@example.org"}, "member@example.org", "viewer"),
        (MEMBER | {"sub": "2", "email": "lead@Example.org"}, "lead@Example.org", "admin"),
        ({"sub": "guest", "preferred_username": "<b>"}, "user", "viewer"),
    ]:
        assert sign_on(team, provider, claims).headers["location"] == "/evals/runs"
        account = get_json(team, "/api/v1/account")
        assert (account["name"], account["role"], account["single_sign_on"]) == (name, role, True)
    provider.profile = {"email": "later@example.org", "email_verified": True}
    assert sign_on(team, provider, {"sub": "3"}).status_code == 303


def test_someone_who_is_not_listed_gets_nothing_and_loses_what_they_had(team, provider):
    sign_on(team, provider, MEMBER)
    token = with_token(team, "member@example.org")
    for change in (
        {"email_verified": False},
        {"email_verified": "false"},
        {"email": "member@notexample.org"},
        {"email": "member@example.org@example.net"},
        {"email": "group:evals"},
    ):
        assert sign_on(team, provider, MEMBER | change).status_code == 403
        assert status_of(team) == status_of(team, token) == 401


def test_an_identity_never_takes_over_an_account_by_its_name(team, provider):
    sign_on(team, provider, {"sub": "guest", "preferred_username": "Admin"})
    account = get_json(team, "/api/v1/account")
    assert account["name"].startswith("Admin-") and account["role"] == "viewer"
    assert sign_in(team, account["name"], "").status_code == 401
    assert sign_in(team, "admin").status_code == 303
    for change in ({"password": "a way around"}, {"role": "admin"}):
        assert team.patch(f"/api/v1/accounts/{account['name']}", json=change).status_code == 422


def test_an_id_token_that_fails_any_check_is_refused(team, provider, caplog):
    for claim, value in {"nonce": "another", "aud": "another", "iss": "http://127.0.0.1/another", "exp": 1}.items():
        caplog.clear()
        assert sign_on(team, provider, MEMBER | {claim: value}).status_code == 502
        assert claim in caplog.text
    provider.signing_key = new_key()
    assert sign_on(team, provider, MEMBER).status_code == 502
    assert status_of(team) == 401


def test_an_answer_works_only_in_the_browser_that_asked_for_it(team, provider):
    first = httpx.URL(way_back(team, provider, MEMBER))
    second = httpx.URL(way_back(team, provider, MEMBER))
    assert team.get(str(first)).status_code == 400
    assert team.get(str(first.copy_set_param("state", second.params["state"]))).status_code == 502
    assert team.get(str(second.copy_remove_param("code"))).status_code == 401
    assert status_of(team) == 401
    assert team.get(str(second)).status_code == 303
    assert team.get(str(second)).status_code == 400


@pytest.mark.parametrize(
    ("claims", "status"), [({"hd": "example.org"}, 303), ({"hd": "elsewhere.example"}, 403), ({}, 403)]
)
def test_with_google_a_domain_takes_an_account_that_it_manages(team, provider, monkeypatch, caplog, claims, status):
    monkeypatch.setattr("app.web.security.oidc.GOOGLE", (provider.issuer,))
    assert sign_on(team, provider, MEMBER | claims).status_code == status
    assert ("hd claim" in caplog.text) == (status == 403)


@pytest.mark.parametrize(("verified", "status"), [(True, 303), ("1", 303), (False, 403), ("0", 403)])
def test_entra_vouches_for_an_address_with_a_claim_of_its_own(team, provider, verified, status):
    claims = {"sub": "1", "email": "member@example.org", "xms_edov": verified}
    assert sign_on(team, provider, claims).status_code == status
