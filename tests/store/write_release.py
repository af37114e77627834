"""Write what this release stores, for later releases to open: `python -m tests.store.write_release FOLDER`.

Run it when a release changes the schema or a stored format, with a new folder in `tests/data/releases`. The folder of
a published release is never written again.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.store.backups import write_backup
from tests.accounts import add_accounts, sign_in, site
from tests.store.sample_data import store_sample_data

DATABASE, BACKUP, ANSWERS = "evalmargin.db", "backup.zip", "answers.json"
LISTS = (
    "runs",
    "runs?archived=true",
    "benchmarks",
    "waivers?benchmark=exam",
    "presets",
    "uploads",
    "names",
    "baselines",
    "series",
    "votes/files",
    "suites",
    "shares",
    "accounts",
)


def write_release(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        database = Path(scratch, DATABASE)
        with site(f"sqlite:///{database}") as client:
            add_accounts(client, "admin")
            sign_in(client, "admin")
            addresses = _addresses(store_sample_data(client))
            answers = {address: client.get(address).raise_for_status().json() for address in addresses}
            write_backup(client.app.state.database, folder / BACKUP)
        _copy_compactly(database, folder / DATABASE)
    lines = [f"{json.dumps(address)}: {json.dumps(answer, ensure_ascii=False)}" for address, answer in answers.items()]
    (folder / ANSWERS).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _copy_compactly(database, target):
    """Every table and index takes at least a page, so small pages halve the file."""
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA page_size = 512")
        connection.execute("VACUUM INTO ?", [str(target)])


def _addresses(stored):
    yield from (f"/api/v1/{name}" for name in LISTS)
    yield from (f"/api/v1/runs/{run_id}" for run_id in stored.run_ids[2:4])
    yield f"/api/v1/runs/{stored.run_ids[0]}/items"
    yield from (f"/api/v1/runs/{stored.run_ids[-2]}/{name}" for name in ("grades", "judge"))
    for page, link in stored.shared.items():
        yield from (f"/api/v1{page}", f"{link}.json", f"{link}/updates.json")


if __name__ == "__main__":
    write_release(Path(sys.argv[1]))
