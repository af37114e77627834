"""A series as a document: its findings for people, and every point for a spreadsheet."""

from ..analysis.sentences import caveats, short_value, waiver_sentences
from ..domain.escaping import CsvValue
from ..domain.language import _
from ..domain.notices import Severity
from ..domain.units import MISSING, level_text
from ..views.series import SeriesCurves
from ..views.series.curves import Curve, Point
from .documents import Document, Section, document_of, estimate_cells, group_condition_cells, shared_conditions


@document_of.register
def series_document(view: SeriesCurves) -> Document:
    sections = [_overview(view, name) for name in view.names]
    sections += [_points(view, curve) for curve in view.curves if view.is_detailed]
    return Document(sections, [_record(view, curve, point) for curve in view.curves for point in curve.points])


def _overview(view: SeriesCurves, name: str) -> Section:
    curves = view.curves_of(name)
    sentences = [*view.findings(name), *[view.left_out_sentence] * bool(view.more_benchmarks)]
    header = [_("Benchmark"), _("Finding"), _("First → latest"), _("Best point"), _("Its score"), _("Trend")]
    intervals = _("Each interval has {level} confidence.", level=level_text(view.query.level))
    notes = [" ".join([intervals, *view.method_sentences]), *waiver_sentences(view.waivers), *caveats(view.said_once)]
    notes += [f"{curve.benchmark}: {' '.join(own)}" for curve in curves if (own := _remarks(view, curve))]
    notes += shared_conditions({curve.benchmark: _conditions(curve) for curve in curves})
    status = f"{view.status.label}: {view.status_in_words}"
    return Section(
        _("{series} over time", series=name),
        [*sentences, status],
        header,
        [_row(view, each) for each in curves],
        notes,
        2,
    )


def _row(view: SeriesCurves, curve: Curve) -> list[str]:
    finding = [curve.state_words, *[_("drop")] * bool(curve.drops), *[_("may be chance")] * view.may_be_chance(curve)]
    finding += [curve.status.label] * view.statuses_differ + [notice.title for notice in view.said_of(curve)]
    return [
        f"{curve.benchmark} ({curve.units.heading})",
        ", ".join(finding),
        curve.span,
        curve.place(curve.by_run[curve.best.run_id]),
        curve.score_text(curve.best.score),
        curve.units.change_with_interval(curve.trend.difference) if curve.trend else MISSING,
    ]


def _remarks(view: SeriesCurves, curve: Curve) -> list[str]:
    serious = [notice.message for notice in view.said_of(curve) if notice.severity is Severity.SERIOUS]
    return [*map(curve.drop_sentence, curve.drops), *curve.break_sentences, *serious]


def _conditions(curve: Curve) -> dict[str, str]:
    return {key: " | ".join(map(short_value, its)) for key, its in curve.segments[curve.segment].conditions.items()}


def _points(view: SeriesCurves, curve: Curve) -> Section:
    header = [_("Point"), _("Finding"), _("Score"), _("{level} interval", level=level_text(view.query.level))]
    rows = [
        [
            curve.place(each),
            ", ".join(curve.marks(each)),
            curve.units.score(each.score.value),
            curve.units.interval(each.score),
        ]
        for each in curve.points
    ]
    heading = _("{model} on {benchmark}", model=curve.series, benchmark=curve.benchmark)
    return Section(heading, curve.sentences, header, rows, text_columns=2)


def _record(view: SeriesCurves, curve: Curve, point: Point) -> dict[str, CsvValue]:
    segment, is_best = curve.segments[point.segment], point.run_id == curve.best.run_id
    trend = curve.trend if point is curve.stretches[curve.segment][-1] else None
    return {
        **curve.model_dump(include={"series", "benchmark", "metric"}),
        "higher_is_better": curve.units.higher_is_better,
        **point.model_dump(mode="json", include={"run_id", "model", "step", "measured_at", "segment", "drop"}),
        **estimate_cells("score", point.score),
        "n": point.score.n,
        "level": view.query.level,
        "best": is_best,
        "contender": point.run_id in curve.contenders,
        **estimate_cells("as_best", curve.best.score if is_best else None),
        **estimate_cells("trend", trend.difference if trend else None),
        "trend_verdict": trend.verdict if trend else None,
        "status": segment.status,
        **group_condition_cells(segment.conditions),
        "waivers": " ".join(waiver_sentences(segment.waivers)),
        "notices": " ".join(notice.code for notice in (*segment.notices, *point.notices)),
    }
