"""A leaderboard as a document: one table for each group, never one ranking over all."""

from ...domain.conditions import label_of
from ...domain.language import _
from ...domain.units import level_text, method_name, rank_text
from ..leaderboard import GroupView, Leaderboard, Row
from .documents import (
    Document,
    Section,
    caveats,
    condition_cells,
    conditions_sentence,
    document_of,
    estimate_cells,
    waiver_sentence,
)
from .spelling import Cell


@document_of.register
def leaderboard_document(view: Leaderboard) -> Document:
    groups = list(enumerate(view.groups, start=1))
    return Document(
        sections=[_section(view, number, group) for number, group in groups],
        records=[_record(view, number, group, row) for number, group in groups for row in group.rows],
    )


def _section(view: Leaderboard, number: int, group: GroupView) -> Section:
    units = group.units
    sentences = [f"{group.status.label}: {group.status.meaning}", group.summary]
    if group.differing:
        names = ", ".join(map(label_of, group.differing))
        sentences.append(_("Differs from group 1 in: {conditions}", conditions=names))
    methods = ", ".join(dict.fromkeys(method_name(row.score.method) for row in group.rows))
    return Section(
        heading=_("{benchmark}, group {number}", benchmark=view.benchmark, number=number),
        sentences=sentences,
        header=[
            _("Rank"),
            _("Model"),
            view.metric,
            _("{level} interval", level=level_text(view.query.level)),
            _("Items"),
        ],
        rows=[
            [rank_text(row.rank), row.model, units.score(row.score.value), units.interval(row.score), row.counts.text]
            for row in group.rows
        ],
        text_columns=2,
        notes=[
            conditions_sentence(group.conditions | ({"reported_by": group.source} if group.source else {})),
            *map(waiver_sentence, group.waivers),
            *caveats(group.notices + [notice for row in group.rows for notice in row.notices]),
            _("Method: {method}.", method=methods),
        ],
    )


def _record(view: Leaderboard, number: int, group: GroupView, row: Row) -> dict[str, Cell]:
    return {
        "benchmark": view.benchmark,
        "metric": view.metric,
        "group": number,
        "status": group.status,
        "rank_best": row.rank.best if row.rank else None,
        "rank_worst": row.rank.worst if row.rank else None,
        "model": row.model,
        **estimate_cells("score", row.score),
        "level": view.query.level,
        "stderr": row.score.stderr,
        "successes": row.counts.passes,
        "n": row.counts.n,
        "errors": row.counts.errors,
        "method": row.score.method,
        "run_id": row.run_id,
        "source": group.source or row.reported_by,
        "waivers": " ".join(map(waiver_sentence, group.waivers)),
        "notices": " ".join(dict.fromkeys(notice.code for notice in group.notices + row.notices)),
        **condition_cells(group.conditions),
    }
