"""Two people grade one run at once, by keyboard and on a phone."""

import httpx
from playwright.sync_api import expect

from tests.browser.inspection import PHONE
from tests.judging import JUDGED
from tests.uploads import STATED, get_json, upload_table

ITEMS = 60


def store_run(client):
    """The judge passes every answer. People should pass the even ones."""
    rows = [f"q{item},Is {item} even?,Yes: {item} is even.,1" for item in range(ITEMS)]
    table = "\n".join(["item_id,question,response,score", *rows])
    return upload_table(client, table, model="secret-model", benchmark="parity", **STATED | JUDGED)["secret-model"]


def is_right(page):
    return int(page.locator("input[name=item]").input_value()[1:]) % 2 == 0


def test_two_people_grade_twenty_items_and_the_corrected_score_appears(server, page, browser):
    with httpx.Client(base_url=server) as client, browser.new_context(viewport=PHONE, has_touch=True) as context:
        run_id, phone = store_run(client), context.new_page()
        for its, name in ((page, "first"), (phone, "second")):
            its.goto(f"{server}/runs/{run_id}")
            its.get_by_role("link", name="Grade a sample").click()
            assert "secret-model" not in its.content()
            its.get_by_label("Your name").fill(name)
            its.keyboard.press("Enter")
            expect(its.get_by_label("Your name")).to_be_hidden()
        for count in range(1, 14):
            page.wait_for_load_state()
            page.keyboard.press("1" if is_right(page) else "0")
            expect(page.get_by_role("status")).to_contain_text(f"You have graded {count}.")
            phone.locator(f"button[name=score][value^='{int(is_right(phone))}']").tap()
            expect(phone.get_by_role("status")).to_contain_text(f"You have graded {count}.")

        page.keyboard.press("ArrowLeft")
        expect(page.get_by_text("You graded this item already")).to_be_visible()
        changed, wrong = page.locator("input[name=item]").input_value(), int(not is_right(page))
        page.wait_for_load_state()
        page.keyboard.press(str(wrong))
        expect(page.get_by_text("You graded this item already")).to_be_hidden()

        grades = get_json(client, f"/api/v1/runs/{run_id}/grades")["grades"]
        expected = {(each["item_id"], each["rater"]): 1 - int(each["item_id"][1:]) % 2 for each in grades}
        assert {(each["item_id"], each["rater"]): each["score"] for each in grades} == expected | {
            (changed, "first"): wrong
        }
        assert len(grades) == 26 and len({each["item_id"] for each in grades}) >= 20
        page.get_by_role("link", name="Finish").click()
        expect(page.locator("#judge")).to_contain_text("is too generous")
