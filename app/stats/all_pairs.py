"""Every run against every other, by the same tests as `compare` but without a loop over pairs."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ..domain.items import Floats, Integers
from .complete import CompleteRuns, complete_places
from .corrected_intervals import corrected_tests
from .correction import Corrected
from .curves import p_values
from .inference import Inference
from .moments import Moments, independent_difference
from .pair_sums import pair_sums
from .pairing import composite_difference, has_items, joint_span, make_up, paired_moments, shared_layout
from .samples import Composite, ItemSample, Sample
from .sums import dense_codes
from .threads import in_threads

Flags = NDArray[np.bool_]

# To bound the working memory, at most TILE runs meet TILE others at a time, and fewer where their pairs times their
# subjects or parts would pass CELLS.
TILE = 256
CELLS = 2_500_000
# Sums are found for every two runs of a batch, and few of those are wanted.
CHOSEN_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Pairwise:
    """[i, j] holds run i minus run j. The p-value is NaN where there is no test, as on the diagonal."""

    difference: Floats
    p_value: Floats

    def enter(self, cells: tuple[Integers | slice, Integers | slice], gaps: Floats, p: Floats) -> None:
        """And the same seen from the other side."""
        self.difference[cells], self.difference.T[cells] = gaps, 0.0 - gaps
        self.p_value[cells] = self.p_value.T[cells] = p


def pairwise(samples: Sequence[Sample], paired: Flags, inference: Inference) -> Pairwise:
    """`paired` is symmetric and M×M, or M×M×parts for composites. Paired samples share one axis, with NaN in gaps.

    Each pair is tested once, with the earlier sample as the base.
    """
    runs, paired = len(samples), np.asarray(paired)
    tests = Pairwise(np.zeros((runs, runs)), np.full((runs, runs), np.nan))
    complete = complete_places(samples)
    if len(complete) > 1 and (paired.all() or paired[np.ix_(complete, complete)].all()):
        _test_complete(samples, complete, inference, tests)
    else:
        complete = complete[:0]
    # The others come last, so that few tiles hold any of them.
    order = np.concatenate([complete, np.setdiff1d(np.arange(runs), complete)])
    for rows, columns in _tiles(runs, _tile_size(samples), len(complete)) if len(complete) < runs else ():
        one, other = np.nonzero(np.arange(rows.start, rows.stop)[:, None] > np.arange(columns.start, columns.stop))
        if len(one):
            base, new = np.sort([order[rows][one], order[columns][other]], axis=0)
            tests.enter((new, base), *_tests(samples, new, base, paired[new, base], inference))
    return tests


def _test_complete(samples: Sequence[Sample], places: Integers, inference: Inference, into: Pairwise) -> None:
    runs = CompleteRuns([samples[place] for place in places.tolist()], inference)

    def test(tile: tuple[slice, slice]) -> None:
        moments = runs.differences(*tile)
        gaps, p = moments.mean, p_values(moments, inference)
        if tile[0] == tile[1]:
            # It holds each pair twice, and the two could differ in their last bits.
            below = np.tri(len(p), dtype=bool)
            gaps, p = np.where(below, gaps, 0.0 - gaps.T), np.where(below, p, p.T)
        cells = tile if len(places) == len(samples) else (places[tile[0], None], places[tile[1]])
        into.enter(cells, gaps, p)

    in_threads(test, list(_tiles(len(places), TILE)))
    np.fill_diagonal(into.p_value, np.nan)


def chosen_pairs(
    samples: Sequence[Sample], new: Integers, base: Integers, paired: Flags, inference: Inference
) -> Pairwise:
    """Only samples[new[k]] against samples[base[k]], so [k] holds one pair's result. `paired` has a flag for each."""
    difference, p = np.zeros(len(new)), np.full(len(new), np.nan)
    size = min(CHOSEN_AT_ONCE, _tile_size(samples))
    for start in range(0, len(new), size):
        some = slice(start, start + size)
        difference[some], p[some] = _tests(samples, new[some], base[some], paired[some], inference)
    return Pairwise(difference, p)


def chosen_variances(samples: Sequence[Sample], new: Integers, base: Integers, paired: Flags) -> Floats:
    """Of the differences that `chosen_pairs` would test."""
    size = min(CHOSEN_AT_ONCE, _tile_size(samples))
    batches = (slice(start, start + size) for start in range(0, len(new), size))
    return np.concatenate(
        [[], *(_differences(samples, new[each], base[each], paired[each]).variance for each in batches)]
    )


