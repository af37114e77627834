"""Remove every row of a run."""

from sqlalchemy import delete, exists, select

from ..domain.runs import Run
from .database import Transaction
from .edits import edits
from .grades import grades
from .run_tables import delete_for_runs, run_files, run_tags, runs, upload_runs, uploads
from .scores import remove_unused_item_sets, scores
from .texts import texts
from .votes import all_batches


def delete_run(tx: Transaction, run: Run) -> None:
    if tx.connection.dialect.name == "sqlite":
        # Otherwise the bytes stay in the file's free pages.
        tx.connection.exec_driver_sql("PRAGMA secure_delete = ON")
    its_uploads = (
        tx.connection.execute(select(upload_runs.c.upload_id).where(upload_runs.c.run_id == run.id)).scalars().all()
    )
    for table in (scores, grades, texts, edits, run_files, run_tags, upload_runs):
        delete_for_runs(tx, table, [run.id])
    tx.connection.execute(delete(runs).where(runs.c.id == run.id))
    remove_unused_item_sets(tx, [run.item_set])
    # An upload names its files, so one with no run left goes too.
    is_empty = ~exists().where(upload_runs.c.upload_id == uploads.c.id)
    without_votes = set(its_uploads) - {batch.upload for batch in all_batches(tx)}
    tx.connection.execute(delete(uploads).where(uploads.c.id.in_(without_votes), is_empty))
