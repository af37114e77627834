"""Finding, adding and updating runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Executable,
    Result,
    bindparam,
    func,
    insert,
    select,
    update,
)

from ..domain.errors import NotFound
from ..domain.language import _
from ..domain.runs import Run, RunIdentity
from ..domain.statements import RunRecord
from ..domain.tags import NO_TAGS, TagFilter
from ..domain.text import clean_name, digest, folded, natural_order
from ..domain.uploads import Outcome
from .batching import batches
from .database import Transaction
from .run_tables import benchmark_topics, delete_for_runs, run_files, run_tags, run_topics, runs, upload_runs
from .topics import any_rows_of, topic

# What a parsed run takes in memory, with its document as the key.
BYTES_PER_CHARACTER = 8

K = TypeVar("K")


@dataclass(frozen=True)
class RunFilter:
    benchmark: str | None = None
    model: str | None = None
    search: str = ""
    # None takes both kinds.
    archived: bool | None = False
    tags: TagFilter = NO_TAGS
    upload: str | None = None
    # Measured from the one moment, and before the other.
    since: datetime | None = None
    until: datetime | None = None
    series: str | None = None
    step: float | None = None

    def clauses(self) -> list[ColumnElement[bool]]:
        clauses = [] if self.archived is None else [runs.c.archived == self.archived]
        clauses += [runs.c.searchable.contains(word, autoescape=True) for word in folded(self.search).split()]
        for column, name in (
            (runs.c.benchmark, self.benchmark),
            (runs.c.model, self.model),
            (runs.c.series, self.series),
        ):
            if name is not None:
                clauses.append(column == clean_name(name))
        for key, values in self.tags.wanted:
            tagged = select(run_tags.c.run_id).where(run_tags.c.key == key)
            clauses.append(runs.c.id.in_(tagged.where(run_tags.c.value.in_(values)) if values else tagged))
        if self.upload:
            held = upload_runs.c.upload_id == clean_name(self.upload), upload_runs.c.outcome != Outcome.REPLACED
            clauses.append(runs.c.id.in_(select(upload_runs.c.run_id).where(*held)))
        clauses += [] if self.step is None else [runs.c.step == self.step]
        clauses += [runs.c.measured_at >= self.since] if self.since else []
        return clauses + ([runs.c.measured_at < self.until] if self.until else [])

    def read(self, tx: Transaction, query: Executable) -> Result[*tuple[Any, ...]]:
        """For a query with these clauses. Where they name a series, model or benchmark, it rests on that alone."""
        for kind, name in (("series", self.series), ("model", self.model), ("benchmark", self.benchmark)):
            if name is not None:
                return tx.read_about([topic(kind, clean_name(name))], query)
        return tx.connection.execute(query)


def get_run(tx: Transaction, run_id: str) -> Run:
    found = [*get_runs(tx, [run_id]).values()]
    if not found:
        raise NotFound(_("There is no run with the id “{id}”.", id=clean_name(run_id)))
    return found[0]


def get_runs(tx: Transaction, run_ids: Collection[str]) -> dict[str, Run]:
    return _among(tx, runs.c.id, {clean_name(run_id) for run_id in run_ids})


def require_runs(tx: Transaction, run_ids: Sequence[str]) -> list[Run]:
    """In the order given, each once. One that is not stored is an error."""
    wanted = dict.fromkeys(clean_name(run_id) for run_id in run_ids)
    found = get_runs(tx, wanted)
    return [found.get(run_id) or get_run(tx, run_id) for run_id in wanted]


def all_names(tx: Transaction, column: str) -> Sequence[str]:
    """Those of archived runs too, so that an index alone answers."""
    return tx.connection.execute(select(runs.c[column]).distinct()).scalars().all()


def names_on(tx: Transaction, benchmarks: Collection[str]) -> dict[str, tuple[str, str]]:
    """The model and benchmark of each run in use, by its id."""
    query = select(runs.c.id, runs.c.model, runs.c.benchmark).where(*RunFilter().clauses())
    rows = tx.read_about(benchmark_topics(benchmarks), query.where(runs.c.benchmark.in_(benchmarks)))
    return {run_id: (model, benchmark) for run_id, model, benchmark in rows}


def name_counts(tx: Transaction, column: str, names: Collection[str]) -> dict[str, int]:
    """How many runs in use have each of these names."""
    query = select(runs.c[column], func.count()).where(*RunFilter().clauses()).group_by(runs.c[column])
    counted = (tx.connection.execute(query.where(runs.c[column].in_(batch))) for batch in batches(names))
    return {name: count for rows in counted for name, count in rows}


def find_runs(tx: Transaction, wanted: RunFilter) -> list[Run]:
    """In the order they were stored."""
    query = select(runs.c.document).where(*wanted.clauses()).order_by(runs.c.number)
    return [cached_run(tx, document) for document in wanted.read(tx, query).scalars().all()]


def newest_runs(tx: Transaction, wanted: RunFilter, limit: int, before: int | None) -> tuple[list[Run], int | None]:
    """One page, and the `before` of the next if there is one."""
    # Without their documents, which SQLite would read for every run before it sorts.
    query = select(runs.c.number).where(*wanted.clauses()).order_by(runs.c.number.desc())
    if before is not None:
        query = query.where(runs.c.number < before)
    numbers = tx.connection.execute(query.limit(limit + 1)).scalars().all()
    found = _among(tx, runs.c.number, numbers[:limit])
    return [found[number] for number in numbers[:limit]], numbers[limit - 1] if len(numbers) > limit else None


def sorted_runs(tx: Transaction, wanted: RunFilter, by: str, descending: bool, limit: int, offset: int) -> list[Run]:
    """`by` is "measured_at", "model", "benchmark", or a tag's key after a colon. Runs that lack the tag come last."""
    query = select(runs.c.id).where(*wanted.clauses())
    if by == "measured_at":
        order = [column.desc() if descending else column for column in (runs.c.measured_at, runs.c.number)]
        ids = list(tx.connection.execute(query.order_by(*order).limit(limit).offset(offset)).scalars())
    else:
        its_tag = select(run_tags.c.value).where(run_tags.c.run_id == runs.c.id, run_tags.c.key == by[1:])
        column = its_tag.scalar_subquery() if by.startswith(":") else runs.c[by]
        rows = tx.connection.execute(query.add_columns(column).order_by(runs.c.number.desc())).all()
        # Python sorts text, as the two databases order it differently, and neither puts step 200 before step 1000.
        having = sorted((row for row in rows if row[1]), key=lambda row: natural_order(row[1]), reverse=descending)
        ids = [row[0] for row in having + [row for row in rows if not row[1]]][offset : offset + limit]
    return require_runs(tx, ids)


