"""Gathers per-item rows, in any order, into a sorted item set with its scores and texts."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from ..domain import limits
from ..domain.errors import TooLarge
from ..domain.items import ItemScores, ItemSet
from ..domain.language import _
from ..domain.text import digest, storable
from ..domain.texts import ItemText, TextChunk, TextPacker

FINGERPRINT_LENGTH = 12


def fingerprint(*parts: object) -> str:
    """A short hash of what makes an item that question. It must leave out anything that depends on the model."""
    return digest(*parts)[:FINGERPRINT_LENGTH]


def as_item_id(value: object) -> str:
    """A pass through a data frame turns 7 into 7.0, and it is still the same item."""
    return storable(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def check_item_count(items: int) -> None:
    if items > limits.ITEMS:
        raise TooLarge(_("A run can have at most {limit:,} items.", limit=limits.ITEMS))


def check_repeat_count(repeats: int) -> None:
    if repeats > limits.REPEATS:
        raise TooLarge(_("An item can have at most {limit:,} repeats.", limit=limits.REPEATS))


def check_run_count(runs: int) -> None:
    if runs > limits.RUNS:
        raise TooLarge(_("One import can hold at most {limit:,} runs.", limit=limits.RUNS))


class ItemCollector:
    def __init__(self, fingerprint_kind: str | None = None) -> None:
        self._fingerprint_kind = fingerprint_kind
        self._fingerprints: dict[str, str] = {}
        self._labels: dict[str, dict[str, str]] = defaultdict(dict)
        self._scores: dict[str, dict[str, list[float]]] = defaultdict(dict)
        self._texts = TextPacker()

    def __contains__(self, item_id: str) -> bool:
        return item_id in self._fingerprints

    def __len__(self) -> int:
        return len(self._fingerprints)

    @property
    def metric_names(self) -> list[str]:
        return list(self._scores)

    def add_item(
        self, item_id: str, fingerprint: str = "", labels: Mapping[str, str] | None = None, text: ItemText | None = None
    ) -> None:
        """Once for each item."""
        self._fingerprints[item_id] = fingerprint[:FINGERPRINT_LENGTH]
        check_item_count(len(self._fingerprints))
        for name, value in (labels or {}).items():
            self._labels[name][item_id] = value
        if text is not None:
            self._texts.add(storable(item_id), text)

    def add_score(self, item_id: str, metric: str, score: float) -> None:
        """Once for each attempt, in the order of the repeats. NaN is an attempt that errored or has no score."""
        attempts = self._scores[metric].setdefault(item_id, [])
        attempts.append(score)
        check_repeat_count(len(attempts))

    @cached_property
    def _order(self) -> list[str]:
        return sorted(self._fingerprints)

    def items(self) -> ItemSet:
        known = any(self._fingerprints.values())
        return ItemSet(
            ids=[storable(item_id) for item_id in self._order],
            labels={
                storable(name): [storable(values.get(item_id, "")) for item_id in self._order]
                for name, values in self._labels.items()
            },
            fingerprints=[storable(self._fingerprints[item_id]) for item_id in self._order] if known else None,
            fingerprint_kind=self._fingerprint_kind if known else None,
        )

    def scores(self, metric: str) -> ItemScores | None:
        if metric not in self._scores:
            return None
        return ItemScores.from_rows([self._scores[metric].get(item_id, ()) for item_id in self._order])

    def texts(self) -> list[TextChunk]:
        return self._texts.chunks()
