"""A series in Chromium."""

import httpx
from playwright.sync_api import expect

from tests.sample_files import SAMPLES, needs_samples
from tests.series import log_series


@needs_samples
def test_a_dropped_folder_of_checkpoints_lands_on_its_curves(page, server):
    page.goto(f"{server}/upload")
    expect(page.get_by_text("Drop files, a folder")).to_be_visible()
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(SAMPLES / "studies" / "pythia-410m")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"x": 700, "y": 300, "data": data, "type": step})
    page.wait_for_url("**/upload/preview/*", timeout=90_000)
    page.get_by_role("button", name="Save", exact=True).click(timeout=90_000)
    page.wait_for_url("**/series?name=*", timeout=90_000)
    lambada = page.get_by_role("article").filter(has_text="lambada_openai")
    expect(lambada).to_be_visible()
    expect(lambada).to_contain_text("0.0% → 51.6%")
    expect(lambada).to_contain_text("Best: step 133,000")


def test_without_scripts_a_point_opens_its_report_and_the_axis_can_be_changed(browser, server):
    log_series(httpx.Client(base_url=server), [100, 150, 90, 152])
    with browser.new_context(java_script_enabled=False, viewport={"width": 375, "height": 700}) as phone:
        page = phone.new_page()
        page.goto(f"{server}/series?name=run")
        page.locator("circle.drop").click()
        expect(page.get_by_role("heading", name="run (step 300) against run (step 200)")).to_be_visible()
        page.go_back()
        page.get_by_label("Steps").select_option("log")
        page.get_by_role("button", name="Apply").click()
        expect(page.locator("circle").nth(-3)).to_have_attribute("cx", "50.0%")
