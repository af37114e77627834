"""From a parsed run to its reading: names cleaned, conditions normalised, and items checked against the report."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np

from ...domain import limits
from ...domain.conditions import QUOTED_LENGTH, SUBJECT_WEIGHTED, Conditions, normalise
from ...domain.errors import InputError
from ...domain.items import SUBJECT, Floats, ItemScores, ItemSet
from ...domain.language import _
from ...domain.metrics import Aggregate, MetricKind
from ...domain.notices import Notice
from ...domain.notices.importing import (
    MEAN_MISMATCH,
    METRICS_EMPTY,
    SAMPLES_DISAGREE,
    SAMPLES_INCOMPLETE,
    SAMPLES_MISSING,
)
from ...domain.options import ImportOptions
from ...domain.readings import MetricReading, RunReading
from ...domain.tags import tag_key, tag_value
from ...domain.text import clean_name, storable
from ...domain.texts import TextChunk
from ...importers.parsed import ROUNDING, ParsedMetric, ParsedRun
from ...importers.recorded import without_secrets
from ...importers.tables.logged import LOGGED
from ...importers.tables.typed import TYPED
from ...settings import VERSION

RECORDED_LENGTH = 2000


@dataclass(frozen=True)
class ReadItems:
    """What a reading has for each item. Scores are under the reading's metric names."""

    items: ItemSet
    scores: dict[str, ItemScores]
    texts: list[TextChunk]
    # By metric, rater and item id. They are no part of the run, and are stored beside it.
    grades: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    grades_are_random: bool = False


def run_reading(parsed: ParsedRun, options: ImportOptions) -> tuple[RunReading, ReadItems | None]:
    """`options` are those that the importer was given for the file."""
    read = [metric_reading(metric, parsed.items) for metric in parsed.metrics]
    notices = list(parsed.notices)
    if empty := [metric.name[:QUOTED_LENGTH] for metric, each in zip(parsed.metrics, read, strict=True) if not each]:
        notices.append(METRICS_EMPTY(metrics=empty))
    metrics = [each[0] for each in read if each]
    if not metrics:
        raise InputError(_("{model} has no score on {benchmark}.", model=parsed.model, benchmark=parsed.benchmark))
    if parsed.harness_run_id and all(metric.scores is None for metric in parsed.metrics):
        notices.append(SAMPLES_MISSING())
    scores = {each[0].name: each[1] for each in read if each and each[1] is not None}
    items = parsed.items if scores else None
    # An importer puts a stated name where the file has none, but that is no part of the reading.
    stated = [key for key in parsed.unnamed if options.get(key)]
    names = {key: None if key in stated else clean_name(getattr(parsed, key) or "") for key in ("model", "benchmark")}
    files = [] if parsed.importer in (TYPED, LOGGED) else [file.source for file in parsed.files]
    reading = RunReading(
        importer=parsed.importer,
        version=VERSION,
        model=names["model"] or None,
        benchmark=names["benchmark"] or None,
        guessed=[key for key in parsed.unnamed if names[key]],
        reported_by=_name(parsed.reported_by),
        conditions=normalise(parsed.conditions),
        recorded={
            clean_name(key): storable(str(value))[:RECORDED_LENGTH]
            for key, value in without_secrets(parsed.recorded).items()
            if value not in (None, "")
        },
        unclassified=parsed.unclassified,
        tags={tag_key(key): tag_value(value) for key, value in parsed.tags.items() if value},
        series=_name(parsed.series),
        step=parsed.step,
        date=parsed.date,
        metrics=metrics,
        item_set=items.digest if items else None,
        cluster=parsed.cluster if items and parsed.cluster in items.labels else None,
        has_texts=bool(items and parsed.texts),
        cost=parsed.cost if parsed.cost is not None and 0 <= parsed.cost < float("inf") else None,
        tokens=parsed.tokens,
        latency=parsed.latency if parsed.latency and 0 < parsed.latency < float("inf") else None,
        files=[file.model_copy(update={"name": clean_name(file.name)}) for file in files],
        sheet=options.get("sheet"),
        harness_run_id=_name(parsed.harness_run_id),
        started_at=_in_utc(parsed.started_at),
        notices=notices,
    )
    grades = {each[0].name: its.grades for its, each in zip(parsed.metrics, read, strict=True) if each and its.grades}
    return reading, ReadItems(items, scores, parsed.texts, grades, options.get("grades") == "random") if items else None


