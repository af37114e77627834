"""Per-item files that arrive after their results file complete the run that it made."""

from collections.abc import Sequence

from ..domain.items import SUBJECT, ItemScores, ItemSet
from ..domain.notices.importing import SAMPLES_DISAGREE, SAMPLES_INCOMPLETE, SAMPLES_MISSING
from ..domain.options import ImportOptions
from ..domain.runs import Run, RunData
from ..domain.text import clean_name
from ..importers.collector import ItemCollector
from ..importers.parsed import ParsedMetric, ParsedRun
from .metrics import Answers, settle_metric

_NO_ANSWERS = Answers(ImportOptions(), ImportOptions())
_NOW_SETTLED = {SAMPLES_DISAGREE.code, SAMPLES_INCOMPLETE.code, SAMPLES_MISSING.code}


def belongs_to(samples: ParsedRun, run: Run) -> bool:
    task = clean_name(samples.benchmark or "")
    return task in (run.benchmark, run.imported_benchmark) or task in _subjects(run)


def completed(run: Run, pieces: Sequence[ParsedRun]) -> RunData:
    """The run with the scores of these pieces. A metric that they do not cover whole keeps its reported figure."""
    items, rows = _joined(pieces, as_subjects=bool(_subjects(run)))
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
    metrics = []
    for metric in stored.metrics:
        same = fuller.metric(metric.name)
        if same is not None and same.per_item:
            notices = [notice for notice in metric.notices if notice.code not in _NOW_SETTLED] + same.notices
            metric = metric.model_copy(update={"attempted": same.attempted, "kind": same.kind, "notices": notices})
        metrics.append(metric)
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
