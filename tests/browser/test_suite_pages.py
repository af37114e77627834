"""A suite is built, two of its models are compared, and the comparison is shared."""

import httpx
from playwright.sync_api import expect

from tests.uploads import upload_counts, upload_items


def test_a_suite_is_built_compared_and_shared(server, page):
    with httpx.Client(base_url=server) as client:
        upload_items(client, {"alpha": [1] * 180 + [0] * 20, "beta": [1] * 100 + [0] * 100}, "quiz")
        upload_counts(client, {"alpha": (10, 100), "beta": (10, 100), "gamma": (10, 100)}, "exam")
        upload_counts(client, {"alpha": (70, 100), "beta": (60, 100)}, "exam", shots=5)
    page.goto(f"{server}/suites")
    page.get_by_role("link", name="New suite").click()
    page.get_by_label("Name", exact=True).fill("Finals")
    for number, benchmark, weight in ((1, "quiz", "75"), (2, "exam", "25")):
        part = page.get_by_role("group", name=f"Part {number}")
        part.get_by_role("combobox", name="Benchmark").select_option(benchmark)
        part.get_by_label("Weight").fill(weight)
    part.get_by_role("combobox", name="Group").select_option(label="2 runs · shots: 5")
    part.get_by_label("Weight").press("Enter")

    expect(page.locator(".ranking td.score")).to_have_text(["85.0%", "52.5%"])
    expect(page.locator(".chart.drawn")).to_be_visible()
    page.get_by_label("How many go through").fill("1")
    page.keyboard.press("Tab")
    expect(page.locator(".ranking td.items")).to_have_text(["in", "out"])
    for model in ("alpha", "beta"):
        page.get_by_role("checkbox", name=model).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#verdict")).to_have_text("alpha is better than beta on the total.")

    page.locator("summary", has_text="Share").click()
    page.get_by_role("button", name="Create link").click()
    page.goto(page.get_by_label("opens without an account").input_value())
    expect(page.locator("#verdict")).to_have_text("alpha is better than beta on the total.")
    expect(page.locator(".figure strong")).to_have_text("+32.5 points")
    expect(page.locator(".chart.drawn")).to_be_visible()