def metric_reading(parsed: ParsedMetric, items: ItemSet | None) -> tuple[MetricReading, ItemScores | None] | None:
    """The metric with the per-item scores that it keeps, or None if it has no score at all."""
    name = clean_name(parsed.name)[: limits.NAME_LENGTH]
    notices = list(parsed.notices)
    conditions = normalise(parsed.conditions)
    scores = None if parsed.kind is MetricKind.CORPUS else parsed.scores
    if scores is not None and items is not None and parsed.reported is not None:
        by_subject = _by_subject(items, conditions)
        scores = _checked_against(parsed.reported, scores, by_subject, name, parsed.rounding, notices)
    if scores is not None and scores.scored:
        values = scores.values[~np.isnan(scores.values)]
    elif parsed.reported is not None:
        scores, values = None, np.array([parsed.reported.value])
    else:
        return None
    lowest, highest = float(values.min()), float(values.max())
    if max(-lowest, highest) > limits.LARGEST_SCORE:
        raise InputError(_("A score of {metric} is infinite or too large to be one. Correct it.", metric=name))
    all_or_nothing = scores is not None and bool(((values == 0) | (values == highest)).all())
    reading = MetricReading(
        name=name,
        kind=parsed.kind,
        bounds=parsed.bounds,
        higher_is_better=parsed.higher_is_better,
        headed_by_benchmark=parsed.headed_by_benchmark,
        # A column of 0 and 1 holds no percentages.
        scale=None if all_or_nothing and highest in (0, 1) and parsed.scale == 1 else parsed.scale,
        conditions=conditions,
        reported=parsed.reported,
        classes=parsed.classes,
        plus_minus=parsed.plus_minus,
        attempted=0 if scores is None else scores.attempted,
        lowest=lowest,
        highest=highest,
        all_or_nothing=all_or_nothing,
        checksum=None if scores is None else scores.checksum,
        notices=notices,
    )
    return reading, scores


def gives_reported_figure(metric: MetricReading, scores: ItemScores, items: ItemSet) -> bool:
    if metric.reported is None or not scores.scored:
        return False
    recomputed = _mean(scores.means, _by_subject(items, metric.conditions))
    return abs(recomputed - metric.reported.value) <= _rounding_of(metric.reported)


def _by_subject(items: ItemSet, conditions: Conditions) -> ItemSet | None:
    """The items, where their subjects weigh equally."""
    return items if conditions.get("aggregation") == SUBJECT_WEIGHTED else None


def _checked_against(
    reported: Aggregate,
    scores: ItemScores,
    by_subject: ItemSet | None,
    name: str,
    rounding: float,
    notices: list[Notice],
) -> ItemScores | None:
    if reported.n is not None and scores.attempted < reported.n:
        notices.append(SAMPLES_INCOMPLETE(metric=name, found=scores.attempted, expected=reported.n))
        return None
    if not scores.scored:
        return None
    recomputed = _mean(scores.means, by_subject)
    if abs(recomputed - reported.value) <= max(rounding, _rounding_of(reported)):
        return scores
    if reported.n is None:
        # With no count to check, missing rows are the likeliest cause.
        notices.append(SAMPLES_DISAGREE(metric=name, recomputed=recomputed, reported=reported.value))
        return None
    notices.append(MEAN_MISMATCH(metric=name, recomputed=recomputed, reported=reported.value))
    return scores


def _mean(means: Floats, by_subject: ItemSet | None) -> float:
    scored = ~np.isnan(means)
    if by_subject is None or SUBJECT not in by_subject.labels:
        return float(means[scored].mean())
    subjects = np.unique(by_subject.codes(SUBJECT)[scored], return_inverse=True)[1]
    return float((np.bincount(subjects, means[scored]) / np.bincount(subjects)).mean())


def _rounding_of(reported: Aggregate) -> float:
    last_digit = 10.0 ** int(Decimal(reported.typed).as_tuple().exponent) if reported.typed else 0.0
    return max(ROUNDING, 0.51 * last_digit) + 1e-6 * abs(reported.value)


def _name(text: str | None) -> str | None:
    return clean_name(text)[: limits.NAME_LENGTH] if text else None


def _in_utc(moment: datetime | None) -> datetime | None:
    """Harnesses write local times with no zone. Those are kept as they read."""
    if moment is None:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
