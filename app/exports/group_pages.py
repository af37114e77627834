"""The pages about one group as documents: its matrix, its costs and its items."""

from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.units import fixed, p_text
from ..stats import Verdict
from ..views.leaderboard.costs import Costs
from ..views.leaderboard.matrix import Matrix, MatrixRow
from ..views.leaderboard.quality import ItemKind, ListedItem, Quality
from .documents import Document, document_of, estimate_cells
from .leaderboard import board_cells, group_cells, group_section, ranking_header, ranking_row, row_cells


@document_of.register
def matrix_document(view: Matrix) -> Document:
    """A grid would not fit on paper, so each row lists the numbers of the runs on each side of it."""
    group, runs = view.group, view.group.rows
    header = [
        "#",
        *ranking_header(group.units.heading, view.query.level),
        _("Worse than"),
        _("Unresolved"),
        _("Better than"),
    ]
    sides = (Verdict.WORSE, Verdict.UNRESOLVED, Verdict.BETTER)
    table = [
        [str(place + 1), *ranking_row(group, runs[place]), *(_numbers(row, side) for side in sides)]
        for place, row in enumerate(view.rows)
    ]
    board, shared = board_cells(view), group_cells(group)
    records = []
    for row, run in zip(view.rows, runs, strict=False):
        own = board | {"model": run.model, "run_id": run.run_id, **estimate_cells("score", run.score)}
        for other, verdict, difference, p_value in zip(runs, row.verdicts, row.differences, row.p_values, strict=False):
            if verdict:
                against: dict[str, CsvValue] = {"other_model": other.model, "other_run_id": other.run_id}
                test: dict[str, CsvValue] = {"difference": difference, "p_value": p_value, "corrected_verdict": verdict}
                records.append(own | against | test | {"level": view.query.level} | shared)
    section = group_section(view, group, view.title, [view.summary], header, table, text_columns=3)
    return Document([section], records or [board | shared])


@document_of.register
def costs_document(view: Costs) -> Document:
    group, rows = view.group, view.rows
    header = [*ranking_header(group.units.heading, view.query.level), view.against.label, _("Beaten by")]
    table, records = [], []
    for point in view.points:
        row, beaten_by = rows[point.run_id], rows[point.beaten_by].name if point.beaten_by else ""
        table.append([*ranking_row(group, row), view.against.text(point.per_item), beaten_by])
        amounts: dict[str, CsvValue] = {view.against: point.total, f"{view.against}_per_item": point.per_item}
        records.append(board_cells(view) | amounts | {"beaten_by": point.beaten_by} | row_cells(view.query, group, row))
    section = group_section(view, group, view.title, [view.summary], header, table)
    return Document([section], records or [board_cells(view) | group_cells(group)])


@document_of.register
def quality_document(view: Quality) -> Document:
    kind, sentences = view.query.items, [view.summary]
    header = [_("Item"), _("Subject"), _("Runs")]
    if view.counts:
        sentences += [f"{each.label}: {count:,}/{view.counts.items:,}" for each, count in view.counts.by_kind.items()]
        sentences.append(_("Page {page:,} of {count:,}", page=view.query.page, count=max(1, view.pages)))
        sentences.append(f"{kind.label}: {kind.meaning}")
    if kind is ItemKind.REVERSED and view.counts:
        sentences.append(view.chance)
        header += [_("Stronger half"), _("Weaker half"), _("Correlation"), _("Chance")]
    figures = view.model_dump(include={"detectable_difference", "power", "adjacent_pairs", "separated_alone"})
    shared = figures | {"level": view.query.level} | group_cells(view.group)
    listed: list[dict[str, CsvValue]] = [
        {"kind": kind, "item_id": item.id, "subject": item.subject, "runs": item.runs, **dict(item.reversal or {})}
        for item in view.items
    ]
    table = [_item_row(view, item) for item in view.items]
    return Document(
        [group_section(view, view.group, view.title, sentences, header, table)],
        [board_cells(view) | item | shared for item in listed or [{}]],
    )


def _numbers(row: MatrixRow, side: Verdict) -> str:
    spans = [(start + 1, start + length) for verdict, start, length in row.stretches if verdict is side]
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in spans)


def _item_row(view: Quality, item: ListedItem) -> list[str]:
    cells, score = [item.id, item.subject or "", f"{item.runs:,}"], view.group.units.score
    if its := item.reversal:
        cells += [score(its.stronger), score(its.weaker), fixed(its.correlation, 2), p_text(its.p_value)]
    return cells
