"""The sums of per-item differences for many pairs of runs at once, by matrix products."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..domain.items import Floats, Integers
from .moments import Numbers, denoised
from .sums import Layout, Sums, dense_codes

# A sum of squares found by subtracting products is only good to about this share of those products.
CANCELLATION = 1e-12
# Whole numbers up to here are exact in float32.
EXACT_IN_FLOAT32 = 2**24


class Scores(NamedTuple):
    """Runs by columns, with zero in the gaps. `present` is None where there are no gaps."""

    values: Numbers
    present: Numbers | None

    @classmethod
    def of(cls, table: Numbers) -> Self:
        gaps = np.isnan(table)
        if not gaps.any():
            return cls(table, None)
        return cls(np.where(gaps, 0, table), (~gaps).astype(table.dtype))


class Products(NamedTuple):
    """For each pair, over the columns that both runs have."""

    count: Numbers
    total: Numbers
    squares: Numbers
    # The two runs' own sums of squares, which set the rounding error of `squares`.
    magnitude: Numbers


def pair_sums(runs: Sequence[Floats], new: Integers, base: Integers, layout: Layout) -> Sums:
    """The sums of runs[new[k]] − runs[base[k]] for each k, as `item_sums` would give them."""
    exact = layout.pass_fail and layout.clusters is None and len(runs[0]) < EXACT_IN_FLOAT32
    table = np.array(runs, dtype=np.float32 if exact else np.float64)
    if not layout.pass_fail:
        # A difference is the same whatever is taken from an item's scores, and small numbers cancel less.
        table -= np.fmin.reduce(table, axis=0)
    if layout.subjects is None:
        return _subject_sums(table, layout.clusters, new, base)
    subjects = [
        _subject_sums(table[:, items], None if layout.clusters is None else layout.clusters[items], new, base)
        for items in _members(layout.subjects)
    ]
    return Sums(*(np.array(field) if np.ndim(field[0]) else field[0] for field in zip(*subjects, strict=True)))


@np.errstate(divide="ignore", invalid="ignore")
def _subject_sums(table: Numbers, clusters: Integers | None, new: Integers, base: Integers) -> Sums:
    scores = Scores.of(table)
    count, total, squares, magnitude = _products(scores, new, base)
    mean = denoised(total / count, np.sqrt(magnitude / count))
    squares = squares - total * mean
    squares = np.where(squares > CANCELLATION * magnitude, squares, 0.0)
    sums = Sums(count, mean, squares)
    if clusters is None:
        return sums
    number, crowding, plain, adjusted = _cluster_sums(scores, dense_codes(clusters), sums, new, base)
    varies = (squares > 0) & (plain > CANCELLATION * magnitude * crowding / count)
    return Sums(count, mean, squares, 0.0, number, crowding, np.where(varies, plain, 0), np.where(varies, adjusted, 0))


def _products(scores: Scores, new: Integers, base: Integers) -> Products:
    values, present = scores
    cross = values @ values.T
    if present is None:
        totals, own = values.sum(axis=1).astype(np.float64), cross.diagonal().astype(np.float64)
        count = np.full(len(new), float(values.shape[1]))
        total, magnitude = totals[new] - totals[base], own[new] + own[base]
    else:
        totals = (values @ present.T).astype(np.float64)
        # Only scores of 0 or 1 are held in float32, and they are their own squares.
        own = totals if values.dtype == np.float32 else (values * values) @ present.T
        count = (present @ present.T)[new, base].astype(np.float64)
        total, magnitude = totals[new, base] - totals[base, new], own[new, base] + own[base, new]
    return Products(count, total, magnitude - 2 * cross[new, base], magnitude)


def _cluster_sums(scores: Scores, clusters: Integers, sums: Sums, new: Integers, base: Integers) -> Floats:
    """For each pair: the clusters it shares, Σnⱼ², Σeⱼ² and Σeⱼ²/(1 − nⱼ/count)."""
    result = np.zeros((4, len(new)))
    for items in _members(clusters):
        present = None if scores.present is None else scores.present[:, items]
        size, total, _, _ = _products(Scores(scores.values[:, items], present), new, base)
        squares = (total - size * sums.mean) ** 2
        result += (size > 0, size**2, squares, squares / (1 - size / sums.count))
    return result


def _members(labels: Integers) -> list[Integers]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
