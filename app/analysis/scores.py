"""A run's score as it is shown: the estimate, the counts behind it and its caveats."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

import numpy as np
from pydantic import BaseModel

from ..domain.estimates import Estimate
from ..domain.grades import is_judged
from ..domain.language import _
from ..domain.metrics import Bounds, CountBasis, MetricKind
from ..domain.notices import Notice, ranked
from ..domain.notices.comparing import (
    ERRORED_ITEMS,
    ERRORS_AS_FAILURES,
    MISSING_N,
    N_ASSUMED,
    N_INFERRED,
    NEEDS_REPEATS,
    NO_INTERVAL,
    NO_WIDTH,
    POOLED_RUNS_DIFFER,
    SMALL_SAMPLE,
    UNATTAINABLE,
)
from ..domain.notices.correcting import POOLED
from ..domain.notices.judging import CORRECTED, JUDGE_ERROR_LEFT_OUT, NOT_CORRECTED
from ..domain.runs import SourceFile
from ..domain.text import abridged
from ..domain.units import MISSING
from ..stats import LEAST_GRADES, Inference, ItemSample, attainable, estimate, runs_differ_p
from ..stats.many_scores import estimates
from .measurements import Measurement

SMALL_GAP = 0.03
SMALL_SAMPLE_ITEMS = 1000
# Stricter than a verdict's, as a leaderboard may hold many pooled runs.
POOLING_ALPHA = 0.01


class Counts(BaseModel):
    n: int | None
    # Items that scored 1, where each item is one pass or fail and that count is known exactly.
    passes: int | None = None
    n_basis: CountBasis = CountBasis.STATED
    repeats: int = 1
    clusters: int | None = None
    # Attempts that errored or have no score, and the score with those counted as failures.
    errors: int = 0
    errors_as_failures: Estimate | None = None
    plus_minus: float | None = None
    # The items that people graded, where the score is corrected by them.
    graded: int | None = None

    @property
    def text(self) -> str:
        if self.n is None:
            return MISSING
        if self.graded is not None:
            return _("{n:,} ({graded:,} graded)", n=self.n, graded=self.graded)
        if self.passes is not None:
            return f"{self.passes:,}/{self.n:,}"
        return f"{self.n:,} × {self.repeats:,}" if self.repeats > 1 else f"{self.n:,}"


class ScoredRun(BaseModel):
    run_id: str
    model: str
    benchmark: str
    score: Estimate
    counts: Counts
    notices: list[Notice]
    reported_by: str | None
    measured_at: datetime
    files: list[SourceFile]

    @property
    def origin(self) -> str:
        """Its file and its time, which tell one model's runs apart."""
        source = abridged(self.files[0].name, 60) if self.files else self.reported_by
        return " · ".join(filter(None, [source, f"{self.measured_at:%Y-%m-%d %H:%M}"]))


def scored_run(measurement: Measurement, inference: Inference) -> ScoredRun:
    return _with_score(measurement, estimate(measurement.sample, inference), inference)


def scored_runs(measurements: Sequence[Measurement], inference: Inference) -> list[ScoredRun]:
    scores = estimates([each.sample for each in measurements], inference)
    return [_with_score(each, score, inference) for each, score in zip(measurements, scores, strict=True)]


def _with_score(measurement: Measurement, score: Estimate, inference: Inference) -> ScoredRun:
    run = measurement.run
    return ScoredRun(
        run_id=run.id,
        model=run.model,
        benchmark=run.benchmark,
        score=score,
        counts=counts_of(measurement, inference),
        notices=run_caveats(measurement, score),
        reported_by=run.reported_by,
        measured_at=run.measured_at,
        files=run.files,
    )


