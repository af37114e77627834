"""The differences between runs that have scored the same items, with no gaps and no clusters.

There the variance of a difference is the squared distance between two runs' weighted residuals. One matrix product
gives it for many pairs, however many subjects or parts they have.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ..domain.items import Floats, Integers
from ..domain.method_changes import MethodChange, as_in_1_0
from .inference import Inference
from .moments import Design, Moments, denoised
from .pair_sums import CANCELLATION
from .pairing import make_up, pair
from .samples import Composite, ItemSample, Sample
from .sums import dense_codes


def complete_places(samples: Sequence[Sample]) -> Integers:
    """Of the most samples that could go into one `CompleteRuns`."""
    alike = defaultdict(list)
    for place, sample in enumerate(samples):
        # A guarded difference also needs its third moment.
        if (layout := _layout(sample)) and int(sample.moments.design) in (Design.BINOMIAL, Design.COMPOSITE):
            alike[layout].append(place)
    return np.array(max(alike.values(), key=len, default=[]), dtype=np.int64)


class CompleteRuns:
    """Two or more samples, each paired with every other."""

    def __init__(self, samples: Sequence[Sample], inference: Inference) -> None:
        # Every pair has the same range, size and degrees of freedom.
        self._any_pair = pair(samples[0], samples[1], True).at(1.0)
        self._means = np.array([sample.moments.mean for sample in samples])
        self._residuals = _weighted_residuals(samples, inference.normal)
        self._squares = np.einsum("ij,ij->i", self._residuals, self._residuals)

    def differences(self, new: slice, base: slice) -> Moments:
        """[i, j] is the i-th of `new` minus the j-th of `base`. Only what their test needs is filled in."""
        magnitude = self._squares[new, None] + self._squares[base]
        variance = magnitude - 2 * (self._residuals[new] @ self._residuals[base].T)
        variance[variance <= CANCELLATION * magnitude] = 0
        mean = denoised(self._means[new, None] - self._means[base], np.abs(self._means[base]))
        null_variance = variance + mean * mean / self._any_pair.count
        return self._any_pair._replace(mean=mean, variance=variance, ordinary=variance, null_variance=null_variance)


def _layout(sample: Sample) -> Hashable:
    """Equal for samples that differ in nothing but their scores. None where the distance would not be the variance."""
    if isinstance(sample, Composite):
        parts = tuple(map(_layout, sample.parts))
        return (make_up(sample), parts) if sample.overlap is None and all(parts) else None
    if not isinstance(sample, ItemSample) or sample.bounds is None or sample.clusters is not None:
        return None
    if sample.moments.count != len(sample.means) or len(sample.means) < 2:
        return None
    if sample.subjects is None:
        return len(sample.means), sample.bounds, int(sample.moments.design)
    # A subject of one item takes its variance from all the others.
    return None if (np.bincount(sample.subjects) == 1).any() else (sample.subjects.tobytes(), sample.bounds)


def _weighted_residuals(samples: Sequence[Sample], is_ordinary: bool, weight: float = 1.0) -> Floats:
    """A row for each sample. `is_ordinary` divides by n − 1 wherever the design's own variance divides by n."""
    first = samples[0]
    if isinstance(first, Composite):
        columns = zip(*(each.parts for each in samples if isinstance(each, Composite)), strict=True)
        spans = np.array([part.moments.high - part.moments.low for part in first.parts])
        weights = first.shares / spans * (first.bounds[1] - first.bounds[0])
        return np.hstack(
            [_weighted_residuals(its, is_ordinary, weight * each) for each, its in zip(weights, columns, strict=True)]
        )
    assert isinstance(first, ItemSample)
    table = np.array([each.means for each in samples if isinstance(each, ItemSample)])
    subjects = np.zeros(table.shape[1], np.int64) if first.subjects is None else dense_codes(first.subjects)
    sizes = np.bincount(subjects)
    if first.subjects is None:
        table -= table.mean(axis=1, keepdims=True)
    else:
        is_ordinary = not as_in_1_0(MethodChange.SUBJECTS) or is_ordinary
        for row in table:
            row -= (np.bincount(subjects, weights=row) / sizes)[subjects]
    table *= (weight / len(sizes) / np.sqrt(sizes * (sizes - is_ordinary)))[subjects]
    return table
