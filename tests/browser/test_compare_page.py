"""A reviewer and an engineer on the compare page."""

import httpx
from playwright.sync_api import expect

from tests.comparing import Bench, items


def test_a_prompt_change_is_tested_on_a_phone_and_leads_to_what_broke(page, server):
    questions = [f"Question {place}?" for place in range(100)]
    base, new = [1] * 60 + [0] * 40, [0] * 2 + [1] * 88 + [0] * 10
    with httpx.Client(base_url=server) as client:
        pair = Bench(client).pair(
            items(base, question=questions),
            items(new, question=questions),
            model="support-bot",
            of_new={"prompt_template": "Be brief. Q: {question}"},
        )
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto("{server}/compare?base={base}&new={new}".format(server=server, **pair.ids))
    page.get_by_role("button", name="Test this change").click()
    expect(page.locator("#verdict")).to_have_text("The change of prompt template made support-bot better.")
    expect(page.get_by_role("link", name="2 items got worse.")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.get_by_label("Confidence").select_option("0.99")
    expect(page.locator(".figure")).to_contain_text("99% interval")
    page.get_by_label("Margin, in points").fill("1.5")
    page.get_by_role("button", name="Test the margin").click()
    expect(page.locator("[data-margin]")).to_contain_text("Non-inferior")
    assert all(part in page.url for part in ("margin=0.015", "level=0.99", "vary=prompt_template"))

    page.get_by_role("link", name="q0001").click()
    expect(page.locator("#item-2")).to_be_visible()
    page.get_by_role("searchbox").fill("question 0?")
    page.keyboard.press("Enter")
    expect(page.locator(".item-list > li")).to_have_count(1)
    page.go_back()
    expect(page.locator(".item-list > li")).to_have_count(2)
