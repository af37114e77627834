"""How a metric's numbers are written, the same in pages, charts, exports and the terminal."""

import math
from typing import Protocol, Self

from pydantic import BaseModel, ConfigDict

from .estimates import Estimate, Method
from .language import N_, _
from .metrics import UNIT, Bounds, Metric, MetricKind

MISSING = "–"
MOST_EXTRA_DECIMALS = 4

_METHOD_NAMES = {
    Method.WILSON: N_("Wilson score interval"),
    Method.TANGO: N_("Tango score interval, paired"),
    Method.TANG: N_("Tang score interval for a ratio, paired"),
    Method.MIETTINEN_NURMINEN: N_("Miettinen–Nurminen score interval, unpaired"),
    Method.PADDED: N_("padded interval"),
    Method.PADDED_CLUSTERED: N_("padded interval, clustered"),
    Method.PADDED_COMPOSITE: N_("padded interval of a weighted mean"),
    Method.PADDED_APPROXIMATE: N_("padded interval from a reported standard error, approximate"),
    Method.GUARDED: N_("paired t interval, guarded against rare failures"),
    Method.GUARDED_CLUSTERED: N_("paired t interval, guarded against rare failures, clustered"),
    Method.GUARDED_APPROXIMATE: N_("paired t interval, guarded within the observed range, approximate"),
    Method.THESE_ITEMS: N_("padded interval over the repeats of these items"),
    Method.CORRECTED: N_("padded interval of a judge's score, corrected by human grades"),
    Method.BRADLEY_TERRY: N_("Bradley–Terry t interval, clustered by prompt"),
    Method.KAPPA: N_("the agreement's interval on the scale of kappa, approximate"),
    Method.HALL: N_("t interval with Hall's skew correction, approximate"),
    Method.PAIRED_T: N_("paired t interval, approximate"),
    Method.WELCH: N_("Welch t interval, approximate"),
    Method.NORMAL: N_("normal interval"),
    Method.ARITHMETIC: N_("arithmetic only"),
    Method.NONE: N_("no interval"),
}


class HasRanks(Protocol):
    @property
    def best(self) -> int: ...

    @property
    def worst(self) -> int: ...


class Units(BaseModel):
    model_config = ConfigDict(frozen=True)

    metric: str
    kind: MetricKind
    bounds: Bounds | None
    higher_is_better: bool

    @classmethod
    def of(cls, metric: Metric) -> Self:
        return cls(metric=metric.name, kind=metric.kind, bounds=metric.bounds, higher_is_better=metric.higher_is_better)

    @property
    def is_percent(self) -> bool:
        return self.kind is MetricKind.PROPORTION

    @property
    def heading(self) -> str:
        """For a column of scores."""
        return self.metric + " ↓" * (not self.higher_is_better)

    @property
    def direction_sentences(self) -> list[str]:
        return [] if self.higher_is_better else [_("Lower is better on {metric}.", metric=self.metric)]

    @property
    def factor(self) -> int:
        """From the stored number to the one that is shown."""
        return 100 if self.is_percent else 1

    def number(self, value: float | None, signed: bool = False) -> str:
        if value is None:
            return MISSING
        if self.is_percent:
            return fixed(100 * value, 1, signed, landmarks=(0, 100))
        size = self.bounds[1] - self.bounds[0] if self.bounds else abs(value)
        if abs(value) >= 1e12:
            return f"{value:.3g}"
        if not self.bounds and 1e-7 < size < 0.1:
            # Three digits, or the limits of a small cost would all read alike.
            return fixed(value, 2 - math.floor(math.log10(size)), signed)
        return fixed(value, 3 if size <= 2 else 2 if size < 100 else 1, signed)

    def score(self, value: float | None) -> str:
        return self.number(value) + ("%" if self.is_percent and value is not None else "")

    def interval(self, estimate: Estimate) -> str:
        return _span(estimate, self.number(estimate.low), self.number(estimate.high))

    def change(self, value: float | None, signed: bool = True) -> str:
        """A difference, which for a proportion is in points and never in percent."""
        number = self.number(value, signed)
        return _("{number} points", number=number) if self.is_percent and value is not None else number

    def change_with_interval(self, estimate: Estimate) -> str:
        interval = f" {self.change_interval(estimate)}" if estimate.has_interval else ""
        return self.change(estimate.value) + interval

    def change_interval(self, estimate: Estimate) -> str:
        return _span(estimate, self.number(estimate.low, signed=True), self.number(estimate.high, signed=True))


# For a share that is no metric of a run, such as an agreement or a win rate.
SHARE = Units(metric="share", kind=MetricKind.PROPORTION, bounds=UNIT, higher_is_better=True)


def fixed(value: float, decimals: int, signed: bool = False, landmarks: tuple[float, ...] = (0,)) -> str:
    """With more decimals where rounding would land on a landmark: a limit of 0.02 must not read as 0.0."""
    value = round(value, 10) + 0.0
    most = decimals + MOST_EXTRA_DECIMALS
    while decimals < most and value not in landmarks and round(value, decimals) in landmarks:
        decimals += 1
    return f"{value:{'+' if signed and value else ''},.{decimals}f}".replace("-", "−")


def relative(value: float | None, signed: bool = True) -> str:
    """A relative change to three digits: +2.22%, +20%."""
    if value is None:
        return MISSING
    percent = round(100 * value, 10)
    text = fixed(percent, max(0, min(2, 2 - math.floor(math.log10(abs(percent) or 1)))), signed)
    return (text.rstrip("0").rstrip(".") if "." in text else text) + "%"


def relative_interval(estimate: Estimate) -> str:
    return _span(estimate, relative(estimate.low), relative(estimate.high))


def level_text(level: float) -> str:
    return f"{round(100 * level, 6):g}%"


def p_text(p_value: float | None) -> str:
    if p_value is None:
        return MISSING
    return "p < 0.001" if p_value < 0.001 else f"p = {fixed(p_value, 3, landmarks=(0.01, 0.05, 0.1))}"


def rank_text(rank: HasRanks | None) -> str:
    if rank is None:
        return MISSING
    return str(rank.best) if rank.best == rank.worst else f"{rank.best}–{rank.worst}"


def method_name(method: Method) -> str:
    return _(_METHOD_NAMES[method])


def _span(estimate: Estimate, low: str, high: str) -> str:
    if not estimate.has_interval:
        return MISSING
    return f"[{'−∞' if estimate.low is None else low}, {'+∞' if estimate.high is None else high}]"
