"""Host names, proxies, path prefixes and requests from other sites."""

import re

import pytest

from app.settings import BadSetting
from tests.accounts import PASSWORD, add_accounts, sign_in, site, status_of, with_session, with_token
from tests.sharing import share, two_runs

PUBLIC = "https://example.org/lab/evals"
REVIEW = {"name": "A reviewer", "decision": "accept"}


def test_a_server_without_accounts_is_open_only_to_this_machine(sqlite_url):
    with site(sqlite_url) as client:
        for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
            assert status_of(client, {"Host": host}) == 200
        for host in ("example.org", "localhost.example.org", "a_b!.example.org", "[", ""):
            assert status_of(client, {"Host": host}) == 400
        for header in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"):
            assert status_of(client, {header: "192.0.2.1"}) == 401
    for reachable in ({"public_url": PUBLIC}, {"listens_on_network": True}):
        with site(sqlite_url, **reachable) as client:
            assert status_of(client) == 401
            assert "evalmargin user add" in client.get("/").text


def test_a_server_on_the_network_with_no_public_url_works_under_any_name(sqlite_url):
    with site(sqlite_url, "http://lab-box:8000", listens_on_network=True) as client:
        add_accounts(client, "editor")
        client.headers["Origin"] = "http://lab-box:8000"
        sign_in(client, "editor")
        shared = client.post("/api/v1/shares", json={"path": two_runs(client)[1]})
        assert shared.json()["url"].startswith("http://lab-box:8000/s/")


def test_with_a_public_url_other_names_get_only_the_health_check(sqlite_url):
    with site(sqlite_url, "http://192.0.2.7:8000", listens_on_network=True, public_url=PUBLIC) as client:
        assert client.get("/healthz").json() == client.get("/lab/evals/healthz").json() == {"status": "ok"}
        assert client.get("/login").status_code == 400
        assert client.get("/login", headers={"Host": "EXAMPLE.org:443"}).status_code == 200


@pytest.mark.parametrize("kept", ["/lab/evals", ""], ids=["the proxy keeps the prefix", "the proxy strips it"])
def test_links_cookies_and_static_files_follow_the_public_url(sqlite_url, kept):
    with site(sqlite_url, "http://127.0.0.1:8000", public_url=f"{PUBLIC}/") as client:
        add_accounts(client, "editor")
        client.follow_redirects = False
        assert client.get(f"{kept}/runs").headers["location"] == "/lab/evals/login?next=%2Fruns"
        form = {"name": "editor", "password": PASSWORD, "next": "/runs"}
        signed_in = client.post(f"{kept}/login", data=form, headers={"Origin": "https://example.org"})
        assert signed_in.headers["location"] == "/lab/evals/runs"
        assert {"Path=/lab/evals", "Secure"} <= set(signed_in.headers["set-cookie"].split("; "))

        client.headers.update(with_token(client, "editor"))
        shared = client.post(f"{kept}/api/v1/shares", json={"path": two_runs(client)[1]}).json()
        assert shared["url"].startswith(f"{PUBLIC}/s/")
        links = re.findall(r'(?:href|src|action)="(/[^"]*)"', client.get(kept or "/").text)
        assert len(links) > 10 and all(link.startswith("/lab/evals/") for link in links)
        sheet = next(link for link in links if ".css" in link).removeprefix("/lab/evals")
        assert client.get(kept + sheet).headers["content-type"].startswith("text/css")
        assert client.get(f"{kept}/openapi.json").json()["servers"] == [{"url": "/lab/evals"}]


def test_a_prefix_that_could_be_taken_for_a_page_is_refused(sqlite_url):
    with pytest.raises(BadSetting, match="EVALMARGIN_PUBLIC_URL: /runs"):
        site(sqlite_url, public_url="https://example.org/runs")


def test_another_site_cannot_use_a_session_but_a_review_of_no_origin_is_posted(sqlite_url):
    with site(sqlite_url) as client:
        client.follow_redirects = False
        link = share(client, two_runs(client)[1], allow_comments=True)
        add_accounts(client, "admin")
        session = with_session(client, "admin")
        foreign = [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "http://localhost:1"}]
        for headers in [*foreign, {"Origin": "null"}, {"Origin": "http://["}]:
            for path in ("/account/tokens", "/login", "/s/%2e%2e/account/tokens"):
                response = client.post(path, data={"label": "x"}, headers=session | headers)
                assert response.status_code in ((403, 404) if path.startswith("/s/") else (403,)), (path, headers)
        for headers in ({"Sec-Fetch-Site": "same-origin", "Origin": "null"}, {"Origin": "http://localhost"}):
            made = client.post("/account/tokens", data={"label": headers["Origin"]}, headers=session | headers)
            assert made.status_code == 201

        assert client.post(f"{link}/comments", data=REVIEW, headers={"Origin": "null"}).status_code == 303
        for headers in foreign:
            assert client.post(f"{link}/comments", data=REVIEW, headers=headers).status_code == 403
        assert len(client.get(f"{link}/updates.json").json()["comments"]) == 1


def test_every_answer_carries_the_strict_policy(sqlite_url):
    with site(sqlite_url) as client:
        add_accounts(client, "admin")
        for path in ("/login", "/api/v1/runs", "/s/unknown", "/static/icon.svg"):
            policy = client.get(path).headers["content-security-policy"]
            assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
