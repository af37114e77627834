"""Tables and series that continue a stored one: their new runs join its source, and a changed cell is a correction."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from ...domain.statements import RunRecord
from ...store.database import Transaction
from ...store.runs import RunFilter, get_runs, newest_runs, runs_of_import, runs_with
from ...store.scores import load_items, load_run_data
from ...store.series import first_import_of
from ..records.incoming import Incoming
from .matching import (
    StoredRun,
    contradicts,
    has_name,
    has_names,
    has_source,
    is_another_point,
    name_pairs,
    pair_up,
    with_records,
)

# A run that differs on more of its items than this was made again, not corrected.
CORRECTED_SHARE = 0.01


@dataclass
class Lineage:
    # The import whose table each new run continues.
    sources: dict[Incoming, str] = field(default_factory=dict)
    # The stored run that each one corrects.
    corrects: dict[Incoming, StoredRun] = field(default_factory=dict)


def lineage(tx: Transaction, arriving: Sequence[Incoming], matched: Mapping[Incoming, StoredRun]) -> Lineage:
    by_file: dict[Hashable, list[Incoming]] = defaultdict(list)
    for each in arriving:
        if each.record.reading.files and not each.run.harness_run_id:
            by_file[each.record.reading.files[0]].append(each)
    found, taken = Lineage(), {each.run.id for each in matched.values()}
    for runs in by_file.values():
        new, repeated = (
            [each for each in runs if each not in matched],
            [matched[each] for each in runs if each in matched],
        )
        if new and repeated:
            _continue_table(tx, new, repeated, taken, found)
        elif len(new) == 1:
            _correct_lone_run(tx, new[0], taken, found)
        taken |= {found.corrects[each].run.id for each in new if each in found.corrects}
    _continue_series(tx, [each for each in arriving if each not in matched and each not in found.sources], found)
    _correct_harness_runs(
        tx, [each for each in arriving if each.run.harness_run_id and each not in matched], taken, found
    )
    return found


def versions_in_use(tx: Transaction, matched: Collection[StoredRun]) -> dict[StoredRun, StoredRun]:
    """For each of these runs, the latest other version of it that is in use and is not among them."""
    wanted = {run_id for each in matched for run_id in each.record.versions} - {each.run.id for each in matched}
    in_use = {each.run.id: each for each in with_records(tx, get_runs(tx, wanted).values()) if not each.run.archived}
    return {each: in_use[run_id] for each in matched for run_id in each.record.versions if run_id in in_use}


def _continue_table(
    tx: Transaction, new: list[Incoming], repeated: list[StoredRun], taken: set[str], found: Lineage
) -> None:
    """The import that most of the repeated runs came in, if this table is most of it. One copied baseline is not."""
    [(import_id, count)] = Counter(each.run.import_id for each in repeated).most_common(1)
    files = {file.name for each in repeated for file in each.run.files}
    benchmarks = {each.run.benchmark for each in repeated}
    earlier = [
        run
        for run in runs_of_import(tx, import_id)
        if run.benchmark in benchmarks or any(file.name in files for file in run.files)
    ]
    left = with_records(tx, (run for run in earlier if run.id not in taken))
    pairs = pair_up(new, left, name_pairs, lambda one, other: _is_same_cell(one, other) and _is_near(tx, one, other))
    paired = set(pairs.values())
    rest = [each for each in new if each not in pairs], [each for each in left if each not in paired]
    pairs |= pair_up(*rest, _results, _differs_beside_its_scores)
    corrected = len(pairs) if len(pairs) <= count else 0
    if 2 * (count + corrected) > len(earlier):
        found.sources |= dict.fromkeys(new, import_id)
        found.corrects |= pairs if corrected else {}


def _continue_series(tx: Transaction, new: list[Incoming], found: Lineage) -> None:
    """A loop that sends its points one by one is one source, as a table of them is. A date alone shows no such loop."""
    by_file: dict[Hashable, list[Incoming]] = defaultdict(list)
    for each in new:
        by_file[tuple(each.run.files[:1])].append(each)
    first_import = cache(partial(first_import_of, tx))
    for runs in by_file.values():
        are_points = all(each.run.series and (each.point.series or each.run.step is not None) for each in runs)
        if are_points and not all(each.run.protocol_stated for each in runs):
            earlier = {first_import(each.run.series) for each in runs} - {None}
            found.sources |= dict.fromkeys(runs, str(earlier.pop())) if len(earlier) == 1 else {}


def _correct_lone_run(tx: Transaction, new: Incoming, taken: set[str], found: Lineage) -> None:
    """A file of one run has no other rows to be known by, so it must have the name of the model's latest."""
    if new.run.series and new.run.step is None and new.point.date is None:
        # It goes by the time of its upload, and so is the next point.
        return
    latest, _more = newest_runs(tx, RunFilter(new.run.benchmark, new.run.model), 1, None)
    for other in with_records(tx, (run for run in latest if run.id not in taken and not run.harness_run_id)):
        same_name = [file.name for file in other.run.files] == [file.name for file in new.run.files]
        mine, theirs = new.record.reading.results, other.record.reading.results
        mostly_repeats = bool(new.items) or 2 * len(mine & theirs) >= len(mine | theirs) - len(mine - theirs)
        if same_name and mostly_repeats and mine != theirs and _is_same_cell(new, other) and _is_near(tx, new, other):
            found.sources[new], found.corrects[new] = other.run.import_id, other


