"""When two imported runs are the same run."""

import hashlib

from ..domain.runs import RunData, RunIdentity
from ..domain.text import digest

RUN_ID_LENGTH = 12


def identify(data: RunData) -> RunIdentity:
    """Digests of the run as imported. They are stored, so what goes into them must never change."""
    run = data.run
    reported = {
        metric.name: metric.reported.model_dump(include={"value", "n", "stderr", "plus_minus"})
        for metric in run.metrics
        if metric.reported
    }
    meaning = {metric.name: [metric.conditions, metric.bounds, metric.higher_is_better] for metric in run.metrics}
    names = (run.model, run.benchmark, run.reported_by, run.harness_run_id, run.started_at)
    per_item = hashlib.sha256()
    for name, scores in sorted(data.scores.items()):
        per_item.update(name.encode())
        per_item.update(scores.attempts.astype("<i8", copy=False).tobytes())
        per_item.update(scores.values.astype("<f8", copy=False).tobytes())
    all_scores = (reported, run.item_set, per_item.hexdigest())
    # Without n, which the per-item files may correct.
    figures = {name: each | {"n": None} for name, each in reported.items()}
    return RunIdentity(
        whole=digest(names, run.conditions, meaning, run.cluster, all_scores),
        report=digest(names, figures) if run.harness_run_id and reported else None,
        content=digest(sorted(file.sha256 for file in run.files), all_scores),
    )


def with_id(data: RunData) -> RunData:
    run = data.run.model_copy(update={"id": identify(data).whole[:RUN_ID_LENGTH]})
    return RunData(run, data.items, data.scores, data.texts)
