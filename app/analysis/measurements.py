"""One metric of one run, and which statistical design its data supports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..domain.conditions import SUBJECT_WEIGHTED, Conditions
from ..domain.items import SUBJECT, Floats, ItemScores, ItemSet
from ..domain.lazy import cached_property
from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.metrics import UNIT, Aggregate, Bounds, CountBasis, Metric, MetricKind
from ..domain.notices.importing import RANGE_UNKNOWN
from ..domain.runs import Run, RunData
from ..stats import (
    Composite,
    Corrected,
    ItemSample,
    Proportion,
    Sample,
    Summary,
    attainable,
    fixed_items,
    inferred_n,
    item_noise,
)
from ..store.database import Transaction
from ..store.scores import load_items, scores_of
from .pass_at_k import chances, has_tries, metric_named

# Reports round subjects to four decimals at the coarsest.
SUBJECT_ROUNDING = 1e-4
# A variance this many times the binomial one cannot come from rounding the standard error to two digits.
OVERDISPERSION = 1.25
WHOLE_COUNT = 1e-6


@dataclass(frozen=True, eq=False)
class Measurement:
    run: Run
    metric: Metric
    items: ItemSet | None = None
    # As stored: NaN wherever an attempt errored.
    stored: ItemScores | None = None
    errors_fail: bool = False
    # What an error scores where the metric has no range, and so no worst score of its own.
    failing_score: float | None = None
    # Whether its items are taken as given, so that only the noise of their repeats is left.
    these_items: bool = False
    # Where its score is corrected: each item's mean human grade in a random sample, and NaN for the others.
    grades: Floats | None = None

    @property
    def is_corrected(self) -> bool:
        return self.grades is not None

    @property
    def as_judged(self) -> "Measurement":
        return replace(self, grades=None) if self.is_corrected else self

    @cached_property
    def conditions(self) -> Conditions:
        return self.run.conditions_of(self.metric)

    @property
    def errors(self) -> int:
        return 0 if self.stored is None else self.stored.errors

    @property
    def counts_errors(self) -> bool:
        return self.errors_fail and self.errors > 0 and self._worst_score is not None

    @property
    def _worst_score(self) -> float | None:
        bounds = self.metric.bounds
        return bounds[0 if self.metric.higher_is_better else 1] if bounds else self.failing_score

    @cached_property
    def scores(self) -> ItemScores | None:
        scores = self.stored
        if scores is not None and self._worst_score is not None and self.counts_errors:
            scores = ItemScores(np.nan_to_num(scores.values, nan=self._worst_score), scores.attempts)
        return chances(scores, self.metric.pass_at_k) if scores is not None and self.metric.pass_at_k else scores

    @property
    def by_subject(self) -> bool:
        return self.conditions.get("aggregation") == SUBJECT_WEIGHTED

    @property
    def weighs_subjects(self) -> bool | None:
        """As the score is computed, whatever was stated. None for a reported score that does not say."""
        if self.items is not None:
            return self.by_subject and SUBJECT in self.items.labels
        return self.by_subject if "aggregation" in self.conditions else None

    @cached_property
    def pass_fail(self) -> bool:
        """One 0 or 1 for each item."""
        if self.scores is None or self.metric.pass_at_k or self.scores.repeats > 1 or self.metric.bounds != UNIT:
            return False
        return not self.scores.has_fractions

    @cached_property
    def reported(self) -> Aggregate | None:
        """The aggregate that is the score, where no per-item scores are."""
        reported = self.metric.reported
        if self.stored is not None or reported is None:
            return None
        return _with_count(reported) if self.metric.kind is MetricKind.PROPORTION else reported

    @cached_property
    def n(self) -> int | None:
        if self.scores is not None:
            return self.scores.scored
        return self.reported.n if self.reported else None

    @property
    def is_share_of_items(self) -> bool:
        return self.metric.kind is MetricKind.PROPORTION and not self.by_subject

    @property
    def reported_repeats(self) -> int:
        repeats = self.conditions.get("repeats")
        return repeats if isinstance(repeats, int) else 1

    @cached_property
    def reported_passes(self) -> int | None:
        """33.3% of 30 can only be 10, but 63.7% of 14,042 could be any of fourteen counts."""
        reported = self.reported
        if not (reported and reported.n and self.is_share_of_items and self.reported_repeats == 1):
            return None
        nearest = round(reported.value * reported.n)
        exact = abs(reported.value * reported.n - nearest) < WHOLE_COUNT
        return nearest if exact or (reported.typed and attainable(reported.typed, reported.n)) else None

    @cached_property
    def own_items(self) -> ItemSample:
        """Of a run with per-item scores, whatever the scope."""
        assert self.scores is not None and self.items is not None
        return self.item_sample(self.scores.means, self.items)

    @cached_property
    def sample(self) -> Sample:
        if self.grades is not None:
            return corrected_sample(self.own_items, self.grades)
        if self.scores is not None and self.items is not None:
            return fixed_items(self.own_items, item_noise(self.scores)) if self.these_items else self.own_items
        assert self.reported is not None
        if self.these_items:
            return Summary(self.reported.value, None, self.metric.bounds, self.n)
        return self._reported_sample(self.reported)

    @cached_property
    def tested_sample(self) -> Sample:
        """As tests take it: a rounded score that only one count of passes can give is that count."""
        sample, passes = self.sample, self.reported_passes
        if not isinstance(sample, Proportion) or passes is None or self.reported is None:
            return sample
        is_rounded = abs(sample.value * sample.n - passes) >= WHOLE_COUNT
        if not is_rounded or self.reported.n_basis is CountBasis.ASSUMED or as_in_1_0(MethodChange.COUNTS):
            return sample
        return replace(sample, value=passes / sample.n)

    def item_sample(self, means: Floats, items: ItemSet) -> ItemSample:
        """This run's design, for item means that lie on `items`."""
        cluster = self.run.cluster
        by_subject = self.by_subject and SUBJECT in items.labels
        return ItemSample(
            means,
            self.metric.bounds,
            self.pass_fail,
            clusters=items.cluster_codes(cluster) if cluster and cluster in items.labels else None,
            subjects=items.codes(SUBJECT) if by_subject else None,
        )

    def with_errors(self, fail: bool) -> "Measurement":
        return replace(self, errors_fail=fail)

    def with_bounds(self, bounds: Bounds | None) -> "Measurement":
        if bounds == self.metric.bounds or self.is_corrected:
            return self
        changed: dict[str, object] = {"bounds": bounds, "kind": MetricKind.GRADED}
        if self.metric.bounds == UNIT and self.metric.per_item:
            changed["guessed_bounds"] = UNIT
        if bounds:
            changed["notices"] = [notice for notice in self.metric.notices if notice.code != RANGE_UNKNOWN.code]
        return replace(self, metric=self.metric.model_copy(update=changed))

    def subject_sample(self, reported: Aggregate) -> Sample:
        """One subject of a group that is stored as an aggregate, or a whole aggregate with no subjects."""
        if self.metric.kind is MetricKind.PROPORTION and reported.n and not self._is_overdispersed(reported):
            return Proportion(reported.value, reported.n, by_harness=self.run.harness_run_id is not None)
        return self._summary(reported)

    def _summary(self, reported: Aggregate) -> Summary:
        item_mean = self.metric.kind is not MetricKind.CORPUS
        return Summary(reported.value, reported.stderr, self.metric.bounds, reported.n, item_mean)

    def _reported_sample(self, reported: Aggregate) -> Sample:
        if not self.by_subject:
            return self.subject_sample(reported)
        # An average of subjects is no proportion of its items, so n alone gives it no interval.
        parts = [self.subject_sample(subject) for subject in reported.subjects.values()]
        if parts and self.metric.bounds and self.metric.kind is not MetricKind.CORPUS:
            mean = sum(subject.value for subject in reported.subjects.values()) / len(parts)
            if abs(mean - reported.value) < SUBJECT_ROUNDING:
                return Composite(parts, [1] * len(parts), self.metric.bounds, of_subjects=True)
        return self._summary(reported)

    def _is_overdispersed(self, reported: Aggregate) -> bool:
        """Whether a stated standard error is clearly wider than n allows, as a clustered one is. Then it is used."""
        if not reported.stderr or not reported.n or reported.n < 2 or reported.subjects:
            return False
        return reported.stderr**2 > OVERDISPERSION * reported.value * (1 - reported.value) / (reported.n - 1) > 0


