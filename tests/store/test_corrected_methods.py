"""Shares of release 1.0 whose methods have been corrected since. That release itself wrote them, and their numbers."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from app.domain.errors import InputError
from app.domain.method_changes import MethodChange
from app.sharing.verifying import verify_evidence
from app.store.backups import restore_backup
from app.store.database import Database
from tests.clients import client_on
from tests.comparing import visible
from tests.hard_cases import SHARED
from tests.sharing import change_run
from tests.uploads import codes, get_json

BACKUP = Path(__file__).parents[1] / "data/releases/1.0-hard.zip"
# By title: the correction that must be named, and words of today's finding.
CORRECTED = {
    "errors": (MethodChange.ERRORS, "Provisional: next is better"),
    "errors on a board": (MethodChange.ERRORS, "Provisional: next leads"),
    "subjects": (MethodChange.SUBJECTS, "cannot be told apart"),
    "guessed range": (MethodChange.GUESSED_RANGE, "next is worse than old"),
    "unknown range": (MethodChange.UNKNOWN_RANGE, "next is better than old"),
    "paired": (MethodChange.PAIRED, "next is better than old"),
    "not a share": (MethodChange.NOT_A_SHARE, "No ranking"),
    "mix": (MethodChange.MIX, "cannot be told apart"),
    "leader": (MethodChange.LEADER, "old leads, and is separated"),
    "counts": (MethodChange.COUNTS, "cannot be told apart"),
    "dataset case": (MethodChange.DATASET_CASE, "next leads"),
    "shared questions": (MethodChange.SHARED_QUESTIONS, "cannot be told apart"),
}


def restored(url):
    with closing(Database(url)) as database:
        restore_backup(database, BACKUP)
    return client_on(url)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with restored(f"sqlite:///{tmp_path_factory.mktemp('hard')}/restored.db") as client:
        yield client


def link_of(client, title):
    return next(
        f"/s/{each['token']}" for each in get_json(client, "/api/v1/shares")["shares"] if each["title"] == title
    )


def run_on(client, benchmark):
    return get_json(client, f"/api/v1/runs/{get_json(client, '/api/v1/runs', benchmark=benchmark)['runs'][0]['id']}")


def test_every_share_has_its_case():
    assert {*CORRECTED, "unchanged"} == set(SHARED)


@pytest.mark.parametrize("title", CORRECTED)
def test_it_keeps_its_numbers_and_verifies_and_says_what_was_corrected(client, title):
    (change, finding), link = CORRECTED[title], link_of(client, title)
    evidence = client.get(f"{link}/evidence.json").content
    shared = get_json(client, f"{link}.json")
    assert {key: value for key, value in shared.items() if key != "share"} == json.loads(evidence)["view"]
    verified = verify_evidence(evidence)
    assert verified.faults == []
    assert change in verified.corrections.changes and finding in verified.corrections.now.summary
    for page in (link, f"{link}.html"):
        assert change.sentence in visible(client.get(page).text)
    assert finding in get_json(client, f"{link}/updates.json")["method_corrections"][-1]


def test_a_share_that_no_correction_touches_says_nothing_of_them(client):
    link = link_of(client, "unchanged")
    verified = verify_evidence(client.get(f"{link}/evidence.json").content)
    assert (verified.faults, verified.corrections) == ([], None)
    assert "corrected since" not in client.get(link).text


def test_an_altered_number_is_still_found_under_the_old_methods(client):
    evidence = get_json(client, f"{link_of(client, 'subjects')}/evidence.json")
    evidence["view"]["difference"]["low"] += 0.001
    assert any("difference.low" in fault for fault in verify_evidence(json.dumps(evidence).encode()).faults)


@pytest.mark.both_databases
def test_the_stored_runs_lose_their_guessed_range_and_their_binomial_interval(blank_database_url):
    with restored(blank_database_url) as client:
        spend, screening = run_on(client, "spend"), run_on(client, "screening")
        assert (spend["units"]["score"]["bounds"], "range_unknown" in codes(spend)) == (None, True)
        assert screening["metrics"]["balanced_accuracy"]["low"] is None
        change_run(client, spend["id"], note="Corrected, and derived again.")
        assert run_on(client, "spend")["metrics"] == spend["metrics"]


def test_a_link_opens_even_if_its_page_can_no_longer_be_computed(sqlite_url, monkeypatch):
    def refuse(_evidence):
        raise InputError("No longer accepted.")

    monkeypatch.setattr("app.sharing.corrections.recomputed", refuse)
    with restored(sqlite_url) as client:
        assert "next is better than old" in client.get(link_of(client, "subjects")).text
