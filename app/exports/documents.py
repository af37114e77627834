"""A view as a document to take away. Every export carries intervals, conditions and status."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import singledispatch

from ..analysis.expenses import ExpensePair
from ..analysis.queries import CorrectionQuery, CutQuery, Query, ScopeQuery
from ..analysis.sentences import listed, short_value
from ..domain.conditions import ConditionValue
from ..domain.escaping import CsvValue, csv_chunks, markdown_text
from ..domain.estimates import Estimate
from ..domain.language import _
from ..views.view import View


@dataclass(frozen=True)
class Section:
    """Sentences, then a table, then notes. All of it is plain text in the reader's language."""

    heading: str
    sentences: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
    # The leading columns hold names, and are set flush left.
    text_columns: int = 1
    # Each cell's row and column.
    bold: Set[tuple[int, int]] = frozenset()


@dataclass(frozen=True)
class Document:
    # For Markdown, LaTeX and the terminal.
    sections: Sequence[Section]
    # For CSV: unrounded numbers, under column names that no language changes.
    records: Sequence[Mapping[str, CsvValue]]
    # In place of the sections, for a pull request's comment.
    markdown: Sequence[Section] | None = None
    # In LaTeX it is a float, where it fits one.
    is_a_papers_table: bool = False
    # Writes a score's cell, from its text and whether it is bold.
    latex_score: Callable[[str, bool], str] | None = None


@singledispatch
def document_of(view: View) -> Document:
    """Each kind of view registers its own, in a module of this package."""
    raise NotImplementedError(type(view))


def as_csv(document: Document) -> str:
    header = list(dict.fromkeys(key for record in document.records for key in record))
    return "".join(csv_chunks(header, ([record.get(key) for key in header] for record in document.records)))


def as_markdown(document: Document) -> str:
    blocks = []
    for section in document.markdown or document.sections:
        blocks += [f"### {markdown_text(section.heading)}", *map(markdown_text, section.sentences)]
        if section.rows:
            header, *rows = [list(map(markdown_text, row)) for row in (section.header, *section.rows)]
            for row, column in section.bold:
                rows[row][column] = f"**{rows[row][column]}**"
            rule = ["---" if side == "l" else "---:" for side in _sides(section)]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
        if section.notes:
            blocks.append("\n".join(f"- {markdown_text(note)}" for note in section.notes))
    return "\n\n".join(blocks) + "\n"


def estimate_cells(name: str, estimate: Estimate | None) -> dict[str, CsvValue]:
    estimate = estimate or Estimate(None)
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def cut_cells(query: CutQuery) -> dict[str, CsvValue]:
    """A choice that is left at its default takes no column."""
    sliced: dict[str, CsvValue] = {"slice_by": query.slice_label, "slice": query.slice} if query.slice else {}
    return sliced | ({"weighting": query.weighting} if query.weighting else {}) | scope_cells(query)


def scope_cells(query: Query) -> dict[str, CsvValue]:
    if isinstance(query, CorrectionQuery) and query.corrected:
        return {"corrected_where_graded": True}
    return {"scope": query.scope} if isinstance(query, ScopeQuery) and query.these_items else {}


def expense_cells(expenses: Sequence[ExpensePair]) -> dict[str, CsvValue]:
    return {f"{side}_{each.kind}": getattr(each, side) for each in expenses for side in ("base", "new")}


def condition_cells(conditions: Mapping[str, ConditionValue | None], prefix: str = "condition") -> dict[str, CsvValue]:
    return {f"{prefix}.{key}": "unknown" if value is None else value for key, value in conditions.items()}


def group_condition_cells(conditions: Mapping[str, Sequence[ConditionValue | None]]) -> dict[str, CsvValue]:
    """A waived condition has several values."""
    return condition_cells(
        {key: its[0] if len(its) == 1 else " | ".join(map(short_value, its)) for key, its in conditions.items()}
    )


def shared_conditions(by_benchmark: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Notes on each benchmark's conditions, in which what all of them have is said once."""
    told = {name: [f"{listed([key])} = {text}" for key, text in its.items()] for name, its in by_benchmark.items()}
    common = [each for each in next(iter(told.values()), []) if all(each in its for its in told.values())]
    own = {name: "; ".join(each for each in its if each not in common) for name, its in told.items()}
    shared = [_("Conditions: {listed}.", listed="; ".join(common))] if common else []
    return shared + [f"{name}: {text}." for name, text in own.items() if text]


def _sides(section: Section) -> str:
    return "".join("l" if column < section.text_columns else "r" for column in range(len(section.header)))
