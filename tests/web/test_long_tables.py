"""Long tables are shown a page at a time, and work that grows with the square of the runs has a limit."""

import re
import tracemalloc

import pytest

from app.domain import limits
from tests.boards import board, pass_fail, ranks_of, text_of
from tests.judging import upload_votes, votes_table
from tests.sharing import links_beyond, share
from tests.suites import make_suite
from tests.uploads import STATED, get_json, upload_counts, upload_items, upload_table

# The best first.
MODELS = [f"model-{number:03d}" for number in range(210)]


def models_on(client, address):
    """In the page's first table."""
    table = client.get(address).text.partition("<tbody")[2].partition("</table>")[0]
    return list(dict.fromkeys(re.findall(r"model-\d+", table)))


@pytest.fixture(scope="module")
def many(module_client):
    upload_counts(module_client, {model: (9000 - 30 * place, 10_000) for place, model in enumerate(MODELS)})
    return module_client


@pytest.mark.parametrize(
    ("page", "shown"),
    [("", MODELS[:200]), ("2", MODELS[200:]), ("99", MODELS[200:]), ("all", MODELS), ("-1", MODELS[:200])],
)
def test_a_leaderboard_and_its_share_have_pages(many, page, shown):
    assert models_on(many, f"/leaderboard?benchmark=quiz&page={page}") == shown
    assert models_on(many, f"{share(many, '/leaderboard?benchmark=quiz')}?page={page}") == shown


def test_only_the_web_page_is_cut(many):
    address = "/leaderboard?benchmark=quiz&page=2"
    assert "Rows 201–210 of 210" in text_of(many.get(address))
    assert len(board(many, benchmark="quiz", page=2)["groups"][0]["rows"]) == 210
    assert many.get("/api/v1/export", params={"path": address, "format": "csv"}).text.count("model-") == 210
    link = share(many, address)
    assert models_on(many, f"{link}.html") == MODELS
    assert "10 more are listed in the download" in text_of(many.get(link))
    assert "more are listed" not in text_of(many.get(f"{link}.html"))
    assert links_beyond(many, link) == []


def test_a_suite_and_votes_have_pages(many):
    assert models_on(many, f"{make_suite(many, {'quiz': 1})}?page=2") == MODELS[200:]
    upload_votes(many, votes_table({(MODELS[0], model): (2, 0, 1) for model in MODELS[1:]}))
    assert len(models_on(many, "/votes?benchmark=arena&page=2")) == 10


def test_too_many_runs_to_rank_are_refused_with_the_remedy(client, monkeypatch):
    monkeypatch.setattr(limits, "RANKED_RUNS", 2)
    upload_counts(client, {"a": (7, 10), "b": (5, 10)}, **{"tag.team": "x"})
    upload_counts(client, {"c": (3, 10)})
    for page in ("/leaderboard", "/leaderboard/matrix", "/leaderboard/quality", make_suite(client, {"quiz": 1})):
        refused = client.get(f"/api/v1{page}")
        assert refused.status_code == 422
        assert "3 runs of quiz" in refused.text
        assert "at most 2 can be ranked" in refused.text
        assert client.get(f"{page}?tag=team:x").status_code == 200


def test_a_suite_of_too_many_runs_is_refused(client, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_RUNS", 3)
    for benchmark in ("quiz", "exam"):
        upload_counts(client, {"a": (7, 10), "b": (5, 10)}, benchmark)
    assert "draws on 4 runs, and can show at most 3" in client.get(make_suite(client, {"quiz": 1, "exam": 1})).text


def upload_own_items(client, runs, items, benchmark="quiz"):
    rows = (f"m{run},{run}-{item},{int(item % runs <= run)}" for run in range(runs) for item in range(items))
    upload_table(client, "\n".join(["model,item_id,score", *rows]), benchmark=benchmark, **STATED)


def test_runs_with_their_own_items_take_memory_in_proportion_to_those(client):
    def peak(runs):
        upload_own_items(client, runs, 200, f"of {runs}")
        tracemalloc.start()
        for page in ("/leaderboard", "/leaderboard/quality"):
            get_json(client, f"/api/v1{page}", benchmark=f"of {runs}")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    # The first also loads modules.
    _first, few, fourfold = map(peak, (6, 25, 100))
    assert fourfold < 6 * few


def test_runs_that_share_items_are_still_paired_among_many_that_do_not(client):
    # 12 gains and no loss separate the two, item by item. Unpaired, 62 against 50 of 100 would not.
    upload_items(client, {"base": pass_fail(50, 100), "new": pass_fail(62, 100)})
    upload_own_items(client, 10, 100)
    [group] = board(client)["groups"]
    matrix = get_json(client, "/api/v1/leaderboard/matrix")
    models = list(ranks_of(group))
    new = matrix["rows"][models.index("new")]
    # McNemar's z is 12/√12.
    assert new["p_values"][models.index("base")] == pytest.approx(0.000532006, rel=1e-5)
    # 62 against 90 of 100, by the N − 1 chi-squared test: z = 0.28/√(0.76 · 0.24 · 200/199 · 2/100).
    assert new["p_values"][models.index("m8")] == pytest.approx(3.7596e-6, rel=1e-3)
