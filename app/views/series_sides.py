"""One point of a series as a report's side or a table's row: `series:NAME@STEP` or `series:NAME@DATE`."""

from dataclasses import replace
from datetime import datetime, timedelta

from ..analysis.folding import InSeries, position
from ..domain.runs import Run
from ..domain.series import Step, date_in, step_in, step_text
from ..domain.tags import TagFilter
from ..store.database import Transaction
from ..store.runs import RunFilter, find_runs
from ..store.series import stored_points

SERIES_SIDE = "series:"


def side_of_point(series: str, step: Step | None, measured_at: datetime, by_day: bool = True) -> str:
    """A night's benchmarks are measured one after another, so a day takes them all."""
    moment = measured_at.date().isoformat() if by_day else measured_at.replace(tzinfo=None).isoformat()
    return f"{SERIES_SIDE}{series}@{moment if step is None else step}"


def side_of(point: InSeries) -> str:
    return side_of_point(str(point.series), point.step, point.measured_at)


def point_label(side: str) -> str:
    name, _sign, place = side.removeprefix(SERIES_SIDE).rpartition("@")
    step = step_in(place)
    return f"{name} ({place if step is None else step_text(step)})"


def resolved_side(tx: Transaction, side: str, tags: TagFilter) -> str:
    """A series' bare name stands for its latest point."""
    points = stored_points(tx, RunFilter(series=side.removeprefix(SERIES_SIDE), tags=tags))
    return side_of(max(points, key=lambda each: (each.step is not None, position(each)))) if points else side


def runs_at(tx: Transaction, side: str, tags: TagFilter) -> list[Run]:
    name, _sign, place = side.removeprefix(SERIES_SIDE).rpartition("@")
    wanted = RunFilter(series=name, tags=tags)
    if (step := step_in(place)) is not None:
        return find_runs(tx, replace(wanted, step=step))
    if (since := date_in(place)) is None:
        return []
    length = timedelta(microseconds=1) if ":" in place else timedelta(days=1)
    return find_runs(tx, replace(wanted, since=since, until=since + length))
