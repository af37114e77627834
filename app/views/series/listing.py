"""The stored series."""

from collections import defaultdict
from datetime import datetime

from pydantic import BaseModel

from ...domain.series import Step
from ...domain.tags import TagFilter
from ...store.database import Transaction
from ...store.runs import RunFilter, count_runs
from ...store.series import StoredPoint, stored_points
from .query import MOST_SERIES

SERIES_OFFERED = 200


class SeriesSummary(BaseModel):
    name: str
    runs: int
    # Null for a series that goes by date.
    first_step: Step | None
    last_step: Step | None
    first_measured_at: datetime
    measured_at: datetime

    @property
    def is_a_curve(self) -> bool:
        """A lone checkpoint is a series too, but has nothing to draw."""
        by_date = self.first_step is None and self.first_measured_at != self.measured_at
        return by_date or self.first_step != self.last_step


class SeriesList(BaseModel):
    series: list[SeriesSummary]

    @property
    def offered(self) -> list[SeriesSummary]:
        return sorted(self.series, key=lambda each: not each.is_a_curve)[:SERIES_OFFERED]


def series_list(tx: Transaction, tags: TagFilter) -> SeriesList:
    """The last measured first."""

    def listed() -> SeriesList:
        by_name = defaultdict(list)
        for point in stored_points(tx, RunFilter(tags=tags)):
            by_name[point.series].append(point)
        found = sorted(map(_summary, by_name.values()), key=lambda each: (-each.measured_at.timestamp(), each.name))
        return SeriesList(series=found)

    return tx.remembered((SeriesList, tags), listed, lambda found: 1000 * len(found.series))


def curves_of_upload(tx: Transaction, upload: str) -> list[str]:
    """The series that most of an upload's runs are points of, if they are few enough to draw together."""
    curves = {each.name for each in series_list(tx, TagFilter()).series if each.is_a_curve}
    points = [each for each in stored_points(tx, RunFilter(upload=upload)) if each.series in curves] if curves else []
    names = sorted({each.series for each in points})
    are_most = bool(points) and 2 * sum(each.runs for each in points) > count_runs(tx, RunFilter(upload=upload))
    return names if are_most and len(names) <= MOST_SERIES else []


def _summary(points: list[StoredPoint]) -> SeriesSummary:
    steps = [each.step for each in points if each.step is not None]
    return SeriesSummary(
        name=points[0].series,
        runs=sum(each.runs for each in points),
        first_step=min(steps, default=None),
        last_step=max(steps, default=None),
        first_measured_at=min(each.first_measured_at for each in points),
        measured_at=max(each.measured_at for each in points),
    )