def counts_of(measurement: Measurement, inference: Inference, sample: ItemSample | None = None) -> Counts:
    """`sample` narrows a per-item run to the items that a comparison uses."""
    if reported := measurement.reported:
        return Counts(
            n=reported.n,
            passes=measurement.reported_passes,
            n_basis=reported.n_basis,
            repeats=measurement.reported_repeats,
            plus_minus=reported.plus_minus,
        )
    assert measurement.stored is not None
    sample = sample or measurement.own_items
    if sample.counts and not (measurement.errors or measurement.is_corrected):
        return Counts(n=sample.counts[1], passes=sample.counts[0], repeats=measurement.stored.repeats)
    scored = ~np.isnan(sample.means)
    failed = measurement.with_errors(fail=True)
    is_counted = sample.pass_fail and sample.subjects is None and not measurement.is_corrected
    return Counts(
        n=int(np.count_nonzero(scored)),
        passes=int(np.count_nonzero(sample.means == 1)) if is_counted else None,
        repeats=measurement.stored.repeats,
        clusters=None if sample.clusters is None else len(np.unique(sample.clusters[scored])),
        errors=measurement.errors,
        errors_as_failures=estimate(failed.sample, inference)
        if failed.counts_errors and not measurement.is_corrected
        else None,
        graded=None if measurement.grades is None else int(np.count_nonzero(~np.isnan(measurement.grades))),
    )


def small_sample_notices(gap: float | None, sizes: Iterable[int | None], bounds: Bounds | None) -> list[Notice]:
    """Under 3 points, that is 3% of the range, where the smallest of the samples has fewer than 1,000 items."""
    n = min(filter(None, sizes), default=None)
    if gap is None or n is None or bounds is None:
        return []
    is_small = n < SMALL_SAMPLE_ITEMS and round(abs(gap) / (bounds[1] - bounds[0]), 12) < SMALL_GAP
    return [SMALL_SAMPLE(n=n)] if is_small else []


def width_notices(*estimates: Estimate) -> list[Notice]:
    return [NO_WIDTH()] if any(each.has_interval and each.low == each.high for each in estimates) else []


def run_caveats(measurement: Measurement, score: Estimate) -> list[Notice]:
    return ranked(_on_the_score(measurement, score) + measurement.metric.notices + measurement.run.notices)


def _on_the_score(measurement: Measurement, score: Estimate) -> list[Notice]:
    model = measurement.run.model
    caveats = width_notices(score)
    if not score.has_interval:
        caveats.append(_score_without_interval(measurement))
    if measurement.is_corrected:
        caveats.append(CORRECTED())
    elif is_judged(measurement.metric.name, measurement.conditions):
        caveats.append(JUDGE_ERROR_LEFT_OUT())
    if pooled_runs_differ(measurement):
        caveats.append(POOLED_RUNS_DIFFER(model=model))
    if measurement.errors and measurement.stored is not None:
        kind = ERRORS_AS_FAILURES if measurement.counts_errors else ERRORED_ITEMS
        caveats.append(kind(model=model, errors=measurement.errors, attempts=len(measurement.stored.values)))
    reported = measurement.reported
    if reported is None or reported.n is None:
        return caveats
    if reported.n_basis is not CountBasis.STATED:
        caveats.append((N_ASSUMED if reported.n_basis is CountBasis.ASSUMED else N_INFERRED)(n=reported.n))
    attempts = reported.n * measurement.reported_repeats
    if reported.typed and measurement.is_share_of_items and attainable(reported.typed, attempts) is False:
        caveats.append(UNATTAINABLE(model=model, score=f"{Decimal(reported.typed).scaleb(2):f}%", attempts=attempts))
    return caveats


def _score_without_interval(measurement: Measurement) -> Notice:
    if (
        measurement.grades is not None
        and (count := int(np.count_nonzero(~np.isnan(measurement.grades)))) < LEAST_GRADES
    ):
        return NOT_CORRECTED(model=measurement.run.model, least=LEAST_GRADES, count=count)
    if measurement.these_items:
        return NEEDS_REPEATS(model=measurement.run.model)
    is_graded = measurement.metric.kind is MetricKind.GRADED
    lacks_n = measurement.n is None and (measurement.is_share_of_items or is_graded)
    return (MISSING_N if lacks_n else NO_INTERVAL)(model=measurement.run.model)


def pooled_runs_differ(measurement: Measurement) -> bool:
    counts = (notice.params["count"] for notice in measurement.run.notices if notice.code == POOLED.code)
    count = next(counts, None)
    p = runs_differ_p(measurement.scores, count) if isinstance(count, int) and measurement.scores else None
    return p is not None and p < POOLING_ALPHA
