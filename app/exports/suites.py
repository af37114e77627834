"""A suite's ranking, and two models compared on it, as documents."""

from collections.abc import Iterator, Sequence

from ..analysis.sentences import caveats, conditions_sentence, level_mark, waiver_sentences
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.notices import Notice
from ..domain.units import MISSING, level_text, method_name, p_text, rank_text, relative
from ..views.suites.comparing import SuiteComparison
from ..views.suites.parts import PartScore, PartView
from ..views.suites.view import SuiteRanking, SuiteRow, SuiteView, Total
from ..views.tally import finding_words
from .documents import Document, Section, condition_cells, document_of, estimate_cells


@document_of.register
def suite_document(view: SuiteRanking) -> Document:
    sections = [ranking_section(view), _scores(view, view.rows), *_weights(view), *_resolution(view)]
    return Document(sections, [_row_record(view, row) for row in view.rows])


@document_of.register
def suite_comparison_document(view: SuiteComparison) -> Document:
    sections = [_difference(view), _contributions(view), _scores(view, [view.base, view.new]), *_resolution(view)]
    return Document(sections, _comparison_records(view))


def ranking_section(view: SuiteRanking) -> Section:
    units, calls = view.units, view.cutoff.calls if view.cutoff else {}
    methods = ", ".join(dict.fromkeys(method_name(row.score.method) for row in view.rows))
    header = [_("Rank"), _("Model"), _("Total"), _("{level} interval", level=level_text(view.query.level))]
    return Section(
        heading=view.title,
        sentences=_findings(view) + ([view.qualified(view.cutoff.summary)] if view.cutoff else []),
        header=header + [_("Cut-off")] * bool(calls),
        rows=[
            [rank_text(row.rank), _marked(view, row), units.score(row.score.value), _interval(view, row)]
            + [calls[row.model].label if row.model in calls else MISSING] * bool(calls)
            for row in view.rows
        ],
        text_columns=2,
        notes=[
            *waiver_sentences(view.waivers),
            *caveats(view.notices + [notice for row in view.rows for notice in row.notices]),
            *(f"{row.model}: {row.measured.text}" for row in view.rows if row.measured),
            _("Method: {method}.", method=methods),
        ],
    )


def _marked(view: SuiteRanking, row: SuiteRow) -> str:
    return f"{row.model} ({level_mark()})" if view.is_marked_level(row) else row.model


def _difference(view: SuiteComparison) -> Section:
    units, method = view.units, f"{method_name(view.difference.method)}, {p_text(view.p_value)}"
    rows = [[each.model, units.score(each.score.value), _interval(view, each)] for each in (view.base, view.new)]
    return Section(
        heading=view.title,
        sentences=_findings(view),
        header=[_("Model"), _("Total"), _("{level} interval", level=level_text(view.query.level))],
        rows=[*rows, [_("Difference"), units.change(view.difference.value), units.change_interval(view.difference)]],
        notes=[*waiver_sentences(view.waivers), *caveats(view.notices), _("Method: {method}.", method=method)],
    )


def _contributions(view: SuiteComparison) -> Section:
    return Section(
        heading=_("Where the difference comes from"),
        header=[
            _("Part"),
            _("Design"),
            _("Adds to the gap"),
            _("Share of the gap"),
            _("Share of the uncertainty"),
            _("Finding"),
        ],
        rows=[
            [
                each.benchmark,
                _("paired") if each.paired else _("unpaired"),
                view.units.change(each.gap),
                relative(each.gap_share, signed=False),
                relative(each.variance_share, signed=False),
                finding_words(each.verdict, each.verdict_alone) if each.verdict else MISSING,
            ]
            for each in view.contributions
        ],
        text_columns=2,
    )


def _scores(view: SuiteView, totals: Sequence[Total]) -> Section:
    return Section(
        heading=_("Scores by part"),
        sentences=[view.rule],
        header=[_("Model"), *(f"{part.benchmark} ({relative(part.share, signed=False)})" for part in view.parts)],
        rows=[[total.model, *map(_score, view.parts, total.parts)] for total in totals],
        notes=part_notes(view),
    )


def part_notes(view: SuiteView) -> list[str]:
    metrics = (part.units.heading if part.units else part.metric for part in view.parts)
    return [
        f"{part.benchmark}, {metric} ({part.status.label}). {_conditions(part)}"
        for part, metric in zip(view.parts, metrics, strict=True)
    ]


def _weights(view: SuiteRanking) -> Iterator[Section]:
    for line in view.weights:
        note = _("The totals at this line are tied already.") if line.tied else _("Arithmetic on the scores alone.")
        yield Section(
            heading=line.title,
            sentences=[note],
            header=[_("Part"), _("Weight"), _("Lowered to"), _("Raised to")],
            rows=[
                [room.benchmark, f"{room.weight:,g}"]
                + [side.text if side else _("no change") for side in (room.lower, room.upper)]
                for room in line.parts
            ],
        )


