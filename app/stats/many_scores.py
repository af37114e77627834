"""Many scores at once. Each equals what `estimate` gives alone."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..domain.estimates import Estimate, Method
from . import padded
from .inference import Inference
from .moments import Moments
from .samples import ItemSample, Sample
from .scores import as_estimate, estimate
from .sums import SumLayout, Sums, dense_codes, item_moments, item_sums

SCORES_AT_ONCE = 200_000


def estimates(samples: Sequence[Sample], inference: Inference) -> list[Estimate]:
    """A mean of subjects takes hundreds of small steps, so those with the same subjects take them together."""
    alike: dict[object, list[ItemSample]] = defaultdict(list)
    for each in samples if not inference.normal else ():
        if isinstance(each, ItemSample) and each.subjects is not None and each.clusters is None and each.bounds:
            alike[id(each.subjects), each.bounds] += [] if math.isnan(each.means.sum()) else [each]
    found: dict[int, Estimate] = {}
    for its in filter(None, alike.values()):
        size = SCORES_AT_ONCE // len(its[0].means) + 1
        for some in (its[start : start + size] for start in range(0, len(its), size)):
            found |= zip(map(id, some), _means_of_subjects(some, inference), strict=True)
    return [found.get(id(each)) or estimate(each, inference) for each in samples]


def _means_of_subjects(samples: Sequence[ItemSample], inference: Inference) -> list[Estimate]:
    """Each sample keeps its moments, which its tests need next."""
    first = samples[0]
    assert first.subjects is not None and first.bounds is not None
    subjects = dense_codes(first.subjects)
    layout = SumLayout(first.bounds, first.pass_fail, None, subjects)
    # Each subject of each run is summed as one subject of a single long run.
    cells = np.arange(len(samples))[:, None] * (subjects.max() + 1) + subjects
    sums = item_sums(np.concatenate([each.means for each in samples]), replace(layout, subjects=cells.ravel()))
    by_subject = Sums(*(field.reshape(len(samples), -1).T for field in sums[:3]))
    together = item_moments(by_subject, layout, *first.bounds)
    limits = (padded.limit(together, padded.COMPOSITE, inference.alpha, side).tolist() for side in (-1, 1))
    found = []
    for sample, fields, low, high in zip(samples, np.array(np.broadcast_arrays(*together)).T, *limits, strict=True):
        moments = vars(sample).setdefault("moments", Moments(*fields))
        found.append(as_estimate(moments, (low, high), Method.PADDED_COMPOSITE))
    return found
