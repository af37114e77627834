"""What every result offers: its rows as records, as a data frame, and as a table in a notebook or a terminal."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._errors import EvalmarginError

if TYPE_CHECKING:
    import pandas

ROWS_SHOWN = 100
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")

Json = dict[str, Any]


class Result:
    """`json` is the server's whole answer, which `result["key"]` reads too."""

    def __init__(self, json: Json) -> None:
        self.json = json

    def __getitem__(self, key: str) -> Any:
        return self.json[key]

    def to_records(self) -> list[Json]:
        """Unrounded numbers, with each interval's limits beside its value."""
        raise NotImplementedError

    def to_pandas(self) -> pandas.DataFrame:
        """`to_records` as a data frame."""
        try:
            import pandas
        except ImportError as error:
            raise EvalmarginError("to_pandas() needs pandas. Install it, or use to_records().") from error
        return pandas.DataFrame(self.to_records())

    def _sentences(self) -> list[str]:
        return []

    def _cells(self) -> list[dict[str, str]]:
        """Rows for people, by heading."""
        raise NotImplementedError

    def _shown(self) -> tuple[list[str], list[list[str]]]:
        cells = self._cells()
        header = list(dict.fromkeys(heading for row in cells for heading in row))
        rows = [[row.get(heading, "") for heading in header] for row in cells[:ROWS_SHOWN]]
        more = [f"The first {ROWS_SHOWN} of {len(cells):,} rows are shown."] if len(cells) > ROWS_SHOWN else []
        return [*dict.fromkeys(self._sentences()), *more], [header, *rows] if rows else []

    def __repr__(self) -> str:
        sentences, table = self._shown()
        widths = [max(map(_width, column)) for column in zip(*table)]
        lines = ["  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths)) for row in table]
        return "\n".join(printable(line).rstrip() for line in (*sentences, *lines))

    def _repr_html_(self) -> str:
        sentences, table = self._shown()
        paragraphs = "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences)
        head, body = _html_rows(table[:1], "th"), _html_rows(table[1:], "td")
        return f"{paragraphs}<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def printable(line: str) -> str:
    """A terminal would obey control codes in a model's name."""
    return _CONTROLS.sub(" ", line)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _html_rows(rows: Sequence[Sequence[str]], tag: str) -> str:
    return "".join(f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in row)}</tr>" for row in rows)


def limits(name: str, estimate: Json | None) -> Json:
    known = estimate or {}
    prefix = "" if name == "score" else f"{name}_"
    return {name: known.get("value"), f"{prefix}low": known.get("low"), f"{prefix}high": known.get("high")}


def rank_text(rank: Json | None) -> str:
    return "–".join(map(str, sorted(set((rank or {}).values()))))


def estimate_text(estimate: Json | None, units: Json | None, is_change: bool = False) -> str:
    """A share of items is in percent, and a change of one in points."""
    if not estimate or estimate["value"] is None:
        return "–"
    is_share, sign = bool(units and units["kind"] == "proportion"), "+" if is_change else ""

    def number(value: float | None) -> str:
        if value is None:
            return "unbounded"
        # A limit just off zero must not read as zero.
        return f"{100 * value:{sign}{'.1g' if 0 < abs(value) < 5e-4 else '.1f'}}" if is_share else f"{value:{sign}.4g}"

    text = number(estimate["value"]) + ((" points" if is_change else "%") if is_share else "")
    if estimate["low"] is None and estimate["high"] is None:
        return text
    return f"{text} [{number(estimate['low'])}, {number(estimate['high'])}]"
