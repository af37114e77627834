"""Runs, their scores, texts and edits, and saved waivers."""

from secrets import token_hex

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    state = op.create_table(
        "state",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("revision", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_state"),
    )
    op.bulk_insert(state, [{"id": 1, "revision": token_hex(16)}])
    op.create_table(
        "runs",
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("benchmark", sa.Text, nullable=False),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.Column("searchable", sa.Text, nullable=False),
        sa.Column("profile", sa.String(16), nullable=False),
        sa.Column("harness_run_id", sa.Text),
        sa.Column("whole_digest", sa.String(64), nullable=False),
        sa.Column("report_digest", sa.String(64)),
        sa.Column("content_digest", sa.String(64), nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_runs"),
        sa.UniqueConstraint("id", name="uq_runs_id"),
        sa.UniqueConstraint("whole_digest", name="uq_runs_whole_digest"),
    )
    for column in ("model", "harness_run_id", "report_digest", "content_digest"):
        op.create_index(f"ix_runs_{column}", "runs", [column])
    op.create_index("ix_runs_archived_benchmark_profile", "runs", ["archived", "benchmark", "profile"])
    op.create_table(
        "item_sets",
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_item_sets"),
    )
    op.create_table(
        "scores",
        _run_id("scores"),
        sa.Column("metric", sa.Text, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "metric", name="pk_scores"),
    )
    op.create_table(
        "texts",
        _run_id("texts"),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("item_ids", sa.LargeBinary, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "number", name="pk_texts"),
    )
    op.create_table(
        "edits",
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        _run_id("edits"),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_edits"),
    )
    op.create_index("ix_edits_run_id", "edits", ["run_id"])
    op.create_table(
        "waivers",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("benchmark", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_waivers"),
    )
    op.create_index("ix_waivers_benchmark", "waivers", ["benchmark"])


def _run_id(table: str) -> sa.Column[str]:
    return sa.Column("run_id", sa.String(32), sa.ForeignKey("runs.id", name=f"fk_{table}_run_id"), nullable=False)
