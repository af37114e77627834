"""Ranks, the matrix behind them, and how the leaderboard reads."""

import json
import math
import re
from collections import defaultdict
from itertools import combinations

import pytest

from tests.boards import board, pass_fail, ranks_of, rows_of, text_of
from tests.sample_files import SAMPLES, needs_samples
from tests.sharing import share
from tests.uploads import (
    STATED,
    codes,
    files_at,
    get_json,
    page_text,
    post_files,
    upload_counts,
    upload_items,
    upload_table,
)

ARENA = "public/per-item-table"


def mcnemar(one, other):
    """The difference in passes, and the two-sided p-value of (b − c)/√(b + c)."""
    b = sum(one[item] > other[item] for item in one)
    c = sum(one[item] < other[item] for item in one)
    return b - c, math.erfc(abs(b - c) / math.sqrt(2 * (b + c))) if b + c else 1.0


def rejected_by_holm(p_values):
    rejected = set()
    for step, key in enumerate(sorted(p_values, key=p_values.get)):
        if p_values[key] >= 0.05 / (len(p_values) - step):
            break
        rejected.add(key)
    return rejected


@needs_samples
def test_49_real_models_get_the_rank_ranges_of_mcnemar_with_holm(client):
    path = SAMPLES / ARENA / "arena-humaneval-plus/humaneval+.jsonl"
    post_files(client, files_at(path))
    scores = defaultdict(dict)
    for line in map(json.loads, path.read_text().splitlines()):
        scores[line["model"]][line["example_id"]] = line["pass1"]
    tests = {(one, other): mcnemar(scores[one], scores[other]) for one in scores for other in scores if one != other}
    by_row = {model: rejected_by_holm({b: p for (a, b), (_, p) in tests.items() if a == model}) for model in scores}
    overall = rejected_by_holm({pair: tests[pair][1] for pair in combinations(scores, 2)})
    at_once = {model: {b if a == model else a for a, b in overall if model in (a, b)} for model in scores}
    assert len(scores) == 49 and by_row != at_once

    for simultaneous, separated in ((False, by_row), (True, at_once)):
        better = {model: {other for other in separated[model] if tests[model, other][0] < 0} for model in scores}
        worse = {model: separated[model] - better[model] for model in scores}
        [group] = board(client, simultaneous=simultaneous)["groups"]
        assert ranks_of(group) == {model: (1 + len(better[model]), 49 - len(worse[model])) for model in scores}

        matrix = get_json(client, "/api/v1/leaderboard/matrix", simultaneous=simultaneous)
        models = [row["model"] for row in matrix["group"]["rows"]]
        for model, row in zip(models, matrix["rows"], strict=True):
            verdicts = dict(zip(models, row["verdicts"], strict=True))
            assert {other for other in models if verdicts[other] == "worse"} == better[model]
            assert {other for other in models if verdicts[other] == "better"} == worse[model]


