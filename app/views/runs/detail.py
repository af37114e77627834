"""Everything that is known of one run."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from ...analysis.checklist import ChecklistItem, checklist
from ...analysis.classes import recall
from ...analysis.cuts import MOST_SLICES
from ...analysis.measurements import Measurement, measure
from ...analysis.pass_at_k import offered_passes
from ...analysis.queries import Name, ScoreQuery
from ...analysis.scores import scored_run
from ...domain.conditions import CORE_KEYS, ConditionValue, in_display_order, kind_of
from ...domain.errors import NotFound
from ...domain.estimates import Estimate
from ...domain.items import SUBJECT, Integers, ItemSet
from ...domain.language import _
from ...domain.metrics import Aggregate, PassAtK
from ...domain.notices import Notice
from ...domain.runs import Edit, Run, SourceFile
from ...domain.text import natural_order
from ...stats import Inference, ItemSample, estimate
from ...store.database import Transaction
from ...store.edits import edits_of
from ...store.runs import stored_records
from .summaries import RunSummary, summary_of


class RunQuery(ScoreQuery):
    metric: Name | None = Field(None, description="The metric to give in detail; by default the headline.")
    label: Name | None = Field(None, description="The item label to slice by; by default the subject.")


class ConditionOrigin(BaseModel):
    key: str
    value: ConditionValue | None
    core: bool
    of_metric: bool
    origin: Literal["file", "stated"] | None
    # What the file gave, where a person changed it.
    in_file: ConditionValue | None


class SliceScore(BaseModel):
    # Empty for the items that lack the label.
    value: str
    score: Estimate


class RunDetail(RunSummary):
    # The fields down to `slices` are of this metric.
    metric: str
    # The usual pass@k and pass^k of it, which `metric` can name too.
    pass_metrics: list[str]
    # Where it is one of those.
    pass_at_k: PassAtK | None
    metric_notices: list[Notice]
    condition_origins: list[ConditionOrigin]
    # The score as the file reported it, whether or not items stand behind it.
    reported: Aggregate | None
    checklist: list[ChecklistItem]
    slice_label: str | None
    slices: list[SliceScore]
    slice_labels: list[str]
    # Where one class of targets dominates, each class's recall, the largest class first.
    classes: list[SliceScore]
    labels: list[str]
    cluster: str | None
    same_as: str | None
    pooled_from: list[str]
    recorded: dict[str, str]
    # The names of its harness's settings that are neither conditions nor known to be harmless.
    unclassified: list[str]
    # The format and the release that read its files. Null where release 1.0 did.
    importer: str | None
    read_by_version: str | None
    started_at: datetime | None
    harness_run_id: str | None
    cost: float | None
    tokens: int | None
    latency: float | None
    files: list[SourceFile]
    # The newest first.
    edits: list[Edit]


def chosen_measurement(tx: Transaction, run: Run, metric: str | None, errors_fail: bool = False) -> Measurement:
    found = measure(tx, [run], metric or run.headline.name, errors_fail)
    if not found:
        raise NotFound(_("This run has no metric “{name}”.", name=metric))
    return found[0]


def run_detail(tx: Transaction, run: Run, query: RunQuery) -> RunDetail:
    inference, errors_fail = query.inference, query.errors_fail
    chosen = chosen_measurement(tx, run, query.metric, errors_fail)
    listed = run.model_copy(update={"metrics": [*run.metrics, chosen.metric]}) if chosen.metric.pass_at_k else run
    scored = {
        metric.name: scored_run(chosen_measurement(tx, run, metric.name, errors_fail), inference)
        for metric in listed.metrics
    }
    labels = slice_labels(chosen)
    record = stored_records(tx, [run.id]).get(run.id)
    label = query.label if query.label in labels else next(iter(labels), None)
    return RunDetail(
        **dict(summary_of(listed, list(scored.values()))),
        **run.model_dump(
            include={
                "cluster",
                "pooled_from",
                "recorded",
                "started_at",
                "harness_run_id",
                "cost",
                "tokens",
                "latency",
                "files",
            }
        ),
        unclassified=sorted(run.unclassified or ()),
        metric=chosen.metric.name,
        pass_metrics=offered_passes([run], chosen.metric),
        pass_at_k=chosen.metric.pass_at_k,
        metric_notices=scored[chosen.metric.name].notices,
        condition_origins=_origins(chosen),
        reported=chosen.metric.reported,
        checklist=checklist(chosen),
        slice_label=label,
        slices=_slices(chosen, label, inference) if label else [],
        slice_labels=labels,
        classes=[
            SliceScore(value=name, score=estimate(recall(its), inference))
            for name, its in chosen.metric.classes.items()
        ],
        labels=sorted(chosen.items.labels) if chosen.items else [],
        same_as=run.same_as.run_id if run.same_as else None,
        importer=record and record.reading.importer,
        read_by_version=record and record.reading.version,
        edits=edits_of(tx, run.id),
    )


def slice_labels(measurement: Measurement) -> list[str]:
    """The subject first."""
    if measurement.items is None:
        return [SUBJECT] if measurement.reported and measurement.reported.subjects else []
    items = measurement.items
    few = [name for name in items.labels if 0 < items.codes(name).max(initial=0) < MOST_SLICES]
    return sorted(few, key=lambda name: (name != SUBJECT, name))


def _origins(measurement: Measurement) -> list[ConditionOrigin]:
    run, metric = measurement.run, measurement.metric
    cleared = [each.key for each in run.statements if each.metric in (None, metric.name)]
    origins = []
    for key in in_display_order({*CORE_KEYS, *measurement.conditions, *cleared}):
        value, statement = measurement.conditions.get(key), run.statement(key, metric)
        origins.append(
            ConditionOrigin(
                key=key,
                value=value,
                core=kind_of(key).core,
                of_metric=kind_of(key).of_metric,
                origin=None if value is None and not statement else "stated" if run.is_stated(key, metric) else "file",
                in_file=statement.in_file if statement else None,
            )
        )
    return origins


def _slices(measurement: Measurement, label: str, inference: Inference) -> list[SliceScore]:
    if reported := measurement.reported:
        return [
            SliceScore(value=name, score=estimate(measurement.subject_sample(subject), inference))
            for name, subject in sorted(reported.subjects.items(), key=lambda pair: natural_order(pair[0]))
        ]
    whole, items = measurement.sample, measurement.items
    assert isinstance(whole, ItemSample) and isinstance(items, ItemSet)
    slices = []
    for code, value in enumerate(sorted(set(items.labels[label]))):
        places = np.flatnonzero((items.codes(label) == code) & ~np.isnan(whole.means))
        subjects = None if label == SUBJECT else _renumbered(whole.subjects, places)
        part = replace(
            whole, means=whole.means[places], clusters=_renumbered(whole.clusters, places), subjects=subjects
        )
        slices.append(SliceScore(value=value, score=estimate(part, inference) if len(places) else Estimate(None, n=0)))
    return sorted(slices, key=lambda each: natural_order(each.value))


def _renumbered(codes: Integers | None, places: Integers) -> Integers | None:
    return None if codes is None else np.unique(codes[places], return_inverse=True)[1]
