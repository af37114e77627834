"""A report as a document. Its Markdown is short enough for a comment on a pull request."""

from collections.abc import Sequence

from ..analysis.sentences import caveats, listed, short_value, waiver_sentences
from ..analysis.statuses import Status
from ..domain.conditions import ConditionValue
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.notices import Severity
from ..stats import MarginVerdict, Verdict
from ..views.report import Report
from ..views.report.rows import ReportRow
from ..views.tally import some_names
from .documents import (
    Document,
    Section,
    document_of,
    estimate_cells,
    expense_cells,
    scope_cells,
    shared_conditions,
)

# In a comment: the most rows that call for action, and the most in all where fewer do.
LOSSES_LISTED = 25
ROWS_LISTED = 12


@document_of.register
def report_document(view: Report) -> Document:
    whole = Section(
        view.title,
        _findings(view),
        _header(),
        [_row(view, row) for row in view.rows],
        _notes(view) + shared_conditions({row.benchmark: _condition_texts(row) for row in view.judged}),
        2,
    )
    return Document(
        [whole],
        [_record(view, row) for row in view.rows] + _overall_record(view),
        markdown=[_brief(view)],
        is_a_papers_table=True,
    )


def _findings(view: Report) -> list[str]:
    status = [f"{view.status.label}: {view.status_in_words}"] if view.status else []
    overall = [view.overall_sentence] if view.overall_sentence and view.overall_sentence not in view.summary else []
    return [view.summary, " ".join([view.gate.sentence, *view.gate.reasons]), *overall, *status]


def _header() -> list[str]:
    return [_("Benchmark"), _("Finding"), _("Base → new"), _("Difference"), _("Interval")]


def _row(view: Report, row: ReportRow) -> list[str]:
    if not (row.verdict and row.base_units):
        return [row.benchmark, row.reason or "", row.scores_text, "–", "–"]
    units = row.base_units
    is_alone_provisional = row.status is Status.UNVERIFIED and view.statuses_differ
    remarks = [row.margin_finding, _("provisional") if is_alone_provisional else ""]
    remarks += [f"{each.noun} {each.times}" for each in row.expenses if each.is_notable]
    finding = ", ".join(
        dict.fromkeys(filter(None, [row.finding, *remarks, *(notice.title for notice in view.said_of(row))]))
    )
    name = f"{row.benchmark} ({units.heading})"
    return [name, finding, row.scores_text, units.change(row.difference.value), units.change_interval(row.difference)]


def _notes(view: Report) -> list[str]:
    varied = [_("Changed on purpose: {conditions}.", conditions=listed(view.varied))] if view.varied else []
    return [
        *[view.correction_sentence] * bool(view.judged),
        *varied,
        *waiver_sentences(view.waivers),
        *caveats(view.notices),
    ]


def _condition_texts(row: ReportRow) -> dict[str, str]:
    def text(values: Sequence[ConditionValue | None]) -> str:
        return " → ".join(dict.fromkeys(map(short_value, values)))

    return {
        key: text([each for each in values if each is not None or not row.missing])
        for key, values in row.conditions.items()
    }


def _brief(view: Report) -> Section:
    losses = [
        row
        for row in view.judged
        if row.verdict_alone is Verdict.WORSE or row.margin_verdict is MarginVerdict.NOT_SHOWN
    ]
    others = sorted(
        (row for row in view.judged if row not in losses), key=lambda row: row.verdict is not Verdict.BETTER
    )
    chosen = losses[:LOSSES_LISTED] + others[: max(0, ROWS_LISTED - len(losses))]
    shown = sorted(chosen, key=lambda row: row.place)
    by_reason: dict[str | None, list[str]] = {}
    for row in view.not_compared:
        by_reason.setdefault(row.reason, []).append(row.benchmark)
    notes = [
        _("Not compared: {names}. {reason}", names=some_names(names), reason=reason)
        for reason, names in list(by_reason.items())[:ROWS_LISTED]
    ]
    if len(shown) < len(view.judged):
        notes.insert(0, _("Further rows, which the full report has: {count:,}.", count=len(view.judged) - len(shown)))
    bold = {(place, column) for place, row in enumerate(shown) if row.verdict is Verdict.WORSE for column in (0, 1)}
    return Section(
        view.title, _findings(view), _header(), [_row(view, row) for row in shown], notes + _notes(view), 2, bold
    )


def _names(view: Report) -> dict[str, CsvValue]:
    return {"base_model": view.names[0], "new_model": view.names[1], **scope_cells(view.query)}


def _record(view: Report, row: ReportRow) -> dict[str, CsvValue]:
    return {
        **_names(view),
        **row.model_dump(include={"benchmark", "metric", "base_run", "new_run", "missing", "status"}),
        "higher_is_better": row.base_units.higher_is_better if row.base_units else None,
        **estimate_cells("base", row.base),
        **estimate_cells("new", row.new),
        **estimate_cells("difference", row.difference if row.verdict else None),
        "level": view.query.level,
        "difference_level": view.corrected_level if row.verdict else None,
        **row.model_dump(include={"verdict", "verdict_alone", "margin", "margin_verdict", "reason"}),
        **({"as_judged_verdict": row.as_judged.verdict} if row.as_judged else {}),
        **expense_cells(row.expenses),
        **{
            f"{side}_condition.{key}": value
            for key, both in row.conditions.items()
            for side, value in zip(("base", "new"), both, strict=True)
        },
        "waivers": " ".join(waiver_sentences(row.waivers)),
        "notices": " ".join(notice.code for notice in row.notices if notice.severity is not Severity.INFO),
    }


def _overall_record(view: Report) -> list[dict[str, CsvValue]]:
    if view.overall is None:
        return []
    own: dict[str, CsvValue] = {"metric": "overall", "status": view.status, "verdict": view.overall.verdict}
    return [
        {
            **_names(view),
            **own,
            **estimate_cells("difference", view.overall.difference),
            "difference_level": view.corrected_level,
        }
    ]
