"""One metric of one run, and which statistical design its data supports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..domain.conditions import SUBJECT_WEIGHTED, Conditions
from ..domain.items import SUBJECT, Floats, ItemScores, ItemSet
from ..domain.metrics import UNIT, Aggregate, Bounds, CountBasis, Metric, MetricKind
from ..domain.runs import Run, RunData
from ..stats import Composite, ItemSample, Proportion, Sample, Summary, inferred_n
from ..store.database import Transaction
from ..store.scores import load_items, load_scores

# Reports round subjects to four decimals at the coarsest.
SUBJECT_ROUNDING = 1e-4
# A variance this many times the binomial one cannot come from rounding the standard error to two digits.
OVERDISPERSION = 1.25


@dataclass(frozen=True, eq=False)
class Measurement:
    run: Run
    metric: Metric
    items: ItemSet | None = None
    # As stored: NaN wherever an attempt errored.
    stored: ItemScores | None = None
    errors_fail: bool = False

    @cached_property
    def conditions(self) -> Conditions:
        return self.run.conditions_of(self.metric)

    @cached_property
    def errors(self) -> int:
        return 0 if self.stored is None else int(np.count_nonzero(np.isnan(self.stored.values)))

    @property
    def counts_errors(self) -> bool:
        """An unbounded metric has no worst score for a failure to take."""
        return self.errors_fail and self.errors > 0 and self.metric.bounds is not None

    @cached_property
    def scores(self) -> ItemScores | None:
        if self.stored is None or self.metric.bounds is None or not self.counts_errors:
            return self.stored
        worst = self.metric.bounds[0 if self.metric.higher_is_better else 1]
        return ItemScores(np.nan_to_num(self.stored.values, nan=worst), self.stored.attempts)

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
        if self.scores is None or self.scores.repeats > 1 or self.metric.bounds != UNIT:
            return False
        return not ((self.scores.values > 0) & (self.scores.values < 1)).any()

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

    @cached_property
    def sample(self) -> Sample:
        if self.scores is not None and self.items is not None:
            return self.item_sample(self.scores.means, self.items)
        assert self.reported is not None
        return self._reported_sample(self.reported)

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
        if bounds == self.metric.bounds:
            return self
        return replace(self, metric=self.metric.model_copy(update={"bounds": bounds, "kind": MetricKind.GRADED}))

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
                return Composite(parts, [1] * len(parts), self.metric.bounds)
        return self._summary(reported)

    def _is_overdispersed(self, reported: Aggregate) -> bool:
        """Whether a stated standard error is clearly wider than n allows, as a clustered one is. Then it is used."""
        if not reported.stderr or not reported.n or reported.n < 2 or reported.subjects:
            return False
        return reported.stderr**2 > OVERDISPERSION * reported.value * (1 - reported.value) / (reported.n - 1) > 0


def measure(tx: Transaction, runs: Sequence[Run], metric_name: str, errors_fail: bool = False) -> list[Measurement]:
    """Those of the runs that have the metric, with their per-item scores."""
    scores = load_scores(tx, runs, metric_name)
    item_sets = {
        digest: load_items(tx, digest) for digest in {run.item_set for run in runs if run.id in scores} if digest
    }
    return [
        Measurement(
            run, metric, item_sets[run.item_set or ""] if metric.per_item else None, scores.get(run.id), errors_fail
        )
        for run in runs
        if (metric := run.metric(metric_name))
    ]


def measure_unstored(data: RunData, metric: Metric, errors_fail: bool = False) -> Measurement:
    items = data.items if metric.per_item else None
    return Measurement(data.run, metric, items, data.scores.get(metric.name), errors_fail)


def on_one_range(measurements: Sequence[Measurement]) -> list[Measurement]:
    """Scores that happened to lie in 0 to 1 lose that range beside a run of the same metric whose scores did not."""
    if any(each.metric.bounds is None for each in measurements):
        return [each.with_bounds(None) for each in measurements]
    return list(measurements)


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