def corrected_sample(judged: ItemSample, grades: Floats) -> Corrected:
    assert judged.bounds is not None
    return Corrected(judged.means, grades, judged.bounds, judged.clusters)


def measure(tx: Transaction, runs: Sequence[Run], metric_name: str, errors_fail: bool = False) -> list[Measurement]:
    """Those of the runs that have the metric, with their per-item scores."""
    having = [(run, metric) for run in runs if (metric := metric_named(run, metric_name))]
    return measure_each(tx, having, errors_fail)


def measure_each(tx: Transaction, wanted: Sequence[tuple[Run, Metric]], errors_fail: bool = False) -> list[Measurement]:
    """A pass@k that its attempts do not support is left out."""
    per_item = [(run, metric) for run, metric in wanted if metric.per_item]
    stored = [(run, (its.pass_at_k and run.metric(its.pass_at_k.of)) or its) for run, its in per_item]
    scores = iter(scores_of(tx, stored))
    item_sets = {digest: load_items(tx, digest) for digest in {run.item_set for run, _metric in per_item} if digest}
    measured = (
        Measurement(run, metric, item_sets[run.item_set or ""], next(scores), errors_fail)
        if metric.per_item
        else Measurement(run, metric, errors_fail=errors_fail)
        for run, metric in wanted
    )
    return [
        each
        for each in measured
        if not (passes := each.metric.pass_at_k) or (each.stored is not None and has_tries(each.stored, passes.k))
    ]


