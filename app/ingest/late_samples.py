"""Per-item files that arrive after their results file complete the run that it made."""

import re
from collections.abc import Mapping, Sequence

from ..domain.items import SUBJECT, ItemScores, ItemSet
from ..domain.metrics import UNIT, Metric, MetricKind
from ..domain.notices import Notice
from ..domain.notices.harness_files import COUNT_MAY_HOLD_REPEATS
from ..domain.notices.importing import (
    METRICS_WITHOUT_SAMPLES,
    RANGE_UNKNOWN,
    SAMPLES_DISAGREE,
    SAMPLES_INCOMPLETE,
    SAMPLES_MISSING,
    SAMPLES_UNMATCHED,
)
from ..domain.options import ImportOptions
from ..domain.runs import Run, RunData
from ..domain.text import clean_name
from ..importers.collector import ItemCollector
from ..importers.parsed import ParsedMetric, ParsedRun
from .metrics import Answers, gives_reported_figure, settle_metric

_NO_ANSWERS = Answers(ImportOptions(), ImportOptions())
_NOW_SETTLED = {SAMPLES_DISAGREE.code, SAMPLES_INCOMPLETE.code, SAMPLES_MISSING.code, COUNT_MAY_HOLD_REPEATS.code}
# Before lm-eval 0.4.7 a row does not name its filter, so several are numbered.
_FILTER_NUMBER = re.compile(r",#\d+$")


def belongs_to(samples: ParsedRun, run: Run) -> bool:
    task = clean_name(samples.benchmark or "")
    return task in (run.benchmark, run.imported_benchmark) or task in _subjects(run)


def completed(run: Run, pieces: Sequence[ParsedRun], notices: list[Notice]) -> RunData:
    """The run with the scores of these pieces. A metric that they do not cover whole keeps its reported figure."""
    items, found = _joined(pieces, as_subjects=bool(_subjects(run)))
    rows = _by_stored_name(run, found, items, notices)
    settled = [
        settle_metric(
            ParsedMetric(
                metric.name,
                scores=rows.get(metric.name),
                reported=metric.reported,
                kind=metric.kind,
                bounds=metric.bounds,
                higher_is_better=metric.higher_is_better,
                conditions=dict(metric.conditions),
            ),
            items,
            _NO_ANSWERS,
        )
        for metric in run.metrics
    ]
    update = {
        "metrics": [each[0] for each in settled if each],
        "item_set": items.digest,
        "has_texts": any(piece.texts for piece in pieces),
        "files": [file.source for piece in pieces for file in piece.files],
    }
    scores = {each[0].name: each[1] for each in settled if each and each[1] is not None}
    return RunData(run.model_copy(update=update), items, scores, [chunk for piece in pieces for chunk in piece.texts])


def merged(stored: Run, with_items: RunData) -> RunData:
    """A stored aggregate with the items of a fuller copy of itself. Its names, corrections and id stay."""
    fuller = with_items.run
    metrics = [_merged_metric(metric, fuller.metric(metric.name)) for metric in stored.metrics]
    known_files = {file.sha256 for file in stored.files}
    update = {
        "metrics": metrics + [metric for metric in fuller.metrics if stored.metric(metric.name) is None],
        "conditions": fuller.conditions | stored.conditions,
        "item_set": fuller.item_set,
        "cluster": fuller.cluster,
        "has_texts": fuller.has_texts,
        "cost": stored.cost or fuller.cost,
        "tokens": stored.tokens or fuller.tokens,
        "files": stored.files + [file for file in fuller.files if file.sha256 not in known_files],
        "notices": [notice for notice in stored.notices if notice.code not in _NOW_SETTLED],
        "archived": False,
    }
    return RunData(stored.model_copy(update=update), with_items.items, with_items.scores, with_items.texts)


def _merged_metric(stored: Metric, fuller: Metric | None) -> Metric:
    if fuller is None:
        return stored
    metric = stored.model_copy(update={"conditions": fuller.conditions | stored.conditions})
    if fuller.per_item:
        bounds = stored.bounds or fuller.bounds
        kind = MetricKind.GRADED if fuller.kind is MetricKind.PROPORTION and bounds != UNIT else fuller.kind
        update = {"attempted": fuller.attempted, "reported": fuller.reported, "kind": kind, "bounds": bounds}
        metric = metric.model_copy(update=update)
    notices = [notice for notice in stored.notices if notice.code not in _NOW_SETTLED]
    notices += [notice for notice in fuller.notices if notice not in notices]
    notices = [notice for notice in notices if notice.code != RANGE_UNKNOWN.code or not metric.bounds]
    return metric.model_copy(update={"notices": notices})


def _by_stored_name(
    run: Run, found: Mapping[str, ItemScores], items: ItemSet, notices: list[Notice]
) -> dict[str, ItemScores]:
    """A run is completed only once, so it waits while a metric's scores may be among those left over."""
    wanted = [metric for metric in run.metrics if metric.kind is not MetricKind.CORPUS]
    matches = {metric.name: _names_for(metric, run, found, items) for metric in wanted}
    lacking = [name for name, its in matches.items() if not its]
    spare = [name for name in found if not run.metric(name) and not any(name in its for its in matches.values())]
    if lacking and not run.item_set:
        names = {"model": run.model, "benchmark": run.benchmark, "metrics": lacking}
        notices.append(SAMPLES_UNMATCHED(found=spare, **names) if spare else METRICS_WITHOUT_SAMPLES(**names))
    return {} if lacking and spare else {name: found[its[0]] for name, its in matches.items() if its}


def _names_for(metric: Metric, run: Run, found: Mapping[str, ItemScores], items: ItemSet) -> list[str]:
    """The names under which this metric's scores came. Unnamed filters are told apart by the reported figures."""
    if metric.name in found:
        return [metric.name]
    bare = metric.name.partition(",")[0]
    unnamed = [name for name in found if _FILTER_NUMBER.sub("", name) == bare]
    if len(unnamed) != sum(each.name.partition(",")[0] == bare for each in run.metrics):
        return []
    if len(unnamed) == 1:
        return unnamed
    agreeing = [name for name in unnamed if gives_reported_figure(metric, found[name], items)]
    # Two filters can give one figure from different items.
    return agreeing if len({found[name].values.tobytes() for name in agreeing}) == 1 else []


def _subjects(run: Run) -> set[str]:
    return {subject for metric in run.metrics if metric.reported for subject in metric.reported.subjects}


def _joined(pieces: Sequence[ParsedRun], as_subjects: bool) -> tuple[ItemSet, dict[str, ItemScores]]:
    kinds = [piece.items.fingerprint_kind for piece in pieces if piece.items]
    collector = ItemCollector(next(filter(None, kinds), None))
    for piece in pieces:
        items = piece.items or ItemSet([])
        subject = {SUBJECT: piece.benchmark or ""} if as_subjects else {}
        rows = {metric.name: metric.scores.rows() for metric in piece.metrics if metric.scores is not None}
        for position, item_id in enumerate(items.ids):
            # The same file sent twice is not a second attempt.
            if item_id in collector:
                continue
            labels = subject | {name: values[position] for name, values in items.labels.items()}
            collector.add_item(item_id, items.fingerprints[position] if items.fingerprints else "", labels)
            for name, attempts in rows.items():
                for score in attempts[position]:
                    collector.add_score(item_id, name, score)
    by_metric = {name: collector.scores(name) for name in collector.metric_names}
    return collector.items(), {name: scores for name, scores in by_metric.items() if scores is not None}
