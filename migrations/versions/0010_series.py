"""Each run's series and step. A stored run gets them when it is corrected or read again."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("runs", sa.Column("series", sa.Text))
    op.add_column("runs", sa.Column("step", sa.Double))
    op.create_index(
        "ix_runs_archived_series_model_step_measured_at", "runs", ["archived", "series", "model", "step", "measured_at"]
    )
