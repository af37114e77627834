"""The digests by which an arriving run is looked for among the stored ones."""

import hashlib

from ...domain.runs import RunData, RunIdentity
from ...domain.series import checkpoint_in
from ...domain.statements import RunRecord, Statements, Via
from ...domain.text import digest
from .points import uploaded_point

RUN_ID_LENGTH = 12


def identify(record: RunRecord, data: RunData) -> RunIdentity:
    """`data` is the run as it is stated. Digests are stored, so what goes into them must never change."""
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
    # The id is public, so the file stands in for the digests of the settings in it.
    settings = [run.files[0].sha256] if run.unclassified and run.files else []
    # A step that the model's name shows is in `names` already, as a date is.
    series, step, _date = uploaded_point(record)
    step = run.step if step is None and checkpoint_in(run.model) is None else step
    point = [] if (series, step) == (None, None) else [[series, step]]
    return RunIdentity(
        whole=digest(names, run.conditions, meaning, run.cluster, all_scores, *settings, *point),
        results=results_digest(record),
        content=digest(sorted(file.sha256 for file in run.files), all_scores),
    )


def results_digest(record: RunRecord) -> str | None:
    """A stated name counts only where the files give none."""
    reading = record.reading
    if reading.importer is None:
        return None
    said = Statements(each for each in record.statements if each.via in (Via.OPTION, Via.FOLDER))
    names = [getattr(reading, key) or ((stated := said.on(key)) and stated.value) for key in ("model", "benchmark")]
    return digest(names, reading.conditions, reading.item_set, sorted(reading.results))
