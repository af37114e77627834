"""One series on one benchmark, and the sentences that it bears out."""

from datetime import datetime
from functools import cached_property
from itertools import pairwise

from pydantic import BaseModel

from ...analysis.excerpts import excerpts
from ...analysis.sentences import listed
from ...analysis.statuses import Status
from ...domain.conditions import ConditionValue, label_of, value_text
from ...domain.estimates import Estimate
from ...domain.language import N_, _, ngettext
from ...domain.notices import Notice
from ...domain.series import Step, step_text
from ...domain.units import Units
from ...domain.waivers import Waiver
from ...stats import Verdict
from ..series_sides import side_of_point
from .course import State

CONTENDERS_NAMED = 3
BREAKS_TOLD = 3

_STATE_WORDS = {
    State.FALLING: N_("getting worse"),
    State.BELOW_BEST: N_("below its best"),
    State.IMPROVING: N_("still improving"),
    State.LEVEL: N_("levelled off"),
    State.NOISY: N_("too noisy to follow"),
    State.UNTESTED: N_("no verdict"),
}


class Drop(BaseModel):
    # The run of the point before.
    against: str
    # At the plain level. The p-value is after Holm's correction over the segment.
    difference: Estimate
    p_value: float


class Point(BaseModel):
    run_id: str
    model: str
    step: Step | None
    measured_at: datetime
    score: Estimate
    # A place in the curve's `segments`.
    segment: int
    # Whether it is shown to be worse than the point before it.
    drop: bool
    drop_test: Drop | None = None
    notices: list[Notice] = []


class SegmentView(BaseModel):
    status: Status
    # Each condition's values. Only a waived one has several.
    conditions: dict[str, list[ConditionValue | None]]
    # What keeps it apart from the segment before.
    differing: list[str]
    waivers: list[Waiver]
    notices: list[Notice]


class Best(BaseModel):
    run_id: str
    step: Step | None
    # Its interval allows for its having been picked.
    score: Estimate
    # The runs that are not shown to be worse, itself among them.
    contenders: list[str]


class Trend(BaseModel):
    verdict: Verdict
    # The mean of the last `window` points, less that of the `window` before.
    difference: Estimate
    window: int