def _correct_harness_runs(tx: Transaction, new: list[Incoming], taken: set[str], found: Lineage) -> None:
    """A log that was scored again keeps the harness's id."""
    stored = runs_with(tx, "harness_run_id", {each.run.harness_run_id for each in new})
    left = with_records(tx, (run for run in stored if run.id not in taken and not run.archived))

    def is_rescored(one: Incoming, other: StoredRun) -> bool:
        same_id = one.run.harness_run_id == other.run.harness_run_id
        return same_id and _is_same_cell(one, other) and not _has_same_scores(one, other)

    found.corrects |= pair_up(new, left, name_pairs, is_rescored)


def _results(record: RunRecord) -> list[Hashable]:
    return [record.reading.results]


def _is_same_cell(one: Incoming, other: StoredRun) -> bool:
    mine, theirs = one.record.reading, other.record.reading
    return (
        mine.conditions == theirs.conditions
        and not is_another_point(one, other)
        and has_source(one, other)
        and has_names(one, other)
        and not contradicts(one, other)
    )


def _has_same_scores(one: Incoming, other: StoredRun) -> bool:
    return one.record.reading.results == other.record.reading.results and not contradicts(one, other)


def _differs_beside_its_scores(one: Incoming, other: StoredRun) -> bool:
    """The changed cell is then a condition, or one of the two names."""
    return _has_same_scores(one, other) and (has_name(one, other, "model") or has_name(one, other, "benchmark"))


def _is_near(tx: Transaction, one: Incoming, other: StoredRun) -> bool:
    """Whether at most a few item scores differ. An aggregate is a single cell."""
    if one.items is None or other.run.item_set is None:
        return one.items is None and other.run.item_set is None
    if one.items.items.ids != load_items(tx, other.run.item_set).ids:
        return False
    stored = {metric.stored_as or metric.name: metric for metric in other.run.metrics if metric.per_item}
    if stored.keys() != one.items.scores.keys():
        return False
    before = load_run_data(tx, other.run).scores
    for name, scores in one.items.scores.items():
        earlier, now = before[stored[name].name], scores.scaled(stored[name].power_of_ten)
        if not np.array_equal(earlier.attempts, now.attempts):
            return False
        changed = np.count_nonzero(~np.isclose(earlier.values, now.values, equal_nan=True))
        if changed > max(1, CORRECTED_SHARE * len(now.values)) or changed == len(now.values):
            return False
    return True
