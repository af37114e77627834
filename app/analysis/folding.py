"""A ranking shows a series by its latest point, so that its checkpoints do not bury the other models."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Protocol

from pydantic import Field

from ..domain.notices import Notice
from ..domain.notices.series import SERIES_FOLDED
from ..domain.series import Step
from .comparability import Group
from .measurements import Measurement
from .queries import Names, Query

EVERY_SERIES = "all"


class Placed(Protocol):
    @property
    def step(self) -> Step | None: ...

    @property
    def measured_at(self) -> datetime: ...


class InSeries(Placed, Protocol):
    @property
    def series(self) -> str | None: ...


# A series' points that have steps, or those that have none. The two kinds have no order between them.
Line = tuple[str, bool]


class FoldQuery(Query):
    unfold: Names = Field((), description="A series to show with all its points, and not by its latest. Or `all`.")

    def unfolds(self, series: str | None) -> bool:
        return series is not None and (series in self.unfold or EVERY_SERIES in self.unfold)

    def folded_line(self, point: InSeries) -> Line | None:
        return (point.series, point.step is None) if point.series and not self.unfolds(point.series) else None


def position(point: Placed) -> float:
    return point.measured_at.timestamp() if point.step is None else point.step


def folded_notices(series: Collection[str]) -> list[Notice]:
    return [SERIES_FOLDED(series=sorted(set(series)))] if series else []


def fold_each(groups: Sequence[Group], query: FoldQuery) -> list[Group]:
    """The groups of one benchmark, each with a series' latest complete point and any partial ones since.

    A group that holds nothing but a series which has gone on in another is left with no members.
    """
    latest = [_latest(each.members, query) | _latest(each.complete, query) for each in groups]
    newest = _latest((member for each in groups for member in each.complete), query)
    folded = []
    for whole, own in zip(groups, latest, strict=True):
        is_alone = len({query.folded_line(member.run) for member in whole.members}) == 1
        since = own | newest if is_alone else own
        kept = [
            each
            for each in whole.members
            if not (line := query.folded_line(each.run)) or position(each.run) >= since[line]
        ]
        folded.append(_with_members(whole, kept))
    return folded


def fold_together(groups: Sequence[Group], query: FoldQuery) -> list[Group]:
    """The groups of several benchmarks, with the latest step that all of them have. Dates never agree so exactly."""
    steps: dict[Line, list[set[float]]] = defaultdict(list)
    for whole in groups:
        own = defaultdict(set)
        for each in whole.complete:
            if (line := query.folded_line(each.run)) and each.run.step is not None:
                own[line].add(position(each.run))
        for line, its in own.items():
            steps[line].append(its)
    shared = {line: max(common) for line, its in steps.items() if (common := set.intersection(*its))}

    def has_shared_step(each: Measurement) -> bool:
        return (line := query.folded_line(each.run)) not in shared or each.run.step == shared[line]

    narrowed = (_with_members(whole, [*filter(has_shared_step, whole.members)] or whole.members) for whole in groups)
    return [fold_each([each], query)[0] for each in narrowed]


def series_folded(whole: Sequence[Group], folded: Sequence[Group]) -> list[Notice]:
    kept = {each.run.id for group in folded for each in group.members}
    return folded_notices(
        {str(each.run.series) for group in whole for each in group.members if each.run.id not in kept}
    )


def _latest(members: Iterable[Measurement], query: FoldQuery) -> dict[Line, float]:
    points = ((line, position(each.run)) for each in members if (line := query.folded_line(each.run)))
    return dict(sorted(points))


def _with_members(whole: Group, members: list[Measurement]) -> Group:
    return whole if len(members) == len(whole.members) else Group(members, whole.offered_waivers, whole.expected_items)
