"""Whether one run wins more items than chance allows. That says nothing of the size of the wins, nor of the mean."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .moments import Numbers, denoised
from .pairing import shared_layout
from .samples import ItemSample
from .sums import dense_codes


@dataclass(frozen=True)
class SignTest:
    # The items, or clusters, on which the new run scored higher and lower. Ties count for neither.
    higher: int
    lower: int
    by_cluster: bool
    # Exact, and two-sided.
    p_value: float


def sign_test(base: ItemSample, new: ItemSample) -> SignTest:
    """For samples that are aligned on the same items."""
    shared = ~np.isnan(base.means + new.means)
    gaps: Numbers = (new.means - base.means)[shared]
    sizes: Numbers = np.abs(base.means[shared])
    clusters = shared_layout(base, new).clusters
    if clusters is not None:
        codes = dense_codes(clusters[shared])
        gaps, sizes = np.bincount(codes, gaps), np.bincount(codes, sizes)
    gaps = denoised(gaps, sizes)
    higher, lower = int(np.count_nonzero(gaps > 0)), int(np.count_nonzero(gaps < 0))
    p = min(1.0, 2 * float(special.bdtr(min(higher, lower), higher + lower, 0.5)))
    return SignTest(higher, lower, clusters is not None, p)
