"""A cached page is never stale, whichever process writes, and is not loaded again for a write elsewhere."""

from collections import Counter
from contextlib import closing

import pytest

from app.store.backups import restore_backup, write_backup
from app.store.database import Database
from app.store.transaction import Caches
from app.views.inputs import Inputs
from tests.boards import pass_fail
from tests.clients import client_on
from tests.judging import JUDGED, grade, upload_votes, votes_table
from tests.series import log_series
from tests.sharing import change_run, share
from tests.suites import archive, make_suite
from tests.uploads import get_json, post_files, upload_items

SCORES = {"old": pass_fail(20, 40), "next": pass_fail(30, 40), "third": pass_fail(9, 40)}


class Lab:
    def __init__(self, client):
        self.quiz, self.exam = (upload_items(client, SCORES, name, **JUDGED) for name in ("quiz", "exam"))
        self.zero_shot = upload_items(client, {"old": pass_fail(5, 40)}, "quiz", shots=3, **JUDGED)["old"]
        self.points = log_series(client, [10, 20, 30], of=40, benchmark="drill")
        upload_votes(client, votes_table({("old", "next"): (9, 1, 3)}))
        client.put("/api/v1/baselines/main", json={"side": "old"}).raise_for_status()
        self.suite = make_suite(client, {"quiz": 1, "exam": 2})
        self.link = share(client, self.suite)
        self.pages = [
            "/leaderboard?benchmark=quiz",
            "/leaderboard?benchmark=quiz&corrected=true",
            "/leaderboard?benchmark=quiz&tag=team:a",
            "/leaderboard/quality?benchmark=exam",
            "/leaderboard/sensitivity?benchmark=quiz",
            "/model?name=old",
            "/report?base=baseline:main&new=next",
            "/table?model=old&model=next",
            "/series?name=run",
            "/votes?benchmark=arena",
            f"/compare?base={self.exam['old']}&new={self.exam['next']}",
            self.suite,
        ]


def _writes(client, lab):
    """Each changes at least one of the pages."""
    yield upload_items(client, {"fourth": pass_fail(1, 40)}, "quiz", **JUDGED)
    yield change_run(client, lab.quiz["old"], tags={"team": "a"})
    yield grade(client, lab.quiz["next"], pass_fail(24, 40))
    # Another model's larger run makes these partial.
    larger = upload_items(client, {"fifth": pass_fail(50, 80)}, "exam", **JUDGED)["fifth"]
    yield larger
    yield client.post(f"/api/v1/uploads/{get_json(client, f'/api/v1/runs/{larger}')['upload']}/undo").raise_for_status()
    waiver = {"benchmark": "quiz", "key": "shots", "values": [0, 3], "reason": "Synthetic"}
    saved = client.post("/api/v1/waivers", json=waiver).raise_for_status()
    yield saved
    yield client.delete(f"/api/v1/waivers/{saved.json()['id']}").raise_for_status()
    # Runs leave a model, a benchmark and a series.
    yield change_run(client, lab.zero_shot, model="older")
    yield change_run(client, lab.exam["third"], benchmark="other")
    yield change_run(client, lab.points[0], series="another")
    yield log_series(client, [35], first=9, of=40, benchmark="new drill")
    yield client.put("/api/v1/baselines/main", json={"side": "third"}).raise_for_status()
    parts = [{"benchmark": "quiz", "weight": 1}]
    yield client.put(f"/api/v1{lab.suite}", json={"name": "Finals", "parts": parts}).raise_for_status()
    yield upload_votes(client, votes_table({("old", "third"): (2, 0, 7)}), "more.csv")
    yield archive(client, lab.quiz["third"])
    yield client.delete(f"/api/v1/runs/{lab.points[1]}").raise_for_status()
    yield client.post(
        "/api/v1/names/merge", json={"field": "model", "names": ["next"], "into": "nova"}
    ).raise_for_status()


def test_after_each_kind_of_write_another_process_shows_what_an_empty_cache_would(client, database_url):
    lab = Lab(client)
    addresses = [*(f"/api/v1{page}" for page in lab.pages), "/api/v1/benchmarks", f"{lab.link}/updates.json"]
    addresses += [lab.pages[0], lab.link]

    def seen_by(reader):
        return {address: reader.get(address).text for address in addresses}

    with client_on(database_url) as other:
        before = seen_by(other)
        for _write in _writes(client, lab):
            client.app.state.database.caches = Caches()
            now = seen_by(other)
            assert now == seen_by(client)
            assert now != before
            before = now


@pytest.mark.both_databases
def test_a_write_elsewhere_makes_no_page_load_its_inputs_again(client, monkeypatch):
    lab, loads = Lab(client), Counter()
    fingerprint = Inputs.fingerprint.fget

    def counted(inputs):
        loads[type(inputs.context).__name__] += 1
        return fingerprint(inputs)

    for page in lab.pages:
        client.get(page)
    monkeypatch.setattr(Inputs, "fingerprint", property(counted))
    stranger = upload_items(client, {"stranger": pass_fail(3, 40)}, "elsewhere", **JUDGED)["stranger"]
    change_run(client, stranger, tags={"team": "a"})
    grade(client, stranger, pass_fail(3, 40))
    log_series(client, [5], series="another", model="other net", benchmark="elsewhere")
    share(client, "/leaderboard?benchmark=elsewhere")
    loads.clear()
    for page in lab.pages:
        client.get(page)
    assert loads == {}

    upload_items(client, {"stranger": pass_fail(3, 40)}, "drill")
    for page in lab.pages:
        client.get(page)
    assert loads == {"SeriesContext": 1}


@pytest.mark.both_databases
def test_a_running_server_shows_a_backup_that_is_restored_under_it(client, tmp_path):
    with client_on(f"sqlite:///{tmp_path / 'source.db'}") as source:
        post_files(source, {"scores.csv": "model,benchmark,successes,n\na,quiz,7,10"})
        write_backup(source.app.state.database, tmp_path / "backup.zip")
    assert get_json(client, "/api/v1/benchmarks")["benchmarks"] == []
    with closing(Database(client.app.state.settings.database_url)) as database:
        restore_backup(database, tmp_path / "backup.zip")
    assert [each["name"] for each in get_json(client, "/api/v1/benchmarks")["benchmarks"]] == ["quiz"]
