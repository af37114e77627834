"""Settle a parsed metric: check its items against the reported figure, and find its range and direction."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..domain import limits
from ..domain.conditions import SUBJECT_WEIGHTED, Conditions, normalise
from ..domain.errors import InputError
from ..domain.items import SUBJECT, Floats, ItemScores, ItemSet
from ..domain.language import _
from ..domain.metrics import UNIT, Aggregate, Bounds, Metric, MetricKind
from ..domain.notices import Notice
from ..domain.notices.importing import (
    MEAN_MISMATCH,
    OUT_OF_RANGE,
    RANGE_UNKNOWN,
    SAMPLES_DISAGREE,
    SAMPLES_INCOMPLETE,
    SET_IGNORED,
)
from ..domain.options import ImportOptions
from ..domain.spelled import direction_text, range_text
from ..domain.text import clean_name
from ..importers.known_metrics import known_metric, names_a_fault
from ..importers.parsed import ROUNDING, ParsedMetric

# Far past any real score, and small enough that its cube is still a float.
LARGEST_SCORE = 1e60


@dataclass(frozen=True)
class Answers:
    """`insisted` holds what was said of this one run or metric: only that overrules the file."""

    general: ImportOptions
    insisted: ImportOptions


def settle_metric(
    parsed: ParsedMetric, items: ItemSet | None, answers: Answers
) -> tuple[Metric, ItemScores | None] | None:
    """The metric with the per-item scores that it keeps, or None if it has no score at all."""
    name = clean_name(parsed.name)[: limits.NAME_LENGTH]
    notices = list(parsed.notices)
    conditions = normalise(parsed.conditions)
    scores = None if parsed.kind is MetricKind.CORPUS else parsed.scores
    if scores is not None and items is not None and parsed.reported is not None:
        scores = _checked_against(
            parsed.reported, scores, _by_subject(items, conditions), name, parsed.rounding, notices
        )
    if scores is not None and scores.scored:
        values = scores.values[~np.isnan(scores.values)]
    elif parsed.reported is not None:
        scores, values = None, np.array([parsed.reported.value])
    else:
        return None
    if np.abs(values).max() > LARGEST_SCORE:
        raise InputError(_("A score of {metric} is infinite or too large to be one. Correct it.", metric=name))

    bounds = _bounds(parsed, values, scores is not None, answers, notices)
    metric = Metric(
        name=name,
        kind=_kind(parsed, bounds, None if scores is None else values, answers),
        bounds=bounds,
        higher_is_better=_higher_is_better(parsed, answers, notices),
        conditions=conditions,
        attempted=0 if scores is None else scores.attempted,
        reported=_with_count(parsed.reported, scores, answers, notices),
    )
    return metric.model_copy(update={"notices": notices}), scores


def gives_reported_figure(metric: Metric, scores: ItemScores, items: ItemSet) -> bool:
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


def _bounds(
    parsed: ParsedMetric, values: Floats, per_item: bool, answers: Answers, notices: list[Notice]
) -> Bounds | None:
    def holds(bounds: Bounds) -> bool:
        return bool(bounds[0] <= values.min() and values.max() <= bounds[1])

    known = known_metric(parsed.name)
    declared = parsed.bounds or (UNIT if parsed.kind is MetricKind.PROPORTION else None) or (known and known.bounds)
    stated = answers.general.bounds
    if declared and holds(declared) and not answers.insisted.bounds:
        if stated and stated != declared:
            notices.append(SET_IGNORED(key="range", stated=range_text(stated), in_file=range_text(declared)))
        return declared
    if stated and holds(stated):
        return stated
    # A range stated for a whole upload is meant for its ratings, and not for a perplexity beside them.
    if stated and known and not declared and not answers.insisted.bounds:
        in_file = f"{values.max() if values.max() > stated[1] else values.min():g}"
        notices.append(SET_IGNORED(key="range", stated=range_text(stated), in_file=in_file))
    elif stated:
        raise outside_stated_range(parsed.name, values, range_text(stated))
    elif declared:
        notices.append(OUT_OF_RANGE(metric=parsed.name, low=declared[0], high=declared[1]))
    elif per_item and known is None and holds(UNIT):
        return UNIT
    # A corpus score's interval comes from its standard error, which a range would not improve.
    elif known is None and parsed.kind is not MetricKind.CORPUS:
        notices.append(RANGE_UNKNOWN(metric=parsed.name))
    return None


def outside_stated_range(metric: str, values: Floats, stated: str | None) -> InputError:
    message = _(
        "The scores of {metric} run from {lowest:g} to {highest:g}, outside the stated range {range}. "
        "Correct the range.",
        metric=metric,
        lowest=values.min(),
        highest=values.max(),
        range=stated,
    )
    return InputError(message, field="range")


def _kind(parsed: ParsedMetric, bounds: Bounds | None, item_values: Floats | None, answers: Answers) -> MetricKind:
    known = known_metric(parsed.name)
    stated = answers.general.get("kind")
    kind = MetricKind(stated) if stated else parsed.kind or (known.kind if known else MetricKind.GRADED)
    if item_values is not None:
        pass_fail = bool(((item_values == 0) | (item_values == 1)).all())
        kind = MetricKind.PROPORTION if pass_fail or kind is MetricKind.PROPORTION else MetricKind.GRADED
    return MetricKind.GRADED if kind is MetricKind.PROPORTION and bounds != UNIT else kind


def _higher_is_better(parsed: ParsedMetric, answers: Answers, notices: list[Notice]) -> bool:
    known = known_metric(parsed.name)
    stated = answers.general.higher_is_better
    given = (answers.insisted.higher_is_better, parsed.higher_is_better, known and known.higher_is_better, stated)
    higher = next((bool(each) for each in given if each is not None), not names_a_fault(parsed.name))
    if stated is not None and stated != higher:
        notices.append(SET_IGNORED(key="direction", stated=direction_text(stated), in_file=direction_text(higher)))
    return higher


def _with_count(
    reported: Aggregate | None, scores: ItemScores | None, answers: Answers, notices: list[Notice]
) -> Aggregate | None:
    stated = answers.general.n
    in_file = scores.attempted if scores is not None else reported and reported.n
    if stated is None or stated == in_file:
        return reported
    if scores is None and reported is not None and (in_file is None or answers.insisted.n):
        return reported.model_copy(update={"n": stated, "n_basis": answers.general.n_basis})
    notices.append(SET_IGNORED(key="n", stated=stated, in_file=in_file))
    return reported
