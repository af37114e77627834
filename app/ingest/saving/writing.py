"""Carry out an import's plan, in the caller's transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...domain.notices import Notice
from ...domain.notices.importing import (
    ALREADY_STORED,
    FILE_SKIPPED,
    RUNS_COMPLETED,
    RUNS_READ_AGAIN,
    RUNS_REPLACED,
    RUNS_RESTATED,
    RUNS_RESTORED,
)
from ...domain.notices.judging import GRADES_STORED
from ...domain.notices.voting import VOTES_STORED
from ...domain.runs import Run, RunData
from ...domain.statements import RunRecord
from ...domain.uploads import Outcome, Upload, UploadedVotes
from ...store.database import Transaction
from ...store.edits import add_edits
from ...store.runs import add_runs, get_runs, update_runs
from ...store.scores import add_scores, remove_scores, remove_unused_item_sets
from ...store.texts import add_texts, remove_texts
from ...store.uploads import add_upload
from ..corrections.editor import editors_of, save_edits
from ..corrections.runs import archive_runs
from ..grading import store_grades
from ..records.identity import results_digest
from ..records.options import Delivery
from ..votes.saving import save_votes
from .steps import Plan

FILES_NAMED = 5
_COUNTED = {
    Outcome.KEEP: ALREADY_STORED,
    Outcome.RESTORE: RUNS_RESTORED,
    Outcome.COMPLETE: RUNS_COMPLETED,
    Outcome.REREAD: RUNS_READ_AGAIN,
    Outcome.RESTATE: RUNS_RESTATED,
    Outcome.REPLACED: RUNS_REPLACED,
}


@dataclass(frozen=True)
class Saved:
    upload: str
    runs: list[Run]
    # On the files and the options, and then on how many runs were stored already.
    notices: list[Notice]
    outcomes: list[Notice]
    changed: bool
    added: int
    votes: list[UploadedVotes]

    @property
    def answer(self) -> tuple[str, list[str], list[Notice]]:
        """The upload, its runs' ids and every notice."""
        return self.upload, [run.id for run in self.runs], self.notices + self.outcomes


def save(tx: Transaction, planned: Plan, notices: list[Notice], delivery: Delivery) -> Saved:
    steps = planned.steps
    changed = [
        step for step in steps if step.before and (step.record, step.run) != (step.before.record, step.before.run)
    ]
    rescored = [
        step for step in steps if step.before and step.before.run.item_set and (step.items or not step.run.item_set)
    ]
    add_runs(tx, [(step.run, step.record, step.arrived.identity) for step in steps if step.outcome is Outcome.ADD])
    update_runs(tx, [(step.run, step.record, results_digest(step.record)) for step in changed])
    add_edits(tx, [(step.run.id, edit) for step in changed for edit in step.edits])
    remove_scores(tx, [step.run.id for step in rescored])
    remove_texts(tx, [step.run.id for step in rescored])
    as_read = [RunData(step.run, items.items, items.scores, items.texts) for step in steps if (items := step.items)]
    add_scores(tx, as_read)
    for data in as_read:
        add_texts(tx, data)
    remove_unused_item_sets(tx, {step.before.run.item_set for step in rescored if step.before})
    graded = sum(
        store_grades(tx, step.run, metric, by_rater, step.arrived.items.grades_are_random, delivery.id)
        for step in steps
        if step.arrived.items
        for metric, by_rater in step.arrived.grades_for(step.run)
    )

    _note_versions(tx, [step.record for step in steps if step.outcome is Outcome.ADD and step.record.versions])
    replaced = [step.corrects.run.id for step in steps if step.corrects and planned.replaces]
    archive_runs(tx, replaced, archived=True, by=delivery.by)
    outcomes = {step.run.id: step.outcome for step in steps} | dict.fromkeys(replaced, Outcome.REPLACED)
    save_votes(tx, planned.votes)
    votes = planned.votes.by_benchmark
    sources = [
        *(file for step in steps for file in step.arrived.run.files),
        *(step.batch.file for step in planned.votes.steps),
    ]
    files = list(dict.fromkeys(file.name for file in sources))
    upload = Upload(
        id=delivery.id,
        created_at=delivery.at,
        created_by=delivery.by,
        files=files[:FILES_NAMED],
        file_count=len(files),
        grades=graded,
        votes=votes,
        files_skipped=sum(notice.code == FILE_SKIPPED.code for notice in notices),
    )
    add_upload(tx, upload, outcomes)
    counts = Counter(outcomes.values())
    return Saved(
        upload=delivery.id,
        runs=[step.run for step in steps],
        notices=notices + planned.notices,
        outcomes=[kind(count=counts[outcome]) for outcome, kind in _COUNTED.items() if counts[outcome]]
        + [GRADES_STORED(count=graded)] * bool(graded)
        + [VOTES_STORED(**dict(each)) for each in votes],
        changed=bool(graded or planned.votes.changes_anything or set(counts) - {Outcome.KEEP}),
        added=counts[Outcome.ADD],
        votes=votes,
    )


def _note_versions(tx: Transaction, corrections: Sequence[RunRecord]) -> None:
    """Each earlier version learns of its correction, in case it is ever sent again."""
    newest = {run_id: record.id for record in corrections for run_id in record.versions}
    editors = editors_of(tx, list(get_runs(tx, newest).values()), None)
    for each in editors:
        each.update(versions=[*each.record.versions, newest[each.record.id]])
    save_edits(tx, editors)
