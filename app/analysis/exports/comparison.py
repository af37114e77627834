"""A comparison as a document."""

from ...domain.language import _
from ...domain.units import level_text, method_name, p_text
from ..comparison import Comparison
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
def comparison_document(view: Comparison) -> Document:
    return Document([_section(view)], [_record(view)])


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
    notes = [conditions_sentence({pair.key: pair.base for pair in view.conditions if pair.base == pair.new})]
    if view.verdict:
        rows.append([_("Difference"), units.change(view.difference.value), units.change_interval(view.difference), ""])
        notes.append(_("Method: {method}.", method=f"{method_name(view.difference.method)}, {p_text(view.p_value)}"))
    return Section(
        heading=view.title,
        sentences=[f"{view.status.label}: {view.status.meaning}", view.summary],
        header=[_("Model"), units.metric, _("{level} interval", level=level_text(view.query.level)), _("Items")],
        rows=rows,
        notes=[*map(waiver_sentence, view.waivers), *caveats(view.notices), *notes],
    )


def _record(view: Comparison) -> dict[str, Cell]:
    return {
        "benchmark": view.base_run.benchmark,
        "metric": view.units.metric,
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
        "waivers": " ".join(map(waiver_sentence, view.waivers)),
        "notices": " ".join(notice.code for notice in view.notices),
        **condition_cells({pair.key: pair.base for pair in view.conditions}, "base"),
        **condition_cells({pair.key: pair.new for pair in view.conditions}, "new"),
    }
