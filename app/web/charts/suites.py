"""A suite's totals with their error bars, and the difference between two of them."""

from dataclasses import replace
from typing import Any

from ...domain.language import _
from ...domain.units import level_text, relative
from ...exports.suites import part_notes
from ...views.suites.comparing import SuiteComparison
from ...views.suites.view import SuiteRanking, SuiteView
from .comparison import against_zero
from .figures import Caption
from .leaderboard import ranking


def totals(view: SuiteRanking) -> dict[str, Any]:
    names, caption = [row.model for row in view.totalled], Caption.of(view, _title(view, view.query.level))
    weights = ", ".join(f"{part.benchmark} {relative(part.share, signed=False)}" for part in view.parts)
    notes = [_("Weights: {listed}.", listed=weights), *caption.notes, *part_notes(view)]
    cut = view.cutoff.top if view.cutoff else None
    return ranking(view.totalled, names, view.units, replace(caption, notes=notes), cut)


def difference(view: SuiteComparison) -> dict[str, Any]:
    return against_zero(view.difference, view.units, Caption.of(view, _title(view, view.query.level)))


def _title(view: SuiteView, level: float) -> str:
    fields = {"title": view.title, "level": level_text(level), "status": view.status.label}
    if view.assumed:
        return _("{title}, with {level} intervals from assumed figures. Status: {status}", **fields)
    return _("{title}, with {level} intervals. Status: {status}", **fields)