def common_tags(tx: Transaction, limit: int) -> list[tuple[str, str]]:
    """The keys and values that most runs in use have."""
    # Asked for those in use, SQLite would go through every run, tagged or not.
    query = select(run_tags.c.key, run_tags.c.value).join(runs).where(runs.c.archived.is_not(True))
    query = query.group_by(run_tags.c.key, run_tags.c.value).order_by(
        func.count().desc(), func.max(runs.c.number).desc()
    )
    return sorted((key, value) for key, value in tx.connection.execute(query.limit(limit)))


def count_runs(tx: Transaction, wanted: RunFilter) -> int:
    return int(wanted.read(tx, select(func.count()).select_from(runs).where(*wanted.clauses())).scalar_one())


def benchmark_counts(tx: Transaction, wanted: RunFilter) -> dict[str, int]:
    """Runs for each benchmark, the most recently added to first."""
    query = select(runs.c.benchmark, func.count()).where(*wanted.clauses()).group_by(runs.c.benchmark)
    return dict(wanted.read(tx, query.order_by(func.max(runs.c.number).desc())).all())


def typical_runs(tx: Transaction, benchmarks: Sequence[str], tags: TagFilter) -> list[tuple[Run, int]]:
    """One run for each way these benchmarks were measured, with how many are like it. It spares loading them all."""
    alike = (
        select(func.min(runs.c.number), func.count())
        .where(*RunFilter(tags=tags).clauses(), runs.c.benchmark.in_(benchmarks))
        .group_by(runs.c.benchmark, runs.c.profile)
    )
    # Not a join: until it has analysed a large import, PostgreSQL would read every document for one.
    sizes = dict(tx.connection.execute(alike).all())
    return [(run, sizes[number]) for number, run in _among(tx, runs.c.number, sizes).items()]


