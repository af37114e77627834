"""From each curve's segments to the page."""

from collections.abc import Sequence

from ...analysis.comparability import Group, doubted, partial_notice
from ...analysis.errored import errors_decide
from ...analysis.folding import position
from ...analysis.measurements import with_errors_failed
from ...analysis.scores import run_caveats, small_sample_notices
from ...analysis.statuses import weakest
from ...domain.notices import Notice, Severity, ranked
from ...domain.notices.comparing import MISSING_N, NO_INTERVAL, PROTOCOL_UNSTATED
from ...domain.notices.series import POINTS_UNPAIRED, POINTS_UNTESTED
from ...domain.units import Units
from ...stats import Inference, window_of
from ...store.database import Transaction
from ..inputs import Inputs, live_view
from .course import Course
from .curves import Best, Curve, Drop, Point, SegmentView, Trend
from .loading import CurveContext, SeriesContext, load_series
from .query import SeriesQuery
from .view import SeriesCurves

BYTES_PER_POINT = 1500
# A hollow point says these.
_SHOWN_BY_THE_POINT = (MISSING_N.code, NO_INTERVAL.code)


def series_curves(tx: Transaction, query: SeriesQuery) -> SeriesCurves:
    def size_bytes(view: SeriesCurves) -> int:
        return BYTES_PER_POINT * sum(len(curve.points) for curve in view.curves)

    return live_view(tx, query, load_series, compute_series, size_bytes)


def compute_series(inputs: Inputs[SeriesContext], query: SeriesQuery) -> SeriesCurves:
    groups = iter(inputs.groups)
    curves = [_curve(each, [next(groups) for _ in each.differing], query) for each in inputs.context.curves]
    return SeriesCurves(
        query=query,
        status=weakest(curve.status for curve in curves),
        curves=curves,
        notices=inputs.context.notices,
        more_benchmarks=inputs.context.more_benchmarks,
    )


def _curve(context: CurveContext, groups: Sequence[Group], query: SeriesQuery) -> Curve:
    courses = [Course(each.members, query.inference) for each in groups]
    segments = [
        _segment(group, course, differing, query.inference)
        for group, course, differing in zip(groups, courses, context.differing, strict=True)
    ]
    points = [point for number, course in enumerate(courses) for point in _points(course, number)]
    current = courses[context.current]
    first = current.points[0]
    state, p_value = current.state
    notices = context.notices + [notice for each in segments for notice in each.notices] + _caveats(courses, current)
    notices += [PROTOCOL_UNSTATED()] * any("reported_by" in each for each in context.differing)
    return Curve(
        series=context.series,
        benchmark=first.run.benchmark,
        metric=first.metric.name,
        units=Units.of(first.metric),
        status=weakest(
            each.status for each, course in zip(segments, courses, strict=True) if course is current or course.drops
        ),
        points=sorted(points, key=lambda each: (position(each), each.segment)),
        segments=segments,
        segment=context.current,
        state=state,
        p_value=p_value,
        best=_best(current),
        trend=_trend(current),
        notices=ranked(notices),
    )


def _segment(group: Group, course: Course, differing: list[str], inference: Inference) -> SegmentView:
    doubts = [*group.doubts]
    doubts += [notice for each in group.members[-1:] if (notice := partial_notice(each, group.expected_items))]
    if len(group.members) > 1 and any(each.errors and not each.errors_fail for each in group.members):
        doubts += errors_decide(Course(with_errors_failed(group.members), inference).findings != course.findings)
    return SegmentView(
        status=doubted(group.status, doubts),
        conditions=group.values,
        differing=differing,
        waivers=group.waivers,
        notices=doubts,
    )


def _points(course: Course, segment: int) -> list[Point]:
    dropped = {
        course.tested[place]: Drop(
            against=course.tested[place - 1].run.id, difference=course.change_at(place), p_value=p_value
        )
        for place, p_value in course.drops.items()
    }
    return [
        Point(
            run_id=each.run.id,
            model=each.run.model,
            step=each.run.step,
            measured_at=each.run.measured_at,
            score=score,
            segment=segment,
            drop=each in dropped,
            drop_test=dropped.get(each),
            notices=[
                notice
                for notice in run_caveats(each, score)
                if notice.severity is not Severity.INFO and notice.code not in _SHOWN_BY_THE_POINT
            ],
        )
        for each, score in course.scores.items()
    ]


def _best(course: Course) -> Best:
    run = course.highest.run
    if course.best is None:
        everyone = [each.run.id for each in course.points]
        return Best(run_id=run.id, step=run.step, score=course.scores[course.highest], contenders=everyone)
    contenders = [course.tested[place].run.id for place in course.best.contenders]
    return Best(run_id=run.id, step=run.step, score=course.best.score, contenders=contenders)


def _trend(course: Course) -> Trend | None:
    if course.trend is None or course.verdict is None:
        return None
    return Trend(verdict=course.verdict, difference=course.trend.difference, window=window_of(len(course.tested)))


def _caveats(courses: Sequence[Course], current: Course) -> list[Notice]:
    notices = [POINTS_UNTESTED()] * any(len(each.tested) < len(each.points) for each in courses)
    notices += [POINTS_UNPAIRED()] * (len(current.tested) > 1 and any(each.items is None for each in current.tested))
    gaps = [current.trend.difference.value] if current.trend else []
    sizes = [each.n for each in current.tested]
    return notices + [
        each for gap in gaps for each in small_sample_notices(gap, sizes, current.points[0].metric.bounds)
    ]
