"""A run's history is the difference between the run before a change and after it."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from ...domain.conditions import ConditionValue, kind_of
from ...domain.metrics import Metric
from ...domain.options import TAG_PREFIX
from ...domain.runs import Edit, Run
from ...domain.series import date_text
from ...domain.spelled import direction_text, range_text

Values = Mapping[str, ConditionValue | None]
_Change = tuple[str, ConditionValue | None, ConditionValue | None, str | None]


def edits_between(before: Run, after: Run, by: str | None, at: datetime) -> list[Edit]:
    return [
        Edit(at=at, by=by, field=field, before=was, after=now, metric=metric)
        for field, was, now, metric in _changes(before, after)
    ]


def _changes(before: Run, after: Run) -> Iterator[_Change]:
    yield from _differences(_of_run(before), _of_run(after))
    yield from _differences(_own_conditions(before), _own_conditions(after))
    # A metric is followed through a renaming by its name as read, and through a new reading by its name as shown.
    by_reading, by_name = (
        {each.stored_as or each.name: each for each in after.metrics},
        {each.name: each for each in after.metrics},
    )
    pairs = [(one, by_reading.get(one.stored_as or one.name) or by_name.get(one.name)) for one in before.metrics]
    for one, other in pairs:
        if other is not None:
            yield from _differences(_metric_conditions(before, one), _metric_conditions(after, other), one.name)
            meaning = list(_differences(_of_metric(before, one), _of_metric(after, other), one.name))
            yield from meaning if [change[0] for change in meaning] != ["scale"] or one.per_item else []
    if pairs[0][1] is not after.headline:
        yield "headline", before.headline.name, after.headline.name, None
    kept = {other.name for _one, other in pairs if other}
    names = [(one.name, other.name if other else None) for one, other in pairs]
    for was, now in [*names, *((None, name) for name in by_name if name not in kept)]:
        if was != now:
            yield "metric", was, now, None


def _differences(before: Values, after: Values, metric: str | None = None) -> Iterator[_Change]:
    for key in {**before, **after}:
        if before.get(key) != after.get(key):
            yield key, before.get(key), after.get(key), metric


def _of_run(run: Run) -> Values:
    return {
        "model": run.model,
        "benchmark": run.benchmark,
        "archived": run.archived,
        "reported_by": run.reported_by,
        "cluster": run.cluster,
        "same_as": run.same_as.run_id if run.same_as else None,
        "pipeline": run.pipeline,
        "series": run.series,
        "step": run.step,
        "date": date_text(run.started_at) if run.started_at else None,
        "cost": run.cost,
        "tokens": run.tokens,
        "latency": run.latency,
        "unclassified": ", ".join(sorted(run.unclassified or ())) or None,
        "note": run.note or None,
        "items": max(metric.attempted for metric in run.metrics) or None,
        **{TAG_PREFIX + key: value for key, value in run.tags.items()},
    }


def _own_conditions(run: Run) -> Values:
    return {key: value for key, value in run.conditions.items() if not kind_of(key).of_metric}


def _metric_conditions(run: Run, metric: Metric) -> Values:
    return {
        key: value
        for key, value in run.conditions_of(metric).items()
        if kind_of(key).of_metric or key in metric.conditions
    }


def _of_metric(run: Run, metric: Metric) -> Values:
    values: dict[str, ConditionValue | None] = {
        "scale": metric.restated_scale,
        "range": range_text(metric.bounds),
        "kind": metric.kind.value,
        "direction": direction_text(metric.higher_is_better),
    }
    if reported := metric.reported:
        spread = run.spreads.get(metric.name)
        values |= {"n": reported.n, "n_basis": reported.n_basis.value, "score": reported.value}
        values["plus_minus"] = spread.meaning if spread else None if reported.plus_minus is None else "unknown"
    return values
