"""Votes as documents: one table of ratings for each group, or two models head to head."""

from ..analysis.sentences import caveats, conditions_sentence, level_mark, short_value, waiver_sentences
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.units import SHARE, level_text, method_name, rank_text
from ..views.votes.board import RatedGroup, RatedModel, VoteBoard
from ..views.votes.groups import Setup
from ..views.votes.head_to_head import HeadToHead
from .documents import Document, Section, document_of, estimate_cells, group_condition_cells


@document_of.register
def board_document(view: VoteBoard) -> Document:
    groups = list(enumerate(view.groups, start=1))
    return Document(
        [group_of_votes(view, number, group) for number, group in groups],
        [_record(view, number, group, row) for number, group in groups for row in group.rows],
    )


def group_of_votes(view: VoteBoard, number: int, group: RatedGroup) -> Section:
    units, interval = view.units, _("{level} interval", level=level_text(view.query.level))
    rows = [
        [
            rank_text(row.rank),
            f"{row.model} ({level_mark()})" if group.is_marked_level(row) else row.model,
            units.score(row.rating.value),
            units.interval(row.rating),
            row.record,
        ]
        for row in group.rows
    ]
    sentences = [
        f"{group.status.label}: {group.status_in_words}",
        group.summary,
        *filter(None, [group.position_sentence]),
    ]
    sentences += [_("Ranks hold for the whole table at once.")] * view.query.simultaneous
    return Section(
        _("{benchmark}, group {number}", benchmark=view.benchmark, number=number),
        sentences,
        [_("Rank"), _("Model"), _("Rating"), interval, _("Won / tied / lost")],
        rows,
        [*_notes(group), _("Method: {method}.", method=method_name(group.rows[0].rating.method))],
        text_columns=2,
    )


def _record(view: VoteBoard, number: int, group: RatedGroup, row: RatedModel) -> dict[str, CsvValue]:
    return {
        "benchmark": view.benchmark,
        **({"simultaneous": True} if view.query.simultaneous else {}),
        "group": number,
        "rank_best": row.rank and row.rank.best,
        "rank_worst": row.rank and row.rank.worst,
        "model": row.model,
        **estimate_cells("rating", row.rating),
        "level": view.query.level,
        "stderr": row.rating.stderr,
        "method": row.rating.method,
        **row.model_dump(include={"wins", "ties", "losses", "level_with_leader"}),
        **estimate_cells("first_position_wins", group.first_position_wins),
        **_setup_cells(group),
    }


@document_of.register
def head_to_head_document(view: HeadToHead) -> Document:
    share, rate = SHARE, view.win_rate
    section = Section(
        view.title,
        [f"{view.status.label}: {view.status_in_words}", view.summary, *view.sentences],
        [_("Model"), _("Win rate"), _("{level} interval", level=level_text(view.query.level))],
        [[view.query.new, share.score(rate.value), share.interval(rate)]],
        [*_notes(view), _("Method: {method}.", method=method_name(rate.method))],
    )
    record = {
        "benchmark": view.benchmark,
        "base_model": view.query.base,
        "new_model": view.query.new,
        **estimate_cells("win_rate", rate),
        "level": view.query.level,
        "prompts": rate.n,
        **view.model_dump(include={"verdict", "wins", "ties", "losses"}),
        **_setup_cells(view),
    }
    return Document([section], [record])


def _notes(setup: Setup) -> list[str]:
    waived = {key: " | ".join(map(short_value, values)) for key, values in setup.waived_values.items()}
    conditions = setup.conditions | waived | ({"reported_by": setup.source} if setup.source else {})
    return [conditions_sentence(conditions), *waiver_sentences(setup.waivers), *caveats(setup.notices)]


def _setup_cells(setup: Setup) -> dict[str, CsvValue]:
    return {
        "status": setup.status,
        "source": setup.source,
        "waivers": " ".join(waiver_sentences(setup.waivers)),
        "notices": " ".join(dict.fromkeys(notice.code for notice in setup.notices)),
        **group_condition_cells({key: [value] for key, value in setup.conditions.items()} | setup.waived_values),
    }
