"""Differences with their intervals, drawn against zero."""

from typing import Any

from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.units import Units, level_text
from ...stats import Verdict
from ...views.comparison import Comparison
from ...views.comparison.slices import Slices
from .figures import ACCENT, MUTED, Axis, Caption, error_bars, figure, named_rows, plain, vertical_line
from .leaderboard import ROW_HEIGHT

AT_ZERO = {"zeroline": True, "zerolinecolor": MUTED, "zerolinewidth": 1.5}


def around_zero(difference: Estimate, margin: float | None = None) -> Axis:
    """Centred on zero, so that better and worse get equal room."""
    reach = max(abs(difference.low or 0), abs(difference.high or 0), margin or 0)
    return Axis.around([], -reach, reach)


def difference(view: Comparison) -> dict[str, Any]:
    title = _(
        "{title}, with {level} intervals. Status: {status}",
        title=view.title,
        level=level_text(view.query.level),
        status=view.status.label,
    )
    return against_zero(view.difference, view.units, Caption.of(view, title), view.query.margin)


def against_zero(change: Estimate, units: Units, caption: Caption, margin: float | None = None) -> dict[str, Any]:
    hover = f"{units.change(change.value)} {units.change_interval(change)}"
    sides = [_("← worse"), _("better →")] if units.higher_is_better else [_("← better"), _("worse →")]
    margins = (-margin, margin) if margin else ()
    corner = {"xref": "paper", "yref": "paper", "y": 1, "showarrow": False}
    scale = _("Difference in points") if units.is_percent else _("Difference in {metric}", metric=units.metric)
    stretch = around_zero(change, margin)
    return figure(
        [error_bars([change], [0], [hover], units.factor)],
        caption,
        height=110,
        xaxis=AT_ZERO | {"range": stretch.shown(units.factor), "title": {"text": plain(scale), "font": {"size": 12}}},
        yaxis={"visible": False, "range": [-1, 1]},
        shapes=[vertical_line(edge * units.factor, "dot") | {"layer": "above"} for edge in margins],
        annotations=[corner | {"x": x, "text": text} for x, text in enumerate(sides)],
    )


def slices_axis(slices: Slices) -> Axis:
    return Axis.around((row.difference for row in slices.rows), 0)


def forest(view: Comparison, slices: Slices) -> dict[str, Any]:
    units = view.units
    traces = []
    for resolved, colour in ((True, ACCENT), (False, MUTED)):
        rows = {
            place: row.difference
            for place, row in enumerate(slices.rows)
            if (row.verdict in (Verdict.BETTER, Verdict.WORSE)) is resolved
        }
        hover = [
            f"{slices.rows[place].name}: {units.change(each.value)} {units.change_interval(each)}"
            for place, each in rows.items()
        ]
        key = _("shown to differ") if resolved else _("cannot be told apart")
        traces.append(error_bars(list(rows.values()), list(rows), hover, units.factor, colour, key))
    title = _(
        "{title}, by {label}, with {level} intervals corrected for the number of slices. Status: {status}",
        title=view.title,
        label=slices.label,
        level=level_text(view.query.level),
        status=view.status.label,
    )
    return figure(
        traces,
        Caption.of(view, title, f"{view.title} {slices.label}"),
        height=40 + ROW_HEIGHT * len(slices.rows),
        xaxis=AT_ZERO | {"range": slices_axis(slices).shown(units.factor), "side": "top"},
        yaxis=named_rows([row.name for row in slices.rows]),
    )
