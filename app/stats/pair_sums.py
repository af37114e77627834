"""The sums of per-item differences for many pairs of runs at once, by matrix products.

Within this module a quantity is a runs × runs matrix whose [a, b] belongs to run a minus run b.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..domain.items import Floats, Integers
from .moments import Numbers, denoised
from .sums import SumLayout, Sums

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
        """Takes the table over, to save a copy."""
        gaps = np.isnan(table)
        if not gaps.any():
            return cls(table, None)
        table[gaps] = 0
        return cls(table, (~gaps).astype(table.dtype))


class Products(NamedTuple):
    """Of the differences, over the columns that both runs have."""

    count: Numbers
    total: Numbers
    squares: Numbers
    # The two runs' own sums of squares, which set the rounding error of `squares`.
    magnitude: Numbers


def pair_sums(runs: Sequence[Floats], new: Integers, base: Integers, layout: SumLayout) -> Sums:
    """The sums of runs[new[k]] − runs[base[k]] for each k, as `item_sums` would give them."""
    exact = layout.pass_fail and layout.clusters is None and len(runs[0]) < EXACT_IN_FLOAT32
    table: Numbers = np.array(runs, dtype=np.float32 if exact else np.float64)
    if not layout.pass_fail:
        # A difference is the same whatever is taken from an item's scores, and small numbers cancel less.
        table -= np.fmin.reduce(table, axis=0)
    cells = new * len(runs) + base

    def of_pairs(sums: Sums) -> Sums:
        return Sums(*(field.take(cells) if np.ndim(field) else field for field in sums))

    if layout.subjects is None:
        return of_pairs(_subject_sums(table, layout.clusters, layout.is_guarded))
    subjects = []
    for items in _members(layout.subjects):
        clusters = None if layout.clusters is None else layout.clusters[items]
        subjects.append(of_pairs(_subject_sums(table.take(items, axis=1), clusters, layout.is_guarded)))
    return Sums(*(np.array(field) if np.ndim(field[0]) else field[0] for field in zip(*subjects, strict=True)))


@np.errstate(divide="ignore", invalid="ignore")
def _subject_sums(table: Numbers, clusters: Integers | None, with_cubes: bool) -> Sums:
    scores = Scores.of(table)
    count, total, squares, magnitude = products = _products(scores)
    mean = denoised(total / count, np.sqrt(magnitude / count))
    squares = squares - total * mean
    squares = np.where(squares > CANCELLATION * magnitude, squares, 0.0)
    if clusters is None:
        return Sums(count, mean, squares, _cubes(scores, products, mean) if with_cubes else 0.0)
    by_cluster = np.zeros((5, *count.shape))
    for items in _clusters_by_size(clusters):
        by_cluster += _cluster_sums(scores, items, count, mean)
    number, crowding, plain, adjusted, cubes = by_cluster
    varies = (squares > 0) & (plain > CANCELLATION * magnitude * crowding / count)
    plain, adjusted = np.where(varies, plain, 0), np.where(varies, adjusted, 0)
    return Sums(count, mean, squares, cubes, number, crowding, plain, adjusted)


def _products(scores: Scores) -> Products:
    values, present = scores
    cross = (values @ values.T).astype(np.float64, copy=False)
    if present is None:
        count = np.full(cross.shape, float(values.shape[1]))
        totals, own = values.sum(axis=1, keepdims=True).astype(np.float64), cross.diagonal()[:, None]
    else:
        count = (present @ present.T).astype(np.float64, copy=False)
        totals = (values @ present.T).astype(np.float64, copy=False)
        # Only scores of 0 or 1 are held in float32, and they are their own squares.
        own = totals if values.dtype == np.float32 else (values * values) @ present.T
    magnitude = own + own.T
    return Products(count, totals - totals.T, magnitude - 2 * cross, magnitude)


def _cubes(scores: Scores, products: Products, centre: Floats) -> Floats:
    """Of the differences less `centre`."""
    values, present = scores
    squared = values * values
    own = (squared * values).sum(axis=1, keepdims=True) if present is None else (squared * values) @ present.T
    halves = own - 3 * squared @ values.T
    count, total, squares, _magnitude = products
    cubes: Floats = halves - halves.T - centre * (3 * squares - centre * (3 * total - count * centre))
    return cubes


def _cluster_sums(scores: Scores, items: Integers, count: Floats, mean: Floats) -> Floats:
    """The clusters shared, Σnⱼ², Σeⱼ², Σeⱼ²/(1 − nⱼ/count) and Σeⱼ³, over the rows of `items`: clusters of one size.

    Where both runs have a whole cluster, nⱼ is fixed and its total acts as one item, so matrix products apply.
    """
    size = items.shape[1]
    values = scores.values.take(items, axis=1)
    totals = values @ np.ones(size)
    partial: Numbers = 0.0
    if scores.present is not None:
        present = scores.present.take(items, axis=1)
        scored = present @ np.ones(size)
        totals[scored < size] = np.nan
        partial = _partial_cluster_sums(values, present, (scored > 0) & (scored < size), count, mean)
    whole = Scores.of(totals)
    number, total, squares, _ = products = _products(whole)
    squares = squares - size * mean * (2 * total - number * size * mean)
    adjusted = np.where(number > 0, squares / (1 - size / count), 0.0)
    cubes = np.where(number > 0, _cubes(whole, products, size * mean), 0.0)
    result: Floats = np.array([number, number * size**2, squares, adjusted, cubes]) + partial
    return result


def _partial_cluster_sums(values: Floats, present: Floats, partial: Numbers, count: Floats, mean: Floats) -> Floats:
    """The same sums where a run has only some of a cluster, so that nⱼ depends on the pair. Such cases are few."""
    runs = len(values)
    result = np.zeros((runs, 5, runs))
    for cluster in np.flatnonzero(partial.any(axis=0)):
        rows = np.flatnonzero(partial[:, cluster])
        scores, has = np.ascontiguousarray(values[:, cluster]), np.ascontiguousarray(present[:, cluster])
        terms = np.empty((len(rows), 5, runs))
        size = has[rows] @ has.T
        terms[:, 0], terms[:, 1] = size > 0, size * size
        residuals = scores[rows] @ has.T - has[rows] @ scores.T - size * mean[rows]
        terms[:, 2], terms[:, 4] = residuals**2, residuals**2 * residuals
        terms[:, 3] = terms[:, 2] / (1 - size / count[rows])
        # Two partial runs meet twice, once from each side.
        terms *= 1 - partial[:, cluster] / 2
        result[rows] += terms
    # Seen from the other run, only the cubes change sign.
    mirrored: Floats = result.transpose(1, 2, 0) * np.reshape([1, 1, 1, 1, -1], (5, 1, 1))
    return result.transpose(1, 0, 2) + mirrored


def _clusters_by_size(clusters: Integers) -> Iterator[Integers]:
    order = np.argsort(clusters, kind="stable")
    _, starts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    for size in np.unique(sizes):
        yield order[starts[sizes == size, None] + np.arange(size)]


def _members(labels: Integers) -> list[Integers]:
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
