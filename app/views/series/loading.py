"""The runs behind each curve, in their segments."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from pydantic import BaseModel

from ...analysis.comparability import among_peers, group
from ...analysis.measurements import Measurement, measure
from ...analysis.pass_at_k import offered_passes
from ...analysis.segments import Segment, current_segment, segments_of
from ...domain import limits
from ...domain.errors import InputError, NotFound
from ...domain.language import _
from ...domain.metrics import MetricKind
from ...domain.notices import Notice
from ...domain.notices.series import POINTS_PARTIAL, POINTS_REPEATED, POINTS_WITHOUT_STEP, SERIES_DIFFER
from ...domain.runs import Run
from ...domain.text import natural_order
from ...store.database import Transaction
from ...store.runs import RunFilter, larger_runs
from ...store.series import series_benchmarks, series_runs
from ...store.waivers import waivers_by_benchmark
from ..benchmark_choice import choice_notices, chosen_benchmarks, has_metric, measured_as_asked
from ..inputs import Context, Inputs
from ..leaderboard.boards import metric_names, no_such_metric
from .query import MOST_SERIES, SeriesQuery

MOST_POINTS = limits.RUNS


class CurveContext(BaseModel):
    """A curve takes one of the inputs' groups for each of its segments."""

    series: str
    # For each segment, what keeps it apart from the one before.
    differing: list[list[str]]
    # The segment that the findings are of.
    current: int
    notices: list[Notice]


class SeriesContext(Context):
    curves: list[CurveContext]
    notices: list[Notice]
    # How many benchmarks are left out, as their points would be too many.
    more_benchmarks: int


def load_series(tx: Transaction, query: SeriesQuery) -> Inputs[SeriesContext]:
    if not 0 < len(query.name) <= MOST_SERIES:
        raise InputError(_("Choose 1 to {limit} series.", limit=MOST_SERIES), field="name")
    benchmarks, metrics = chosen_benchmarks(tx, query)
    benchmarks, more = _benchmarks(tx, query, benchmarks)
    by_benchmark: dict[str, list[Run]] = {name: [] for name in benchmarks}
    notices = choice_notices(query)
    for name in query.name:
        runs = measured_as_asked(series_runs(tx, RunFilter(series=name, tags=query.tags), by_benchmark), query)
        drawn = [run for run in runs if run.step is not None] or runs
        notices += [POINTS_WITHOUT_STEP(series=name, count=len(runs) - len(drawn))] * (len(drawn) < len(runs))
        for run in drawn:
            by_benchmark[run.benchmark].append(run)
    chosen = {name: _metric(runs, metrics.get(name), query) for name, runs in by_benchmark.items() if runs}
    saved = waivers_by_benchmark(tx, chosen)
    every_run = [run for name in chosen for run in by_benchmark[name]]
    peers = larger_runs(tx, every_run, query.tags)
    groups, curves = [], []
    for name, metric in chosen.items():
        measured = measure(tx, by_benchmark[name], metric, query.errors_fail) if metric else []
        setups = group(measured, query.waivers + saved[name])
        found = {series: its for series in query.name if (its := segments_of(setups, series))}
        for series, segments in found.items():
            groups += [among_peers(each.points, peers[name], each.setup.offered_waivers) for each in segments]
            curves.append(_curve(series, found, measured))
    if not curves:
        raise NotFound(_nothing_to_draw(by_benchmark, query))
    offered = {"metrics": metric_names(every_run) + offered_passes(every_run)}
    return Inputs(groups, SeriesContext(curves=curves, notices=notices, more_benchmarks=more), offered)


def _benchmarks(tx: Transaction, query: SeriesQuery, chosen: Sequence[str]) -> tuple[list[str], int]:
    """Those that fit on a page, and how many do not."""
    counts: Counter[str] = Counter()
    for name in query.name:
        its = series_benchmarks(tx, RunFilter(series=name, tags=query.tags))
        if not its and query.tag:
            raise NotFound(_("No run of “{side}” is tagged {tags}.", side=name, tags=", ".join(query.tag)))
        if not its:
            raise NotFound(_("There is no series “{name}”.", name=name))
        counts.update(its)
    if missing := [name for name in query.benchmark if name not in counts]:
        raise NotFound(_("These series have no run of the benchmark “{name}”.", name=missing[0]))
    names = [name for name in chosen if name in counts] if chosen else sorted(counts, key=natural_order)
    totals = accumulate(counts[name] for name in names)
    fitting = [name for name, total in zip(names, totals, strict=True) if total <= MOST_POINTS]
    if names and not fitting:
        raise InputError(_("A page can have at most {limit:,} points. Narrow the series by a tag.", limit=MOST_POINTS))
    return fitting, len(names) - len(fitting)


def _metric(runs: Sequence[Run], assigned: str | None, query: SeriesQuery) -> str | None:
    """None where the benchmark lacks the one that was asked for.

    A perplexity falls by powers of ten in the first steps and then looks flat, so an accuracy beside it is preferred.
    """
    names = metric_names(runs)
    if assigned and not has_metric(runs, assigned) and not query.suite:
        raise NotFound(no_such_metric(runs, assigned))
    wanted = [each for each in query.metric if each in names or each in query.metrics_for_all]
    if assigned or wanted:
        return assigned or next((name for name in wanted if has_metric(runs, name)), None)
    usual = next(run for run in runs if run.headline.name == names[0])
    shares = [each.name for each in usual.metrics if each.kind is MetricKind.PROPORTION]
    is_open_ended = usual.headline.kind is MetricKind.CORPUS and usual.headline.bounds is None
    return shares[0] if shares and is_open_ended else names[0]


def _nothing_to_draw(by_benchmark: dict[str, list[Run]], query: SeriesQuery) -> str:
    runs = next(filter(None, by_benchmark.values()), None)
    return no_such_metric(runs, query.metric[0]) if runs and query.metric else _("There is no score to show here.")


def _curve(series: str, overlaid: dict[str, list[Segment]], measured: Sequence[Measurement]) -> CurveContext:
    segments = overlaid[series]
    current, first_series = current_segment(segments), next(iter(overlaid))
    differing, before = [], segments[0]
    for segment in segments:
        differing.append(_differences(segment, before))
        before = before if segment.is_partial and len(segment.points) == 1 else segment
    drawn = sum(len(each.points) for each in segments)
    notices = [POINTS_REPEATED()] * (drawn < sum(each.run.series == series for each in measured))
    notices += [POINTS_PARTIAL()] * any(each.is_partial for each in segments)
    if current.setup is not (other := current_segment(overlaid[first_series]).setup):
        notices.append(
            SERIES_DIFFER(series=series, other=first_series, conditions=current.setup.differences_from(other))
        )
    return CurveContext(series=series, differing=differing, current=segments.index(current), notices=notices)


def _differences(segment: Segment, before: Segment) -> list[str]:
    if segment is before:
        return []
    return ["items"] if segment.setup is before.setup else segment.setup.differences_from(before.setup)
