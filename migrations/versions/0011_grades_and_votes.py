"""Human grades of runs' items, and pairwise votes."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "grades",
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("run_id", sa.String(32), nullable=False),
        sa.Column("metric", sa.Text, nullable=False),
        sa.Column("item_id", sa.Text, nullable=False),
        sa.Column("rater", sa.Text, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("random", sa.Boolean, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("upload_id", sa.String(32)),
        sa.PrimaryKeyConstraint("number", name="pk_grades"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name="fk_grades_run_id"),
    )
    op.create_index("ix_grades_run_id_metric", "grades", ["run_id", "metric"])
    op.create_index("ix_grades_upload_id", "grades", ["upload_id"])
    op.create_table(
        "vote_batches",
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_vote_batches"),
        sa.UniqueConstraint("id", name="uq_vote_batches_id"),
    )
