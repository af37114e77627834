"""A view as a document to take away. Every export carries intervals, conditions and status."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import singledispatch

from ..analysis.expenses import ExpensePair
from ..analysis.queries import CorrectionQuery, CutQuery, Query, ScopeQuery
from ..analysis.sentences import listed, short_value
from ..domain.conditions import ConditionValue
from ..domain.escaping import CsvValue, csv_chunks, latex_text, markdown_text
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
    # In place of the sections, where a format has a use of its own: a pull request's comment, or a paper's table.
    markdown: Sequence[Section] | None = None
    latex: Callable[[Sequence[Section]], str] | None = None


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


def as_latex(document: Document) -> str:
    if document.latex:
        return document.latex(document.sections)
    blocks = [r"% Needs \usepackage{booktabs}"]
    for section in document.sections:
        blocks += [f"\\paragraph{{{latex_text(section.heading)}}}", *map(latex_text, section.sentences)]
        if section.rows:
            blocks.append(_tabular(section))
        if section.notes:
            items = [f"\\item {latex_text(note)}" for note in section.notes]
            blocks.append("\n".join([r"\begin{itemize}", *items, r"\end{itemize}"]))
    return "\n\n".join(blocks) + "\n"


def latex_cell(text: str, is_bold: bool) -> str:
    return f"\\textbf{{{latex_text(text)}}}" if is_bold else latex_text(text)


def captioned_table(sections: Sequence[Section], score_cell: Callable[[str, bool], str] = latex_cell) -> str:
    """A document of one section as a float, with its sentences as the caption."""
    [section] = sections
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage{graphicx}",
        r"\begin{table}[t]",
        r"\centering\renewcommand{\arraystretch}{1.2}",
        f"\\caption{{{latex_text(' '.join([f'{section.heading}.', *section.sentences]))}}}",
        # Scaled down to the line's width, and never up.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        _tabular(section, score_cell) + "}",
        f"\\par\\smallskip{{\\footnotesize\\raggedright {latex_text(' '.join(section.notes))}\\par}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _tabular(section: Section, score_cell: Callable[[str, bool], str] = latex_cell) -> str:
    rows = [
        [
            (latex_cell if column < section.text_columns else score_cell)(text, (place, column) in section.bold)
            for column, text in enumerate(row)
        ]
        for place, row in enumerate(section.rows)
    ]
    header, *body = (" & ".join(cells) + r" \\" for cells in (map(latex_text, section.header), *rows))
    table = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([f"\\begin{{tabular}}{{{_sides(section)}}}", *table, r"\end{tabular}"])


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
