"""A relative change, named for the way it went and for the base that it is a share of."""

from dataclasses import dataclass, replace

from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.units import Units
from .findings import Findings


@dataclass(frozen=True)
class RelativeChange:
    name: str
    # Never negative, since the name gives the direction. None is undefined.
    size: Estimate | None
    # A sentence.
    base: str


def relative_statements(found: Findings) -> list[RelativeChange]:
    """Successes, then failures. A metric with no range has neither."""
    units, score = found.units, found.base.value
    if not found.allows_verdict or found.as_judged or units.bounds is None or score is None:
        return []
    worst, best = units.bounds if units.higher_is_better else units.bounds[::-1]
    gained, remaining = abs(score - worst), abs(best - score)
    if units.is_percent:
        successes = _("Relative rise in successes"), _("Relative fall in successes")
        failures = _("Relative fall in the failure rate"), _("Relative rise in the failure rate")
        of_successes = _("As a share of the base run's success rate, {rate}.", rate=units.score(gained))
        of_failures = _("As a share of the base run's failure rate, {rate}.", rate=units.score(remaining))
    else:
        successes = (
            _("Relative rise in the lead over the worst score"),
            _("Relative fall in the lead over the worst score"),
        )
        failures = _("Relative fall in the gap to the best score"), _("Relative rise in the gap to the best score")
        of_successes, of_failures = _distance(units, gained, worst), _distance(units, remaining, best)
    return [
        _named(found.success_increase, *successes, of_successes),
        _named(found.failure_reduction, *failures, of_failures),
    ]


def _distance(units: Units, distance: float, end: float) -> str:
    return _(
        "As a share of the base run's distance from {end:g}, {distance}.", end=end, distance=units.number(distance)
    )


def _named(change: Estimate | None, better: str, worse: str, base: str) -> RelativeChange:
    if change is None or change.value is None:
        return RelativeChange(better, None, _("Its base is zero, and nothing is a share of zero."))
    if round(change.value, 12) >= 0:
        return RelativeChange(better, change, base)
    high, low = (None if limit is None else -limit for limit in (change.low, change.high))
    return RelativeChange(worse, replace(change, value=-change.value, low=low, high=high), base)
