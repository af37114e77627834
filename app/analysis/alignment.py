"""Lay several runs' items side by side, by id and never by position."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from ..domain.items import Floats, Integers, ItemSet, fingerprint_parts
from ..domain.lazy import cached_property
from ..stats import LEAST_GRADES, ItemSample, Sample
from .measurements import Measurement, corrected_sample

# Runs that share less than this of the smaller one's items are compared whole, unpaired, not on a scrap of each.
PAIRING_SHARE = 0.5
# Where all the items are this many times the usual run's, a table of runs by items would be nearly all gaps.
SCATTERED = 4


@dataclass(frozen=True, eq=False)
class Alignment:
    measurements: Sequence[Measurement]

    @cached_property
    def items(self) -> ItemSet:
        """Every item of every run. Where runs label an item differently, the first run's label stands."""
        if len(self._item_sets) == 1:
            return self._item_sets[0]
        ids = sorted(set().union(*(each.ids for each in self._item_sets)))
        labels: dict[str, dict[str, str]] = {}
        for each in reversed(self._item_sets):
            for name, values in each.labels.items():
                labels.setdefault(name, {}).update(pair for pair in zip(each.ids, values, strict=True) if pair[1])
        return ItemSet(ids, {name: [values.get(item_id, "") for item_id in ids] for name, values in labels.items()})

    @cached_property
    def means(self) -> list[Floats]:
        """Each run's item means on `items`: NaN where it has none, and so all NaN for an aggregate."""
        return [self.placed(each, None if each.scores is None else each.scores.means) for each in self.measurements]

    @cached_property
    def samples(self) -> list[Sample]:
        return list(map(self._sample, range(len(self.measurements))))

    @cached_property
    def pairable_samples(self) -> list[Sample]:
        """As `samples`, but runs may lie on different items unless a chain of pairs links them."""
        if not self._is_scattered:
            return self.samples
        count, linked = scipy.sparse.csgraph.connected_components(self._share_items, directed=False)
        parts = [np.flatnonzero(linked == number).tolist() for number in range(count)]
        found = {
            place: sample
            for part in parts
            for place, sample in zip(part, Alignment([self.measurements[each] for each in part]).samples, strict=True)
        }
        return [found[place] for place in range(len(found))]

    def _sample(self, place: int) -> Sample:
        run = self.measurements[place]
        if run.items is None or run.these_items:
            return run.tested_sample
        sample = self.item_sample(place)
        return corrected_sample(sample, self.placed(run, run.grades)) if run.is_corrected else sample

    def item_sample(self, place: int) -> ItemSample:
        """One run's per-item scores, on `items`."""
        run = self.measurements[place]
        return run.own_items if run.items is self.items else run.item_sample(self.means[place], self.items)

    @cached_property
    def paired(self) -> NDArray[np.bool_]:
        """For each two runs, whether they are compared item by item."""
        if self.measurements and all(each.is_corrected for each in self.measurements):
            return self._share_items & self._share_grades
        return self._share_items

    @cached_property
    def scored_places(self) -> list[Integers]:
        """Where on `items` each run has a score."""
        return [self._known(each, None if each.scores is None else each.scores.means) for each in self.measurements]

    @property
    def _share_grades(self) -> NDArray[np.bool_]:
        both = self._in_common([self._known(each, each.grades) for each in self.measurements])
        smaller = np.minimum.outer(both.diagonal(), both.diagonal())
        return np.asarray(both >= np.maximum(PAIRING_SHARE * smaller, np.minimum(LEAST_GRADES, smaller)))

    @cached_property
    def _share_items(self) -> NDArray[np.bool_]:
        scored = np.array([(each.n or 0) if each.items is not None else 0 for each in self.measurements], np.float32)
        if len(self._item_sets) < 2 and (scored == len(self.items)).all():
            return np.broadcast_to(len(self.items) > 0, (len(scored),) * 2)
        smaller = np.minimum.outer(scored, scored)
        return np.asarray((smaller > 0) & (self._in_common(self.scored_places) >= PAIRING_SHARE * smaller))

    def _in_common(self, places: Sequence[Integers]) -> NDArray[np.float32]:
        """For each two lists of places on `items`, how many both have."""
        shape = len(places), len(self.items)
        cells = np.repeat(np.arange(len(places)), list(map(len, places))), np.concatenate(places)
        if self._is_scattered:
            sparse = scipy.sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape)
            return np.asarray((sparse @ sparse.T).toarray())
        present = np.zeros(shape, np.float32)
        present[cells] = 1
        return present @ present.T

    @property
    def _is_scattered(self) -> bool:
        sizes = [len(each.items) for each in self.measurements if each.items is not None]
        return len(self._item_sets) > 1 and len(self.items) * len(sizes) > SCATTERED * sum(sizes)

    def _known(self, measurement: Measurement, per_item: Floats | None) -> Integers:
        if measurement.items is None or per_item is None:
            return np.zeros(0, np.int64)
        own = np.flatnonzero(~np.isnan(per_item))
        return own if measurement.items is self.items else self._places[measurement.items][own]

    def means_at(self, wanted: NDArray[np.bool_]) -> Floats:
        """Runs by the `wanted` items, as `means` would give them."""
        columns, table = np.cumsum(wanted) - 1, np.full((len(self.measurements), np.count_nonzero(wanted)), np.nan)
        for row, run, places in zip(table, self.measurements, self.scored_places, strict=True):
            if run.scores is not None:
                kept = wanted[places]
                row[columns[places[kept]]] = run.scores.means[~np.isnan(run.scores.means)][kept]
        return table

    def placed(self, measurement: Measurement, per_item: Floats | None) -> Floats:
        """One value for each of a run's own items, moved onto `items`."""
        if measurement.items is self.items and per_item is not None:
            return per_item
        placed = np.full(len(self.items), np.nan)
        if measurement.items is not None and per_item is not None:
            placed[self._places[measurement.items]] = per_item
        return placed

    @cached_property
    def _item_sets(self) -> list[ItemSet]:
        return list(dict.fromkeys(each.items for each in self.measurements if each.items is not None))

    @cached_property
    def _places(self) -> dict[ItemSet, Integers]:
        positions = self.items.positions
        return {each: np.array([positions[item_id] for item_id in each.ids], np.int64) for each in self._item_sets}


