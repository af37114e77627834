"""The items of a run and the scores on them."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from .lazy import cached_property
from .text import digest

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# The label that holds a harness's subtask, or a table's subject.
SUBJECT = "subject"
_ONE = np.ones(1, dtype=np.int64)


Scalable = TypeVar("Scalable", float, Floats)


def scaled(numbers: Scalable, power_of_ten: int) -> Scalable:
    """Divided, as an importer does it: times 0.01 differs in the last bit."""
    factor: int = 10 ** abs(power_of_ten)
    return numbers * factor if power_of_ten >= 0 else numbers / factor


def with_answer(question: str, notation: str, answer: str) -> str:
    """A fingerprint in two parts, for files that may have the question, its correct answer or both.

    `notation` is one letter: an answer key in letters says nothing of one in numbers.
    """
    return f"{question}:{notation}{answer}" if answer else question


def fingerprint_parts(fingerprint: str) -> tuple[str, str, str]:
    question, _colon, answer = fingerprint.partition(":")
    return question, answer[:1], answer[1:]


@dataclass(frozen=True, eq=False)
class ItemSet:
    """Immutable, and shared by every run on the same items.

    Ids are unique and sorted. Each label has one value for each item, empty where there is none. A fingerprint is a
    short hash of the question, empty where unknown; two are comparable only if `fingerprint_kind` is the same.
    """

    ids: Sequence[str]
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    fingerprints: Sequence[str] | None = None
    fingerprint_kind: str | None = None

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def digest(self) -> str:
        return digest(self.ids, self.labels, self.fingerprints, self.fingerprint_kind)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {item_id: position for position, item_id in enumerate(self.ids)}

    def codes(self, label: str) -> Integers:
        """Each item's value of a label as a number, counting the values in sorted order."""
        if label not in self._codes:
            numbers = {value: number for number, value in enumerate(sorted(set(self.labels[label])))}
            self._codes[label] = np.array([numbers[value] for value in self.labels[label]], dtype=np.int64)
        return self._codes[label]

    def cluster_codes(self, label: str) -> Integers:
        """As `codes`, but an item with no value is a cluster of its own."""
        codes = self.codes(label)
        if "" not in self.labels[label]:
            return codes
        return np.unique(np.where(codes == 0, -1 - np.arange(len(codes)), codes), return_inverse=True)[1]

    @cached_property
    def _codes(self) -> dict[str, Integers]:
        return {}


@lru_cache
def _ones(count: int) -> Integers:
    """They take no memory, however many there are."""
    return np.broadcast_to(_ONE, count)


@dataclass(frozen=True, eq=False)
class ItemScores:
    """Every attempt's score, item after item, so that ragged repeats take no padding.

    `attempts[i]` is how many of `values` belong to item i: 0 if it was not attempted. NaN is an attempt that errored
    or was left unscored.
    """

    values: Floats
    attempts: Integers

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[float]]) -> Self:
        values = np.array([score for row in rows for score in row], dtype=np.float64)
        return cls(values, np.array([len(row) for row in rows], dtype=np.int64))

    @classmethod
    def one_each(cls, values: Floats) -> Self:
        return cls(values, _ones(len(values)))

    @cached_property
    def repeats(self) -> int:
        return 1 if self._is_one_each else int(self.attempts.max(initial=0))

    @cached_property
    def means(self) -> Floats:
        """Each item's mean over its scored attempts; NaN where it has none."""
        if self.repeats == 1 and len(self.values) == len(self.attempts):
            return self.values
        with np.errstate(invalid="ignore"):
            return self.totals(np.nan_to_num(self.values)) / self.totals(~np.isnan(self.values))

    @cached_property
    def checksum(self) -> str:
        """Checksums are stored, so what goes into them must never change."""
        # NaN has many spellings in bytes, and a score is never infinite.
        values = np.where(np.isnan(self.values), np.inf, self.values + 0.0)
        return hashlib.sha256(self.attempts.astype("<i8").tobytes() + values.astype("<f8").tobytes()).hexdigest()

    @property
    def size_bytes(self) -> int:
        """With its means, once those are worked out."""
        return self.values.nbytes + (0 if self._is_one_each else 3 * self.attempts.nbytes)

    def scaled(self, power_of_ten: int) -> "ItemScores":
        return ItemScores(scaled(self.values, power_of_ten), self.attempts) if power_of_ten else self

    @cached_property
    def attempted(self) -> int:
        return len(self.attempts) if self._is_one_each else int(np.count_nonzero(self.attempts))

    @cached_property
    def are_passes_and_failures(self) -> bool:
        """Whether every attempt scored 0 or 1. This usual case answers the questions below without another pass."""
        return bool(np.count_nonzero(self.values) == np.count_nonzero(self.values == 1))

    @cached_property
    def errors(self) -> int:
        return 0 if self.are_passes_and_failures else int(np.count_nonzero(np.isnan(self.values)))

    @cached_property
    def scored(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.means))) if self.errors else self.attempted

    @property
    def has_fractions(self) -> bool:
        return not self.are_passes_and_failures and bool(((self.values > 0) & (self.values < 1)).any())

    @property
    def _is_one_each(self) -> bool:
        """Known to be so, without looking."""
        return self.attempts.base is _ONE and len(self.attempts) > 0

    def totals(self, per_attempt: NDArray[np.float64 | np.bool_]) -> Floats:
        """Sum a value given for each attempt within its item."""
        owners = np.repeat(np.arange(len(self.attempts)), self.attempts)
        return np.bincount(owners, weights=per_attempt, minlength=len(self.attempts)).astype(np.float64)

    def rows(self) -> list[Floats]:
        return np.split(self.values, self._ends[:-1])

    def row(self, place: int) -> list[float | None]:
        """One item's attempts, with None for those that have no score."""
        scores = self.values[self._ends[place] - self.attempts[place] : self._ends[place]].tolist()
        return [None if math.isnan(score) else score for score in scores]

    @cached_property
    def _ends(self) -> Integers:
        return np.cumsum(self.attempts)
