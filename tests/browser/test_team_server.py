"""A team's installation: two processes on one PostgreSQL, in strict rotation behind nginx, under a path prefix."""

import re
import shutil
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from tests.accounts import PASSWORD
from tests.sample_files import CONTROLLED
from tests.servers import NGINX, free_port, running_program, running_server

CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    log_format turns '$upstream_addr $status $request_uri';
    access_log access.log turns;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    upstream processes {{ server {first}; server {second}; }}
    server {{
        listen 127.0.0.1:{port};
        location /evals/ {{
            proxy_pass http://processes/;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_request_buffering off;
            client_max_body_size 2g;
        }}
    }}
}}
"""

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


def running_nginx(folder, port, servers):
    first, second = (server.url.removeprefix("http://") for server in servers)
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, first=first, second=second))
    return running_program([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port)


@pytest.fixture
def public_url(postgres_url, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/evals"
    settings = {"EVALMARGIN_PUBLIC_URL": url, "EVALMARGIN_ADMIN_PASSWORD": PASSWORD, "TMPDIR": str(tmp_path)}
    with ExitStack() as stack:
        servers = [stack.enter_context(running_server(postgres_url, env=settings)) for _each in range(2)]
        stack.enter_context(running_nginx(tmp_path, port, servers))
        yield url


def test_an_upload_becomes_a_link_that_a_stranger_can_open(public_url, page, browser, tmp_path):
    results = tmp_path / "results"
    for name in ("distilgpt2-0shot", "smollm2-0shot"):
        shutil.copytree(CONTROLLED / "lm-eval" / name, results / name)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    page.goto(f"{public_url}/upload")
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("Drop files, a folder")).to_be_visible(timeout=30_000)
    page.get_by_label("Choose a folder").set_input_files(results)
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/evals/leaderboard?*")
    for tick in page.locator("input[name=run]").all():
        tick.check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_url("**/evals/compare?*")
    verdict = page.locator("#verdict").inner_text()
    page.locator("summary", has_text="Share").click()
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("opens without an account").input_value()
    expect(page.locator(".facts")).to_contain_text("admin")
    assert link.startswith(f"{public_url}/s/")

    with browser.new_context() as fresh:
        stranger = fresh.new_page()
        stranger.on("request", lambda request: requested.append(request.url))
        stranger.goto(link)
        expect(stranger.locator("#verdict")).to_have_text(verdict)
        expect(stranger.locator(".chart.drawn").first).to_be_visible(timeout=30_000)
        stranger.goto(f"{public_url}/runs")
        expect(stranger).to_have_url(f"{public_url}/login?next=%2Fruns")
    shared = httpx.get(f"{link}.json").json()
    assert sorted([shared["base"]["value"], shared["new"]["value"]]) == pytest.approx([46 / 95, 70 / 95])

    page.get_by_role("link", name="admin", exact=True).click()
    page.get_by_label("What the token is for").fill("trying the API")
    page.get_by_role("button", name="Make a token").click()
    token = {"Authorization": f"Bearer {page.locator('#new-token').inner_text()}"}
    assert len(httpx.get(f"{public_url}/api/v1/runs", headers=token).json()["runs"]) == 2
    page.get_by_role("main").get_by_role("link", name="API reference").click()
    page.locator(".opblock-summary", has_text="/api/v1/benchmarks").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("basics", timeout=30_000)

    assert [url for url in requested if not url.startswith((f"{public_url}/", "data:", "blob:"))] == []
    log = (tmp_path / "access.log").read_text()
    assert len(set(re.findall(r"^(127\S+) 200 ", log, re.MULTILINE))) == 2
    assert re.findall(r"^\S+ (?:5\d\d .*|4(?!99)\d\d /evals/static.*)", log, re.MULTILINE) == []
