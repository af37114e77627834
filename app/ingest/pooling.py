"""Separate runs of one model become one new run, whose repeats are their attempts."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from ..domain.items import ItemScores, ItemSet
from ..domain.metrics import Metric, MetricKind
from ..domain.notices import ranked
from ..domain.notices.correcting import METRICS_NOT_POOLED, POOLED
from ..domain.notices.importing import SAME_SCORES, SUPERSEDES
from ..domain.runs import Edit, Run, RunData
from ..domain.texts import ItemText, TextChunk, TextPacker
from ..importers.collector import check_repeat_count
from ..store.database import Transaction
from ..store.edits import add_edits
from ..store.runs import add_runs, runs_by_digest
from ..store.scores import add_scores, load_run_data
from ..store.texts import add_texts, load_texts
from .corrections.runs import archive_runs
from .records.incoming import Incoming
from .records.options import Delivery
from .records.readings import ReadItems
from .records.release_1_0 import record_of

# How many items' texts are unpacked at a time.
TEXT_BATCH = 4096


def pool_runs(tx: Transaction, runs: Sequence[Run], metrics: Sequence[str], delivery: Delivery) -> tuple[str, bool]:
    """The pooled run's id, and whether it is new. The caller has checked that the runs may be pooled on these metrics.

    The runs themselves stay as they are.
    """
    parts = [load_run_data(tx, run) for run in runs]
    items = parts[0].items
    assert items is not None
    scores = {name: _joined(parts, name, items) for name in metrics}
    pooled = Incoming.of(record_of(_pooled_run(runs, metrics, delivery), [], scores), ReadItems(items, scores, []))
    data, identity = pooled.data, pooled.identity
    if stored := runs_by_digest(tx, "whole", [identity.whole]).get(identity.whole):
        archive_runs(tx, [stored.id], archived=False, by=delivery.by)
        return stored.id, False
    add_runs(tx, [(data.run, pooled.record, identity)])
    add_scores(tx, [data])
    if data.run.has_texts:
        add_texts(tx, RunData(data.run, texts=_texts(tx, parts, metrics[0], items)))
    origin = ", ".join(run.id for run in runs)
    add_edits(tx, [(data.run.id, Edit(at=delivery.at, by=delivery.by, field="pooled_from", before=None, after=origin))])
    return data.run.id, True


def _joined(parts: Sequence[RunData], metric: str, items: ItemSet) -> ItemScores:
    """By item id. Within an item, attempts keep the order of the runs, so that a repeat is still one whole run."""
    owners = []
    for part in parts:
        assert part.items is not None
        # An item that the first run lacks was attempted by none, so its place is never used.
        places = [items.positions.get(item_id, -1) for item_id in part.items.ids]
        owners.append(np.repeat(places, part.scores[metric].attempts))
    owner = np.concatenate(owners)
    values = np.concatenate([part.scores[metric].values for part in parts])
    joined = ItemScores(values[np.argsort(owner, kind="stable")], np.bincount(owner, minlength=len(items)))
    check_repeat_count(joined.repeats)
    return joined


def _pooled_run(runs: Sequence[Run], metrics: Sequence[str], delivery: Delivery) -> Run:
    first = runs[0]
    imported = [run_id for run in runs for run_id in run.pooled_from or [run.id]]
    notices = [
        notice
        for run in runs
        for notice in run.notices
        if notice.code not in (POOLED.code, SAME_SCORES.code, SUPERSEDES.code)
    ]
    if left_out := sorted({metric.name for run in runs for metric in run.metrics} - set(metrics)):
        notices.append(METRICS_NOT_POOLED(metrics=left_out))
    repeats = _total([run.conditions.get("repeats") for run in runs])
    # A run that someone vouched for keeps that on record in the pool.
    vouched = next((run.same_as for run in runs if run.same_as), None)
    update = {
        "id": "",
        "upload": None,
        "pipeline": first.pipeline if len({run.pipeline for run in runs}) == 1 else None,
        "series": first.series if len({run.series for run in runs}) == 1 else None,
        "tags": {key: value for key, value in first.tags.items() if all(run.tags.get(key) == value for run in runs)},
        "conditions": first.conditions | ({} if repeats is None else {"repeats": repeats}),
        "stated": sorted({key for run in runs for key in run.stated}),
        "statements": list(
            {(each.key, each.metric): each for run in runs for each in run.statements if each.key != "repeats"}.values()
        ),
        "recorded": {key: value for key, value in first.recorded.items() if _all_record(runs, key, value)},
        "metrics": [_pooled_metric(runs, name) for name in metrics],
        "has_texts": any(run.has_texts for run in runs),
        "cost": _total([run.cost for run in runs]),
        "tokens": _total([run.tokens for run in runs]),
        "latency": (total := _total([run.latency for run in runs])) and total / len(runs),
        "reported_by": first.reported_by if len({run.reported_by for run in runs}) == 1 else None,
        "same_as": vouched,
        "files": list(dict.fromkeys(file for run in runs for file in run.files)),
        "harness_run_id": None,
        "started_at": max(run.measured_at for run in runs),
        "notices": ranked([*notices, POOLED(count=len(imported))]),
        "created_at": delivery.at,
        "created_by": delivery.by,
        "archived": False,
        "spreads": {},
        "pooled_from": imported,
    }
    return first.model_copy(update=update)


def _pooled_metric(runs: Sequence[Run], name: str) -> Metric:
    metrics = [metric for run in runs if (metric := run.metric(name))]
    bounds = None if any(metric.bounds is None for metric in metrics) else metrics[0].bounds
    kind = metrics[0].kind if len({metric.kind for metric in metrics}) == 1 else MetricKind.GRADED
    notices = ranked([notice for metric in metrics for notice in metric.notices])
    classes = {
        name: first.model_copy(update={"value": fmean(metric.classes[name].value for metric in metrics)})
        for name, first in metrics[0].classes.items()
        if all(name in metric.classes for metric in metrics)
    }
    changed = {"bounds": bounds, "kind": kind, "reported": None, "classes": classes, "notices": notices}
    return metrics[0].model_copy(update=changed)


def _all_record(runs: Sequence[Run], key: str, value: str) -> bool:
    return all(run.recorded.get(key) == value for run in runs)


def _total(numbers: Sequence[Any]) -> int | float | None:
    """Unknown unless every one is a number."""
    return sum(numbers) if all(isinstance(number, int | float) for number in numbers) else None


def _texts(tx: Transaction, parts: Sequence[RunData], metric: str, items: ItemSet) -> list[TextChunk]:
    packer = TextPacker()
    for start in range(0, len(items), TEXT_BATCH):
        ids = items.ids[start : start + TEXT_BATCH]
        loaded = [load_texts(tx, part.run.id, ids) for part in parts]
        for item_id in ids:
            if shown := next((texts[item_id] for texts in loaded if item_id in texts), None):
                responses = [
                    response
                    for part, texts in zip(parts, loaded, strict=True)
                    for response in _responses(part, metric, item_id, texts.get(item_id, ItemText()))
                ]
                packer.add(item_id, ItemText(shown.question, shown.target, responses))
    return packer.chunks()


def _responses(part: RunData, metric: str, item_id: str, text: ItemText) -> list[str]:
    """Exactly one for each attempt, so that a run without texts does not shift the next run's."""
    position = part.items.positions.get(item_id) if part.items else None
    attempts = 0 if position is None else int(part.scores[metric].attempts[position])
    return [*text.responses, *[""] * attempts][:attempts]
