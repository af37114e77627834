"""A benchmark's curves. The page draws them as SVG, which needs no script and stays light with a hundred charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from plotly import graph_objects as go

from ...analysis.folding import position
from ...analysis.statuses import weakest
from ...domain.language import _
from ...domain.units import level_text
from ...views.series import SeriesCurves
from ...views.series.curves import Curve, Point
from .figures import Caption, figure, label

# For a saved image. The page's own are in series.css.
COLOURS = ("#1d5fb4", "#b3590a", "#146c43", "#8a3ffc", "#0b7285", "#a61e6b", "#6b5b00", "#586374")
# Scores with no range that span this factor are drawn on a logarithmic scale.
WIDE_SPAN = 100
DAY = 86_400
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


class Tick(NamedTuple):
    # As a percentage of the plot's width or height.
    place: float
    text: str


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    # For a logarithmic one, what is added first so that zero has a place.
    shift: float | None = None

    def place(self, value: float) -> float:
        low, high, inside = (self._spaced(each) for each in (self.low, self.high, min(max(value, self.low), self.high)))
        return round(100 * (inside - low) / (high - low), 2) if high > low else 50

    def _spaced(self, value: float) -> float:
        return value if self.shift is None else math.log(value + self.shift)

    def round_values(self, most: int) -> list[float]:
        if self.high <= self.low:
            return [self.low]
        if self.shift is not None:
            first, last = math.ceil(math.log10(self.low or self.shift)), math.floor(math.log10(self.high))
            powers = range(first, last + 1, math.ceil((last - first + 1) / most) or 1)
            if len(powers) > 1:
                return [10.0**power for power in powers]
        rough = (self.high - self.low) / most
        unit = 10 ** math.floor(math.log10(rough))
        gap = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return [gap * count for count in range(math.ceil(self.low / gap), math.floor(self.high / gap) + 1)]


@dataclass(frozen=True)
class Plot:
    """Places are percentages, from the left and from the top."""

    across: Scale
    up: Scale
    x_ticks: list[Tick]
    y_ticks: list[Tick]

    def x(self, point: Point) -> float:
        return self.across.place(position(point))

    def y(self, value: float | None) -> float:
        return round(100 - self.up.place(value or 0), 2)

    def line(self, points: Sequence[Point]) -> str:
        return " ".join(f"{self.x(each):g},{self.y(each.score.value):g}" for each in points)

    def band(self, points: Sequence[Point]) -> str:
        """A path with a gap at each point that has no interval. A lone point's is a bar."""
        stretches = (list(its) for is_known, its in groupby(points, lambda each: each.score.has_interval) if is_known)
        corners = (
            [(self.x(each), self.y(each.score.low)) for each in its]
            + [(self.x(each), self.y(each.score.high)) for each in reversed(its)]
            for its in stretches
        )
        return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in its) + "Z" for its in corners)

    def breaks(self, curve: Curve) -> list[float]:
        """Halfway between two segments that follow each other."""
        ends = [(self.x(its[0]), self.x(its[-1])) for its in curve.stretches]
        return [round((before + after) / 2, 2) for (_start, before), (after, _end) in pairwise(ends) if before < after]


def plot(view: SeriesCurves, panel: Sequence[Curve]) -> Plot:
    points, units = [point for curve in panel for point in curve.points], panel[0].units
    places = [position(each) for each in points]
    is_log = view.query.axis == "log" and panel[0].by_step and max(places) > 0
    shift = (0 if min(places) > 0 else min(filter(None, places))) if is_log else None
    across, up = Scale(min(places), max(places), shift), _score_scale(points, is_open=units.bounds is None)
    if panel[0].by_step:
        x_ticks = [Tick(across.place(each), _short(each)) for each in across.round_values(5)]
    else:
        x_ticks = _date_ticks(across)
    sign = "%" * units.is_percent
    y_ticks = [Tick(round(100 - up.place(each), 2), _short(each * units.factor) + sign) for each in up.round_values(5)]
    return Plot(across, up, x_ticks, y_ticks)


def _score_scale(points: Sequence[Point], is_open: bool) -> Scale:
    values = [each.score.value or 0 for each in points]
    limits = [limit for each in points for limit in (each.score.low, each.score.high) if limit is not None]
    if is_open and 0 < WIDE_SPAN * min(values) < max(values):
        return Scale(min(values) / 1.5, max(values + limits) * 1.5, 0)
    low, high = min(values + limits), max(values + limits)
    room = 0.04 * (high - low) or 0.05 * abs(low) or 0.05
    return Scale(low - room, high + room)


def _date_ticks(scale: Scale) -> list[Tick]:
    if scale.high - scale.low < 2 * DAY:
        moments, form = sorted({scale.low, scale.high}), "%m-%d %H:%M"
    else:
        days = Scale(scale.low / DAY, scale.high / DAY).round_values(4)
        moments = [DAY * day for day in days if day % 1 == 0]
        form = "%m-%d" if scale.high - scale.low < 300 * DAY else "%y-%m-%d"
    return [Tick(scale.place(each), datetime.fromtimestamp(each, UTC).strftime(form)) for each in moments]


def _short(number: float) -> str:
    size, suffix = next(((size, its) for size, its in _SUFFIXES if abs(number) >= size), (1, ""))
    return f"{number / size:.6g}{suffix}".replace("-", "−")


def image(view: SeriesCurves, panel: Sequence[Curve], notes: Sequence[str]) -> dict[str, Any]:
    """The same curves for Plotly, which saves them as a picture."""
    drawn, units = plot(view, panel), panel[0].units
    traces = []
    for curve in panel:
        colour = COLOURS[view.names.index(curve.series)]
        for number, points in enumerate(curve.stretches):
            known = [each for each in points if each.score.has_interval]
            edge = [(each, each.score.low) for each in known] + [(each, each.score.high) for each in reversed(known)]
            band = {"x": [drawn.x(each) for each, _limit in edge], "y": [drawn.y(limit) for _point, limit in edge]}
            traces.append(
                go.Scatter(**band, mode="lines", fill="toself", opacity=0.3, line_color=colour, showlegend=False)
            )
            traces.append(
                go.Scatter(
                    x=[drawn.x(each) for each in points],
                    y=[drawn.y(each.score.value) for each in points],
                    mode="lines+markers",
                    name=label(curve.series),
                    showlegend=number == 0,
                    line_color=colour,
                    marker={
                        "size": [11 if each.drop else 5 for each in points],
                        "symbol": ["triangle-down" if each.drop else "circle" for each in points],
                    },
                )
            )
    status = weakest(curve.status for curve in panel).label
    title = _(
        "{benchmark} ({metric}), with {level} intervals. Status: {status}",
        benchmark=panel[0].benchmark,
        metric=units.heading,
        level=level_text(view.query.level),
        status=status,
    )
    xaxis, yaxis = (
        {"tickvals": [each.place for each in ticks], "ticktext": [each.text for each in ticks]}
        for ticks in (drawn.x_ticks, drawn.y_ticks)
    )
    axes = {"xaxis": xaxis | {"range": [-2, 102]}, "yaxis": yaxis | {"range": [102, -2]}}
    return figure(
        traces,
        Caption(f"{view.title} {panel[0].benchmark}", title, notes),
        420,
        showlegend=True,
        legend={"orientation": "h"},
        **axes,
    )