def _resolution(view: SuiteView) -> Iterator[Section]:
    if view.resolution and view.resolution_sentence:
        yield Section(
            heading=_("How many items would settle it"),
            sentences=[view.resolution_sentence],
            header=[_("Model"), _("Against"), _("Difference"), _("Resolved from n")],
            rows=[[pair.above, pair.below, view.units.change(pair.gap), pair.n_text] for pair in view.resolution.pairs],
            text_columns=2,
        )


def _findings(view: SuiteView) -> list[str]:
    return [f"{view.status.label}: {view.status_in_words}", view.summary]


def _interval(view: SuiteView, total: Total) -> str:
    return _labelled(view.units.interval(total.score), total.assumed and total.score.has_interval)


def _score(part: PartView, cell: PartScore | None) -> str:
    if cell is None or part.units is None:
        return MISSING
    text = _labelled(f"{part.units.score(cell.score.value)} {part.units.interval(cell.score)}", cell.assumed)
    return _("{score}, other runs: {count:,}", score=text, count=cell.other_runs) if cell.other_runs else text


def _labelled(text: str, assumed: bool) -> str:
    return _("{interval} (assumed)", interval=text) if assumed else text


def _conditions(part: PartView) -> str:
    return conditions_sentence({key: values[0] for key, values in part.conditions.items() if len(values) == 1})


def _row_record(view: SuiteRanking, row: SuiteRow) -> dict[str, CsvValue]:
    record: dict[str, CsvValue] = {
        "suite": view.suite.name,
        "status": view.status,
        "rank_best": row.rank.best if row.rank else None,
        "rank_worst": row.rank.worst if row.rank else None,
        "model": row.model,
        **estimate_cells("total", row.score),
        "level": view.query.level,
        "stderr": row.score.stderr,
        "method": row.score.method,
        "assumed": row.assumed,
        "top": view.cutoff.top if view.cutoff else None,
        "call": view.cutoff.calls.get(row.model) if view.cutoff else None,
        "measured_share": row.measured.share if row.measured else None,
        **estimate_cells("measured", row.measured.score if row.measured else None),
        **_caveat_cells(view, row.notices),
    }
    for number, (part, cell) in enumerate(zip(view.parts, row.parts, strict=True), start=1):
        cells = _part_cells(part) | estimate_cells("score", cell.score if cell else None)
        cells |= {name: getattr(cell, name, None) for name in ("run_id", "other_runs", "assumed")}
        cells["n"] = cell.counts.n if cell else None
        record |= {f"part{number}.{name}": value for name, value in cells.items()}
    return record | {"level_with_leader": row.level_with_leader if row.rank else None}


def _comparison_records(view: SuiteComparison) -> list[dict[str, CsvValue]]:
    """The total, then one for each part."""
    names: dict[str, CsvValue] = {"suite": view.suite.name, "base_model": view.base.model, "new_model": view.new.model}
    total: dict[str, CsvValue] = {
        "row": "total",
        "status": view.status,
        "verdict": view.verdict,
        **estimate_cells("base", view.base.score),
        **estimate_cells("new", view.new.score),
        **estimate_cells("difference", view.difference),
        "level": view.query.level,
        "p_value": view.p_value,
        "method": view.difference.method,
        "assumed": view.assumed,
        **_caveat_cells(view, []),
    }
    parts: list[dict[str, CsvValue]] = [
        {
            "row": "part",
            **estimate_cells("base", each.base),
            **estimate_cells("new", each.new),
            **estimate_cells("difference", each.difference),
            "level": view.query.level,
            "method": each.difference.method,
            "assumed": any(cell and cell.assumed for cell in cells),
            **each.model_dump(include={"paired", "gap", "gap_share", "variance_share"}),
            **_part_cells(part),
            **each.model_dump(include={"verdict", "verdict_alone"}),
        }
        for part, each, *cells in zip(view.parts, view.contributions, view.base.parts, view.new.parts, strict=True)
    ]
    return [names | record for record in (total, *parts)]


def _part_cells(part: PartView) -> dict[str, CsvValue]:
    low, high = (part.units and part.units.bounds) or (None, None)
    return {
        **part.model_dump(include={"benchmark", "metric", "weight", "status"}),
        "range_low": low,
        "range_high": high,
        "higher_is_better": part.units.higher_is_better if part.units else None,
        **condition_cells({key: values[0] for key, values in part.conditions.items() if len(values) == 1}),
    }


def _caveat_cells(view: SuiteView, own: list[Notice]) -> dict[str, CsvValue]:
    return {
        "waivers": " ".join(waiver_sentences(view.waivers)),
        "notices": " ".join(dict.fromkeys(notice.code for notice in view.notices + own)),
    }
