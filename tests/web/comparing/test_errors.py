"""Wrong attempts that time out must not make a model look better."""

import pytest

from tests.comparing import Compared, visible
from tests.hard_cases import few_timeouts, timeouts
from tests.models import read_report
from tests.suites import make_suite, read_suite
from tests.uploads import codes, get_json, upload_items


def compared(client, ids):
    return Compared(client, ids["old"], ids["next"])


def test_equal_models_are_not_validly_apart_when_most_wrong_attempts_time_out(client):
    pair = compared(client, timeouts(client))
    result = pair.json()
    assert result["difference"]["value"] > 0.15
    assert result["status"] == "unverified" and {"partial_run", "errors_change_verdict"} <= set(codes(result))
    # Both passed the very same attempts.
    failed = result["errors_as_failures"]
    assert (failed["difference"]["value"], failed["verdict"]) == (0, "unresolved")
    page = pair.page()
    assert "Attempts that errored could change this" in page and "of 1,600 attempts by next have a score" in page
    assert "With errors counted as failures, the difference is 0.0 points" in page
    rows = get_json(client, "/api/v1/leaderboard")["groups"][0]["rows"]
    assert [(row["model"], bool(row["rank"])) for row in rows] == [("old", True), ("next", False)]
    assert read_report(client)["gate"]["exit_code"] == 4
    assert [pair.json(errors="fail")[key] for key in ("status", "verdict")] == ["valid", "unresolved"]


def test_too_few_errors_for_a_partial_run_still_make_every_page_provisional(client):
    result = compared(client, few_timeouts(client)).json()
    assert (result["verdict"], result["status"], "partial_run" in codes(result)) == ("better", "unverified", False)
    suite = make_suite(client, {"few timeouts": 1})
    pages = [
        get_json(client, "/api/v1/leaderboard")["groups"][0],
        get_json(client, "/api/v1/table")["benchmarks"][0],
        read_report(client),
        read_suite(client, suite),
        read_suite(client, f"{suite}/compare", base="old", new="next"),
    ]
    assert [(page["status"], "errors_change_verdict" in codes(page)) for page in pages] == [("unverified", True)] * 5
    assert get_json(client, "/api/v1/leaderboard", errors="fail")["groups"][0]["status"] == "valid"


def test_errors_that_change_nothing_leave_the_result_valid(client):
    ids = upload_items(client, {"old": [1] * 50 + [0] * 50, "next": [1] * 80 + [0] * 19 + [None]})
    assert compared(client, ids).json()["status"] == "valid"
    assert get_json(client, "/api/v1/leaderboard")["groups"][0]["status"] == "valid"


def test_errors_that_change_only_the_margins_verdict_count_too(client):
    # 3 errors in 400: without them the loss is at most 1.0 points, and with them at most 2.2.
    pair = compared(client, upload_items(client, {"old": [1] * 400, "next": [1] * 397 + [None] * 3}))
    assert pair.json()["status"] == "valid"
    assert [pair.json(margin=0.015)[key] for key in ("status", "margin_verdict")] == ["unverified", "equivalent"]
    gate = read_report(client, margin="1.5%", allow_unverified=True)["gate"]
    assert (gate["exit_code"], gate["reasons"]) == (4, ["Attempts that errored could hide a loss on: quiz."])


@pytest.mark.parametrize("errors", ["skip", "fail"])
def test_a_metric_with_no_range_does_not_pass_by_dropping_its_errors(client, errors):
    scores = [2 + item % 8 for item in range(200)]
    ids = upload_items(client, {"old": scores, "next": [None if k % 16 == 7 else s for k, s in enumerate(scores)]})
    result = compared(client, ids).json(errors=errors)
    assert result["status"] == "unverified"
    assert ("errors_not_counted" if errors == "fail" else "errors_change_verdict") in codes(result)
    assert read_report(client, errors=errors, allow_unverified=True)["gate"]["exit_code"] == 4
    assert "Unverified" in visible(client.get("/leaderboard", params={"errors": errors}).text)
