"""Which stored run an arriving one is, whatever options came with it and however its files are read today."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...domain.conditions import ConditionValue
from ...domain.readings import RunReading
from ...domain.runs import Run
from ...domain.series import SERIES, checkpoint_in
from ...domain.statements import RunRecord, Statements, Topic, Via
from ...settings import VERSION
from ...store.database import Transaction
from ...store.runs import aggregates_of_release_1_0, runs_by_digest, runs_from_files, runs_with
from ..records.incoming import Incoming
from ..records.loading import records_of
from ..records.points import Point, recorded_point

NAME_KEYS = ("model", "benchmark")
MOST_PAIRS = 10_000


@dataclass(frozen=True, eq=False)
class StoredRun:
    run: Run
    record: RunRecord

    @cached_property
    def point(self) -> Point:
        return recorded_point(self.record)


Test = Callable[[Incoming, StoredRun], bool]


def with_records(tx: Transaction, runs: Iterable[Run]) -> list[StoredRun]:
    """A pooled run has its parts' files, but is none of them."""
    unique = list({run.id: run for run in runs if not run.pooled_from}.values())
    return list(map(StoredRun, unique, records_of(tx, unique)))


def matches(tx: Transaction, arriving: Sequence[Incoming]) -> dict[Incoming, StoredRun]:
    as_first = runs_by_digest(tx, "whole", {each.identity.whole for each in arriving})
    readings = [each.record.reading for each in arriving]
    candidates = with_records(
        tx,
        [
            *as_first.values(),
            *runs_from_files(tx, {sha256 for reading in readings for sha256 in reading.hashes}),
            *runs_with(tx, "harness_run_id", {reading.harness_run_id for reading in readings} - {None}),
            *runs_with(tx, "results_digest", {each.identity.results for each in arriving}),
            *_older_copies(tx, [each.run for each in arriving if not (each.items or each.run.harness_run_id)]),
        ],
    )
    by_id = {each.run.id: each for each in candidates}
    found = {each: by_id[run.id] for each in arriving if (run := as_first.get(each.identity.whole)) and run.id in by_id}
    # The surest first.
    steps: list[tuple[Callable[[RunRecord], Iterable[Hashable]], Test]] = [
        (
            name_pairs,
            lambda one, other: (
                _from_same_files(one, other) and _same_results(one, other) and _same_conditions(one, other)
            ),
        ),
        (
            name_pairs,
            lambda one, other: (
                _from_same_files(one, other) and _same_sheet(one, other) and _same_conditions(one, other)
            ),
        ),
        (name_pairs, lambda one, other: _from_same_files(one, other) and _same_results(one, other)),
        (name_pairs, lambda one, other: _from_same_files(one, other) and _same_sheet(one, other) and _is_older(other)),
        (name_pairs, _is_same_harness_run),
        (_results, _is_renamed_by_reading),
        (_files, lambda one, other: _is_renamed_by_reading(one, other) and _same_sheet(one, other)),
    ]
    for keys, test in steps:
        found |= pair_up(_others(arriving, found), _unmatched(candidates, found), keys, test)
    copies = pair_up(_others(arriving, found), _unmatched(candidates, found), name_pairs, _is_copy)
    return found | _copies_to_trust(copies, arriving)


def _older_copies(tx: Transaction, aggregates: Sequence[Run]) -> list[Run]:
    values = {metric.reported.value for run in aggregates for metric in run.metrics if metric.reported}
    named = aggregates_of_release_1_0(tx, {run.model for run in aggregates}, {run.benchmark for run in aggregates})
    return [run for run in named if run.headline.reported and run.headline.reported.value in values]


def pair_up(
    arriving: Sequence[Incoming],
    stored: Sequence[StoredRun],
    keys: Callable[[RunRecord], Iterable[Hashable]],
    test: Test,
) -> dict[Incoming, StoredRun]:
    """Pairs that share a key and pass the test, where neither run has another such partner."""
    if not stored:
        return {}
    index: dict[Hashable, list[StoredRun]] = defaultdict(list)
    for each in stored:
        for key in keys(each.record):
            index[key].append(each)
    wanted = Counter(key for each in arriving for key in keys(each.record))
    pairs = {}
    for one in arriving:
        # Where many runs share a key it tells nothing, and trying every pair would take quadratic time.
        telling = [key for key in keys(one.record) if wanted[key] * len(index.get(key, ())) <= MOST_PAIRS]
        passing = {other for key in telling for other in index.get(key, ())}
        passing = {other for other in passing if not is_another_point(one, other) and test(one, other)}
        passing = {other for other in passing if not other.run.archived} or passing
        if len(passing) == 1:
            pairs[one] = passing.pop()
    partners = Counter(pairs.values())
    return {one: other for one, other in pairs.items() if partners[other] == 1}