@needs_samples
@pytest.mark.parametrize("folder", ["arena-humaneval-plus", "arena-cruxeval-output"])
def test_ranks_on_real_data_come_from_the_test_of_the_comparison_page(client, folder):
    post_files(client, files_at(SAMPLES / ARENA / folder))
    matrix = get_json(client, "/api/v1/leaderboard/matrix")
    rows = matrix["rows"]
    pairs = list(combinations(range(len(rows)), 2))
    for new, base in pairs[:: len(pairs) // 12]:
        compared = get_json(client, "/api/v1/compare", base=rows[base]["run_id"], new=rows[new]["run_id"])
        assert compared["paired"]
        assert rows[new]["p_values"][base] == pytest.approx(compared["p_value"], rel=1e-6)
        assert rows[new]["differences"][base] == pytest.approx(compared["difference"]["value"])
        assert rows[new]["verdicts"][base] in ("unresolved", compared["verdict"])


def test_the_simultaneous_option_pays_for_every_pair(client):
    # Each step up fixes 5 items (p = 0.0253), and two steps fix 10 (p = 0.0016). In the outer rows 0.0253 comes last
    # and meets 0.05. Over all three pairs, as in the middle row, the first 0.0253 meets 0.025.
    upload_items(client, {"a": pass_fail(30, 40), "b": pass_fail(25, 40), "c": pass_fail(20, 40)})
    assert ranks_of(board(client)["groups"][0]) == {"a": (1, 1), "b": (1, 3), "c": (3, 3)}
    assert ranks_of(board(client, simultaneous=True)["groups"][0]) == {"a": (1, 2), "b": (1, 3), "c": (2, 3)}
    assert get_json(client, "/api/v1/leaderboard/matrix")["separated_pairs"] == 1


def test_the_matrix_follows_a_metric_where_lower_is_better(client):
    ids = upload_items(client, {"many": pass_fail(30, 40), "few": pass_fail(5, 40)}, direction="lower")
    rows = get_json(client, "/api/v1/leaderboard/matrix")["rows"]
    assert [(row["run_id"], row["verdicts"]) for row in rows] == [
        (ids["few"], [None, "better"]),
        (ids["many"], ["worse", None]),
    ]
    assert f"base={ids['many']}&amp;new={ids['few']}" in client.get("/leaderboard/matrix").text


def test_a_large_matrix_is_shown_in_blocks_and_shared_whole(client):
    ids = upload_counts(client, {f"m{number:02d}": (900 - 10 * number, 1000) for number in range(60)})
    assert client.get("/leaderboard/matrix").text.count("&amp;new=") == 50 * 49
    corner = client.get("/leaderboard/matrix?rows=2&columns=1").text
    assert corner.count("&amp;new=") == 10 * 50 and f"base={ids['m00']}&amp;new={ids['m59']}" in corner
    shared = client.get(share(client, "/leaderboard/matrix")).text
    assert len(re.findall(r'<td class="(?:better|worse|unresolved)">', shared)) == 60 * 59


def test_a_group_is_named_by_any_of_its_runs(client):
    upload_counts(client, {"a": (9, 10), "b": (8, 10), "c": (7, 10)})
    ids = upload_counts(client, {"d": (9, 10), "e": (1, 10)}, shots=5)
    matrix = get_json(client, "/api/v1/leaderboard/matrix", group=ids["e"])
    assert list(rows_of(matrix["group"])) == ["d", "e"]
    assert client.get("/leaderboard/matrix?group=nothing").status_code == 404


def test_without_a_benchmark_the_page_leads_to_the_list(client):
    assert client.get("/leaderboard", follow_redirects=False).headers["location"] == "/"
    upload_counts(client, {"a": (9, 10)})
    assert client.get("/leaderboard", follow_redirects=False).status_code == 200
    upload_counts(client, {"a": (9, 10)}, benchmark="other")
    assert client.get("/leaderboard", follow_redirects=False).headers["location"] == "/"
    assert client.get("/api/v1/leaderboard").status_code == 422


def test_a_notice_on_every_row_is_said_once_and_stays_in_the_json(client):
    upload_counts(client, {"a": (9, 10), "b": (8, 10), "c": (7, 10)}, n_basis="assumed")
    upload_table(client, "model,benchmark,score\nx,quiz,71%\ny,quiz,62%", **STATED | {"shots": 5})
    page = page_text(client, "/leaderboard")
    assert page.count("is assumed") == 1 and page.count("No run here has a number of items") == 1
    assert "x has no number" not in page
    assert all("n_assumed" in codes(row) for row in board(client)["groups"][0]["rows"])


def test_a_rows_own_notice_is_text_on_the_page_and_on_its_share(client):
    upload_items(client, {"steady": pass_fail(15, 20), "flaky": [None, *pass_fail(10, 19)]})
    for path in ("/leaderboard", share(client, "/leaderboard")):
        assert "1 of 20 attempts by flaky errored" in text_of(client.get(path))


def test_runs_of_one_model_in_a_group_are_told_apart(client):
    upload_counts(client, {"m": (90, 100), "other": (10, 100)}, reported_by="lab A")
    upload_counts(client, {"m": (88, 100)}, reported_by="lab B")
    assert [row["mark"] for row in board(client)["groups"][0]["rows"]] == ["lab A", "lab B", None]
    assert "m (lab A) has the best score, but cannot be separated from m (lab B)." in text_of(
        client.get("/leaderboard")
    )
    upload_counts(client, {"m": (87, 100)}, reported_by="lab B")
    assert len({row["mark"] for row in board(client)["groups"][0]["rows"][:3]} - {None}) == 3


def test_groups_that_differ_deep_in_a_template_show_that_part(client):
    start = "You are a careful examiner. " * 20
    for number, ending in enumerate(["Answer:", "Answer: ", "Reply with a letter:"]):
        upload_counts(client, {"a": (9 - number, 10), "b": (1, 10)}, prompt_template=start + ending)
    chips = re.findall(r"<dt>prompt template</dt><dd>(…[^<]*)</dd>", client.get("/leaderboard").text)
    assert [chip.rpartition(". ")[2] for chip in chips] == ["Answer:", "Answer:␣", "Reply with a letter:"]


def test_unknown_conditions_lead_to_the_form_and_back(client):
    few = upload_table(client, "model,benchmark,successes,n\na,few,9,10\nb,few,8,10")
    link = re.search(r'href="(/runs/edit[^"]*)"', client.get("/leaderboard?benchmark=few").text)[1]
    assert link.startswith(f"/runs/edit?run={few['a']}&amp;run={few['b']}&amp;next=%2Fleaderboard%3Fbenchmark%3Dfew")
    upload_table(client, "\n".join(["model,benchmark,successes,n", *(f"m{k},many,{k},99" for k in range(45))]))
    form = re.search(r'<form id="fill-1" method="post".*?</form>', client.get("/leaderboard?benchmark=many").text, re.S)
    assert form[0].count('name="run"') == 45 and 'name="next"' in form[0]


def test_groups_of_one_run_share_one_table_with_no_ranks_or_charts(client):
    rows = [f"m,quiz,{shots},100,{shots}" for shots in range(30)]
    stated = {key: value for key, value in STATED.items() if key != "shots"}
    upload_table(client, "\n".join(["model,benchmark,successes,n,shots", *rows]), **stated)
    page = client.get("/leaderboard").text
    assert (page.count("<table"), page.count('name="run"'), page.count('class="chart')) == (1, 30, 0)
    assert page.count("Differs from group 1 in: shots") == 29


def test_a_remembered_page_follows_the_data(client):
    upload_counts(client, {"first": (9, 10)})
    assert "newcomer" not in client.get("/leaderboard").text
    upload_counts(client, {"newcomer": (8, 10)})
    assert "newcomer" in client.get("/leaderboard").text


def test_an_unstated_protocol_is_flagged_only_beside_another_source(client):
    upload_table(client, "model,benchmark,successes,n,shots\na,quiz,9,10,0\nb,quiz,8,10,5")
    assert ["protocol_unstated" in codes(group) for group in board(client)["groups"]] == [False, False]
    upload_table(client, "model,benchmark,successes,n,shots\nc,quiz,7,10,0")
    assert ["protocol_unstated" in codes(group) for group in board(client)["groups"]] == [True, True, True]


def test_a_leader_is_not_said_to_be_separated_from_a_run_with_no_rank(client):
    upload_items(client, {"a": pass_fail(35, 40), "b": pass_fail(5, 40), "partial": pass_fail(9, 9)})
    assert "a leads, and is separated from every other run that has a rank." in text_of(client.get("/leaderboard"))


def test_groups_past_the_sixth_fold_away(client):
    rows = [f"{model},quiz,{shots},100,{shots}" for shots in range(9) for model in "ab"]
    upload_table(client, "\n".join(["model,benchmark,successes,n,shots", *rows]), harness="in-house")
    page = client.get("/leaderboard").text
    assert (page.count('class="chart'), page.count('class="folded-group"'), page.count('name="run"')) == (6, 3, 18)


def test_a_tie_is_not_told_as_a_lead(client):
    upload_counts(client, {"a": (90, 100), "b": (90, 100), "c": (10, 100)})
    assert "a ties for the best score, and cannot be separated from b." in text_of(client.get("/leaderboard"))


def test_runs_without_the_metric_are_counted_on_the_page_but_not_in_a_share(client):
    upload_counts(client, {"a": (90, 100), "b": (80, 100)}, metric="acc")
    upload_counts(client, {"c": (70, 100)}, metric="exact_match")
    assert "1 more run has no acc score" in text_of(client.get("/leaderboard"))
    assert "more run" not in text_of(client.get(share(client, "/leaderboard")))


def test_a_source_of_several_files_is_not_named_after_one(client):
    post_files(client, {f"{model}.csv": f"model,benchmark,successes,n\n{model},quiz,9,10" for model in "ba"})
    assert [group["source"] for group in board(client)["groups"]] == ["a.csv (+1)"]
