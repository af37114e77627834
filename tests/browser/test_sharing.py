"""A page is shared, reviewed by a stranger, and read from a file with no network."""

import httpx
from playwright.sync_api import expect

from tests.sharing import two_runs

MARKUP = '<img src=x onerror="window.injected=1"></script>'


def test_a_share_is_made_reviewed_saved_and_revoked(server, page, browser, tmp_path):
    with httpx.Client(base_url=server) as client:
        _ids, path = two_runs(client)
    page.goto(server + path)
    verdict = page.locator("#verdict").inner_text()
    page.locator("summary", has_text="Share").click()
    page.get_by_label("Title (optional)").fill(MARKUP)
    page.get_by_label("Note (optional)").fill(MARKUP)
    page.get_by_label("Let reviewers comment").check()
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("opens without an account").input_value()

    with browser.new_context(java_script_enabled=False) as stranger:
        review = stranger.new_page()
        review.goto(link)
        expect(review.locator("#verdict")).to_have_text(verdict)
        review.get_by_label("Your name").fill(MARKUP)
        review.get_by_label("Comment", exact=True).fill(MARKUP)
        review.get_by_label("Needs changes").check()
        with review.expect_request(f"{link}/comments") as posted:
            review.get_by_role("button", name="Post review").click()
        headers = posted.value.all_headers()
        assert (headers["origin"], headers.get("referer")) == ("null", None)
        expect(review.locator(".share-comments p")).to_have_text(MARKUP)
        review.locator("summary", has_text="Download").click()
        with review.expect_download() as download:
            review.get_by_role("link", name="This page as one file").click()
        file = tmp_path / "share.html"
        download.value.save_as(file)

    page.locator("summary", has_text="Revoke").click()
    page.get_by_role("button", name="Revoke for good").click()
    expect(page.locator(".share-list")).to_contain_text("revoked")
    assert httpx.get(link).status_code == 404
    page.goto("about:blank")

    requested = []
    page.context.set_offline(True)
    page.on("request", lambda request: requested.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#verdict")).to_have_text(verdict)
    expect(page.locator(".chart.drawn .main-svg").first).to_be_visible()
    assert page.locator(".status").first.evaluate("tag => getComputedStyle(tag).borderRadius") == "16px"
    assert page.evaluate("window.injected") is None
    assert [url for url in requested if not url.startswith("data:")] == [file.as_uri()]

    checksum = page.locator(".share-sources code").first
    assert not checksum.evaluate("code => code.checkVisibility()")
    page.emulate_media(media="print")
    assert checksum.evaluate("code => code.checkVisibility()")
