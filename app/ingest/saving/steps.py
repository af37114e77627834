"""What saving would do with each of an import's runs. A preview shows these steps, and saving takes them."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from ...domain.errors import InputError
from ...domain.notices import Notice, ranked
from ...domain.notices.importing import SAME_SCORES, SUPERSEDES
from ...domain.runs import Edit, Run, RunData
from ...domain.statements import RunRecord, Statement, Topic
from ...domain.uploads import Outcome, Upload
from ...settings import VERSION
from ...store.database import Transaction
from ...store.runs import get_runs, runs_by_digest
from ...store.uploads import get_upload
from ..prepare import Prepared
from ..records.effective_run import effective_run
from ..records.history import edits_between
from ..records.incoming import Incoming, run_data
from ..records.options import Delivery
from ..records.readings import ReadItems
from ..votes.saving import VotePlan, plan_votes
from .matching import NAME_KEYS, StoredRun, has_name, matches, with_records
from .returning import returning
from .superseding import lineage, versions_in_use
from .updating import carried_over, derived, updated, with_options

# What a history calls the release that kept no readings.
FIRST_RELEASE = "1.0.0"


@dataclass(frozen=True, eq=False)
class Step:
    """`record` and `run` are as they then stand in the store."""

    outcome: Outcome
    arrived: Incoming
    record: RunRecord
    run: Run
    # Per-item scores to store, in place of any that the run has.
    items: ReadItems | None = None
    before: StoredRun | None = None
    edits: list[Edit] = field(default_factory=list)
    # The run in use that this one corrects.
    corrects: StoredRun | None = None

    @property
    def data(self) -> RunData:
        return run_data(self.run, self.items)


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    notices: list[Notice]
    # Whether corrections take the place of the runs that they correct.
    replaces: bool
    votes: VotePlan


def plan(tx: Transaction, prepared: Prepared, delivery: Delivery, replaces: bool) -> Plan:
    returned = returning(tx, prepared.incoming)
    arriving = [each for each in prepared.incoming if each not in returned]
    matched = matches(tx, arriving)
    family = lineage(tx, arriving, matched)
    twins = runs_by_digest(tx, "content", {each.identity.content for each in arriving if each not in matched})
    # Another import may have completed or deleted such a run since the files were read.
    current = {
        each.run.id: each
        for each in with_records(tx, get_runs(tx, [each.run.id for each in prepared.completions]).values())
    }
    notices: list[Notice] = []
    steps = [_for_returned(each, stored, delivery, notices) for each, stored in returned.items()]
    rivals, undone = versions_in_use(tx, matched.values()), _undone_uploads(tx, matched.values())
    for each in arriving:
        if each in matched:
            stored, rival = matched[each], rivals.get(matched[each])
            start = _starting_record(stored, each, undone.get(stored), rival, replaces, notices)
            steps.append(replace(_for_stored(stored, start, each, delivery, notices), corrects=rival))
            continue
        record = each.record.changed(import_id=family.sources.get(each, each.record.import_id))
        if each.run.files and (twin := twins.get(each.identity.content)):
            record = record.changed(notices=[SAME_SCORES(model=twin.model, benchmark=twin.benchmark)])
        steps.append(_for_new(each, record, family.corrects.get(each), replaces, notices))
    steps += [
        _for_stored(current[each.run.id], current[each.run.id].record, each, delivery, notices)
        for each in prepared.completions
        if each.run.id in current
    ]
    by_run: dict[str, Step] = {}
    for step in sorted(steps, key=lambda each: each.arrived.number or math.inf):
        if step.run.id not in by_run or step.outcome is Outcome.COMPLETE:
            by_run[step.run.id] = step
    votes = plan_votes(tx, prepared.votes)
    return Plan(list(by_run.values()), ranked(notices + votes.notices), replaces, votes)


def _for_new(
    new: Incoming, record: RunRecord, corrects: StoredRun | None, replaces: bool, notices: list[Notice]
) -> Step:
    if corrects:
        record = record.changed(versions=[*corrects.record.versions, corrects.run.id])
    if corrects and replaces:
        statements = with_options(record.changed(statements=_inherited(new, corrects)), new, notices)
        record, run = derived(
            record.changed(statements=statements, same_as=corrects.record.same_as), corrects.run, notices
        )
        return Step(Outcome.ADD, new, record, run, new.items, corrects=corrects)
    if corrects:
        record = _superseding(record, new.run, corrects, notices)
    run = new.run if record == new.record else effective_run(record)
    return Step(Outcome.ADD, new, record, run, new.items, corrects=corrects)


def _for_returned(arrived: Incoming, stored: StoredRun, delivery: Delivery, notices: list[Notice]) -> Step:
    """Only the options that came with it can change the run."""
    record, run = stored.record, stored.run
    if arrived.record.statements:
        record, run = derived(record.changed(statements=with_options(record, arrived, notices)), run, notices)
    edits = edits_between(stored.run, run, delivery.by, delivery.at)
    return Step(Outcome.RESTATE if edits else Outcome.KEEP, arrived, record, run, None, stored, edits)


def _inherited(new: Incoming, corrects: StoredRun) -> list[Statement]:
    """The correction goes on as that run, except in a name that is itself corrected."""
    renamed = [(Topic.FIELD, key) for key in NAME_KEYS if not has_name(new, corrects, key)]
    return [each for each in carried_over(corrects.record, new.record.reading) if (each.topic, each.key) not in renamed]


def _superseding(record: RunRecord, run: Run, corrects: StoredRun, notices: list[Notice]) -> RunRecord:
    notices.append(SUPERSEDES(model=run.model, benchmark=run.benchmark, other=corrects.run.id))
    return record.changed(notices=[*(each for each in record.notices if each != notices[-1]), notices[-1]])


def _undone_uploads(tx: Transaction, stored: Collection[StoredRun]) -> dict[StoredRun, Upload]:
    """For each archived run, the upload that added it, if that was undone."""
    added_by = {each: each.record.upload for each in stored if each.run.archived and each.record.upload}
    uploads = {upload_id: get_upload(tx, upload_id) for upload_id in set(added_by.values())}
    return {each: uploads[upload_id] for each, upload_id in added_by.items() if uploads[upload_id].undone_at}


def _starting_record(
    stored: StoredRun,
    arrived: Incoming,
    undone: Upload | None,
    rival: StoredRun | None,
    replaces: bool,
    notices: list[Notice],
) -> RunRecord:
    """A wrong option is the usual reason to undo an upload, so it must not come back with the run."""
    record = stored.record.without_options_of(undone) if undone else stored.record
    if rival and replaces:
        statements = dict.fromkeys([*_inherited(arrived, rival), *record.statements])
        return record.changed(statements=sorted(statements, key=lambda each: each.at))
    return _superseding(record, stored.run, rival, notices) if rival and stored.run.archived else record


def _for_stored(
    stored: StoredRun, start: RunRecord, arrived: Incoming, delivery: Delivery, notices: list[Notice]
) -> Step:
    record, run = updated(StoredRun(stored.run, start), arrived, notices)
    old, new = stored.record.reading, record.reading
    edits = edits_between(stored.run, run, delivery.by, delivery.at)
    rescored = old.item_set != new.item_set or _checksums(stored.record) != _checksums(record)
    if new.item_set and not old.item_set:
        outcome = Outcome.COMPLETE
    elif rescored or (edits and _reads_differently(stored, record)):
        outcome = Outcome.REREAD
        edits.append(
            Edit(
                at=delivery.at,
                by=delivery.by,
                field="reading",
                before=old.version or FIRST_RELEASE,
                after=new.version or VERSION,
            )
        )
    else:
        outcome = (
            Outcome.RESTORE
            if stored.run.archived
            else Outcome.RESTATE
            if edits or run.recorded != stored.run.recorded
            else Outcome.KEEP
        )
    if rescored and old.item_set:
        record, run = record.changed(rescored_at=delivery.at), run.model_copy(update={"rescored_at": delivery.at})
        edits.append(Edit(at=delivery.at, by=delivery.by, field="scores", before=None, after=None))
    differs = (old.version, old.has_texts, old.results) != (new.version, new.has_texts, new.results)
    items = arrived.items if new is arrived.record.reading and (rescored or differs) else None
    return Step(outcome, arrived, record, run, items, stored, edits)


def _reads_differently(stored: StoredRun, record: RunRecord) -> bool:
    """Whether the new reading changes the run by itself, without the options that came with it."""
    if record.reading.model_copy(update={"tags": stored.record.reading.tags}) == stored.record.reading:
        return False
    alone = stored.record.changed(reading=record.reading, statements=carried_over(stored.record, record.reading))
    try:
        return bool(edits_between(stored.run, effective_run(alone), None, record.created_at))
    except InputError:
        return True


def _checksums(record: RunRecord) -> list[str]:
    return sorted(metric.checksum for metric in record.reading.metrics if metric.checksum)
