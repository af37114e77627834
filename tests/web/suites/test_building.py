"""What a suite must be to be saved, by the API and by the form without scripts."""

import re

from pytest import approx

from tests.suites import make_suite, post_suite, read_suite, totals_of
from tests.uploads import get_json, upload_counts, upload_items

REFUSED = [
    ({"quiz": 0}, "The weight of “quiz” must be more than 0"),
    ({"quiz": -2}, "The weight of “quiz” must be more than 0"),
    ({"quiz": 1e-300}, "must be at least 0.000001"),
    ({"quiz": "NaN"}, "parts.0.weight: This must be a number"),
    ({"quiz": 1, " quiz ": 2}, "“quiz” is listed twice"),
    ({"Quizz": 1}, "No run of the benchmark “Quizz”"),
    ({"quiz": {"metric": "f1"}}, "Its metrics are: score"),
    ({"quiz": {"group": "2"}}, "No group of quiz (score) holds the run “2”"),
    ({"quiz": {"range": [0.25, 1]}}, "its range is always 0 to 100%"),
    ({"quiz": {"assumed_N": 5}}, "parts.0.assumed_N"),
    ({"panel": 1}, "panel (score) has no bounded range"),
    ({"panel": {"range": [1, 5]}}, "a has a score of 9 on panel, outside the part's range of 1 to 5"),
    ({"panel": {"range": [10, 1]}}, "from a lower score to a higher one"),
    ({"panel": {"range": "wide"}}, "such as 1..10"),
    ({"panel": {"range": [1, 10], "assumed_sd": 5}}, "cannot have a standard deviation of 5"),
    ({}, "at least one part"),
]


def fields(*parts, **more):
    typed = {f"parts.{index}.{name}": value for index, part in enumerate(parts) for name, value in part.items()}
    return {"name": "Finals"} | typed | more


def test_a_suite_that_cannot_be_totalled_is_refused_with_the_reason(client):
    upload_counts(client, {"a": (8, 10)}, "quiz")
    upload_items(client, {"a": [2, 9]}, "panel")
    for parts, message in REFUSED:
        response = post_suite(client, parts)
        assert (response.status_code, message in response.json()["detail"]) == (422, True), response.text
    assert "Give the suite a name" in post_suite(client, {"quiz": 1}, name=" ").json()["detail"]
    assert get_json(client, "/api/v1/suites")["suites"] == []
    assert totals_of(read_suite(client, make_suite(client, {"quiz": {"range": [0, 100]}}))) == {"a": approx(0.8)}


def error_beside(page, name):
    """The message that follows this field, before any other field."""
    return re.search(rf'name="{name}"(?:(?! name=").)*?class="field-error"[^>]*>([^<]+)', page.text, re.DOTALL)[1]


def test_the_form_builds_edits_deletes_and_restores_without_scripts(client):
    assert "there are none yet" in client.get("/suites/new").text
    upload_counts(client, {"a": (8, 10), "b": (1, 10)}, "quiz")
    five = upload_counts(client, {"a": (6, 10)}, "quiz", shots=5)
    upload_items(client, {"a": [2, 9]}, "panel")
    quiz, panel = {"benchmark": "quiz", "weight": "75%"}, {"benchmark": "panel", "weight": "25"}

    added = client.post("/suites/draft", data=fields(quiz, add="1")).text
    assert ("Part 2" in added, f'<option value="{five["a"]}">1 run · shots: 5' in added) == (True, True)
    removed = client.post("/suites/draft", data=fields(quiz, panel, remove="0")).text
    assert ("Part 2" in removed, 'value="75%"' in removed, 'value="25"' in removed) == (False, False, True)

    refused = client.post("/suites", data=fields({"benchmark": ""}, quiz, panel))
    assert (refused.status_code, 'value="75%"' in refused.text) == (422, True)
    assert error_beside(refused, "parts.1.range").startswith("panel (score) has no bounded range")
    for name, text in (("weight", "heavy"), ("weight", ""), ("range", "9" * 20 + "..1"), ("assumed_n", "0")):
        assert error_beside(client.post("/suites", data=fields(quiz | {name: text})), f"parts.0.{name}")

    # The metric was chosen for another benchmark, whose lists a page without scripts still shows.
    panel |= {"range": "1..10", "metric": "f1", "listed_for": "quiz"}
    path = client.post("/suites", data=fields(quiz | {"group": five["a"]}, panel)).url.path
    assert totals_of(read_suite(client, path)) == {"a": approx(0.75 * 0.6 + 0.25 * 0.5)}
    form = client.get(f"{path}/edit").text
    assert all(text in form for text in (f'value="{five["a"]}" selected', 'value="1..10"', 'value="75"'))
    client.post("/suites", data=fields(quiz, id=path.rpartition("/")[2]))
    assert totals_of(read_suite(client, path)) == approx({"a": 0.8, "b": 0.1})

    assert "Deleted suites" in client.post(f"{path}/delete").text
    assert client.get(path).status_code == 404
    assert client.post(f"{path}/restore").url.path == path
