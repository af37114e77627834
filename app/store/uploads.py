"""Uploads, and what each did with its runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, func, insert, select, update

from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.tags import TagFilter
from ..domain.text import clean_name
from ..domain.uploads import Outcome, Upload
from .database import Transaction
from .run_tables import run_tags, runs, upload_runs, uploads
from .runs import RunFilter
from .votes import all_batches


def add_upload(tx: Transaction, upload: Upload, outcomes: Mapping[str, Outcome]) -> None:
    """`outcomes` are by run id."""
    row = {"id": upload.id, "created_at": upload.created_at, "document": upload.model_dump_json()}
    tx.connection.execute(insert(uploads), row)
    if rows := [{"upload_id": upload.id, "run_id": run_id, "outcome": each.value} for run_id, each in outcomes.items()]:
        tx.connection.execute(insert(upload_runs), rows)


def update_upload(tx: Transaction, upload: Upload) -> None:
    tx.connection.execute(update(uploads).where(uploads.c.id == upload.id).values(document=upload.model_dump_json()))


def get_upload(tx: Transaction, upload_id: str) -> Upload:
    document = tx.connection.execute(select(uploads.c.document).where(uploads.c.id == clean_name(upload_id))).scalar()
    if document is None:
        raise NotFound(_("There is no upload with the id “{id}”.", id=clean_name(upload_id)))
    return Upload.model_validate_json(document)


def outcomes_of(tx: Transaction, upload_id: str) -> dict[str, Outcome]:
    """By run id, in the order in which the runs were stored."""
    query = select(runs.c.id, upload_runs.c.outcome).join(upload_runs).where(upload_runs.c.upload_id == upload_id)
    return {run_id: Outcome(outcome) for run_id, outcome in tx.connection.execute(query.order_by(runs.c.number))}


def run_ids_of(tx: Transaction, upload_id: str) -> list[str]:
    """Those that it added, and those that were stored already."""
    outcomes = outcomes_of(tx, get_upload(tx, upload_id).id)
    return [run_id for run_id, outcome in outcomes.items() if outcome is not Outcome.REPLACED]


def newest_uploads(tx: Transaction, tags: TagFilter, limit: int, offset: int) -> list[Upload]:
    query = select(uploads.c.document).where(*_tagged(tx, tags)).order_by(uploads.c.created_at.desc(), uploads.c.id)
    return list(map(Upload.model_validate_json, tx.connection.execute(query.limit(limit).offset(offset)).scalars()))


def uploads_of_one_model(tx: Transaction, tags: TagFilter, among_newest: int) -> list[tuple[Upload, str]]:
    """Each with that model. A large upload is read only as far as its second model."""
    newest = (
        select(uploads).where(*_tagged(tx, tags)).order_by(uploads.c.created_at.desc()).limit(among_newest).subquery()
    )
    # In the order of a key, and with no join: after large uploads, PostgreSQL would scan every run for each small one.
    model = select(runs.c.model).where(runs.c.id == upload_runs.c.run_id).correlate(upload_runs).scalar_subquery()
    models = select(model).select_from(upload_runs).order_by(upload_runs.c.run_id).limit(1)
    first = models.where(upload_runs.c.upload_id == newest.c.id).scalar_subquery()
    named = select(newest, first.label("model")).subquery()
    other = models.where(upload_runs.c.upload_id == named.c.id, model != named.c.model).scalar_subquery()
    query = select(named.c.document, named.c.model).where(named.c.model.is_not(None), other.is_(None))
    rows = tx.connection.execute(query.order_by(named.c.created_at.desc()))
    return [(Upload.model_validate_json(document), model) for document, model in rows]


def count_uploads(tx: Transaction, tags: TagFilter) -> int:
    return tx.connection.execute(select(func.count()).select_from(uploads).where(*_tagged(tx, tags))).scalar_one()


def outcome_counts(tx: Transaction, upload_ids: Collection[str]) -> dict[str, Counter[Outcome]]:
    columns = upload_runs.c.upload_id, upload_runs.c.outcome
    query = select(*columns, func.count()).where(upload_runs.c.upload_id.in_(upload_ids)).group_by(*columns)
    counts: dict[str, Counter[Outcome]] = defaultdict(Counter)
    for upload_id, outcome, count in tx.connection.execute(query):
        counts[upload_id][Outcome(outcome)] = count
    return counts


def names_in(tx: Transaction, upload_ids: Collection[str], column: str) -> dict[str, list[str]]:
    """Each upload's models or benchmarks."""
    columns = upload_runs.c.upload_id, runs.c[column]
    query = select(*columns).join(runs).where(upload_runs.c.upload_id.in_(upload_ids)).group_by(*columns)
    names: dict[str, list[str]] = defaultdict(list)
    for upload_id, name in tx.connection.execute(query.order_by(func.min(runs.c.number))):
        names[upload_id].append(name)
    return names


def shared_tags(tx: Transaction, upload_ids: Collection[str]) -> dict[str, dict[str, str]]:
    """The tags that all of each upload's runs have."""
    sizes = {
        upload_id: counts.total() - counts[Outcome.REPLACED]
        for upload_id, counts in outcome_counts(tx, upload_ids).items()
    }
    columns = upload_runs.c.upload_id, run_tags.c.key, run_tags.c.value
    query = select(*columns, func.count()).join(run_tags, run_tags.c.run_id == upload_runs.c.run_id)
    query = query.where(upload_runs.c.upload_id.in_(upload_ids), upload_runs.c.outcome != Outcome.REPLACED)
    tags: dict[str, dict[str, str]] = defaultdict(dict)
    for upload_id, key, value, count in sorted(tx.connection.execute(query.group_by(*columns))):
        tags[upload_id] |= {key: value} if count == sizes[upload_id] else {}
    return tags


def _tagged(tx: Transaction, tags: TagFilter) -> list[ColumnElement[bool]]:
    if not tags.wanted:
        return []
    of_votes = {batch.upload for batch in all_batches(tx) if tags.admits(batch.tags)}
    holding = select(upload_runs.c.upload_id).join(runs).where(*RunFilter(archived=None, tags=tags).clauses())
    return [uploads.c.id.in_(holding) | uploads.c.id.in_(of_votes)]