def larger_runs(tx: Transaction, than: Iterable[Run], tags: TagFilter) -> defaultdict[str, list[Run]]:
    """By benchmark, one of each kind that attempted more items than one of these. Only those can make it partial."""
    sizes = ((run.benchmark, metric.attempted) for run in than for metric in run.metrics if metric.per_item)
    fewest = dict(sorted(set(sizes), reverse=True))
    numbers: list[int] = []
    # In the order of an index, which then finds them without going through the others.
    larger = select(func.min(runs.c.number)).group_by(runs.c.benchmark, runs.c.attempted, runs.c.profile)
    for size in set(fewest.values()):
        for names in batches(name for name, its in fewest.items() if its == size):
            wanted = *RunFilter(tags=tags).clauses(), runs.c.benchmark.in_(names), runs.c.attempted > size
            numbers += tx.read_about(benchmark_topics(names), larger.where(*wanted)).scalars()
    found = defaultdict(list)
    for run in _among(tx, runs.c.number, numbers).values():
        found[run.benchmark].append(run)
    return found


def recent_models(tx: Transaction, wanted: RunFilter, benchmarks: Collection[str], limit: int) -> list[str]:
    """The one with the latest upload first. With `benchmarks`, only those that have one of them."""
    among = [runs.c.benchmark.in_(benchmarks)] if benchmarks else []
    query = select(runs.c.model).where(*wanted.clauses(), *among).group_by(runs.c.model)
    return list(tx.connection.execute(query.order_by(func.max(runs.c.number).desc()).limit(limit)).scalars())


def model_counts(tx: Transaction, wanted: RunFilter, models: Collection[str]) -> dict[str, int]:
    """How many of these models each benchmark has."""
    # Asked to group by benchmark, SQLite would go through every run by that index.
    query = select(runs.c.model, runs.c.benchmark).where(*wanted.clauses(), runs.c.model.in_(models))
    return Counter(benchmark for _model, benchmark in tx.read_about(_model_topics(models), query.distinct()))


def runs_of_models(
    tx: Transaction, wanted: RunFilter, models: Collection[str], benchmarks: Collection[str]
) -> list[Run]:
    query = select(runs.c.document).where(*wanted.clauses(), runs.c.model.in_(models), runs.c.benchmark.in_(benchmarks))
    documents = tx.read_about(_model_topics(models), query.order_by(runs.c.number)).scalars().all()
    return [cached_run(tx, document) for document in documents]


def _model_topics(models: Collection[str]) -> list[int]:
    return [topic("model", name) for name in models]


def cached_run(tx: Transaction, document: str) -> Run:
    """It is shared between requests: after a write, most documents are as they were."""
    run: Run | None = tx.caches.stored.get(document)
    if run is None:
        run = Run.model_validate_json(document)
        tx.caches.stored.put(document, run, BYTES_PER_CHARACTER * len(document))
    return run


def runs_with(tx: Transaction, column: str, values: Collection[str | None]) -> list[Run]:
    """Archived ones too."""
    return [run for batch in batches(values) for run in _where(tx, runs.c[column].in_(batch))]


def runs_from_files(tx: Transaction, hashes: Collection[str]) -> list[Run]:
    ids = (
        tx.connection.execute(select(run_files.c.run_id).where(run_files.c.sha256.in_(batch))).scalars()
        for batch in batches(hashes)
    )
    return runs_with(tx, "id", {run_id for its in ids for run_id in its})


def runs_of_import(tx: Transaction, import_id: str) -> list[Run]:
    return _where(tx, runs.c.import_id == import_id, *RunFilter().clauses())


def aggregates_of_release_1_0(tx: Transaction, models: Collection[str], benchmarks: Collection[str]) -> list[Run]:
    """With either name, as the other may have been corrected. Their results have no digest until read again."""
    unread = runs.c.results_digest.is_(None), runs.c.item_set.is_(None)
    by_name = [
        column.in_(batch)
        for column, names in ((runs.c.model, models), (runs.c.benchmark, benchmarks))
        for batch in batches(names)
    ]
    return [run for named in by_name for run in _where(tx, *unread, named)]


def runs_by_digest(tx: Transaction, part: str, digests: Collection[str]) -> dict[str, Run]:
    """`part` names a field of `RunIdentity`."""
    return _among(tx, runs.c[f"{part}_digest"], digests)


