"""A report's forest plot."""

from typing import Any

from ...domain.language import _
from ...stats import Verdict
from ...views.report import Report
from .comparison import AT_ZERO
from .figures import MUTED, Axis, Caption, error_bars, figure, named_rows
from .leaderboard import ROW_HEIGHT

COLOURS = {Verdict.WORSE: "var(--bad)", Verdict.BETTER: "var(--good)", Verdict.UNRESOLVED: MUTED}


def axis(view: Report) -> Axis:
    return Axis.around((row.gain for row in view.judged if row.gain), 0)


def forest(view: Report) -> dict[str, Any]:
    traces, keys = [], dict(zip(COLOURS, (_("worse"), _("better"), _("cannot be told apart")), strict=True))
    for verdict, colour in COLOURS.items():
        rows = {place: row for place, row in enumerate(view.judged) if row.verdict is verdict and row.gain}
        gains = [row.gain for row in rows.values() if row.gain]
        hover = [f"{row.benchmark}: {row.scores_text}, {row.finding}" for row in rows.values()]
        traces.append(error_bars(gains, list(rows), hover, 100, colour, keys[verdict]))
    title = _(
        "{title}, in points, with better to the right. Status: {status}",
        title=view.title,
        status=view.status.label if view.status else "",
    )
    return figure(
        traces,
        Caption.of(view, title),
        height=40 + ROW_HEIGHT * len(view.judged),
        xaxis=AT_ZERO | {"range": axis(view).shown(100), "side": "top"},
        yaxis=named_rows([row.benchmark for row in view.judged]),
    )