class Curve(BaseModel):
    series: str
    benchmark: str
    metric: str
    units: Units
    status: Status
    points: list[Point]
    segments: list[SegmentView]
    # The latest segment, which `state`, `best` and `trend` are of.
    segment: int
    state: State
    # Of the test behind `state`, for this curve alone. For a level one, that is its best point against its first.
    p_value: float | None
    best: Best
    trend: Trend | None
    notices: list[Notice]

    @property
    def by_step(self) -> bool:
        return self.points[0].step is not None

    @cached_property
    def by_run(self) -> dict[str, Point]:
        return {point.run_id: point for point in self.points}

    @cached_property
    def stretches(self) -> list[list[Point]]:
        """Each segment's points."""
        found: list[list[Point]] = [[] for _segment in self.segments]
        for point in self.points:
            found[point.segment].append(point)
        return found

    @cached_property
    def before(self) -> dict[str, Point]:
        """By run id, the point before it in its segment."""
        return {now.run_id: earlier for its in self.stretches for earlier, now in pairwise(its)}

    @property
    def drops(self) -> list[Point]:
        return [point for point in self.points if point.drop]

    @property
    def since(self) -> Point:
        """The first point that the best one is not shown to beat."""
        return self.by_run[self.best.contenders[0]]

    @cached_property
    def _has_one_a_day(self) -> bool:
        return len({(each.segment, each.measured_at.date()) for each in self.points}) == len(self.points)

    def place(self, point: Point) -> str:
        if point.step is not None:
            return step_text(point.step)
        return f"{point.measured_at:%Y-%m-%d}" if self._has_one_a_day else f"{point.measured_at:%Y-%m-%d %H:%M}"

    def side(self, point: Point) -> str:
        return side_of_point(self.series, point.step, point.measured_at, self._has_one_a_day)

    def score_text(self, score: Estimate) -> str:
        return self.units.score(score.value) + (f" {self.units.interval(score)}" if score.has_interval else "")

    @property
    def state_words(self) -> str:
        return _(_STATE_WORDS[self.state])

    @property
    def span(self) -> str:
        """From the latest segment's first score to its last."""
        current = self.stretches[self.segment]
        return " → ".join(self.units.score(each.score.value) for each in current[:1] + current[1:][-1:])

    @property
    def finding(self) -> str:
        current, best = self.stretches[self.segment], self.place(self.by_run[self.best.run_id])
        if self.state is State.UNTESTED and len(current) == 1:
            return _("One point is too few to follow.")
        return {
            State.FALLING: _("It is getting worse."),
            State.BELOW_BEST: _("The latest point is worse than that at {place}.", place=best),
            State.IMPROVING: _("It is still improving."),
            State.LEVEL: _("No gain can be detected since {place}.", place=self.place(self.since)),
            State.NOISY: _("Too noisy to follow: no point is shown to beat the first."),
            State.UNTESTED: _("No verdict: that takes two points with intervals, the best and the latest among them."),
        }[self.state]

    @property
    def trend_sentence(self) -> str:
        if self.trend is None:
            return ""
        return ngettext(
            "The last point against the one before: {change}.",
            "The last {count} points against the {count} before: {change}.",
            self.trend.window,
            change=self.units.change_with_interval(self.trend.difference),
        )

    @property
    def best_sentence(self) -> str:
        if len(self.stretches[self.segment]) == 1:
            return ""
        fields = {"place": self.place(self.by_run[self.best.run_id]), "score": self.score_text(self.best.score)}
        others = [self.place(self.by_run[each]) for each in self.best.contenders if each != self.best.run_id]
        if not self.best.score.has_interval:
            return _("Best score: {place}, with {score}.", **fields)
        if not others:
            return _("Best: {place}, with {score}, ahead of every other point.", **fields)
        if len(others) <= CONTENDERS_NAMED:
            return _("Best: {place}, with {score}. It could also be: {others}.", others="; ".join(others), **fields)
        return _(
            "Best: {place}, with {score}. It could also be any of {count:,} others, from {first} to {last}.",
            count=len(others),
            first=others[0],
            last=others[-1],
            **fields,
        )

    def marks(self, point: Point) -> list[str]:
        is_tested = self.best.score.has_interval and len(self.stretches[self.segment]) > 1
        words = {
            _("drop"): point.drop,
            _("best"): is_tested and point.run_id == self.best.run_id,
            _("could be best"): is_tested and point.run_id != self.best.run_id and point.run_id in self.contenders,
            _("starts a new line"): point.segment > 0 and point.run_id not in self.before,
        }
        return [each for each, applies in words.items() if applies]

    @cached_property
    def contenders(self) -> set[str]:
        return set(self.best.contenders)

    def drop_sentence(self, point: Point) -> str:
        assert point.drop_test is not None
        change = self.units.change_with_interval(point.drop_test.difference)
        return _("It dropped at {place}: {change}.", place=self.place(point), change=change)

    @property
    def break_sentences(self) -> list[str]:
        """One for each change of conditions. Points with fewer items have a notice."""
        sentences, before = [], self.segments[0]
        for segment, points in zip(self.segments[1:], self.stretches[1:], strict=True):
            if segment.differing == ["items"] and len(points) == 1:
                continue
            changes = "; ".join(_change(key, before, segment) for key in segment.differing)
            sentences.append(
                _("Measured differently from {place}: {changes}.", place=self.place(points[0]), changes=changes)
            )
            before = segment
        if not sentences:
            return []
        start = self.place(self.stretches[self.segment][0])
        latest = _("Nothing is tested across a break, and the findings are of the line from {place}.", place=start)
        return [*_shortened(sentences), latest]

    @property
    def sentences(self) -> list[str]:
        drops = [self.drop_sentence(point) for point in self.drops]
        return [
            each
            for each in (self.finding, self.trend_sentence, self.best_sentence, *drops, *self.break_sentences)
            if each
        ]


def _change(key: str, before: SegmentView, after: SegmentView) -> str:
    values = [", ".join(map(value_text, each.conditions.get(key, [None]))) for each in (before, after)]
    return f"{label_of(key)} {' → '.join(excerpts(values))}" if values[0] != values[1] else listed([key])


def _shortened(sentences: list[str]) -> list[str]:
    earlier = len(sentences) - BREAKS_TOLD
    return [_("Earlier breaks: {count:,}.", count=earlier), *sentences[earlier:]] if earlier > 0 else sentences