def measure_or_headline(tx: Transaction, run: Run, metric_name: str | None, errors_fail: bool) -> Measurement:
    found = measure(tx, [run], metric_name, errors_fail) if metric_name else []
    return (found or measure(tx, [run], run.headline.name, errors_fail))[0]


def measure_unstored(data: RunData, metric: Metric, errors_fail: bool = False) -> Measurement:
    """An evidence file holds the attempts behind a pass@k under its own name."""
    scores = data.scores.get(metric.name)
    if metric.pass_at_k and scores is None:
        scores = data.scores[metric.pass_at_k.of]
        if not has_tries(scores, metric.pass_at_k.k):
            return measure_unstored(data, data.run.headline, errors_fail)
    return Measurement(data.run, metric, data.items if metric.per_item else None, scores, errors_fail)


def on_one_range(measurements: Sequence[Measurement]) -> list[Measurement]:
    """Runs of one metric have the range 0 to 1 only if all their scores fit it, and one run bears it out."""
    if all(each.metric.bounds for each in measurements):
        return list(measurements)
    fits = all((each.metric.bounds or each.metric.guessed_bounds) == UNIT for each in measurements)
    is_borne_out = fits and any(each.metric.bounds and each.sample.moments.mean > 0 for each in measurements)
    return [each.with_bounds(UNIT if is_borne_out else None) for each in measurements]


def with_errors_failed(measurements: Sequence[Measurement]) -> list[Measurement]:
    """Where the metric has no range, an error takes the worst score that any of these runs has."""
    sign = 1 if measurements[0].metric.higher_is_better else -1
    unranged = (each.stored.values for each in measurements if each.stored and not each.metric.bounds)
    worst = min((float(np.fmin.reduce(sign * values, initial=np.inf)) for values in unranged), default=np.inf)
    failing = sign * worst if np.isfinite(worst) else None
    return [replace(each, errors_fail=True, failing_score=failing) if each.errors else each for each in measurements]


def _with_count(reported: Aggregate) -> Aggregate:
    """A missing n, where the harness's standard error gives it away. A group's is the sum of its subjects'."""
    subjects = {name: _with_count(subject) for name, subject in reported.subjects.items()}
    if reported.n is not None:
        return reported.model_copy(update={"subjects": subjects}) if subjects else reported
    if subjects:
        counts = [subject.n for subject in subjects.values()]
        n = sum(filter(None, counts)) if all(counts) else None
    else:
        n = inferred_n(reported.value, reported.stderr) if not reported.typed else None
    return reported.model_copy(update={"n": n, "n_basis": CountBasis.INFERRED, "subjects": subjects})