def stored_records(tx: Transaction, run_ids: Collection[str]) -> dict[str, RunRecord]:
    query = select(runs.c.id, runs.c.record).where(runs.c.record.is_not(None))
    rows = (row for batch in batches(run_ids) for row in tx.connection.execute(query.where(runs.c.id.in_(batch))))
    return {run_id: RunRecord.model_validate_json(record) for run_id, record in rows}


def add_runs(tx: Transaction, added: Sequence[tuple[Run, RunRecord | None, RunIdentity]]) -> None:
    rows = [
        {"number": number, "id": run.id, **_columns(run, record), **_digests(identity)}
        for number, (run, record, identity) in enumerate(added, start=tx.next_number(runs))
    ]
    if rows:
        tx.change_about(_topics(run for run, _record, _identity in added), insert(runs), rows)
        _index(tx, [run for run, _record, _identity in added])


def update_runs(tx: Transaction, changed: Sequence[tuple[Run, RunRecord, str | None]]) -> None:
    """Each comes with the digest of its results. The other digests stay as they first were."""
    rows = [{"run_id": run.id, "results_digest": results, **_columns(run, record)} for run, record, results in changed]
    if rows:
        after = [run for run, _record, _results in changed]
        before = get_runs(tx, [run.id for run in after]).values()
        tx.change_about(_topics([*before, *after]), update(runs).where(runs.c.id == bindparam("run_id")), rows)
        for table in (run_files, run_tags):
            delete_for_runs(tx, table, [run.id for run in after])
        _index(tx, after)


def _topics(changed: Iterable[Run]) -> set[int]:
    return {each for run in changed for each in run_topics(run.benchmark, run.model, run.series)}


def _index(tx: Transaction, indexed: Sequence[Run]) -> None:
    own = (run for run in indexed if not run.pooled_from)
    files = [{"sha256": sha256, "run_id": run.id} for run in own for sha256 in {file.sha256 for file in run.files}]
    tags = [{"run_id": run.id, "key": key, "value": value} for run in indexed for key, value in run.tags.items()]
    for table, rows in ((run_files, files), (run_tags, tags)):
        if rows:
            tx.change_about((), insert(table), rows)


def _where(tx: Transaction, *clauses: ColumnElement[bool]) -> list[Run]:
    documents = tx.connection.execute(select(runs.c.document).where(*clauses).order_by(runs.c.number)).scalars()
    return [cached_run(tx, document) for document in documents.all()]


def _among(tx: Transaction, column: ColumnElement[K], values: Collection[K]) -> dict[K, Run]:
    """By a column that names one run. Only a run that is missing could turn up under another benchmark."""
    found = {}
    for batch in batches(values):
        query = select(column, runs.c.document).where(column.in_(batch)).order_by(runs.c.number)
        for value, document in tx.read_about((), query).all():
            found[value] = cached_run(tx, document)
    tx.topics.note_read(benchmark_topics(run.benchmark for run in found.values()))
    tx.topics.note_read([any_rows_of(runs)] * (len(found) < len(values)))
    return found


def _columns(run: Run, record: RunRecord | None) -> dict[str, object]:
    metric = run.headline
    source = None if run.protocol_stated else run.source
    tags = (f"{key}:{value}" for key, value in run.tags.items())
    words = [run.model, run.benchmark, run.reported_by, run.id, run.pipeline, run.series, run.note, *tags]
    profile = [metric.name, run.conditions_of(metric), source, metric.has_uncertainty, *filter(None, [run.pipeline])]
    return {
        "model": run.model,
        "benchmark": run.benchmark,
        "archived": run.archived,
        "searchable": folded(" ".join(filter(None, words))),
        "profile": digest(*profile)[:16],
        "harness_run_id": run.harness_run_id,
        "import_id": run.import_id,
        "item_set": run.item_set,
        "attempted": max(each.attempted for each in run.metrics),
        "measured_at": run.measured_at,
        "series": run.series,
        "step": run.step,
        "document": run.model_dump_json(exclude_computed_fields=True, exclude_defaults=True),
        "record": record and record.model_dump_json(exclude_computed_fields=True, exclude_defaults=True),
    }


def _digests(identity: RunIdentity) -> dict[str, object]:
    return {"whole_digest": identity.whole, "results_digest": identity.results, "content_digest": identity.content}
