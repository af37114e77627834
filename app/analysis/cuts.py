"""A run's score on one slice of its items, or with its items weighted another way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..domain.items import SUBJECT, ItemScores, ItemSet
from ..domain.limits import NAME_LENGTH
from ..domain.metrics import Aggregate, MetricKind
from ..domain.notices.comparing import MAJORITY_CLASS
from ..domain.text import clean_name, natural_order
from .measurements import SUBJECT_ROUNDING, Measurement
from .queries import CutQuery, Weighting

# A label with more values than this names items or clusters, and is not offered for slicing.
MOST_SLICES = 200


@dataclass(frozen=True)
class Slicer:
    label: str
    value: str
    # Runs on one item set keep sharing one, which spares aligning them.
    _subsets: dict[ItemSet, tuple[ItemSet, NDArray[np.bool_]]] = field(default_factory=dict)

    def of(self, whole: Measurement) -> Measurement | None:
        """None where the run has nothing in the slice."""
        if whole.items is None or whole.stored is None:
            subjects = whole.reported.subjects if whole.reported and self.label == SUBJECT else {}
            reported = next((its for name, its in subjects.items() if clean_name(name) == self.value), None)
            return _with_metric(whole, reported=reported) if reported else None
        if whole.items not in self._subsets:
            self._subsets[whole.items] = self._subset(whole.items)
        items, chosen = self._subsets[whole.items]
        attempts = whole.stored.attempts
        scores = ItemScores(whole.stored.values[np.repeat(chosen, attempts)], attempts[chosen])
        if not scores.attempted:
            return None
        # Classes were counted on the whole run.
        notices = [notice for notice in whole.metric.notices if notice.code != MAJORITY_CLASS.code]
        part = _with_metric(whole, attempted=scores.attempted, reported=None, classes={}, notices=notices)
        return replace(part, items=items, stored=scores, grades=None if whole.grades is None else whole.grades[chosen])

    def _subset(self, items: ItemSet) -> tuple[ItemSet, NDArray[np.bool_]]:
        values = items.labels.get(self.label, [""] * len(items))
        wanted = {value for value in set(values) if clean_name(value) == self.value}
        chosen = np.array([value in wanted for value in values], dtype=bool)
        places = np.flatnonzero(chosen).tolist()

        def picked(values: Sequence[str]) -> list[str]:
            return [values[place] for place in places]

        labels = {label: picked(values) for label, values in items.labels.items()}
        fingerprints = picked(items.fingerprints) if items.fingerprints else None
        return ItemSet(picked(items.ids), labels, fingerprints, items.fingerprint_kind), chosen


def offered_slices(measurements: Sequence[Measurement]) -> dict[str, list[str]]:
    """Each label's values, the subject first. One cluster gives no interval, so clusters are not offered."""
    found: dict[str, set[str]] = {SUBJECT: set()}
    for items, cluster in dict.fromkeys((each.items, each.run.cluster) for each in measurements):
        for label, values in items.labels.items() if items else ():
            if label != cluster:
                found.setdefault(label, set()).update(values)
    for each in measurements:
        found[SUBJECT].update(each.reported.subjects if each.reported else ())
    labels = sorted(found, key=lambda label: (label != SUBJECT, label))
    few = {label: set(map(clean_name, found[label])) for label in labels if 1 < len(found[label]) <= MOST_SLICES}
    return {
        label: sorted((name for name in sorted(names) if 0 < len(name) <= NAME_LENGTH), key=natural_order)
        for label, names in few.items()
    }


def weighted(measurement: Measurement, query: CutQuery) -> Measurement:
    """The whole run under the weighting that the query asks for, or that its slice implies."""
    if query.within_one_subject:
        return _weighted_as(measurement, Weighting.ITEMS) if measurement.by_subject or query.weighting else measurement
    return _reweighted(measurement, query.weighting) if query.weighting else measurement


def _reweighted(measurement: Measurement, weighting: Weighting) -> Measurement:
    """A run that cannot be recomputed comes back as it was, and its `aggregation` keeps it apart."""
    if measurement.conditions.get("aggregation") == weighting.aggregation:
        return measurement
    if measurement.items is not None:
        possible = weighting is Weighting.ITEMS or all(measurement.items.labels.get(SUBJECT, [""]))
        return _weighted_as(measurement, weighting) if possible else measurement
    reported = _recomputed(measurement, weighting)
    return _with_metric(_weighted_as(measurement, weighting), reported=reported) if reported else measurement


def _weighted_as(measurement: Measurement, weighting: Weighting) -> Measurement:
    """Changes the condition alone, which is all that per-item scores need."""
    return _with_metric(measurement, conditions=measurement.metric.conditions | {"aggregation": weighting.aggregation})


def _recomputed(measurement: Measurement, weighting: Weighting) -> Aggregate | None:
    whole = measurement.reported
    if not whole or not whole.subjects or measurement.metric.kind is MetricKind.CORPUS:
        return None
    subjects = list(whole.subjects.values())
    weights = {Weighting.SUBJECTS: [1] * len(subjects), Weighting.ITEMS: [each.n or 0 for each in subjects]}
    means = {
        way: math.fsum(weight * each.value for weight, each in zip(its, subjects, strict=True)) / sum(its)
        for way, its in weights.items()
        if all(its)
    }
    # Subjects that give the reported score under neither weighting are not all of it.
    if weighting not in means or all(abs(mean - whole.value) >= SUBJECT_ROUNDING for mean in means.values()):
        return None
    chosen = weights[weighting]
    errors = [weight * (each.stderr or 0) for weight, each in zip(chosen, subjects, strict=True)]
    return Aggregate(
        value=means[weighting],
        n=sum(weights[Weighting.ITEMS]) if Weighting.ITEMS in means else whole.n,
        n_basis=whole.n_basis,
        stderr=math.hypot(*errors) / sum(chosen) if all(errors) else None,
        subjects=whole.subjects,
    )


def _with_metric(measurement: Measurement, **changed: object) -> Measurement:
    return replace(measurement, metric=measurement.metric.model_copy(update=changed))
