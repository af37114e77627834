"""A comparison as a document."""

from ..analysis.expenses import expense_sentences
from ..analysis.sentences import caveats, waiver_sentences
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.units import level_text, method_name, p_text, relative, relative_interval
from ..views.comparison import Comparison
from ..views.comparison.outcomes import ItemChanges
from ..views.comparison.paragraph import condition_sentences, item_sentences, recall_sentence
from ..views.comparison.relative import RelativeChange
from ..views.comparison.slices import Slices
from .documents import Document, Section, condition_cells, cut_cells, document_of, estimate_cells, expense_cells


@document_of.register
def comparison_document(view: Comparison) -> Document:
    return Document([_section(view), *([_slices(view, view.slices)] if view.slices else [])], [_record(view)])


def _section(view: Comparison) -> Section:
    units = view.units
    rows = [
        [view.base_run.model, units.score(view.base.value), units.interval(view.base), view.base_counts.text],
        [
            view.new_run.model,
            view.new_units.score(view.new.value),
            view.new_units.interval(view.new),
            view.new_counts.text,
        ],
    ]
    notes = [
        *expense_sentences(view.expenses),
        *condition_sentences(view, every=True),
        *waiver_sentences(view.waivers),
        *caveats(view.notices),
    ]
    if view.verdict:
        rows.append([_("Difference"), units.change(view.difference.value), units.change_interval(view.difference), ""])
        rows += [_relative_row(change) for change in view.relative_changes]
        method = f"{method_name(view.difference.method)}, {p_text(view.p_value)}"
        notes.append(_("Method: {method}.", method=method))
    findings = [
        view.summary,
        view.margin_in_words,
        *item_sentences(view),
        recall_sentence(view),
        *units.direction_sentences,
    ]
    return Section(
        heading=view.title,
        sentences=[f"{view.status.label}: {view.status_in_words}", *filter(None, findings)],
        header=[_("Model"), units.heading, _("{level} interval", level=level_text(view.query.level)), _("Items")],
        rows=rows,
        notes=notes,
    )


def _relative_row(change: RelativeChange) -> list[str]:
    if change.size is None:
        return [change.name, _("undefined"), "", ""]
    return [change.name, relative(change.size.value, signed=False), relative_interval(change.size), ""]


def _slices(view: Comparison, slices: Slices) -> Section:
    units = view.units
    return Section(
        heading=_("By {label}", label=slices.label),
        header=[slices.label, _("Base"), _("New"), _("Difference"), _("Interval")],
        rows=[
            [
                row.name or _("(no value)"),
                units.score(row.base.value),
                units.score(row.new.value),
                units.change(row.difference.value),
                units.change_interval(row.difference),
            ]
            for row in slices.rows
        ],
        notes=[
            _(
                "Among many slices, some stand out by luck. These intervals are widened so that all of them hold "
                "together with {level} confidence (Bonferroni's correction).",
                level=level_text(view.query.level),
            )
        ],
    )


def _other_ways(view: Comparison) -> dict[str, CsvValue]:
    """Only those that apply take columns."""
    cells: dict[str, CsvValue] = {}
    ways = {"errors_as_failures": view.errors_as_failures, "these_items": view.these_items, "as_judged": view.as_judged}
    for name, found in ways.items():
        cells |= {**estimate_cells(name, found.difference), f"{name}_verdict": found.verdict} if found else {}
    if view.base_counts.graded is not None or view.new_counts.graded is not None:
        cells |= {"base_graded": view.base_counts.graded, "new_graded": view.new_counts.graded}
    if view.judges:
        cells |= estimate_cells("base_agreement", view.judges.base) | estimate_cells("new_agreement", view.judges.new)
        cells |= estimate_cells("agreement_difference", view.judges.difference)
        cells["agreement_verdict"] = view.judges.verdict
    if view.classes:
        cells["majority_baseline"] = view.classes.baseline
        for row in view.classes.rows:
            cells |= {f"base_recall.{row.name}": row.base.value, f"new_recall.{row.name}": row.new.value}
    return cells


def _record(view: Comparison) -> dict[str, CsvValue]:
    return {
        "benchmark": view.base_run.benchmark,
        "metric": view.units.metric,
        **cut_cells(view.query),
        "status": view.status,
        "verdict": view.verdict,
        "base_model": view.base_run.model,
        "new_model": view.new_run.model,
        **estimate_cells("base", view.base),
        **estimate_cells("new", view.new),
        **estimate_cells("difference", view.difference),
        "level": view.query.level,
        "p_value": view.p_value,
        "method": view.difference.method,
        "paired": view.paired,
        "base_n": view.base_counts.n,
        "new_n": view.new_counts.n,
        "base_failures": view.failures.base if view.failures else None,
        "new_failures": view.failures.new if view.failures else None,
        **estimate_cells("success_increase", view.success_increase),
        **estimate_cells("failure_reduction", view.failure_reduction),
        **{name: getattr(view.items, name, None) for name in ItemChanges.model_fields},
        "margin": view.query.margin,
        "margin_verdict": view.margin_verdict,
        **_other_ways(view),
        "differing": " ".join(view.differing),
        "varied": " ".join(view.varied),
        **expense_cells(view.expenses),
        "waivers": " ".join(waiver_sentences(view.waivers)),
        "notices": " ".join(notice.code for notice in view.notices),
        **condition_cells({pair.key: pair.base for pair in view.conditions}, "base"),
        **condition_cells({pair.key: pair.new for pair in view.conditions}, "new"),
        "higher_is_better": view.units.higher_is_better,
    }
