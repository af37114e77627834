"""Runs as a long table: a row for each attempt at an item, or for each score that has no items."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from ...analysis.measurements import Measurement
from ...domain.conditions import CORE_KEYS, KINDS, in_display_order
from ...domain.escaping import CsvValue, csv_chunks
from ...domain.items import SUBJECT
from ...domain.metrics import UNIT, Aggregate
from ...domain.runs import Run
from ...domain.spelled import condition_text, direction_text, number_text, range_text
from ...importers.exported import DETAILS, MEASURED_AT
from ...importers.tables.items.sets import CLUSTER, FINGERPRINT_KIND
from ...stats import Inference, estimate
from ...store.database import Transaction
from ...store.scores import load_items
from .contents import RunContents, recorded_with_labels

Row = dict[str, Any]


def columns_for(tx: Transaction, runs: Sequence[Run]) -> list[str]:
    """Those that these runs need, under the headers that the table importer knows."""
    metrics = [metric for run in runs for metric in run.metrics]
    item_sets = {digest: load_items(tx, digest) for digest in {run.item_set for run in runs} if digest}
    labels = sorted({label for items in item_sets.values() for label in items.labels})
    keys = {*CORE_KEYS, *(key for run in runs for metric in run.metrics for key in run.conditions_of(metric))}
    columns = ["run_id", "model", "benchmark", "metric"]
    columns += ["item_id", "repeat", "score"] if any(metric.per_item for metric in metrics) else ["score"]
    columns += [] if all(metric.per_item for metric in metrics) else ["n", "n_basis", "stderr", "plus_minus"]
    columns += ["scale", "range", "direction", "kind", "reported_by", MEASURED_AT]
    columns += [CLUSTER] * any(run.cluster for run in runs) + [_label_column(label) for label in labels]
    if kinds := {item_sets[run.item_set].fingerprint_kind for run in runs if run.has_texts and run.item_set}:
        # An import checks that questions agree. A harness's text is a whole prompt, which may differ between models.
        columns += ["question" if FINGERPRINT_KIND in kinds else "prompt", "target", "response"]
    columns += [
        name for name in ("series", "step", "cost", "tokens") if any(getattr(run, name) is not None for run in runs)
    ]
    columns += [_condition_column(key) for key in in_display_order(keys)]
    columns += sorted({f"tag:{key}" for run in runs for key in run.tags})
    recorded = sorted({key for run in runs for key in recorded_with_labels(run)} - {DETAILS})
    return columns + [_recorded_column(key) for key in (*recorded, DETAILS)]


def as_long_table(columns: Sequence[str], runs: Iterable[RunContents]) -> Iterator[str]:
    return csv_chunks(columns, _cells(columns, runs))


def _cells(columns: Sequence[str], runs: Iterable[RunContents]) -> Iterator[list[CsvValue]]:
    for contents in runs:
        totals: Row = {"cost": _number(contents.run.cost), "tokens": contents.run.tokens}
        totals[_recorded_column(DETAILS)] = contents.details_text
        # The first metric with items carries their texts. An import sums the cost, so that stands once.
        measurements = sorted(contents.measurements, key=lambda each: each.stored is None)
        for measurement in measurements:
            shared = _described(contents, measurement)
            for own in _rows(contents, measurement, with_texts=measurement is measurements[0]):
                row: Row = shared | own | totals
                totals = {}
                yield [row.get(column) for column in columns]


def _described(contents: RunContents, measurement: Measurement) -> Row:
    run, metric = contents.run, measurement.metric
    return {
        "run_id": run.id,
        "model": run.model,
        "benchmark": run.benchmark,
        "metric": metric.name,
        "scale": 1 if metric.bounds == UNIT else None,
        "range": range_text(metric.bounds),
        "direction": direction_text(metric.higher_is_better),
        "kind": metric.kind.value,
        "reported_by": contents.reported_by,
        "series": run.series,
        "step": run.step,
        MEASURED_AT: run.measured_at.isoformat(),
        **{_condition_column(key): condition_text(value) for key, value in measurement.conditions.items()},
        **{_recorded_column(key): value for key, value in contents.recorded.items()},
        **{f"tag:{key}": value for key, value in run.tags.items()},
    }


def _rows(contents: RunContents, measurement: Measurement, with_texts: bool) -> Iterator[Row]:
    if measurement.reported is not None:
        yield _aggregate(measurement, measurement.reported)
        return
    labels = {_label_column(name): values for name, values in contents.items.labels.items()}
    if (cluster := contents.run.cluster) and cluster in contents.items.labels:
        labels[CLUSTER] = contents.items.labels[cluster]
    for attempt in contents.attempts(measurement, with_texts):
        yield {
            "item_id": attempt.item_id,
            "repeat": attempt.repeat,
            "score": _number(attempt.score),
            "question": attempt.text.question,
            "prompt": attempt.text.question,
            "target": attempt.text.target,
            "response": attempt.response,
            **{column: values[attempt.position] for column, values in labels.items()},
        }


def _aggregate(measurement: Measurement, reported: Aggregate) -> Row:
    # A row cannot hold the subjects that an average of subjects takes its error from, so it gives that error.
    from_subjects = measurement.by_subject and reported.subjects
    return {
        "score": Decimal(reported.typed) if reported.typed else _number(reported.value),
        "n": reported.n,
        "n_basis": reported.n_basis.value if reported.n else None,
        "stderr": _number(estimate(measurement.sample, Inference()).stderr if from_subjects else reported.stderr),
        "plus_minus": _number(reported.plus_minus),
    }


def _number(value: float | None) -> Decimal | None:
    """Not text, which would be guarded like a formula if it were negative."""
    return None if value is None else Decimal(number_text(value))


def _label_column(label: str) -> str:
    return label if label == SUBJECT else f"label:{label}"


def _condition_column(key: str) -> str:
    # Alone, “dataset” and “subset” can also head a benchmark or a slice.
    return key if key in KINDS and key not in ("dataset", "subset", "reasoning") else f"condition:{key}"


def _recorded_column(key: str) -> str:
    return f"recorded:{key}"