def is_another_point(one: Incoming, other: StoredRun) -> bool:
    """A run that its harness identifies is that run, whatever step or date is stated of it."""
    in_names = {named.step for each in (one, other) if (named := checkpoint_in(each.record.reading.model or ""))}
    return not one.run.harness_run_id and (one.point.is_elsewhere_than(other.point) or len(in_names) > 1)


def contradicts(one: Incoming, other: StoredRun) -> bool:
    """Whether its options give a condition, a source or a series that the stored run's options gave otherwise."""
    earlier = Statements(each for each in other.record.statements if each.via is not Via.EDIT)
    return any(
        (before := earlier.on(each.key, each.metric, each.topic)) is not None and before.value != each.value
        for each in one.record.statements
        if each.topic is Topic.CONDITION or (each.topic is Topic.FIELD and each.key in ("reported_by", SERIES))
    )


def has_name(one: Incoming, other: StoredRun, key: str) -> bool:
    """A file that is sent under another name is another run: two models can give the same bytes."""
    known, said = other.record.names(key), one.name_statement(key)
    if said is None:
        return getattr(one.record.reading, key) in known or getattr(one.run, key) in known
    if said.value in known or getattr(one.run, key) in known:
        return True
    by_folder = any((each.via, each.key) == (Via.FOLDER, "model") for each in other.record.statements)
    is_own = getattr(one.record.reading, key) in known and key not in one.record.reading.guessed
    return said.via is Via.FOLDER and ((is_own and not by_folder) or _same_paths(one, other))


def has_names(one: Incoming, other: StoredRun) -> bool:
    return all(has_name(one, other, key) for key in NAME_KEYS)


def has_source(one: Incoming, other: StoredRun) -> bool:
    return one.run.reported_by in (None, other.run.reported_by, other.record.reading.reported_by)


def _others(arriving: Sequence[Incoming], found: dict[Incoming, StoredRun]) -> list[Incoming]:
    return [each for each in arriving if each not in found]


def _unmatched(candidates: Sequence[StoredRun], found: dict[Incoming, StoredRun]) -> list[StoredRun]:
    taken = set(found.values())
    return [each for each in candidates if each not in taken]


def name_pairs(record: RunRecord) -> list[Hashable]:
    """Also with the step and the date, as the names alone tell nothing in a long series."""
    pairs = [(model, benchmark) for model in record.names("model") for benchmark in record.names("benchmark")]
    place = recorded_point(record)[1:]
    return [*pairs, *((pair, place) for pair in pairs if place != (None, None))]


def _results(record: RunRecord) -> list[Hashable]:
    results = frozenset(metric.result for metric in record.reading.metrics)
    return [(results, name) for key in NAME_KEYS for name in record.names(key)] + [results]


def _files(record: RunRecord) -> list[Hashable]:
    return [record.reading.hashes]


def _same_paths(one: Incoming, other: StoredRun) -> bool:
    return not set(one.record.reading.files).isdisjoint(other.record.reading.files)


def _shares_files(one: Incoming, other: StoredRun) -> bool:
    """Equal bytes under another file name, with other conditions, are a second run that came out the same."""
    mine, theirs = one.record.reading, other.record.reading
    if not (mine.hashes and theirs.hashes and (mine.hashes <= theirs.hashes or theirs.hashes <= mine.hashes)):
        return False
    return bool(mine.harness_run_id) or _same_paths(one, other) or not contradicts(one, other)


def _from_same_files(one: Incoming, other: StoredRun) -> bool:
    return _shares_files(one, other) and has_names(one, other)


def _same_results(one: Incoming, other: StoredRun) -> bool:
    mine, theirs = (sorted(repr(metric.result) for metric in each.record.reading.metrics) for each in (one, other))
    return mine == theirs