def _tests(
    samples: Sequence[Sample], new: Integers, base: Integers, paired: Flags, inference: Inference
) -> tuple[Floats, Floats]:
    """The differences and their p-values. Samples are all corrected, or none is."""
    if not isinstance(samples[0], Corrected):
        moments = _differences(samples, new, base, paired)
        return moments.mean, p_values(moments, inference)
    corrected, found = cast(Sequence[Corrected], samples), np.empty((2, len(new)))
    for flag in np.unique(paired).tolist():
        pairs = [(corrected[one], corrected[other]) for one, other in np.array([base, new]).T[paired == flag].tolist()]
        found[:, paired == flag] = corrected_tests(pairs, flag, inference)
    return found[0], found[1]


def _tile_size(samples: Sequence[Sample]) -> int:
    return min(TILE, math.isqrt(CELLS // max(map(_breadth, samples), default=1)) + 1)


def _breadth(sample: Sample) -> int:
    if isinstance(sample, Composite) and has_items(sample):
        return max(len(sample.parts), *map(_breadth, sample.parts))
    if isinstance(sample, ItemSample) and sample.subjects is not None:
        return int(dense_codes(sample.subjects).max(initial=0)) + 1
    return 1


def _tiles(runs: int, tile: int, first_row: int = 0) -> Iterator[tuple[slice, slice]]:
    """Rows and columns that cover the diagonal and all below it."""
    for top in range(first_row, runs, tile):
        bottom = min(top + tile, runs)
        for left in range(0, bottom, tile):
            yield slice(top, bottom), slice(left, min(left + tile, bottom))


def _differences(samples: Sequence[Sample], new: Integers, base: Integers, paired: Flags) -> Moments:
    """The moments of samples[new[k]] − samples[base[k]] for each k."""
    samples, new, base = _involved(samples, new, base)
    kinds, is_paired = _kinds(samples), paired.reshape(len(new), -1).any(axis=1)
    if is_paired.all() and not kinds.any() and (moments := _paired_differences(samples, new, base, paired)):
        return moments
    sides = Moments.stack([sample.moments for sample in samples])
    result = np.array(np.broadcast_arrays(*independent_difference(sides.take(base), sides.take(new))))
    pair_kinds = np.where(is_paired, kinds[new] * len(samples) + kinds[base], -1)
    for kind in np.unique(pair_kinds[pair_kinds >= 0]):
        chosen = np.flatnonzero(pair_kinds == kind)
        moments = _paired_differences(*_involved(samples, new[chosen], base[chosen]), paired[chosen])
        if moments is not None:
            for row, field in zip(result, moments, strict=True):
                row[chosen] = field
    return Moments(*result)


def _paired_differences(samples: Sequence[Sample], new: Integers, base: Integers, paired: Flags) -> Moments | None:
    """For pairs whose new runs are all of one kind, as are their bases. None where those kinds cannot be paired."""
    one, other = samples[base[0]], samples[new[0]]
    if isinstance(one, ItemSample) and isinstance(other, ItemSample):
        layout = shared_layout(one, other)
        runs = cast(Sequence[ItemSample], samples)
        sums = pair_sums([run.means for run in runs], new, base, layout)
        sides, extremes = Moments.stack([run.moments for run in runs]), np.array([run.extremes for run in runs]).T
        span = joint_span(layout, extremes[:, base], extremes[:, new])
        return paired_moments(sums, layout, sides.take(base), sides.take(new), span)
    if not (has_items(one) and has_items(other)):
        return None
    if isinstance(one, Composite) and isinstance(other, Composite) and make_up(one) == make_up(other):
        flags = np.broadcast_to(paired.reshape(len(new), -1), (len(new), len(one.parts)))
        columns = zip(*(cast(Composite, sample).parts for sample in samples), strict=True)
        parts = [_differences(column, new, base, flag) for column, flag in zip(columns, flags.T, strict=True)]
        return composite_difference(one, parts)
    return None


def _involved(samples: Sequence[Sample], new: Integers, base: Integers) -> tuple[list[Sample], Integers, Integers]:
    """Only the samples that these pairs name, with the pairs renumbered."""
    used = np.zeros(len(samples), dtype=bool)
    used[new] = used[base] = True
    positions = np.cumsum(used) - 1
    return [samples[index] for index in np.flatnonzero(used).tolist()], positions[new], positions[base]


def _kinds(samples: Sequence[Sample]) -> Integers:
    """A code for each sample, shared by those that differ in nothing but their scores."""
    codes: dict[Hashable, int] = {}
    contents: dict[int, bytes] = {}

    def content(labels: Integers | None) -> bytes | None:
        if labels is not None and id(labels) not in contents:
            contents[id(labels)] = labels.tobytes()
        return contents.get(id(labels))

    def kind(sample: Sample) -> Hashable:
        if isinstance(sample, ItemSample):
            return (
                len(sample.means),
                sample.bounds,
                sample.pass_fail,
                content(sample.clusters),
                content(sample.subjects),
            )
        return make_up(sample) if isinstance(sample, Composite) and has_items(sample) else None

    return np.array([codes.setdefault(kind(sample), len(codes)) for sample in samples], dtype=np.int64)
