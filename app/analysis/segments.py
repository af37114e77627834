"""One series on one benchmark, cut wherever its runs stop being comparable."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from .choosing import recency
from .comparability import Group
from .folding import position
from .measurements import Measurement


@dataclass(frozen=True, eq=False)
class Segment:
    # One run for each step or date, in their order.
    points: list[Measurement]
    # The group that they belong to.
    setup: Group
    # Whether other points of that group have far more items.
    is_partial: bool

    @property
    def end(self) -> float:
        return position(self.points[-1].run)


@dataclass(frozen=True, eq=False)
class _Track:
    """The points of one group that have about as many items as each other, by position."""

    points: dict[float, Measurement]
    setup: Group
    is_partial: bool

    def is_broken_by(self, other: "_Track") -> bool:
        """A crashed run breaks no line. Nor do two set-ups that run side by side, such as 0 and 5 shots."""
        if other is self or (other.is_partial and other.setup is self.setup and not self.is_partial):
            return False
        return self.points.keys().isdisjoint(other.points)


def segments_of(groups: Sequence[Group], series: str) -> list[Segment]:
    """In the order in which they start. `groups` may hold other series too."""
    tracks = [track for each in groups for track in _tracks(each, series)]
    segments = []
    for track in tracks:
        others = tracks if len(track.points) > 1 else ()
        breaks = sorted(place for other in others if track.is_broken_by(other) for place in other.points)
        stretches = groupby(sorted(track.points), key=partial(bisect, breaks))
        segments += [
            Segment([track.points[place] for place in places], track.setup, track.is_partial)
            for _breaks_before, places in stretches
        ]
    return sorted(segments, key=lambda each: (position(each.points[0].run), -len(each.points)))


def current_segment(segments: Sequence[Segment]) -> Segment:
    """The one that reaches furthest. A lone partial run is taken for a crash, and not for a new start."""
    whole = [each for each in segments if not each.is_partial or len(each.points) > 1] or segments
    return max(whole, key=lambda each: (each.end, len(each.points), recency(each.points[-1].run)))


def _tracks(setup: Group, series: str) -> Iterator[_Track]:
    left = sorted((each for each in setup.members if each.run.series == series), key=lambda each: recency(each.run))
    is_partial = False
    while left:
        complete = Group(left, ()).complete
        points = {position(each.run): each for each in complete or left[-1:]}
        yield _Track(points, setup, is_partial or not complete)
        left, is_partial = [each for each in left if position(each.run) not in points], True
