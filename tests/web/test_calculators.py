"""/check and /plan."""

import re
from html import unescape

import pytest

from tests.uploads import codes, get_json, upload_counts, upload_items


@pytest.mark.parametrize(
    "typed",
    [
        {"base": "900/1,000", "new": "920/1000"},
        {"base": "90%", "base_n": "1,000", "new": "92 %"},
        {"base": "90", "base_n": "1000", "new": "92,0", "new_n": "1000"},
        {"base": "0.9", "base_n": "1000", "new": ".92"},
    ],
)
def test_each_way_of_typing_90_and_92_gives_the_published_interval(client, typed):
    result = get_json(client, "/api/v1/check", **typed)
    difference = result["difference"]
    assert (difference["low"], difference["value"], difference["high"]) == pytest.approx(
        (-0.005, 0.02, 0.045), abs=5e-4
    )
    assert (result["status"], result["verdict"]) == ("unverified", "unresolved")
    assert result["p_value"] == pytest.approx(0.118, abs=5e-4)


def test_a_score_that_no_count_gives_is_flagged(client):
    assert "unattainable" in codes(get_json(client, "/api/v1/check", base="90.0%", base_n=50, new="91.0%"))
    assert "unattainable" not in codes(get_json(client, "/api/v1/check", base="90.0%", base_n=50, new="92.0%"))


def test_nonsense_is_refused_and_the_form_keeps_it_beside_a_message(client):
    cases = [
        ("check", {"base": "1001/1000", "new": "920/1000"}, "base"),
        ("check", {"base": "90%", "base_n": "0", "new": "92%"}, "base_n"),
        ("check", {"base": "90%", "base_n": "", "new": "92%"}, "base_n"),
        ("check", {"base": "90%", "base_n": "100", "new": "120%"}, "new"),
        ("check", {"base": "0.9", "base_n": "100", "new": "92"}, "base"),
        ("plan", {"delta": "3%", "rate": "70%", "level": "120%"}, "level"),
        ("plan", {"delta": "0", "rate": "70%"}, "delta"),
        ("plan", {"delta": "300", "rate": "70%"}, "delta"),
        ("plan", {"delta": "3%", "discordance": "1%"}, "discordance"),
        ("plan", {"delta": "0.03", "variance": "nan"}, "variance"),
    ]
    for tool, typed, field in cases:
        assert client.get(f"/api/v1/{tool}", params=typed).status_code == 422, typed
        page = client.get(f"/{tool}", params=typed)
        assert page.status_code == 422
        [wrong] = [line for line in page.text.splitlines() if "aria-invalid" in line]
        assert f'name="{field}"' in wrong and f'value="{typed[field]}"' in wrong


def test_the_planner_gives_millers_figures(client):
    assert get_json(client, "/api/v1/plan", delta=0.03, variance=1 / 9)["items"] == 969
    assert get_json(client, "/api/v1/plan", delta="3%", variance="1/9")["items"] == 969
    assert get_json(client, "/api/v1/plan", delta=0.03, rate=0.7)["items"] == 3663
    assert "3,663 items" in client.get("/plan").text


def test_a_given_size_has_its_detectable_difference_and_width(client):
    reach = get_json(client, "/api/v1/plan", n=1000, rate=0.5)["at_n"]
    # √(2 × 0.25 / 1000) = 0.022361, times 1.96 + 0.8416 and times 1.96.
    assert (reach["detectable"], reach["half_width"]) == pytest.approx((0.06265, 0.04383), abs=1e-5)


def test_a_stored_pair_gives_its_own_variance(client):
    base = [0] * 100 + [1] * 900
    new = [1] * 100 + [0] * 80 + [1] * 820
    ids = upload_items(client, {"a": base, "b": new})
    planned = get_json(client, "/api/v1/plan", base=ids["a"], new=ids["b"], delta=0.02)
    # Discordance 0.18 less 0.02²; 7.8489 × 0.1796 / 0.0004 = 3,524.1.
    assert (planned["variance"], planned["items"]) == (pytest.approx(0.1796), 3525)
    assert "3,525 items" in client.get("/plan", params={"base": ids["a"], "new": ids["b"], "delta": "2%"}).text


def test_runs_measured_differently_give_no_plan(client):
    base = upload_counts(client, {"a": (900, 1000)})["a"]
    new = upload_counts(client, {"b": (920, 1000)}, shots=5)["b"]
    assert client.get("/api/v1/plan", params={"base": base, "new": new}).status_code == 422


def test_the_link_from_a_comparison_plans_for_the_scores_that_it_shows(client):
    ids = upload_items(client, {"a": [1, 0, None, 1] * 10, "b": [1, 1, 0, 0] * 10})
    page = client.get("/compare", params={"base": ids["a"], "new": ids["b"], "errors": "fail"}).text
    link = unescape(re.search(r'href="(/plan\?[^"]+)"', page)[1])
    # With errors as failures the differences are 0, +1, 0 and −1.
    assert client.get(f"/api/v1{link}").json()["variance"] == pytest.approx(0.5)
