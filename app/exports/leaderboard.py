"""A leaderboard as a document: one table for each group, never one ranking over all."""

from collections.abc import Sequence

from ..analysis.queries import AnalysisQuery
from ..analysis.sentences import caveats, conditions_sentence, level_mark, listed, short_value, waiver_sentences
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.units import level_text, method_name, rank_text
from ..views.leaderboard import GroupView, Leaderboard, Row
from ..views.leaderboard.view import BoardView
from .documents import Document, Section, condition_cells, cut_cells, document_of, estimate_cells


@document_of.register
def leaderboard_document(view: Leaderboard) -> Document:
    groups = list(enumerate(view.groups, start=1))
    return Document(
        sections=[_section(view, number, group) for number, group in groups],
        records=[
            board_cells(view) | {"group": number} | row_cells(view.query, group, row)
            for number, group in groups
            for row in group.rows
        ],
    )


def group_section(
    view: BoardView,
    group: GroupView,
    heading: str,
    sentences: Sequence[str],
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    text_columns: int = 2,
) -> Section:
    """A table about one group, under its status and over its conditions and caveats."""
    return Section(
        heading=heading,
        sentences=[*status_sentences(group), *sentences, *view.scope],
        header=header,
        rows=rows,
        text_columns=text_columns,
        notes=[*group_notes(group), *caveats(view.notices)],
    )


def status_sentences(group: GroupView) -> list[str]:
    status = [f"{group.status.label}: {group.status_in_words}"] if group.shown_status else []
    return status + group.units.direction_sentences


def group_notes(group: GroupView) -> list[str]:
    methods = ", ".join(dict.fromkeys(method_name(row.score.method) for row in group.rows))
    waived = [{key: ", ".join(map(short_value, values))} for key, values in group.waived_values.items()]
    return [
        conditions_sentence(group.conditions | ({"reported_by": group.source} if group.source else {})),
        *map(conditions_sentence, waived),
        *waiver_sentences(group.waivers),
        *caveats(group.said_once + [notice for row in group.rows for notice in group.said_of(row)]),
        _("Method: {method}.", method=methods),
    ]


def ranking_header(metric: str, level: float) -> list[str]:
    return [_("Rank"), _("Model"), metric, _("{level} interval", level=level_text(level)), _("Items")]


def ranking_row(group: GroupView, row: Row) -> list[str]:
    units = group.units
    name = f"{row.name} ({level_mark()})" if group.is_marked_level(row) else row.name
    return [
        rank_text(group.shown_rank(row)),
        name,
        units.score(row.score.value),
        units.interval(row.score),
        row.counts.text,
    ]


def board_cells(view: BoardView) -> dict[str, CsvValue]:
    cells = {"benchmark": view.benchmark, "metric": view.metric, **cut_cells(view.query)}
    return cells | ({"simultaneous": True} if view.query.simultaneous else {})


def row_cells(query: AnalysisQuery, group: GroupView, row: Row) -> dict[str, CsvValue]:
    rank = group.shown_rank(row)
    return {
        "status": group.shown_status,
        "rank_best": rank.best if rank else None,
        "rank_worst": rank.worst if rank else None,
        "model": row.model,
        **estimate_cells("score", row.score),
        "level": query.level,
        "stderr": row.score.stderr,
        "successes": row.counts.passes,
        "n": row.counts.n,
        **({"graded": row.counts.graded} if row.counts.graded is not None else {}),
        "errors": row.counts.errors,
        "method": row.score.method,
        "run_id": row.run_id,
        "source": group.source or row.reported_by,
        "notices": " ".join(dict.fromkeys(notice.code for notice in group.notices + row.notices)),
        **group_cells(group),
        "level_with_leader": row.level_with_leader if rank else None,
    }


def group_cells(group: GroupView) -> dict[str, CsvValue]:
    waived = {key: " | ".join(map(short_value, values)) for key, values in group.waived_values.items()}
    return {
        "status": group.shown_status,
        "waivers": " ".join(waiver_sentences(group.waivers)),
        **condition_cells(group.conditions | waived),
        "higher_is_better": group.units.higher_is_better,
    }


def _section(view: Leaderboard, number: int, group: GroupView) -> Section:
    sentences = [group.summary]
    if group.differing:
        sentences.append(_("Differs from group 1 in: {conditions}", conditions=listed(group.differing)))
    return group_section(
        view,
        group,
        _("{benchmark}, group {number}", benchmark=view.subject, number=number),
        sentences,
        ranking_header(group.units.heading, view.query.level),
        [ranking_row(group, row) for row in group.rows],
    )
