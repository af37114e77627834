"""A suite's totals with their error bars, and the difference between two of them."""

from typing import Any

from ...analysis.suites.comparing import SuiteComparison
from ...analysis.suites.view import SuiteRanking, SuiteView
from ...domain.language import _
from ...domain.units import level_text
from .figures import ACCENT, MUTED, Axis, error_bars, figure, named_rows, plain, vertical_line
from .leaderboard import ROW_HEIGHT


def axis(view: SuiteRanking) -> Axis:
    return Axis.around(row.score for row in view.totalled)


def totals(view: SuiteRanking) -> dict[str, Any]:
    units = view.units
    traces = []
    for leading, colour in ((True, ACCENT), (False, MUTED)):
        rows = {place: row for place, row in enumerate(view.totalled) if row.level_with_leader is leading}
        hover = [f"{row.model}: {units.score(row.score.value)} {units.interval(row.score)}" for row in rows.values()]
        traces.append(error_bars([row.score for row in rows.values()], list(rows), hover, units.factor, colour))
    return figure(
        traces,
        _title(view, view.query.level),
        height=40 + ROW_HEIGHT * len(view.totalled),
        xaxis={"range": axis(view).shown(units.factor), "side": "top", "ticksuffix": "%"},
        yaxis=named_rows([row.model for row in view.totalled]),
    )


def difference_axis(view: SuiteComparison) -> Axis:
    """Centred on zero, so that better and worse get equal room."""
    reach = max(abs(view.difference.low or 0), abs(view.difference.high or 0))
    return Axis.around([], -reach, reach)


def difference(view: SuiteComparison) -> dict[str, Any]:
    units = view.units
    hover = f"{units.change(view.difference.value)} {units.change_interval(view.difference)}"
    title = {"text": plain(_("Difference in points")), "font": {"size": 12}}
    return figure(
        [error_bars([view.difference], [0], [hover], units.factor)],
        _title(view, view.query.level),
        height=110,
        xaxis={"range": difference_axis(view).shown(units.factor), "title": title},
        yaxis={"visible": False, "range": [-1, 1]},
        shapes=[vertical_line(0)],
    )


def _title(view: SuiteView, level: float) -> str:
    fields = {"title": view.title, "level": level_text(level), "status": view.status.label}
    if view.assumed:
        return _("{title}, with {level} intervals from assumed figures. Status: {status}", **fields)
    return _("{title}, with {level} intervals. Status: {status}", **fields)
