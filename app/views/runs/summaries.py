"""Runs as the API and the run list give them."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from pydantic import BaseModel

from ...analysis.measurements import measure_each
from ...analysis.scores import Counts, ScoredRun, scored_runs
from ...domain.conditions import CORE_KEYS, KINDS, ConditionValue
from ...domain.estimates import Estimate
from ...domain.notices import Notice, ranked
from ...domain.runs import Run
from ...domain.series import Step
from ...domain.units import Units
from ...domain.uploads import UploadedVotes
from ...stats import Inference
from ...store.database import Transaction
from ...store.runs import get_runs
from ...store.uploads import get_upload


class RunSummary(BaseModel):
    id: str
    model: str
    benchmark: str
    # Those of the headline metric. Unknown is null.
    conditions: dict[str, ConditionValue | None]
    # The core conditions that are unknown.
    unknown: list[str]
    # The first is the headline.
    metrics: dict[str, Estimate]
    counts: dict[str, Counts]
    units: dict[str, Units]
    notices: list[Notice]
    reported_by: str | None
    measured_at: datetime
    created_at: datetime
    created_by: str | None
    archived: bool
    tags: dict[str, str] = {}
    note: str = ""
    pipeline: str | None = None
    series: str | None = None
    step: Step | None = None
    # The id of the upload that added it. Null for a pooled run.
    upload: str | None = None


def summarise(tx: Transaction, runs: Sequence[Run], most_metrics: int | None = None) -> list[RunSummary]:
    measured = measure_each(tx, [(run, metric) for run in runs for metric in run.metrics[:most_metrics]])
    scored = iter(scored_runs(measured, Inference()))
    return [summary_of(run, list(islice(scored, len(run.metrics[:most_metrics])))) for run in runs]


def summary_of(run: Run, scored: Sequence[ScoredRun]) -> RunSummary:
    """`scored` has one entry for each of the run's metrics. With fewer, it also keeps one notice of each kind."""
    metrics = run.metrics[: len(scored)]
    by_name = {metric.name: each for metric, each in zip(metrics, scored, strict=True)}
    other_notices = [notice for metric in run.metrics[1:] for notice in metric.notices]
    if len(metrics) < len(run.metrics):
        other_notices = list({notice.code: notice for notice in other_notices}.values())
    return RunSummary(
        id=run.id,
        model=run.model,
        benchmark=run.benchmark,
        conditions=dict.fromkeys(KINDS) | run.conditions_of(run.headline),
        unknown=[key for key in CORE_KEYS if key not in run.conditions],
        metrics={name: each.score for name, each in by_name.items()},
        counts={name: each.counts for name, each in by_name.items()},
        units={metric.name: Units.of(metric) for metric in metrics},
        notices=ranked(scored[0].notices + other_notices),
        reported_by=run.reported_by,
        measured_at=run.measured_at,
        created_at=run.created_at,
        created_by=run.created_by,
        archived=run.archived,
        tags=run.tags,
        note=run.note,
        pipeline=run.pipeline,
        series=run.series,
        step=run.step,
        upload=run.upload_id,
    )


class Imported(BaseModel):
    """What an import answers, through the API and on the command line."""

    runs: list[RunSummary]
    notices: list[Notice]
    # A server of release 1.0 gives none.
    upload: str | None = None
    votes: list[UploadedVotes] = []


def imported(tx: Transaction, upload: str, run_ids: Sequence[str], notices: list[Notice]) -> Imported:
    """The runs as they are now, which another import may already have changed."""
    stored = get_runs(tx, run_ids)
    return Imported(
        runs=summarise(tx, [stored[each] for each in run_ids if each in stored]),
        notices=notices,
        upload=upload,
        votes=get_upload(tx, upload).votes,
    )
