"""What earlier releases stored opens in this one, and gives the answers that it gave then."""

import json
import re
import shutil
from contextlib import closing
from dataclasses import replace
from html import unescape
from math import isclose
from pathlib import Path

import pytest
from pydantic import create_model

from app.domain.shares import FORMAT_VERSION
from app.sharing.verifying import verify_evidence
from app.store.backups import restore_backup
from app.store.database import Database
from app.views.kinds import VIEW_KINDS
from tests.accounts import sign_in, site
from tests.store.write_release import ANSWERS, BACKUP, DATABASE
from tests.uploads import get_json

pytestmark = pytest.mark.both_databases

RELEASES = sorted(path.parent for path in (Path(__file__).parents[1] / "data/releases").glob(f"*/{ANSWERS}"))
# A number that is computed anew may differ in its last digits on another processor. A share's may not.
ROUNDING = 1e-9
# Live answers that were wrong then.
CORRECTED_SINCE = {"1.0": [".detectable_difference was"]}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def opened(release, tmp_path):
    with site(f"sqlite:///{shutil.copy(release / DATABASE, tmp_path)}") as client:
        yield client


def answers_of(release):
    return json.loads((release / ANSWERS).read_text(encoding="utf-8"))


def shares_of(release):
    """Each link, with its JSON."""
    answers = answers_of(release).items()
    return {address.removesuffix(".json"): each for address, each in answers if re.fullmatch(r"/s/\w+\.json", address)}


def changes(then, now, place=""):
    """Whatever has changed or gone. An added field is neither."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from changes(value, now[key], f"{place}.{key}") if key in now else [f"{place}.{key} is missing"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{place}[{index}]")
    elif ".report." in place and isinstance(then, str):
        # A comparison's paragraph may gain sentences.
        yield from (f"{place} lacks {each!r}" for each in re.split(r"(?<=\.)\s+", then) if each not in now)
    elif type(then) is not type(now) or not (
        isclose(then, now, rel_tol=ROUNDING, abs_tol=ROUNDING**2) if isinstance(then, float) else then == now
    ):
        yield f"{place} was {then!r} and is {now!r}"


def assert_shares_open(client, release):
    for link, then in shares_of(release).items():
        assert get_json(client, f"{link}.json") == then
        page = client.get(link)
        assert page.status_code == 200, page.text
        assert then["share"]["evidence_sha256"] in page.text
        assert all(run["model"] in unescape(page.text) for run in then["share"]["runs"])


def assert_as_it_was(client, release):
    assert_shares_open(client, release)
    assert client.get("/api/v1/runs").status_code == 401
    assert sign_in(client, "admin").status_code == 303
    answers = answers_of(release)
    changed = changes(answers, {address: client.get(address).json() for address in answers})
    corrected = CORRECTED_SINCE.get(release.name, ())
    assert [each for each in changed if not any(place in each for place in corrected)] == []


def test_an_earlier_database_gives_the_same_answers(opened, release):
    assert_as_it_was(opened, release)
    for link in shares_of(release):
        assert verify_evidence(opened.get(f"{link}/evidence.json").content).faults == []


def test_an_earlier_backup_gives_the_same_answers(blank_database_url, release):
    with closing(Database(blank_database_url)) as database:
        restore_backup(database, release / BACKUP)
    with site(blank_database_url) as client:
        assert_as_it_was(client, release)


def test_links_of_release_1_0_that_hold_more_than_their_pages_are_marked(tmp_path):
    with site(f"sqlite:///{shutil.copy(RELEASES[0] / DATABASE, tmp_path)}") as client:
        sign_in(client, "admin")
        marks = {share["kind"]: share["holds_more"] for share in get_json(client, "/api/v1/shares")["shares"]}
        assert (marks["leaderboard"], marks["comparison"]) == ([], [])
        assert (marks["matrix"], marks["model"]) == (["labels"], ["labels", "models"])
        assert "the names and runs of other models" in client.get("/shares").text


def test_a_share_opens_after_its_view_gains_a_field(opened, release, monkeypatch):
    grown = [
        replace(kind, view=create_model("Grown", __base__=kind.view, added=(int | None, None))) for kind in VIEW_KINDS
    ]
    monkeypatch.setattr("app.views.kinds.VIEW_KINDS", grown)
    assert_shares_open(opened, release)


def test_a_share_in_a_later_format_is_refused_rather_than_misread(opened, release, monkeypatch):
    link, then = next(iter(shares_of(release).items()))
    monkeypatch.setattr("app.store.shares.FORMAT_VERSION", then["share"]["format"] - 1)
    for address in (link, f"{link}.json", f"{link}.csv"):
        refused = opened.get(address)
        assert (refused.status_code, "newer release" in refused.text) == (422, True)


def test_every_kind_of_share_is_kept_in_the_current_format():
    shared = [each["share"] for release in RELEASES for each in shares_of(release).values()]
    assert {each["kind"] for each in shared if each["format"] == FORMAT_VERSION} == {kind.name for kind in VIEW_KINDS}


def test_only_an_added_field_is_no_change():
    then = {"n": 20, "rows": [{"low": 0.25}], "rank": None}
    assert list(changes(then, then | {"rows": [{"low": 0.25, "added": 1}]})) == []
    assert list(changes(then, {"n": 21, "rows": [{"low": 0.250001}]})) == [
        ".n was 20 and is 21",
        ".rows[0].low was 0.25 and is 0.250001",
        ".rank is missing",
    ]
    assert list(changes("It is 1.5. Both. ", "It is 1.5. New. Neither.", ".report.text")) == [
        ".report.text lacks 'Both.'"
    ]
    assert list(changes([1], [1, 2])) == [" was [1] and is [1, 2]"]
