"""What each part of a composite adds to it."""

import math
from dataclasses import dataclass

from .moments import known
from .pairing import Paired, make_up, pair, pair_parts
from .samples import Composite


@dataclass(frozen=True)
class PartShare:
    """One part's place in the difference between two composites. A share of a zero or unknown total is None."""

    # In the composite's units. The parts' gaps sum to the difference.
    gap: float | None
    # These sum to 1. Where parts pull opposite ways, some are negative and others may exceed 1.
    gap_share: float | None
    variance_share: float | None


@dataclass(frozen=True)
class MeasuredShare:
    """The parts of a composite whose uncertainty is known: their share of its weight, and their own composite."""

    weight: float
    composite: Composite | None


def part_shares(base: Composite, new: Composite, paired: Paired) -> list[PartShare]:
    """In the order of the parts, for two composites with the same weights and bounds."""
    if make_up(base) != make_up(new):
        raise ValueError("only composites with the same weights and bounds can be compared part by part")
    total = pair(base, new, paired).at(1.0)
    span = base.bounds[1] - base.bounds[0]
    parts = [
        pairing.at(1.0).mapped(weight * span / (part.moments.high - part.moments.low))
        for weight, part, pairing in zip(base.shares, base.parts, pair_parts(base, new, paired), strict=True)
    ]
    # Where parts share questions, the total's own variance is more than this.
    variance = sum(added.variance for added in parts)
    shares = []
    for added in parts:
        gap_share = known(added.mean / total.mean) if total.mean else None
        variance_share = known(added.variance / variance) if variance else None
        shares.append(PartShare(known(added.mean), gap_share, variance_share))
    return shares


def measured_share(composite: Composite) -> MeasuredShare:
    """What can still be given an interval when a part with no n or standard error leaves the whole without one."""
    kept = [index for index, part in enumerate(composite.parts) if math.isfinite(part.moments.variance)]
    if not kept:
        return MeasuredShare(0.0, None)
    parts, weights = [composite.parts[index] for index in kept], [composite.weights[index] for index in kept]
    overlap = None if composite.overlap is None else composite.overlap[kept][:, kept]
    share = math.fsum(weights) / math.fsum(composite.weights)
    return MeasuredShare(share, Composite(parts, weights, composite.bounds, overlap))
