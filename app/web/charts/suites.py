"""A suite's totals with their error bars, and the difference between two of them."""

from typing import Any

from ...domain.language import _
from ...domain.units import level_text, relative
from ...exports.suites import part_notes, ranking_section
from ...views.suites.comparing import SuiteComparison
from ...views.suites.view import SuiteRanking, SuiteRow, SuiteView
from ..paging import TablePage
from .comparison import against_zero
from .figures import Caption
from .leaderboard import ranking


def totals(view: SuiteRanking, page: TablePage[SuiteRow]) -> dict[str, Any]:
    section = ranking_section(view)
    weights = ", ".join(f"{part.benchmark} {relative(part.share, signed=False)}" for part in view.parts)
    notes = [_("Weights: {listed}.", listed=weights), *section.sentences, *section.notes, *part_notes(view)]
    caption, cut = Caption(view.title, _title(view, view.query.level), notes), view.cutoff.top if view.cutoff else None
    return ranking(page, [row.model for row in page.rows], view.units, caption, cut)


def difference(view: SuiteComparison) -> dict[str, Any]:
    return against_zero(view.difference, view.units, Caption.of(view, _title(view, view.query.level)))


def _title(view: SuiteView, level: float) -> str:
    fields = {"title": view.title, "level": level_text(level), "status": view.status.label}
    if view.assumed:
        return _("{title}, with {level} intervals from assumed figures. Status: {status}", **fields)
    return _("{title}, with {level} intervals. Status: {status}", **fields)
