"""Undo an upload, and delete runs for good."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from ...domain.errors import InputError
from ...domain.runs import Run
from ...domain.uploads import Outcome, Upload
from ...store.database import Transaction
from ...store.deleting import delete_run
from ...store.grades import remove_uploaded_grades
from ...store.renames import all_renames, forget_rename
from ...store.runs import require_runs, runs_with
from ...store.uploads import get_upload, outcomes_of, update_upload
from ..records.effective_run import effective_run
from ..saving.matching import with_records
from ..saving.superseding import versions_in_use
from ..votes.correcting import archive_upload
from .editor import editors_of, end_supersession, save_edits
from .runs import Changed, archive_runs


def undo_upload(tx: Transaction, upload_id: str, by: str | None) -> Changed:
    """Archive what it brought into use, bring back what it replaced, and withdraw what it stated of other runs."""
    upload = get_upload(tx, upload_id)
    if upload.undone_at:
        return Changed(changed=[])
    outcomes = outcomes_of(tx, upload.id)
    added = [run_id for run_id, outcome in outcomes.items() if outcome in (Outcome.ADD, Outcome.RESTORE)]
    changed = archive_runs(tx, added, True, by).changed
    replaced = [run_id for run_id, outcome in outcomes.items() if outcome is Outcome.REPLACED]
    # A later correction may have taken the place since.
    taken = {each.run.id for each in versions_in_use(tx, with_records(tx, require_runs(tx, replaced)))}
    changed += archive_runs(tx, [run_id for run_id in replaced if run_id not in taken], False, by).changed
    met = [run_id for run_id, outcome in outcomes.items() if outcome not in (Outcome.ADD, Outcome.REPLACED)]
    changed += [run_id for run_id in _withdraw_options(tx, met, upload, by) if run_id not in added]
    remove_uploaded_grades(tx, upload.id)
    archive_upload(tx, upload.id)
    update_upload(tx, upload.model_copy(update={"undone_at": datetime.now(UTC), "undone_by": by}))
    return Changed(changed=changed)


def _withdraw_options(tx: Transaction, run_ids: Sequence[str], upload: Upload, by: str | None) -> list[str]:
    editors = editors_of(tx, require_runs(tx, run_ids), by)
    for editor in editors:
        without = editor.record.without_options_of(upload)
        # A run that was read again may not stand without them, as when they name it.
        with suppress(InputError):
            if without != editor.record and effective_run(without):
                editor.update(statements=without.statements)
    return [run.id for run in save_edits(tx, editors)]


def delete_for_good(tx: Transaction, run: Run) -> None:
    """The caller has seen to the shares that hold it."""
    delete_run(tx, run)
    end_supersession(tx, [run])
    for (field, name), new_name in all_renames(tx).items():
        if new_name == getattr(run, field) and not runs_with(tx, field, [new_name]):
            forget_rename(tx, field, name)
