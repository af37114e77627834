"""A difference with its interval, drawn against zero."""

from typing import Any

from ...analysis.comparison import Comparison
from ...domain.language import _
from .figures import Axis, error_bars, figure, plain, vertical_line


def axis(view: Comparison) -> Axis:
    """Centred on zero, so that better and worse get equal room."""
    reach = max(abs(view.difference.low or 0), abs(view.difference.high or 0))
    return Axis.around([], -reach, reach)


def difference(view: Comparison) -> dict[str, Any]:
    units = view.units
    hover = f"{units.change(view.difference.value)} {units.change_interval(view.difference)}"
    sides = [_("← worse"), _("better →")] if units.higher_is_better else [_("← better"), _("worse →")]
    corner = {"xref": "paper", "yref": "paper", "y": 1, "showarrow": False}
    title = _("Difference in points") if units.is_percent else _("Difference in {metric}", metric=units.metric)
    return figure(
        [error_bars([view.difference], [0], [hover], units.factor)],
        f"{view.title} ({view.status.label})",
        height=130,
        xaxis={"range": axis(view).shown(units.factor), "title": {"text": plain(title), "font": {"size": 12}}},
        yaxis={"visible": False, "range": [-1, 1]},
        shapes=[vertical_line(0)],
        annotations=[corner | {"x": x, "text": text} for x, text in enumerate(sides)],
    )
