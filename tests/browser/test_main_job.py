"""Upload real results, read the leaderboard, compare two runs, and send a link that stays as it was."""

import httpx
from playwright.sync_api import expect

from tests.sample_files import CONTROLLED

DISTILGPT2, SMOLLM2 = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_folder_of_results_becomes_a_link_that_never_changes(server, page, browser):
    page.goto(f"{server}/upload")
    page.get_by_label("Choose a folder").set_input_files(CONTROLLED / "lm-eval")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("6 new runs were stored")).to_be_visible(timeout=30_000)

    page.goto(f"{server}/leaderboard?benchmark=basics")
    ranked = page.get_by_role("region", name="Group 1", exact=True)
    expect(ranked.locator("tbody td.items")).to_have_text(["70/95", "46/95"])
    two_shot = page.get_by_role("region", name="Groups of one run").locator("tbody", has_text="35/95")
    expect(two_shot).to_contain_text("Differs from group 1 in: shots")

    for model in (DISTILGPT2, SMOLLM2):
        ranked.get_by_role("checkbox", name=model).check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_url("**/compare?*")
    compared = httpx.URL(page.url).params
    verdict = page.locator("#verdict").inner_text()
    assert verdict == f"{SMOLLM2} is better than {DISTILGPT2}."
    # 70 of 95 against 46 of 95.
    expect(page.locator("main")).to_contain_text("+25.3")
    page.locator("summary", has_text="Share").click()
    page.get_by_role("button", name="Create link").click()
    link = page.get_by_label("opens without an account").input_value()
    frozen = httpx.get(f"{link}.json").json()
    assert (frozen["status"], frozen["paired"]) == ("valid", True)

    with browser.new_context() as fresh:
        reviewer = fresh.new_page()
        reviewer.goto(link)
        expect(reviewer.locator("#verdict")).to_have_text(verdict)
        tables = reviewer.locator("main table").all_text_contents()
        assert "70/95" in "".join(tables)

        page.goto(f"{server}/runs/{compared['base']}")
        page.get_by_role("link", name="Edit", exact=True).click()
        page.get_by_label("Model", exact=True).fill("renamed")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("renamed")
        page.goto(f"{server}/runs/{compared['new']}")
        page.get_by_role("button", name="Archive").click()
        expect(page.get_by_role("button", name="Restore")).to_be_visible()

        reviewer.reload()
        expect(reviewer.locator("#verdict")).to_have_text(verdict)
        assert reviewer.locator("main table").all_text_contents() == tables
        expect(reviewer.locator("main")).to_contain_text("archived")
    assert httpx.get(f"{link}.json").json() == frozen
