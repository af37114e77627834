"""How much conditions move scores, as documents. Each setup keeps its own status and conditions."""

from ..analysis.queries import AnalysisQuery
from ..analysis.sentences import caveats, conditions_sentence
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.units import MISSING, level_text, rank_text
from ..views.sensitivity import Effects, ModelView, Sensitivity
from .documents import Document, Section, condition_cells, document_of, estimate_cells
from .leaderboard import board_cells, group_notes, row_cells, status_sentences


@document_of.register
def sensitivity_document(view: Sensitivity) -> Document:
    found = view.effects
    if found is None:
        return Document([Section(view.title, [view.summary])], [board_cells(view)])
    order = Section(
        _("Where the order changes"),
        [view.order_summary, *view.scope],
        header=[_("Ahead in one setup"), _("Ahead in another")],
        rows=[[lead.text(found) for lead in change.leads] for change in view.order_changes],
        notes=caveats(view.notices),
        text_columns=2,
    )
    return Document(
        [_scores(view.subject, found, view.query), order, *_setups(found)],
        [record | board_cells(view) for record in _records(found, view.query)],
    )


@document_of.register
def model_document(view: ModelView) -> Document:
    interval = _("{level} interval", level=level_text(view.query.level))
    runs = Section(
        view.title,
        [view.summary],
        header=[_("Benchmark"), _("Run"), _("Metric"), _("Score"), interval, _("Items")],
        rows=[
            [*names, run.units.score(run.score.value), run.units.interval(run.score), run.counts.text]
            for run in view.runs
            for names in [(run.benchmark, run.run_id, run.units.heading)]
        ],
        notes=[
            " ".join([f"{run.run_id}:", conditions_sentence(run.conditions), *caveats(run.notices)])
            for run in view.runs
        ],
        text_columns=3,
    )
    sections, records = [runs], []
    for found in view.benchmarks:
        sections += [_scores(found.benchmark, found, view.query), *_setups(found)]
        records += _records(found, view.query)
    listed = {record["run_id"] for record in records}
    records += [
        {"benchmark": run.benchmark, "metric": run.units.metric, "model": run.model, "run_id": run.run_id}
        | estimate_cells("score", run.score)
        | {"level": view.query.level, "stderr": run.score.stderr, "n": run.counts.n, "method": run.score.method}
        | {"source": run.reported_by, "notices": " ".join(notice.code for notice in run.notices)}
        | condition_cells(run.conditions)
        | {"higher_is_better": run.units.higher_is_better}
        for run in view.runs
        if run.run_id not in listed
    ]
    return Document(sections, records)


def _scores(subject: str, found: Effects, query: AnalysisQuery) -> Section:
    units = found.units
    rows = [
        [
            each.model,
            *(
                f"{units.score(row.score.value)} {units.interval(row.score)} ({rank_text(row.rank)})"
                if row
                else MISSING
                for row in each.rows
            ),
            units.change(each.spread, signed=False),
            units.change(each.sampling_error, signed=False),
        ]
        for each in found.models
    ]
    notes = [
        _("Each cell has the score, its {level} interval and its rank in that setup.", level=level_text(query.level)),
        _("The spread is arithmetic. Scores from different setups get no verdict and share no ranking."),
    ]
    header = [_("Model"), *found.names, _("Spread"), _("Sampling error")]
    return Section(subject, [found.finding(subject), *found.context, *units.direction_sentences], header, rows, notes)


def _setups(found: Effects) -> list[Section]:
    return [
        Section(f"{found.benchmark}, {name}", status_sentences(group), notes=group_notes(group))
        for name, group in zip(found.names, found.groups, strict=True)
    ]


def _records(found: Effects, query: AnalysisQuery) -> list[dict[str, CsvValue]]:
    return [
        {
            "benchmark": found.benchmark,
            "metric": found.units.metric,
            "setup": number,
            "status_across_setups": found.status,
            "spread": each.spread,
            "sampling_error": each.sampling_error,
            **row_cells(query, group, row),
        }
        for each in found.models
        for number, (group, row) in enumerate(zip(found.groups, each.rows, strict=True), start=1)
        if row
    ]