def _same_conditions(one: Incoming, other: StoredRun) -> bool:
    return one.record.reading.conditions == other.record.reading.conditions


def _same_sheet(one: Incoming, other: StoredRun) -> bool:
    return one.record.reading.sheet == other.record.reading.sheet


def _is_older(other: StoredRun) -> bool:
    """Only another importer, or more files, can find other conditions and other scores in one run."""
    return other.record.reading.version != VERSION or bool(other.record.reading.harness_run_id)


def _is_renamed_by_reading(one: Incoming, other: StoredRun) -> bool:
    """The same file at the same path can differ in its names only through the importer, or a column's role."""
    unstated = all(one.name_statement(key) is None or has_name(one, other, key) for key in NAME_KEYS)
    return unstated and _same_paths(one, other) and _shares_files(one, other)


def _agree(one: RunReading, other: RunReading) -> bool:
    """Whether nothing that both readings know differs."""
    mine, theirs = _facts(one), _facts(other)
    return all(mine[key] == theirs[key] for key in mine.keys() & theirs.keys())


def _facts(reading: RunReading) -> dict[Hashable, object]:
    facts = dict[Hashable, object](reading.all_conditions.items())
    fields = ("reported_by", "cluster", "item_set", "harness_run_id", "started_at", "unclassified")
    facts |= {key: getattr(reading, key) for key in fields}
    for metric in reading.metrics:
        known = metric.model_dump(include={"bounds", "higher_is_better", "checksum"})
        known |= metric.reported.model_dump(include={"value", "stderr", "plus_minus"}) if metric.reported else {}
        # Samples files may correct a harness's n.
        known |= {"n": metric.reported.n} if metric.reported and not reading.harness_run_id else {}
        facts |= {(metric.name, "metric", key): value for key, value in known.items()}
    return {key: value for key, value in facts.items() if value is not None}


def _is_same_harness_run(one: Incoming, other: StoredRun) -> bool:
    """A file that was saved anew, or a run with other samples files. One that was edited is not."""
    mine, theirs = one.record.reading, other.record.reading
    shared = any(metric.reported and (its := theirs.metric(metric.name)) and its.reported for metric in mine.metrics)
    same_id = mine.harness_run_id is not None and mine.harness_run_id == theirs.harness_run_id
    return same_id and (shared or _same_results(one, other)) and has_names(one, other) and _agree(mine, theirs)


def _is_copy(one: Incoming, other: StoredRun) -> bool:
    """The same result in another table."""
    mine, theirs = one.record.reading, other.record.reading
    is_same = mine.results == theirs.results and mine.all_conditions == theirs.all_conditions
    is_same = (
        is_same and _in_one_series(one, other) and mine.harness_run_id == theirs.harness_run_id and _agree(mine, theirs)
    )
    return is_same and has_source(one, other) and has_names(one, other) and not contradicts(one, other)


def _in_one_series(one: Incoming, other: StoredRun) -> bool:
    """A point that equals a run outside any series, as step 0 may equal the base model, leaves that run alone."""
    has_place = [each.point[1:] != (None, None) for each in (one, other)]
    return has_place[0] == has_place[1] or other.record.reading.importer is None


def _copies_to_trust(copies: dict[Incoming, StoredRun], arriving: Sequence[Incoming]) -> dict[Incoming, StoredRun]:
    """A baseline that is quoted in another table must not take that table's conditions, nor lend it its own."""
    runs = Counter(each.record.reading.hashes for each in arriving)
    copied = Counter(each.record.reading.hashes for each in copies)

    def is_trusted(one: Incoming, other: StoredRun) -> bool:
        if (one.run.reported_by, _conditions(one.run)) == (other.run.reported_by, _conditions(other.run)):
            return True
        hashes = one.record.reading.hashes
        adds_nothing = _conditions(one.run) <= _conditions(other.run)
        return runs[hashes] > 1 and 2 * copied[hashes] + adds_nothing > runs[hashes]

    return {one: other for one, other in copies.items() if is_trusted(one, other)}


def _conditions(run: Run) -> set[tuple[str, ConditionValue]]:
    return {pair for metric in run.metrics for pair in run.conditions_of(metric).items()}
