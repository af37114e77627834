"""Many differences at once, such as one for each subject. Each equals what `compare` gives alone."""

from collections.abc import Sequence

import numpy as np

from ..domain.estimates import Estimate, Method
from .binomial import PairedCounts
from .curves import in_agreement, two_sided
from .differences import compare
from .inference import Inference
from .moments import Numbers
from .samples import ItemSample, Sample

HALVINGS = 50


def compare_each(pairs: Sequence[tuple[Sample, Sample]], paired: bool, inference: Inference) -> list[Estimate]:
    """Paired pass/fail items, the usual case, have their limits searched together, which is ten times as fast."""
    cells = [_cells(base, new) for base, new in pairs] if paired and not inference.normal else []
    if not cells or None in cells:
        return [compare(base, new, paired, inference).difference for base, new in pairs]
    counts = PairedCounts(*np.array(cells, dtype=np.float64).T)
    gaps: Numbers = (counts.only_new - counts.only_base) / counts.n
    stderrs = np.sqrt((counts.only_new + counts.only_base - counts.n * gaps**2) / (counts.n * (counts.n - 1)))
    shown = np.where(two_sided(counts.difference_z(0.0)) < inference.alpha, np.sign(gaps), 0)
    inside, outside = np.array([gaps, gaps]), np.array([[-1.0], [1.0]])
    z = inference.z
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        accepted = np.abs(counts.difference_z(middle)) <= z
        inside, outside = np.where(accepted, middle, inside), np.where(accepted, outside, middle)
    return [
        Estimate(gap, *in_agreement((low, high), 0.0, int(sign)), stderr, int(n), Method.TANGO)
        for gap, low, high, sign, stderr, n in np.array([gaps, *inside, shown, stderrs, counts.n]).T.tolist()
    ]


def _cells(base: Sample, new: Sample) -> PairedCounts | None:
    """None unless both are two or more plain pass/fail items, all scored."""
    if not (isinstance(base, ItemSample) and isinstance(new, ItemSample)):
        return None
    if not all(side.pass_fail and side.clusters is None and side.subjects is None for side in (base, new)):
        return None
    both, n = base.means @ new.means, len(base.means)
    if np.isnan(both) or n < 2 or not base.bounds == new.bounds == (0, 1):
        return None
    return PairedCounts(int(both), int(new.means.sum() - both), int(base.means.sum() - both), n)
