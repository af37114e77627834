"""What every chart shares. Colours are CSS variables, which the page fills in for its theme."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any, Self
from unicodedata import east_asian_width

from plotly import graph_objects as go

from ...domain.estimates import Estimate
from ...domain.text import abridged, shortened
from ...exports import document_of
from ...views.view import View
from ..downloads import file_stem

ACCENT = "var(--accent)"
INK = "var(--ink)"
MUTED = "var(--muted)"
GRID = "var(--line)"
LABEL_LENGTH = 48
# Characters in a line of a saved image.
TITLE_LINE, NOTE_LINE = 100, 130
MOST_NOTES, NOTE_LENGTH = 20, 600


@dataclass(frozen=True)
class Axis:
    """A stretch of a metric's scale that holds some estimates, with a little room on both sides."""

    low: float
    high: float

    @classmethod
    def around(cls, estimates: Iterable[Estimate], *also: float) -> Self:
        points = [point for each in estimates for point in (each.low, each.value, each.high) if point is not None]
        low, high = min([*points, *also], default=0), max([*points, *also], default=1)
        room = 0.06 * (high - low) or 0.05 * abs(low) or 0.05
        return cls(low - room, high + room)

    def place(self, value: float) -> str:
        """As an SVG length."""
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def shown(self, factor: float) -> list[float]:
        return [self.low * factor, self.high * factor]


def plain(text: str) -> str:
    """Plotly reads labels as markup, and `%{…}` in a hover text as a field."""
    return html.escape(text, quote=False).replace("%{", "%\u200b{")


def label(text: str) -> str:
    return plain(abridged(text, LABEL_LENGTH))


def error_bars(
    estimates: Sequence[Estimate],
    rows: Sequence[float],
    hover: Sequence[str],
    factor: float,
    colour: str = ACCENT,
    key: str | None = None,
) -> go.Scatter:
    """One trace of horizontal intervals. An estimate with no interval is a hollow point."""
    values = [each.value or 0 for each in estimates]
    pairs = list(zip(estimates, values, strict=True))
    return go.Scatter(
        x=[None if each.value is None else factor * each.value for each in estimates],
        y=list(rows),
        mode="markers",
        name=key and plain(key),
        showlegend=bool(key and estimates),
        marker={"color": colour, "size": 8, "symbol": [0 if each.has_interval else 100 for each in estimates]},
        error_x={
            "array": [None if each.high is None else factor * (each.high - value) for each, value in pairs],
            "arrayminus": [None if each.low is None else factor * (value - each.low) for each, value in pairs],
            "color": colour,
            "thickness": 2,
            "width": 4,
        },
        hovertext=[plain(text) for text in hover],
        hoverinfo="text",
    )


@dataclass(frozen=True)
class Caption:
    """What a saved image says, as it has no page around it."""

    # Also the file's name.
    subject: str
    title: str
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, view: View, title: str, subject: str | None = None) -> Self:
        return cls(subject or view.title, title, notes_of(view))

    @property
    def meta(self) -> dict[str, object]:
        notes = (line for note in self.notes[:MOST_NOTES] for line in _lines(shortened(note, NOTE_LENGTH), NOTE_LINE))
        return {"file": file_stem(self.subject), "title": _lines(self.title, TITLE_LINE), "notes": list(notes)}


def notes_of(view: View) -> list[str]:
    """The words of the page's export."""
    section = document_of(view).sections[0]
    return [*section.sentences, *section.notes]


def _lines(text: str, width: int) -> list[str]:
    """Plotly wraps no text. Hangul is about twice as wide."""
    wide = sum(east_asian_width(sign) == "W" for sign in text) / max(len(text), 1)
    return [plain(line) for line in wrap(text, int(width / (1 + wide)))]


def figure(
    traces: Sequence[go.Scatter | go.Bar],
    caption: Caption,
    height: int,
    when_saved: Mapping[str, object] | None = None,
    **layout: Any,
) -> dict[str, Any]:
    """A saved image has a key of the traces that have a name. `charts.js` says what `when_saved` may hold."""
    axis = {"gridcolor": GRID, "zeroline": False, "fixedrange": True, "automargin": True}
    base = {
        "meta": caption.meta | dict(when_saved or {}),
        "height": height,
        "showlegend": False,
        "font": {"color": MUTED, "size": 12},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "var(--surface)", "bordercolor": GRID, "font": {"color": INK}},
        **layout,
        "xaxis": axis | layout.get("xaxis", {}),
        "yaxis": axis | layout.get("yaxis", {}),
    }
    # Not through go.Figure, which would copy every trace again and add a theme of 7 kB.
    return {"data": [trace.to_plotly_json() for trace in traces], "layout": go.Layout(base).to_plotly_json()}


def named_rows(names: Sequence[str]) -> dict[str, Any]:
    """A y axis with row 0 at the top."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [label(name) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "ticksuffix": " ",
    }


def vertical_line(x: float, dash: str = "solid") -> dict[str, Any]:
    line = {"color": MUTED, "width": 1, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line, "layer": "below"}
