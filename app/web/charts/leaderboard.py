"""A group's scores with their error bars: one row for each run, or against what the runs cost."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from plotly import graph_objects as go

from ...analysis.sentences import caveats
from ...domain.estimates import Estimate
from ...domain.language import _
from ...domain.units import Units, level_text, rank_text
from ...exports.leaderboard import group_notes, status_sentences
from ...exports.votes import group_of_votes
from ...stats import RankRange
from ...views.leaderboard import GroupView, Row
from ...views.leaderboard.costs import Costs
from ...views.leaderboard.view import BoardView
from ...views.votes.board import RatedGroup, VoteBoard
from ..paging import TablePage
from .figures import ACCENT, INK, MUTED, Axis, Caption, error_bars, figure, label, named_rows, plain

ROW_HEIGHT = 24
UNRANKED = "var(--caution)"
# Past this many points, names would cover each other.
NAMED_POINTS = 15
# Amounts that span this factor are drawn on a logarithmic axis.
LOGARITHMIC_SPAN = 10


class Ranked(Protocol):
    @property
    def score(self) -> Estimate: ...

    @property
    def rank(self) -> RankRange | None: ...

    @property
    def level_with_leader(self) -> bool: ...


R = TypeVar("R", bound=Ranked)


def axis(rows: Sequence[Ranked]) -> Axis:
    return Axis.around(row.score for row in rows)


def scores(view: BoardView, group: GroupView, page: TablePage[Row]) -> dict[str, Any]:
    return ranking(page, [row.name for row in page.rows], group.units, _caption(view, group, group.summary))


def ratings(view: VoteBoard, group: RatedGroup, page: TablePage[Any]) -> dict[str, Any]:
    title = _(
        "{benchmark}, {metric}, with {level} intervals. Status: {status}",
        benchmark=view.benchmark,
        metric=_("Rating"),
        level=level_text(view.query.level),
        status=group.status.label,
    )
    section = group_of_votes(view, 1, group)
    caption = Caption(view.title, title, [*section.sentences, *section.notes])
    return ranking(page, [row.model for row in page.rows], view.units, caption)


def ranking(
    page: TablePage[R], names: Sequence[str], units: Units, caption: Caption, cut: int | None = None
) -> dict[str, Any]:
    """Rows that cannot be separated from the leader get the accent. A saved image has a line under the first `cut`."""
    rows, cut = page.rows, cut and cut - page.start
    caption = replace(caption, notes=[f"{page.sentence}.", *caption.notes]) if page.is_cut else caption
    ranked = [place for place, row in enumerate(rows) if row.rank]
    ranked = ranked if page.start + len(ranked) > 1 else []
    unranked = sorted(set(range(len(rows))).difference(ranked))
    kinds = [
        (_("the leader, and level with it"), ACCENT, [place for place in ranked if rows[place].level_with_leader]),
        (_("shown to be behind"), MUTED, [place for place in ranked if not rows[place].level_with_leader]),
        (_("not ranked"), UNRANKED, unranked),
    ]
    traces = []
    for key, colour, places in kinds:
        hover = [_named_score(names[place], rows[place].score, units) for place in places]
        traces.append(error_bars([rows[place].score for place in places], places, hover, units.factor, colour, key))
    marks = {place: _("rank {rank}", rank=rank_text(rows[place].rank)) for place in ranked}
    labels = [" · ".join([name, marks.get(place) or _("not ranked")]) for place, name in enumerate(names)]
    return figure(
        traces,
        caption,
        height=40 + ROW_HEIGHT * len(rows),
        when_saved={"order": ranked + unranked, "cut": cut if cut and 0 < cut < len(ranked) else None},
        xaxis=score_axis(axis(rows), units) | {"side": "top"},
        yaxis=named_rows(labels),
    )


def against_cost(view: Costs) -> dict[str, Any]:
    units, against = view.group.units, view.against
    traces = []
    for beaten, colour in ((True, MUTED), (False, ACCENT)):
        points = [point for point in view.points if (point.beaten_by is not None) is beaten]
        rows = [view.rows[point.run_id] for point in points]
        hover = [f"{hover_text(view.rows[each.run_id], units)}, {against.text(each.per_item)}" for each in points]
        trace = upright_bars(rows, [against.factor * point.per_item for point in points], hover, units, colour)
        key = _("beaten by a run that costs no more") if beaten else _("not beaten")
        trace.update(name=key, showlegend=bool(points))
        if len(view.points) <= NAMED_POINTS:
            names = [f" {label(row.name)}" for row in rows]
            trace.update(mode="markers+text", text=names, textposition="middle right", textfont={"color": INK})
        traces.append(trace)
    return figure(
        traces,
        _caption(view, view.group, view.summary),
        height=400,
        xaxis=_expense_axis(view) | {"title": {"text": plain(against.label)}},
        yaxis=score_axis(Axis.around(view.rows[point.run_id].score for point in view.points), units),
    )


def upright_bars(
    rows: Sequence[Row], places: Sequence[float], hover: Sequence[str], units: Units, colour: str
) -> go.Scatter:
    """`error_bars`, with the scores running upwards."""
    flat = error_bars([row.score for row in rows], places, hover, units.factor, colour).to_plotly_json()
    return go.Scatter(x=flat.pop("y"), y=flat.pop("x"), error_y=flat.pop("error_x"), **flat)


def score_axis(stretch: Axis, units: Units) -> dict[str, Any]:
    return {"range": stretch.shown(units.factor), "ticksuffix": "%" * units.is_percent}


def hover_text(row: Row, units: Units) -> str:
    return _named_score(row.name, row.score, units)


def _named_score(name: str, score: Estimate, units: Units) -> str:
    return f"{name}: {units.score(score.value)} {units.interval(score)}"


def _expense_axis(view: Costs) -> dict[str, Any]:
    low, high = (view.against.factor * view.points[end].per_item for end in (0, -1))
    scale: dict[str, Any] = {}
    if high > LOGARITHMIC_SPAN * low > 0:
        low, high = math.log10(low), math.log10(high)
        scale = {"type": "log", "minorloglabels": "complete"}
    span = high - low or abs(high) or 1
    room_for_names = 0.3 if len(view.points) <= NAMED_POINTS else 0.05
    return scale | {"range": [low - 0.05 * span, high + room_for_names * span]}


def _caption(view: BoardView, group: GroupView, finding: str) -> Caption:
    fields = {"title": f"{view.subject}, {group.units.heading}", "level": level_text(view.query.level)}
    title = (
        _("{title}, with {level} intervals. Status: {status}", **fields, status=group.status.label)
        if group.shown_status
        else _("{title}, with {level} intervals", **fields)
    )
    notes = [finding, *status_sentences(group), *view.scope, *group_notes(group), *caveats(view.notices)]
    return Caption(view.title, title, notes)
