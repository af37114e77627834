"""A group's scores with their error bars, one row for each run."""

from typing import Any

from ...analysis.leaderboard import GroupView, Leaderboard
from ...domain.language import _
from ...domain.units import level_text
from .figures import ACCENT, MUTED, Axis, error_bars, figure, named_rows

ROW_HEIGHT = 24


def axis(group: GroupView) -> Axis:
    return Axis.around(row.score for row in group.rows)


def scores(view: Leaderboard, group: GroupView) -> dict[str, Any]:
    units = group.units
    traces = []
    for leading, colour in ((True, ACCENT), (False, MUTED)):
        rows = {place: row for place, row in enumerate(group.rows) if row.level_with_leader is leading}
        hover = [f"{row.model}: {units.score(row.score.value)} {units.interval(row.score)}" for row in rows.values()]
        traces.append(error_bars([row.score for row in rows.values()], list(rows), hover, units.factor, colour))
    title = _(
        "{benchmark}, {metric}, with {level} intervals. Status: {status}",
        benchmark=view.benchmark,
        metric=view.metric,
        level=level_text(view.query.level),
        status=group.status.label,
    )
    return figure(
        traces,
        title,
        height=40 + ROW_HEIGHT * len(group.rows),
        xaxis={"range": axis(group).shown(units.factor), "side": "top", "ticksuffix": "%" * units.is_percent},
        yaxis=named_rows([row.model for row in group.rows]),
    )
