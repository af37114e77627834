"""Slicing, waiving and the matrix, in Chromium."""

import re

import httpx
from playwright.sync_api import expect

from tests.boards import pass_fail, upload_subjects
from tests.uploads import upload_counts


def test_a_reader_slices_waives_and_walks_the_matrix_to_a_comparison(page, server):
    def run(law, art):
        return {"law": pass_fail(law, 20), "art": pass_fail(art, 20)}

    with httpx.Client(base_url=server, timeout=60) as client:
        ids = upload_subjects(client, {"a": run(19, 4), "b": run(8, 10)})
        ids |= upload_subjects(client, {"c": run(2, 3)}, harness_version="1.1")
    page.goto(f"{server}/leaderboard")
    page.get_by_text("More options").click()
    page.get_by_label("Slice: subject").select_option("law")
    expect(page.get_by_role("heading", level=1)).to_have_text("quiz (subject: law)")

    page.get_by_text("Waive…").click()
    page.get_by_label("Reason").fill("Only the logging changed")
    page.get_by_role("button", name="on this page").click()
    expect(page.locator(".status")).to_have_text(["Waived"])
    page.go_back()
    page.reload()
    page.get_by_text("Waive…").click()
    page.get_by_label("Reason").fill("Checked by hand")
    page.get_by_role("button", name="Save these values").click()
    expect(page.locator(".notice.waiver")).to_contain_text("count as the same: 1.0, 1.1")
    expect(page).to_have_url(re.compile("slice=law"))

    page.get_by_role("link", name="Matrix", exact=True).click()
    expect(page.locator(".matrix td a[tabindex='0']")).to_have_count(1)
    page.locator(".matrix td a").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"/compare.*base={ids['b']}&new={ids['c']}"))


def test_a_reader_pages_through_a_long_board_on_a_phone(page, server):
    with httpx.Client(base_url=server, timeout=60) as client:
        upload_counts(client, {f"model-{place:03d}": (900 - place, 1000) for place in range(210)})
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{server}/leaderboard")
    page.get_by_role("link", name="Next →").click()
    expect(page.locator("tbody .name a")).to_have_text([f"model-{place}" for place in range(200, 210)])
    rank = page.locator("tbody .rank").last
    expect(rank).to_have_text(re.compile(r"1\d\d–210"))
    assert rank.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
    page.go_back()
    page.get_by_role("link", name="Show all").click()
    expect(page.locator("tbody .name a")).to_have_count(210)
