"""Scores by setup: one model among the others, or several models joined by lines."""

from collections.abc import Mapping
from typing import Any

from plotly import graph_objects as go

from ...domain.conditions import label_of
from ...domain.language import _
from ...exports.leaderboard import group_notes
from ...views.leaderboard.groups import distinctions
from ...views.sensitivity import Effects, Sensitivity
from .figures import ACCENT, INK, MUTED, Axis, Caption, error_bars, figure, label, named_rows
from .leaderboard import ROW_HEIGHT, hover_text, score_axis, upright_bars

HEIGHT = 440
NAMED_LINES = 20
DESCRIBED_SETUPS = 3
# One line of text, as a share of the plot's height.
LABEL_SHARE = 15 / (HEIGHT - 80)


def axis(effects: Effects) -> Axis:
    return Axis.around(row.score for group in effects.groups for row in group.rows)


def one_model(effects: Effects) -> dict[str, Any]:
    """The other models are ticks, so that the spread can be seen against the gaps between them."""
    units, [movement] = effects.units, effects.models
    own = {place: row for place, row in enumerate(movement.rows) if row}
    others = [
        (place, row)
        for place, group in enumerate(effects.groups)
        for row in group.rows
        if row.model != movement.model and row.rank
    ]
    ticks = error_bars(
        [row.score for _place, row in others],
        [place for place, _row in others],
        [hover_text(row, units) for _place, row in others],
        units.factor,
    )
    ticks.update(
        error_x={"visible": False},
        marker={"symbol": "line-ns-open", "color": MUTED, "size": 11},
        name=_("other models"),
        showlegend=bool(others),
    )
    hover = [hover_text(row, units) for row in own.values()]
    return figure(
        [ticks, error_bars([row.score for row in own.values()], list(own), hover, units.factor)],
        _caption(f"{effects.benchmark}, {movement.model}", effects),
        height=40 + 2 * ROW_HEIGHT * len(own),
        xaxis=score_axis(axis(effects), units) | {"side": "top"},
        yaxis=named_rows([f"{number}. {caption}" for number, caption in enumerate(effects.captions, start=1)]),
    )


def several_models(view: Sensitivity, effects: Effects) -> dict[str, Any]:
    """Models that are separated in both orders get the accent."""
    units = effects.units
    firm = {lead.model for change in view.order_changes if change.is_firm for lead in change.leads}
    paths = {each.model: [(place, row) for place, row in enumerate(each.rows) if row] for each in effects.models}
    traces = []
    for marked, colour in ((False, MUTED), (True, ACCENT)):
        chosen = [path for model, path in paths.items() if (model in firm) is marked]
        # A gap ends each model's line, so that all of them are one trace.
        stops = [stop for path in chosen for stop in (*path, None)]
        x = [stop and stop[0] for stop in stops]
        y = [stop and units.factor * (stop[1].score.value or 0) for stop in stops]
        traces.append(go.Scatter(x=x, y=y, mode="lines", line={"color": colour, "width": 1}, hoverinfo="skip"))
        rows = [row for path in chosen for _place, row in path]
        places = [place for path in chosen for place, _row in path]
        traces.append(upright_bars(rows, places, [hover_text(row, units) for row in rows], units, colour))
    stretch = Axis.around(row.score for path in paths.values() for _place, row in path)
    last = len(effects.groups) - 1
    names = []
    for place in range(last + 1) if len(paths) <= NAMED_LINES else ():
        ends = {model: path[-1][1].score.value or 0 for model, path in paths.items() if path[-1][0] == place}
        names += [
            _name_tag(model, place, units.factor * ends[model], units.factor * height)
            for model, height in _spaced(ends, stretch).items()
        ]
    return figure(
        traces,
        _caption(f"{view.subject}, {units.heading}", effects),
        height=HEIGHT,
        xaxis={
            "tickvals": list(range(last + 1)),
            "ticktext": [
                "<br>".join(map(label, [name, *(f"{label_of(key)}: {text}" for key, text in its.items())]))
                if last < DESCRIBED_SETUPS
                else label(name)
                for name, its in zip(effects.names, distinctions(effects.groups), strict=True)
            ],
            # Plotly would hide a label that reaches past the chart's edge.
            "ticklabeloverflow": "allow",
            "range": [-0.1 * last, (1.55 if names else 1.1) * last],
        },
        yaxis=score_axis(stretch, units),
        annotations=names,
    )


def _name_tag(model: str, place: int, score: float, height: float) -> dict[str, Any]:
    """A line leads from the name to its point, as names are moved apart."""
    line = {"ax": 36, "ay": height, "ayref": "y", "arrowhead": 0, "arrowwidth": 0.6, "arrowcolor": MUTED, "standoff": 6}
    return {"x": place, "y": score, "text": label(model), "xanchor": "left", "font": {"color": INK}} | line


def _spaced(heights: Mapping[str, float], stretch: Axis) -> dict[str, float]:
    """Move labels up until none overlaps the one below, then back down from the top edge."""
    step = LABEL_SHARE * (stretch.high - stretch.low)
    floor, spaced = stretch.low, {}
    for name in sorted(heights, key=heights.__getitem__):
        spaced[name] = max(heights[name], floor)
        floor = spaced[name] + step
    ceiling = stretch.high - step / 2
    for name in reversed(spaced):
        spaced[name] = min(spaced[name], ceiling)
        ceiling = spaced[name] - step
    return spaced


def _caption(subject: str, effects: Effects) -> Caption:
    title = _("{subject}: measured in different setups, and not to be compared across them", subject=subject)
    setups = [f"{name}: {group_notes(group)[0]}" for name, group in zip(effects.names, effects.groups, strict=True)]
    return Caption(subject, title, [effects.finding(effects.benchmark), *effects.units.direction_sentences, *setups])
