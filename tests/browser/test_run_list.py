import httpx
from playwright.sync_api import expect

from tests.uploads import get_json, upload_table


def test_ticked_runs_are_filled_in_and_a_template_survives_the_browser(page, server):
    template = "\nQ: {question}\nA: "
    with httpx.Client(base_url=server) as client:
        ids = upload_table(client, "model,benchmark,score,n,shots\na,quiz,90%,100,5\nb,quiz,80%,100,")
        page.goto(f"{server}/runs")
        expect(page.get_by_role("button", name="Fill in conditions")).to_be_disabled()
        page.get_by_label("Tick all on this page").check()
        page.get_by_role("button", name="Fill in conditions").click()
        page.locator("[name='condition.prompt_template']").fill(template)
        page.locator("[name='condition.shots']").fill("0")
        page.get_by_role("button", name="Fill in", exact=True).click()
        page.get_by_role("button", name="Keep these, fill in the rest").click()
        expect(page).to_have_url(f"{server}/runs")

        page.goto(f"{server}/runs/{ids['a']}/edit")
        page.get_by_role("button", name="Save").click()
        expect(page).to_have_url(f"{server}/runs/{ids['a']}")
        run = get_json(client, f"/api/v1/runs/{ids['a']}")
    assert run["conditions"]["shots"] == 5
    assert [(edit["field"], edit["after"]) for edit in run["edits"]] == [("prompt_template", template)]
