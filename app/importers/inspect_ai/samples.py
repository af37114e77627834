"""A log's samples, gathered into items."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from ...domain.conversations import agent_transcript
from ...domain.items import ItemSet
from ...domain.texts import ItemText, TextChunk
from ..collector import ItemCollector, as_item_id, check_repeat_count, fingerprint
from ..recorded import is_secret, without_secrets
from ..values import finite, mean_of_known

# A scorer's name and, where it returns a dictionary, one of its keys.
Column = tuple[str, str | None]
# NaN is unscored. None is a value that is neither a number nor a grade.
Score = float | None

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_SLICE_KEYS = 30
_SLICE_VALUES = 200
_SLICE_LENGTH = 80


@dataclass(frozen=True)
class Samples:
    items: ItemSet
    texts: list[TextChunk]
    # For each item that has any, one score for each of its attempts.
    scores: dict[Column, dict[str, list[Score]]]
    attempts: dict[str, int]
    latency: float | None


def gather(samples: Iterable[dict[str, Any]], clusters: Collection[str]) -> Samples:
    collector = ItemCollector("inspect sample")
    scores: dict[Column, dict[str, list[Score]]] = defaultdict(dict)
    attempts: dict[str, int] = {}
    slices = _Slices(clusters)
    seconds = []
    for item_id, epochs in groupby(samples, key=lambda sample: as_item_id(sample["id"])):
        if item_id in attempts:
            raise ValueError("two samples share an id")
        first: dict[str, Any] = {}
        responses, rows = [], []
        for sample in epochs:
            first = first or sample
            # The total time also counts waiting for a rate limit or a sandbox, which is not the model's.
            seconds.append(finite(sample.get("working_time")) or finite(sample.get("total_time")))
            responses.append(_response(sample))
            rows.append(_scores_in(sample))
            check_repeat_count(len(rows))
        attempts[item_id] = len(rows)
        for column in dict.fromkeys(column for row in rows for column in row):
            scores[column][item_id] = [row.get(column, math.nan) for row in rows]
        question, choices, targets = _input(first["input"]), first.get("choices") or [], _targets(first)
        options = [f"{chr(ord('A') + place)}) {choice}" for place, choice in enumerate(choices)]
        text = ItemText("\n".join([question, *options]), "\n".join(targets), responses)
        collector.add_item(item_id, _fingerprint(question, choices, targets), slices.of(first), text)
    return Samples(slices.kept(collector.items()), collector.texts(), dict(scores), attempts, mean_of_known(seconds))


def columns_in(scorer: str, value: Any) -> dict[Column, Score]:
    if isinstance(value, dict):
        return {(scorer, key): _as_number(each) for key, each in value.items()}
    return {(scorer, None): _as_number(value)}


def _scores_in(sample: dict[str, Any]) -> dict[Column, Score]:
    row: dict[Column, Score] = {}
    for scorer, score in (sample.get("scores") or {}).items():
        row |= columns_in(scorer, score["value"])
    return row


def _as_number(value: Any) -> Score:
    """Inspect's default conversion, except that what it cannot convert is not yet made 0."""
    if value is None:
        return math.nan
    if isinstance(value, int | float):
        return float(value)
    if not isinstance(value, str):
        return None
    if value in _GRADES or value.lower() in _WORDS:
        return _GRADES[value] if value in _GRADES else _WORDS[value.lower()]
    try:
        return None if math.isinf(float(value)) else float(value)
    except ValueError:
        return None


def _fingerprint(question: str, choices: list[Any], targets: list[str]) -> str:
    """Many tasks shuffle the choices afresh in each run, which leaves the question the same."""
    by_letter = {chr(ord("A") + place): str(choice) for place, choice in enumerate(choices)}
    return fingerprint(question, sorted(by_letter.values()), sorted(by_letter.get(each, each) for each in targets))


def _targets(sample: dict[str, Any]) -> list[str]:
    target = sample.get("target", "")
    return [str(each) for each in target] if isinstance(target, list) else [str(target)]


def _input(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    # A message's id is random, so only its role and text are kept.
    return "\n\n".join(f"{message.get('role')}: {_content(message.get('content'))}" for message in value)


def _content(content: Any) -> str:
    if not isinstance(content, list):
        return str(content or "")
    return "\n".join(str(part["text"]) if part.get("type") == "text" else f"[{part.get('type')}]" for part in content)


def _response(sample: dict[str, Any]) -> str:
    # The opening messages are the question, whose examples may be turns of their own.
    asked = len(sample["input"]) if isinstance(sample.get("input"), list) else 0
    if transcript := agent_transcript((sample.get("messages") or [])[asked:]):
        return without_secrets(transcript)
    output = sample.get("output") or {}
    choices = output.get("choices") or [{}]
    text = str(output.get("completion") or _content(choices[0].get("message", {}).get("content")))
    if not text and sample.get("error"):
        # A provider's error can quote the key that it refused.
        return without_secrets(str(sample["error"].get("message", "")))
    return text


class _Slices:
    """Metadata becomes a slice where it sorts the items into a few sets. A declared cluster is always kept."""

    def __init__(self, clusters: Collection[str]) -> None:
        self._clusters = clusters
        self._values: dict[str, set[str]] = {}

    def of(self, sample: dict[str, Any]) -> dict[str, str]:
        labels = {}
        for name, value in (sample.get("metadata") or {}).items():
            if name in self._clusters and value is not None:
                labels[name] = str(value)
            elif isinstance(value, str | int) and (name in self._values or len(self._values) < _SLICE_KEYS):
                seen = self._values.setdefault(name, set())
                if len(seen) <= _SLICE_VALUES and not is_secret(name):
                    seen.add(str(value)[: _SLICE_LENGTH + 1])
                    labels[name] = without_secrets(str(value)[: _SLICE_LENGTH + 1])
        return labels

    def kept(self, items: ItemSet) -> ItemSet:
        most = min(_SLICE_VALUES, len(items) // 2)
        few = {
            name
            for name, values in self._values.items()
            if 1 < len(values) <= most and max(map(len, values)) <= _SLICE_LENGTH
        }
        labels = {name: values for name, values in items.labels.items() if name in few or name in self._clusters}
        return replace(items, labels=labels)
