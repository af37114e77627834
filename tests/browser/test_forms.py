"""Forms under Enter, Back, double clicks, a failed request and a sign-in that has expired."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.accounts import PASSWORD
from tests.browser.inspection import PHONE
from tests.browser.marked_site import add_administrator
from tests.sharing import share, two_runs
from tests.uploads import get_json, upload_table


@pytest.fixture
def api(server):
    with httpx.Client(base_url=server, timeout=60) as client:
        yield client


@pytest.fixture(params=["desktop", "phone"])
def screen(request, page):
    if request.param == "phone":
        page.set_viewport_size(PHONE)
    return page


def as_files(texts):
    return [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in texts.items()]


def scores(passes, model="my-model"):
    return "\n".join(["model,item_id,score", *(f"{model},q{item},{int(item < passes)}" for item in range(40))])


@pytest.mark.parametrize("way", ["Enter", "Update"])
def test_one_answer_for_two_files_is_kept(server, screen, way):
    screen.goto(f"{server}/upload")
    screen.locator("#pick-files").set_input_files(as_files({"a.csv": scores(20, "a"), "b.csv": scores(30, "b")}))
    field = screen.locator("[name='set:benchmark']")
    field.fill("quiz")
    field.press("Enter") if way == "Enter" else screen.get_by_role("button", name="Update").click()
    expect(screen.get_by_role("heading", level=1)).to_have_text("2 runs found")
    screen.get_by_role("button", name="Update").click()
    screen.get_by_role("button", name="Save").click()
    expect(screen.get_by_role("heading", level=1)).to_have_text("quiz")


def test_a_typed_result_survives_back_and_is_offered_the_names_in_use(server, screen, api):
    upload_table(api, "model,benchmark,acc,n\nold,MMLU,0.5,100")
    screen.goto(f"{server}/upload?way=type")
    typed = {"model": "new", "benchmark": "mmlu", "set:metric": "accuracy", "score": "70%", "n": "1,000"}
    for name, text in typed.items():
        screen.locator(f"[name='{name}']").fill(text)
    screen.keyboard.press("Enter")
    screen.wait_for_url("**/preview/*")
    screen.go_back()
    for name, text in typed.items():
        expect(screen.locator(f"[name='{name}']")).to_have_value(text)
    screen.get_by_role("button", name="Preview").click()
    for name in ("MMLU", "acc"):
        screen.get_by_role("button", name=f"Use “{name}”").click()
    expect(screen.locator("#stored-names")).to_be_hidden()
    screen.get_by_role("button", name="Save").click()
    screen.wait_for_url("**/leaderboard*")
    assert [(run["benchmark"], *run["metrics"]) for run in get_json(api, "/api/v1/runs")["runs"]] == [
        ("MMLU", "acc")
    ] * 2


def test_a_prompt_experiment_is_one_form(server, screen, api):
    for name, passes in (("before.csv", 15), ("after.csv", 32)):
        upload_table(api, scores(passes), name, benchmark="quiz")
    screen.goto(f"{server}/compare")
    for side, words in (("base", "37.5% · before.csv"), ("new", "80.0% · after.csv")):
        choice = screen.locator(f"[name={side}]")
        choice.select_option(choice.locator("option", has_text=words).get_attribute("value"))
    screen.get_by_role("button", name="Compare").click()
    screen.get_by_label("Base: before.csv").fill("Answer.")
    screen.get_by_label("New: after.csv").fill("Think, then answer.")
    screen.get_by_role("button", name="Test this change").dblclick()
    expect(screen.locator("#verdict")).to_contain_text("prompt template made my-model better")


def test_a_double_click_makes_one_link_one_review_and_one_suite(server, screen, api):
    _ids, comparison = two_runs(api)
    screen.goto(server + comparison)
    screen.locator("summary", has_text="Share").click()
    screen.get_by_label("Let reviewers comment").check()
    screen.get_by_role("button", name="Create link").dblclick()
    expect(screen.get_by_text("only on this computer")).to_be_visible()
    screen.get_by_role("link", name="Open", exact=True).click()
    assert screen.evaluate("document.documentElement.scrollHeight") < 2000
    screen.get_by_label("Your name").fill("Reviewer")
    screen.get_by_label("Needs changes").check()
    screen.get_by_role("button", name="Post review").dblclick()
    expect(screen.locator(".share-comments li")).to_have_count(1)
    screen.goto(f"{server}/shares")
    expect(screen.locator(".share-decisions")).to_have_text(["Needs changes Reviewer"])
    assert len(get_json(api, "/api/v1/shares")["shares"]) == 1

    screen.goto(f"{server}/suites/new")
    screen.get_by_label("Name").fill("All")
    screen.locator("#parts-0-benchmark").select_option("quiz")
    screen.locator("[name='parts.0.weight']").fill("1")
    screen.get_by_role("button", name="Save suite").dblclick()
    expect(screen.get_by_role("heading", level=1)).to_have_text("All")
    assert len(get_json(api, "/api/v1/suites")["suites"]) == 1


def test_the_suite_builder_survives_back(server, screen, api):
    two_runs(api)
    screen.goto(f"{server}/suites/new")
    screen.get_by_label("Name").fill("Kept")
    screen.get_by_role("button", name="Add a part").click()
    screen.locator("#parts-3-benchmark").select_option("quiz")
    screen.locator("[name='parts.3.weight']").fill("7")
    screen.get_by_role("link", name="Runs", exact=True).click()
    screen.wait_for_url("**/runs")
    screen.go_back()
    expect(screen.locator("[name='parts.3.weight']")).to_have_value("7")
    expect(screen.get_by_label("Name")).to_have_value("Kept")


def test_typed_input_survives_a_metric_tab_and_an_expired_sign_in(server, screen, api):
    [run_id] = upload_table(api, "model,benchmark,acc,f1,n\nnet,quiz,0.5,0.4,100").values()
    add_administrator(api)

    def sign_in():
        screen.get_by_label("Name").fill("admin")
        screen.get_by_label("Password").fill(PASSWORD)
        screen.keyboard.press("Enter")
        screen.wait_for_url("**/edit*")

    screen.goto(f"{server}/runs/{run_id}/edit")
    sign_in()
    screen.locator("[name=note]").fill("First.")
    screen.get_by_role("button", name="f1").click()
    expect(screen.get_by_role("status")).to_have_text("Your changes were saved.")
    screen.locator("[name=note]").fill("Second.")
    screen.context.clear_cookies()
    screen.get_by_role("button", name="Save").click()
    screen.wait_for_url("**/login*")
    sign_in()
    expect(screen.locator("[name=note]")).to_have_value("Second.")
    assert get_json(api, f"/api/v1/runs/{run_id}")["note"] == "First."


def test_a_select_always_shows_what_the_table_does(server, screen, api):
    upload_table(api, "model,benchmark,acc,f1,recall,n\nnet,quiz,0.5,0.4,0.3,100\nold,quiz,0.2,0.2,0.2,100")
    screen.goto(f"{server}/leaderboard")
    metric, heading = screen.get_by_label("Metric"), screen.locator("th.score")
    screen.route("**/leaderboard?*", lambda route: route.abort())
    metric.select_option("f1")
    expect(screen.get_by_role("alert")).to_contain_text("did not answer")
    expect(metric).to_have_value("acc")

    screen.unroute("**/leaderboard?*")
    held = []
    screen.route("**/leaderboard?*metric=f1*", lambda route: held.append(route))
    metric.select_option("f1")
    metric.select_option("recall")
    expect(heading).to_contain_text("recall")
    expect(metric).to_have_value("recall")


def test_a_saved_chart_stands_on_its_own(server, page, api):
    full, partial = (
        "\n".join(f"{model},q{item},s{item % 2},{int(item < passes)}" for item in range(count))
        for model, passes, count in (("whole", 30, 40), ("quick", 5, 5))
    )
    weak = "\n".join(f"weak,q{item},s{item % 2},{int(item < 10)}" for item in range(40))
    upload_table(api, "\n".join(["model,item_id,subject,score", full, partial, weak]), benchmark="quiz", shots=5)
    page.goto(server + share(api, "/leaderboard?benchmark=quiz&weighting=subjects"))
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert download.value.suggested_filename.startswith("quiz") and download.value.suggested_filename.endswith(".svg")
    saved = download.value.path().read_text()
    for words in ("quick · not ranked", "whole · rank 1", "shown to be behind", "shots: 5", "Every subject weighs"):
        assert words in saved, words
