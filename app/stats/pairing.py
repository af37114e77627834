"""Which items two samples are compared on, and the moments of new − ratio·base over them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..domain.method_changes import MethodChange, as_in_1_0
from ..domain.metrics import Bounds
from .binomial import PairedCounts, UnpairedRates
from .correction import Corrected
from .moments import Design, Moments, Numbers, denoised, independent_difference, weighted_mean
from .samples import Composite, ItemSample, Sample
from .sums import FAILURE_CORRELATION, UNBOUNDED, SumLayout, Sums, effective_items, item_moments, item_sums

Paired = bool | Sequence[bool]


class Pairing(NamedTuple):
    paired: bool
    # The moments of new − ratio·base, each measured from the bottom of the range, for one ratio or an array of them.
    at: Callable[[Numbers], Moments]
    # Given only where both samples are plain pass/fail.
    counts: PairedCounts | UnpairedRates | None = None


def pair(base: Sample, new: Sample, paired: Paired) -> Pairing:
    """Samples that cannot be paired, such as aggregates or composites of different make-up, are independent."""
    if np.any(paired) and has_items(base) and has_items(new):
        if isinstance(base, ItemSample) and isinstance(new, ItemSample):
            return _pair_items(base, new)
        if isinstance(base, Corrected) and isinstance(new, Corrected):
            return Pairing(True, lambda ratio: new.less(base, ratio).moments)
        if isinstance(base, Composite) and isinstance(new, Composite) and make_up(base) == make_up(new):
            parts = pair_parts(base, new, paired)
            return Pairing(
                any(part.paired for part in parts),
                lambda ratio: composite_difference(base, [part.at(ratio) for part in parts], ratio),
            )
    return _pair_independent(base.moments, new.moments)


def pair_parts(base: Composite, new: Composite, paired: Paired) -> list[Pairing]:
    flags = np.broadcast_to(paired, len(base.parts))
    return [pair(one, other, bool(flag)) for one, other, flag in zip(base.parts, new.parts, flags, strict=True)]


def has_items(sample: Sample) -> bool:
    return (
        any(map(has_items, sample.parts))
        if isinstance(sample, Composite)
        else isinstance(sample, ItemSample | Corrected)
    )


def make_up(composite: Composite) -> tuple[object, ...]:
    """Equal for composites that can be compared part by part."""
    return (composite.bounds, *composite.shares.round(12).tolist(), *(part.bounds for part in composite.parts))


def composite_difference(composite: Composite, differences: Sequence[Moments], ratio: Numbers = 1.0) -> Moments:
    parts = Moments.stack(differences)
    by_part = (-1,) + (1,) * (parts.mean.ndim - 1)
    spans = np.reshape([part.moments.high - part.moments.low for part in composite.parts], by_part)
    total = weighted_mean(parts.mapped(1 / spans), composite.shares.reshape(by_part), -ratio, 1.0, composite.overlap)
    return total.mapped(composite.bounds[1] - composite.bounds[0])


def shared_layout(base: ItemSample, new: ItemSample) -> SumLayout:
    return SumLayout(
        _widest(base.bounds, new.bounds),
        base.pass_fail and new.pass_fail,
        new.clusters if base.clusters is None else base.clusters,
        new.subjects if base.subjects is None else base.subjects,
    )


def joint_span(layout: SumLayout, base: Numbers, new: Numbers) -> Numbers:
    """Of two ranges, each given as its lowest and its highest score.

    An observed range is stretched towards zero, where a score that collapses tends to land. It is at most doubled, or
    scores that lie far from zero could never be told apart.
    """
    low, high = np.minimum(base[0], new[0]), np.maximum(base[1], new[1])
    return high - low if layout.bounds else high - low + np.clip(low, 0, high - low)


def paired_moments(
    sums: Sums, layout: SumLayout, base: Moments, new: Moments, span: Numbers, ratio: Numbers = 1.0
) -> Moments:
    """From the sums of per-item differences, for scores whose range, or else whose observed range, is `span` wide."""
    change = MethodChange.PAIRED if layout.bounds else MethodChange.UNKNOWN_RANGE
    is_guarded = layout.is_guarded and not as_in_1_0(change)
    moments = item_moments(sums, layout, *((-ratio * span, span) if layout.bounds or is_guarded else UNBOUNDED))
    if is_guarded:
        by_cluster = layout.clusters is not None and layout.subjects is None
        moments = moments._replace(guard=effective_items(sums, FAILURE_CORRELATION) if by_cluster else moments.size)
    # A side that lies in one cluster has no interval, and leaves the difference none. One that never varies does not.
    unmeasured = np.isnan(base.df + new.df) if is_guarded else np.isnan(base.variance + new.variance)
    return moments._replace(
        variance=np.where(unmeasured, np.nan, moments.variance),
        ordinary=np.where(np.isnan(base.ordinary + new.ordinary), np.nan, moments.ordinary),
    )


def _pair_independent(base: Moments, new: Moments) -> Pairing:
    counts = None
    if max(base.design, new.design) == Design.BINOMIAL:
        counts = UnpairedRates(float(base.mean), float(base.count), float(new.mean), float(new.count))
    floor = min(base.low, new.low)
    if np.isfinite(floor):
        base, new = base.mapped(1.0, -floor), new.mapped(1.0, -floor)
    return Pairing(False, lambda ratio: independent_difference(base, new, ratio), counts)


def _pair_items(base: ItemSample, new: ItemSample) -> Pairing:
    if len(base.means) != len(new.means):
        raise ValueError("paired samples must be aligned on the same items")
    layout = shared_layout(base, new)
    differences = new.means - base.means
    shared = ~np.isnan(differences)
    magnitude = float(np.abs(base.means[shared]).mean()) if shared.any() else 0.0
    of_difference = item_sums(differences, layout, magnitude)
    span = joint_span(layout, base.extremes, new.extremes)
    sides: list[Sums] = []

    def at(ratio: Numbers) -> Moments:
        sums = of_difference
        if np.ndim(ratio) or ratio != 1:
            if not sides:
                floor = (layout.bounds or (0.0, 0.0))[0]
                raised = [np.where(shared, side.means - floor, np.nan) for side in (base, new)]
                sides.extend(item_sums(scores, layout) for scores in (*raised, raised[0] + raised[1]))
            sums = _sums_at(ratio, sums, *sides)
        return paired_moments(sums, layout, base.moments, new.moments, span, ratio)

    counts = None
    if layout.design is Design.BINOMIAL:
        flags = (base.means + new.means == 2, differences > 0, differences < 0, shared)
        counts = PairedCounts(*(int(np.count_nonzero(flag)) for flag in flags))
    return Pairing(True, at, counts)


def _sums_at(ratio: Numbers, *known: Sums) -> Sums:
    """Sums of squares and cubes of new − ratio·base are polynomials in the ratio, so four give them without the items.

    `known` are those of new − base, base, new and new + base.
    """
    if np.ndim(ratio):
        known = tuple(Sums(*(np.asarray(field)[..., None] for field in sums)) for sums in known)
    difference, base, new, total = known

    def squares(of_difference: Numbers, of_base: Numbers, of_new: Numbers) -> Numbers:
        terms = (ratio * of_difference, (1 - ratio) * of_new, ratio * (ratio - 1) * of_base)
        return np.maximum(denoised(sum(terms), sum(np.abs(term) for term in terms)), 0.0)

    return difference._replace(
        mean=denoised(new.mean - ratio * base.mean, np.abs(new.mean)),
        squares=squares(difference.squares, base.squares, new.squares),
        cubes=(1 - ratio * ratio) * (new.cubes + ratio * base.cubes)
        + ratio * ((ratio + 1) * difference.cubes + (ratio - 1) * total.cubes) / 2,
        cluster_squares=squares(difference.cluster_squares, base.cluster_squares, new.cluster_squares),
        adjusted_squares=squares(difference.adjusted_squares, base.adjusted_squares, new.adjusted_squares),
    )


def _widest(one: Bounds | None, other: Bounds | None) -> Bounds | None:
    return (min(one[0], other[0]), max(one[1], other[1])) if one and other else None