def attempted_the_same(measurements: Sequence[Measurement]) -> bool:
    """The same ids where runs have items, and the same count wherever one is known, in all and by subject."""
    if _subject_sizes_differ(measurements):
        return False
    counts = {each.metric.attempted or each.n for each in measurements} - {None}
    masks = {
        (each.items, None if each.metric.attempted == len(each.items) else (each.scores.attempts > 0).tobytes())
        for each in measurements
        if each.items is not None and each.scores is not None
    }
    if len(counts) > 1 or len(masks) < 2:
        return len(counts) < 2
    attempted = {
        tuple(items.ids if mask is None else (item_id for item_id, tried in zip(items.ids, mask, strict=True) if tried))
        for items, mask in masks
    }
    return len(attempted) == 1


def _subject_sizes_differ(measurements: Sequence[Measurement]) -> bool:
    sizes = {
        (name, subject.n)
        for each in measurements
        if each.items is None and each.metric.reported
        for name, subject in each.metric.reported.subjects.items()
        if subject.n
    }
    return len(sizes) > len(dict(sizes))


def different_questions(one: ItemSet | None, other: ItemSet | None) -> list[str]:
    """The ids under which the two sets are known to hold different questions."""
    if one is None or other is None or one is other or one.fingerprint_kind != other.fingerprint_kind:
        return []
    if not one.fingerprints or not other.fingerprints:
        return []
    theirs = dict(zip(other.ids, other.fingerprints, strict=True))
    return [
        item_id
        for item_id, fingerprint in zip(one.ids, one.fingerprints, strict=True)
        if (its := theirs.get(item_id, fingerprint)) != fingerprint and _contradict(fingerprint, its)
    ]


class Questions:
    """Those of several item sets that agree, so that another is held against all of them in one pass."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str | None, str], set[str]] = {}

    def admit(self, items: ItemSet | None) -> bool:
        """Takes the set in, unless it has different questions from one that is."""
        if items is None or not items.fingerprints:
            return True
        new = [((items.fingerprint_kind, each), its) for each, its in zip(items.ids, items.fingerprints, strict=True)]
        if any(its != other and _contradict(its, other) for key, its in new for other in self._seen.get(key, ())):
            return False
        for key, fingerprint in new:
            self._seen.setdefault(key, set()).add(fingerprint)
        return True


def _contradict(one: str, other: str) -> bool:
    """A changed answer key is a changed question."""
    questions, notations, answers = zip(fingerprint_parts(one), fingerprint_parts(other), strict=True)
    return len({*questions} - {""}) > 1 or (len({*notations}) == 1 and len({*answers}) > 1)
