"""How the detectable difference and the interval shrink as items are added."""

from typing import Any

from plotly import graph_objects as go

from ...domain.language import _
from ...domain.units import level_text
from ...views.calculators.plan import Plan
from .figures import ACCENT, MUTED, Caption, figure, vertical_line


def curve(view: Plan) -> dict[str, Any]:
    sizes = [point.n for point in view.curve]
    lines = {
        _("Detectable difference"): ([point.detectable for point in view.curve], ACCENT, "solid"),
        _("Half the interval's width"): ([point.half_width for point in view.curve], MUTED, "dot"),
    }
    traces = [
        go.Scatter(
            x=sizes,
            y=[value and view.units.factor * value for value in values],
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash, "shape": "spline"},
            hovertext=[
                f"{n:,}: {view.units.change(value, signed=False)}" for n, value in zip(sizes, values, strict=True)
            ],
            hoverinfo="text",
        )
        for name, (values, colour, dash) in lines.items()
    ]
    title = _("What an eval can detect, by its number of items")
    return figure(
        traces,
        Caption(
            title,
            title,
            [
                _(
                    "At {power} power and {level} confidence.",
                    power=level_text(view.query.power),
                    level=level_text(view.query.level),
                )
            ],
        ),
        height=320,
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
        xaxis={"type": "log", "title": {"text": _("Items")}, "tickformat": ",", "dtick": 1},
        yaxis={"rangemode": "tozero", "title": {"text": _("Points") if view.units.is_percent else _("Difference")}},
        shapes=[vertical_line(view.items, "dash")] if view.items else [],
    )
