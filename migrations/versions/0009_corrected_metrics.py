"""Take back the guessed ranges and binomial intervals that release 1.0 gave. What a person edited stays."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from app.domain.items import ItemScores
from app.store.packing import unpack_scores
from app.store.release_1_0 import correct_metric, may_have_guessed_range

revision = "0009"
down_revision = "0008"

RUNS_PER_BATCH = 1000

runs = sa.table("runs", *map(sa.column, ("number", "id", "document", "record")))
scores = sa.table("scores", sa.column("run_id"), sa.column("metric"), sa.column("packed", sa.LargeBinary))
edits = sa.table("edits", sa.column("run_id"), sa.column("document"))


def upgrade() -> None:
    connection, last = op.get_bind(), 0
    page = sa.select(runs.c.number, runs.c.document).where(runs.c.record.is_(None)).order_by(runs.c.number)
    while rows := connection.execute(page.where(runs.c.number > last).limit(RUNS_PER_BATCH)).all():
        last = rows[-1].number
        for run in (json.loads(row.document) for row in rows):
            changes = [correct_metric(metric, run["benchmark"], _scores(run, metric)) for metric in run["metrics"]]
            if any(changes) and not _has_edited_meaning(run):
                connection.execute(sa.update(runs).where(runs.c.id == run["id"]).values(document=json.dumps(run)))


def _scores(run: dict[str, Any], metric: dict[str, Any]) -> ItemScores | None:
    if not may_have_guessed_range(metric):
        return None
    query = sa.select(scores.c.packed).where(scores.c.run_id == run["id"], scores.c.metric == metric["name"])
    return unpack_scores(op.get_bind().execute(query).scalar_one())


def _has_edited_meaning(run: dict[str, Any]) -> bool:
    history = op.get_bind().execute(sa.select(edits.c.document).where(edits.c.run_id == run["id"])).scalars()
    return any(json.loads(edit)["field"] in ("range", "kind") for edit in history)
