"""The upload form in Chromium, and real connections that break."""

import re
import socket
import tempfile
import time

import httpx
import pytest
from playwright.sync_api import expect

from tests.clients import client_on
from tests.sample_files import CONTROLLED
from tests.servers import running_server

TABLE = "model,benchmark,successes,n\nalpha,quiz,900,1000\nbeta,quiz,700,1000\n"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """One server for these tests, each of which uses a benchmark of its own."""
    folder = tmp_path_factory.mktemp("uploading")
    with running_server(f"sqlite:///{folder / 'evalmargin.db'}", env={"TMPDIR": str(folder)}) as server:
        yield server.url


def test_a_dropped_folder_is_previewed_corrected_and_saved(page, address):
    page.goto(f"{address}/upload")
    expect(page.get_by_text("Drop files, a folder")).to_be_visible()
    folders = [str(CONTROLLED / "lm-eval" / name) for name in ("distilgpt2-0shot", "distilgpt2-2shot")]
    devtools = page.context.new_cdp_session(page)
    drag = {"x": 700, "y": 300, "data": {"items": [], "files": folders, "dragOperationsMask": 1}}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", drag | {"type": step})
    page.wait_for_url("**/upload/preview/*")
    expect(page.get_by_text("distilgpt2-2shot/distilbert__distilgpt2/results_")).to_be_visible()
    expect(page.get_by_text("Differs from group 1 in: shots")).to_be_visible()

    page.locator("#edit-2").click()
    editor = page.locator(".upload-editor")
    editor.get_by_label("model", exact=True).fill("two-shot")
    page.keyboard.press("Tab")
    expect(page.locator("#run-2")).to_contain_text("two-shot")
    expect(editor.get_by_label("benchmark", exact=True)).to_be_focused()
    page.reload()
    expect(editor.get_by_label("model", exact=True)).to_have_value("two-shot")

    editor.get_by_label("reported by").fill("the lab")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("2 new runs were stored")).to_be_visible(timeout=30_000)
    expect(page).to_have_url(re.compile(r"/leaderboard\?benchmark="))
    runs = httpx.get(page.url.replace("/leaderboard", "/api/v1/leaderboard")).json()["groups"]
    assert ("two-shot", "the lab") in [(row["model"], row["reported_by"]) for each in runs for row in each["rows"]]


def test_a_slow_upload_shows_its_progress_and_a_broken_one_can_be_sent_again(page, address, tmp_path):
    folder = tmp_path / "results"
    folder.mkdir()
    (folder / "a.csv").write_text(TABLE.replace("quiz", "slow"))
    (folder / "weights.bin").write_bytes(bytes(1024**2))
    page.goto(f"{address}/upload")
    expect(page.get_by_text("Drop files, a folder")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_role("alert")).to_contain_text("broke off")

    page.context.set_offline(False)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 600_000}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_text(re.compile(r"Sending: 0\.\d of 1\.0 MB"))).to_be_visible()
    page.wait_for_url("**/upload/preview/*")
    expect(page.locator("#skipped")).to_contain_text("results/weights.bin")


def test_the_form_works_without_scripts(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{address}/upload")
        table = {"name": "a.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
        page.get_by_label("Choose files").set_input_files(table)
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Edit beta").click()
        page.locator(".upload-editor").get_by_label("shots").fill("5")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Differs from group 1 in: shots")).to_be_visible()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("2 new runs were stored")).to_be_visible()


def test_a_dropped_connection_and_a_killed_server_leave_no_files(sqlite_url, tmp_path, monkeypatch):
    def half_sent(server):
        connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port))
        connection.sendall(
            b"POST /api/v1/imports HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\n\r\n"
            b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n' + TABLE.encode()
        )
        wait_for(lambda: list(tmp_path.glob("evalmargin-uploads-*/*/file-*")))
        return connection

    def is_clean():
        return not list(tmp_path.glob("evalmargin-uploads-*/*"))

    with running_server(sqlite_url, env={"TMPDIR": str(tmp_path)}) as server:
        half_sent(server).close()
        wait_for(is_clean)
        with half_sent(server):
            server.process.kill()
            server.process.join()
    assert not is_clean()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with client_on(sqlite_url) as restarted:
        assert restarted.get("/api/v1/benchmarks").json()["benchmarks"] == []
        assert is_clean()


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
