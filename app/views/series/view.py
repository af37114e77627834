"""Series as pages, JSON, exports and shares give them."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import Field, computed_field

from ...analysis.folding import position
from ...analysis.sentences import status_meaning
from ...analysis.statuses import Status
from ...domain.conditions import in_display_order
from ...domain.language import _
from ...domain.notices import Notice, Severity, ranked
from ...domain.notices.comparing import UNKNOWN_CONDITIONS
from ...domain.notices.series import POINTS_UNPAIRED
from ...domain.waivers import Waiver
from ..tally import some_names
from ..view import View
from .course import State
from .curves import Curve, Point
from .query import SeriesQuery

# With more charts than this, those that show nothing fold away.
OPEN_PANELS = 12
# Up to here, charts are wide and come with their points in a table.
DETAILED_PANELS = 2

# The curves that share a chart.
Panel = list[Curve]


class SeriesCurves(View):
    query: SeriesQuery
    # The weakest curve's.
    status: Status
    curves: list[Curve]
    notices: list[Notice]
    # How many benchmarks are left out, as their points would be too many.
    more_benchmarks: int
    # Those that `metric` can name.
    metrics: list[str] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        return " ".join(sentence for name in self.names for sentence in self.findings(name))

    @property
    def names(self) -> list[str]:
        return [name for name in self.query.name if any(curve.series == name for curve in self.curves)]

    def curves_of(self, name: str) -> list[Curve]:
        return [curve for panel in self.panels for curve in panel if curve.series == name]

    def findings(self, name: str) -> list[str]:
        """The first answers whether the series is still improving."""
        curves = self.curves_of(name)
        first, *others = self._of_one(curves[0]) if len(curves) == 1 else self._of_many(curves)
        first = f"{name}: {first}" if len(self.query.name) > 1 else first
        is_provisional = any(curve.status is Status.UNVERIFIED for curve in curves)
        return [Status.UNVERIFIED.qualified(first) if is_provisional else first, *others]

    def _of_one(self, curve: Curve) -> list[str]:
        places = some_names([curve.place(point) for point in curve.drops])
        dropped = [_("It dropped at: {places}.", places=places)] if places else []
        broken = [_("Its conditions changed, so this is of its latest stretch only.")] if curve.break_sentences else []
        # On a level line, such as a nightly build's, a drop is the news.
        lead = [*dropped, curve.finding] if curve.state is State.NOISY else [curve.finding, *dropped]
        return [*lead, *filter(None, [curve.best_sentence]), *broken]

    def _of_many(self, curves: Sequence[Curve]) -> list[str]:
        def shown(*states: State) -> list[Curve]:
            return [each for each in curves if each.state in states and self.is_firm(each.p_value)]

        improving, worse, level = shown(State.IMPROVING), shown(State.FALLING, State.BELOW_BEST), shown(State.LEVEL)
        untested, total = shown(State.UNTESTED), len(curves)
        noisy = [each for each in curves if self._shows_no_change(each) and each.state is not State.UNTESTED]
        rising = [each for each in curves if each.state is State.IMPROVING]
        if len(untested) == total:
            return [_("No verdict: that takes two points with intervals, measured the same way.")]
        if improving:
            first = _(
                "Still improving on {count:,} of {total:,} benchmarks: {names}.", total=total, **_counted(improving)
            )
        elif rising:
            first = _(
                "It may still be improving on {names}, but among {total:,} benchmarks that could be chance.",
                total=total,
                **_counted(rising),
            )
        else:
            first = _("Not shown to be still improving on any of {total:,} benchmarks.", total=total)
        sentences = [first]
        drops = [(each, point) for each in curves for point in each.drops]
        if firm := [f"{each.benchmark} ({each.place(point)})" for each, point in drops if self.is_firm_drop(point)]:
            sentences.append(_("It dropped on: {names}.", names=some_names(firm)))
        if worse:
            sentences.append(_("It is now worse than it was on {count:,}: {names}.", **_counted(worse)))
        if level:
            last = max(level, key=lambda each: position(each.since))
            sentences.append(
                _(
                    "It has levelled off on {count:,} ({names}), where no gain can be detected since {place}.",
                    place=last.place(last.since),
                    **_counted(level),
                )
            )
        if doubtful := [
            f"{each.benchmark} ({words})" for each in curves if (words := self._doubtful(each, bool(improving)))
        ]:
            sentences.append(
                _("Worth a look, though among so many it may be chance: {names}.", names=some_names(doubtful))
            )
        if noisy:
            sentences.append(_("Too noisy to follow on {count:,}: {names}.", **_counted(noisy)))
        if broken := [each for each in curves if each.break_sentences]:
            sentences.append(
                _(
                    "Its conditions changed on {count:,}, so only the latest stretch counts: {names}.",
                    **_counted(broken),
                )
            )
        return sentences + ([_("No verdict on {count:,}: {names}.", **_counted(untested))] if untested else [])

    def _doubtful(self, curve: Curve, with_rises: bool) -> str:
        """What it shows by itself, and not among so many."""
        states = (State.FALLING, State.BELOW_BEST, *[State.IMPROVING] * with_rises)
        words = [curve.state_words] if curve.state in states and not self.is_firm(curve.p_value) else []
        return ", ".join(words + [_("drop")] * (not all(map(self.is_firm_drop, curve.drops))))

    def _shows_no_change(self, curve: Curve) -> bool:
        is_chance = curve.state is State.LEVEL and not self.is_firm(curve.p_value)
        return is_chance or curve.state in (State.NOISY, State.UNTESTED)

    def _is_quiet(self, curve: Curve) -> bool:
        return self._shows_no_change(curve) and not curve.drops

    @cached_property
    def _tested_curves(self) -> int:
        return max(1, sum(len(curve.points) > len(curve.segments) for curve in self.curves))

    def is_firm(self, p_value: float | None) -> bool:
        """Whether a finding holds once the number of curves is allowed for, by Bonferroni's correction."""
        return p_value is None or p_value * self._tested_curves < self.query.inference.alpha

    def is_firm_drop(self, point: Point) -> bool:
        return point.drop_test is not None and self.is_firm(point.drop_test.p_value)

    def may_be_chance(self, curve: Curve) -> bool:
        return not (self.is_firm(curve.p_value) and all(map(self.is_firm_drop, curve.drops)))

    @cached_property
    def panels(self) -> list[Panel]:
        """In the order that was asked for, or else the most pressing first. Steps and dates share no axis."""
        found: dict[object, Panel] = {}
        for curve in self.curves:
            found.setdefault((curve.benchmark, curve.by_step), []).append(curve)

        def urgency(curve: Curve) -> tuple[object, ...]:
            has_news = bool(curve.drops) or curve.state in (State.FALLING, State.BELOW_BEST, State.IMPROVING)
            has_firm_drop = any(map(self.is_firm_drop, curve.drops))
            is_firm_news = has_news and not self.may_be_chance(curve)
            return not has_firm_drop, not is_firm_news, not has_news, self._is_quiet(curve), curve.p_value or 0

        panels = list(found.values())
        return panels if self._is_ordered else sorted(panels, key=lambda each: min(map(urgency, each)))

    @property
    def _is_ordered(self) -> bool:
        return bool(self.query.benchmark or self.query.suite)

    @cached_property
    def quiet_panels(self) -> list[Panel]:
        quiet = [each for each in self.panels if all(map(self._is_quiet, each))]
        return quiet if OPEN_PANELS < len(self.panels) > len(quiet) and not self._is_ordered else []

    @property
    def open_panels(self) -> list[Panel]:
        return self.panels[: len(self.panels) - len(self.quiet_panels)]

    @property
    def is_detailed(self) -> bool:
        return len(self.panels) <= DETAILED_PANELS

    @property
    def statuses_differ(self) -> bool:
        return len({curve.status for curve in self.curves}) > 1

    @property
    def status_in_words(self) -> str:
        return status_meaning(self.status, [notice for curve in self.curves for notice in curve.notices])

    @property
    def waivers(self) -> list[Waiver]:
        every = (waiver for curve in self.curves for segment in curve.segments for waiver in segment.waivers)
        return list({waiver.model_dump_json(): waiver for waiver in every}.values())

    @cached_property
    def said_once(self) -> list[Notice]:
        """What holds of the page, or of every curve. Unknown conditions are listed together."""
        every = [self._caveats(curve) for curve in self.curves]
        notices = [notice for its in every for notice in its]
        common = [each for each in every[0] if all(each in its for its in every)]
        on_unknown = (each.params["conditions"] for each in notices if each.code == UNKNOWN_CONDITIONS.code)
        unknown = in_display_order({str(key) for keys in on_unknown if isinstance(keys, list) for key in keys})
        others = [each for each in common if each.code != UNKNOWN_CONDITIONS.code]
        others += [POINTS_UNPAIRED()] * (POINTS_UNPAIRED() in notices)
        return ranked(self.notices + [UNKNOWN_CONDITIONS(conditions=unknown)] * bool(unknown) + others)

    def said_of(self, curve: Curve) -> list[Notice]:
        """The curve's caveats that `said_once` does not cover."""
        own = (each for each in self._caveats(curve) if each.severity is not Severity.INFO)
        return [each for each in own if each not in self.said_once and each.code != UNKNOWN_CONDITIONS.code]

    def _caveats(self, curve: Curve) -> list[Notice]:
        """Of its points' notices, the latest of each kind."""
        return curve.notices + list(
            {notice.code: notice for point in curve.points for notice in point.notices}.values()
        )

    @property
    def left_out_sentence(self) -> str:
        return _("Further benchmarks, with too many points to fit here: {count:,}.", count=self.more_benchmarks)

    @property
    def method_sentences(self) -> list[str]:
        sentences = [
            _("The best point's interval is widened, as it was picked for its score."),
            _("A drop allows for the number of points on its line."),
        ]
        many = _("The summary also allows for the number of curves.")
        return [
            *sentences,
            *[many] * (self._tested_curves > 1),
            _("No detectable gain is no proof that there is none."),
        ]

    @property
    def run_ids(self) -> list[str]:
        return list(self.metrics_by_run)

    @property
    def metrics_by_run(self) -> dict[str, str]:
        return {point.run_id: curve.metric for curve in self.curves for point in curve.points}

    @property
    def title(self) -> str:
        names, benchmarks = ", ".join(self.names), {curve.benchmark for curve in self.curves}
        if len(benchmarks) == 1:
            return _("{series} over time on {benchmark}", series=names, benchmark=benchmarks.pop())
        return _("{series} over time", series=names)


def _counted(curves: Sequence[Curve]) -> dict[str, object]:
    return {"count": len(curves), "names": some_names([each.benchmark for each in curves])}
