"""One curve gives the p-value and the interval: the interval is the values that the test does not reject."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from ..domain.items import Floats
from . import guarded, padded
from .binomial import standardised
from .inference import Inference
from .moments import Design, Moments, Numbers

# Each round of a search narrows its bracket by this factor; the rounds together, to a float's precision.
STEPS = 128
ROUNDS = 7
_FRACTIONS = np.linspace(0, 1, STEPS + 1)


def is_measured(moments: Moments, inference: Inference) -> Numbers:
    """Whether the variance that the method needs is known."""
    # NumPy takes long to make sense of an enum.
    normal = inference.normal | (moments.design == Design.REPORTED.value)
    if not isinstance(normal, np.ndarray):
        return np.isfinite(moments.mean + (moments.ordinary if normal else moments.variance))
    return np.isfinite(moments.mean + np.where(normal, moments.ordinary, moments.variance))


def p_values(differences: Moments, inference: Inference) -> Numbers:
    """Two-sided, against no difference; NaN where there is no test. Comparisons and rank ranges both come here."""
    fields = Moments(*np.broadcast_arrays(*differences))
    measured = np.broadcast_to(is_measured(differences, inference), fields.mean.shape)
    p = np.full(measured.shape, np.nan)
    designs = Design.REPORTED if inference.normal else differences.design
    is_guarded = np.isfinite(differences.guard) & (not inference.normal)
    tests: list[tuple[Numbers, Callable[[Moments], Numbers]]] = [(is_guarded, guarded.p_value)]
    tests += [(~is_guarded & (designs == design), partial(_p_of_design, design)) for design in Design]
    for applies, test in tests:
        chosen = measured & applies
        if chosen.all():
            return test(differences) + np.zeros_like(p)
        if chosen.any():
            p[chosen] = test(fields.take(chosen))
    return p


def two_sided(z: Numbers) -> Numbers:
    return 2 * special.ndtr(-np.abs(z))


def limit(accepts: Callable[[Floats], Numbers], inside: float, outside: float, null: float, null_holds: bool) -> float:
    """The accepted value furthest from `inside` towards `outside`.

    The test at the null has the last word on which side of it the limit lies, even where a curve is not monotone.
    """
    if min(inside, outside) <= null <= max(inside, outside):
        inside, outside = (null, outside) if null_holds else (inside, null)
    for _ in range(ROUNDS):
        trials = inside + (outside - inside) * _FRACTIONS
        trials[-1] = outside
        accepted = np.flatnonzero(accepts(trials[1:-1]))
        last = accepted[-1] + 1 if len(accepted) else 0
        inside, outside = trials[last], trials[last + 1]
    return float(inside)


def in_agreement(limits: tuple[float, float], null: float, shown: int) -> tuple[float, float]:
    """Move a limit that rounding has left on the wrong side of the null. `shown` is the sign that the test shows."""
    low, high = limits
    low = max(low, math.nextafter(null, math.inf)) if shown > 0 else min(low, null)
    high = min(high, math.nextafter(null, -math.inf)) if shown < 0 else max(high, null)
    return low, high


def _p_of_design(design: Design, differences: Moments) -> Numbers:
    if design is Design.BINOMIAL:
        return two_sided(standardised(differences.mean, differences.null_variance))
    if design is Design.REPORTED:
        return two_sided(standardised(differences.mean, differences.ordinary))
    if design is Design.UNBOUNDED:
        return 2 * special.stdtr(differences.df, -np.abs(standardised(differences.mean, differences.variance)))
    return padded.p_value(differences, padded.DIFFERENCE)
