"""Whether the scores of one benchmark and metric are fractions, percentages or something else."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ....domain.conditions import SUBJECT_WEIGHTED
from ....domain.errors import AnswerNeeded, spelled_out
from ....domain.grades import names_a_judge
from ....domain.language import _
from ....domain.metrics import NOT_A_SHARE, UNIT, Bounds, MetricKind
from ....domain.notices import Notice
from ....domain.notices.tables import LOW_PERCENT, READ_AS_PERCENT, READ_AS_RATING
from ...known_metrics import PERCENT, KnownMetric, known_benchmark, known_metric
from ...parsed import UNNAMED_METRIC
from ..cells import RATING_TOPS
from ..context import Context, listed, outside_range, scoped
from ..layout import Layout
from ..quantities import COUNT, quantity_of
from ..vocabulary import MAY_COUNT, word_of
from .entry import Entry
from .questions import count_or_percentage, count_question, percent_or_rating, stray_question

HIGHEST_RATING = 10
_SAYS_JUDGED = re.compile(r"judge|rating|(?<![a-z])elo(?![a-z])|평점", re.IGNORECASE)
# These lie in 0 to 1, but are no share of items passed.
_SAYS_GRADED = re.compile(
    r"^(average|avg|mean)(\b|.*score$)|macro|rouge|bert.?score|meteor|comet|ndcg|(?<![a-z])(mrr|map)(?![a-z])|precision|recall"
    r"|spearman|pearson|similarity|brier|\bece\b"
    r"|(?<![a-z])(m?iou|mcc|[wc]er|r?mse|mae|r2?)(?![a-z])|bleu|chrf|cider|balanced|correlation|faithful|relevan|coheren",
    re.IGNORECASE,
)
_SAYS_SHARE = re.compile(r"rat(e|io)|acc|score|share|pct|[율률도점]", re.IGNORECASE)
_SAYS_PERCENT = re.compile(r"percent|\(%\)|in %|단위\s*:?\s*%|퍼센트|백분율", re.IGNORECASE)


@dataclass(frozen=True)
class Scale:
    """A written number times ten to the `power` is in the metric's own units."""

    power: int
    kind: MetricKind | None
    bounds: Bounds | None
    higher_is_better: bool | None
    notice: Notice | None = None


def scales_of(entries: list[Entry], layout: Layout, context: Context) -> list[Scale]:
    """One for each entry. Scores are judged together, never by the size of one."""
    groups: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.benchmark, entry.metric].append(entry)
    says_percent = any(map(_SAYS_PERCENT.search, [*layout.table.titles, *layout.table.footnotes]))
    judged = {key: _Group(group, context, says_percent) for key, group in groups.items()}
    # Excel stores a cell that shows 61% as 0.61, whatever its other cells hold.
    has_percentages = layout.table.sheet is None and any(entry.cell.number > 1 for entry in entries)
    percentages = [entry for group in judged.values() for entry in group.bare if group.looks_like_percent]
    decimals = max(map(_decimals, percentages), default=None)
    counting = next((each.header for each in layout.all("score") if word_of(each.header) in MAY_COUNT), None)
    in_percent = [each for each in judged.values() if each.looks_like_percent or each.is_marked_percent]
    for group in judged.values():
        group.choose_scale(decimals, has_percentages)
        group.follow(in_percent)
        group.doubt_percentages(counting)
    if all(_decimals(entry) <= 0 for entry in entries) and (
        rated := [each for each in judged.values() if each.is_open]
    ):
        # Beside small whole numbers, 0 and 1 are two more of them.
        for group in (each for each in judged.values() if each.bare_scale == 1 and not each.is_share):
            group.bare_scale, group.notice = None, rated[0].notice
    return [judged[entry.benchmark, entry.metric].scale(entry) for entry in entries]


def _decimals(entry: Entry) -> int:
    return -int(entry.cell.number.as_tuple().exponent)


class _Group:
    def __init__(self, entries: list[Entry], context: Context, says_percent: bool) -> None:
        first = entries[0]
        self.entries, self.context, self.says_percent = entries, context, says_percent
        self.benchmark = first.benchmark
        self.options = context.options.within(first.benchmark, first.metric)
        metric = (self.options.get("metric") if first.metric == UNNAMED_METRIC else None) or first.metric
        benchmark = self.options.get("benchmark") or first.benchmark or ""
        self.known = known_benchmark(benchmark) if metric == UNNAMED_METRIC else known_metric(metric)
        quantity = quantity_of(first.benchmark or "" if metric == UNNAMED_METRIC else metric)
        is_whole = all(_decimals(entry) <= 0 for entry in entries)
        self.is_marked_percent = all(entry.cell.percent or entry.meaning.headed_percent for entry in entries)
        if quantity and (quantity != COUNT or is_whole) and not (self.known or self.is_marked_percent):
            self.known = KnownMetric(MetricKind.GRADED, None)
        self.is_measure = bool(quantity) and self.known is not None and self.known.bounds is None
        # `8.5/10` is a rating, and so is the `9/10` beside it.
        self.rated = any(entry.cell.out_of in RATING_TOPS and _decimals(entry) > 0 for entry in entries)
        self.exceeds_one = any(entry.cell.number > 1 for entry in entries)
        self.bare = [each for each in entries if not self._written_scale(each) and self._may_be_share(each)]
        self.highest = max((entry.cell.number for entry in self.bare), default=Decimal(0))
        self.fits = self.highest <= 100 and all(entry.cell.number >= 0 for entry in self.bare)
        self.is_share = any(self._declared_share(entry) for entry in entries) or len(self.bare) < len(entries)
        self.looks_like_percent = self.fits and self.highest > (1 if self.is_share else HIGHEST_RATING)
        self.bare_scale: int | None = None
        self.notice: Notice | None = None

    def _written_scale(self, entry: Entry) -> int | None:
        if entry.cell.out_of:
            return 1
        is_headed = entry.meaning.headed_percent and (self.exceeds_one or entry.meaning.scale is None)
        return 100 if entry.cell.percent or is_headed else entry.meaning.scale

    def _bounds(self, entry: Entry) -> Bounds | None:
        out_of = (0.0, float(entry.cell.out_of)) if self.rated and entry.cell.out_of else None
        stated = (
            None
            if entry.cell.out_of or (self.known and self.known.is_a_cost) or self.is_measure
            else self.options.bounds
        )
        return entry.meaning.bounds or out_of or stated

    def _known(self, entry: Entry) -> KnownMetric | None:
        judge = entry.conditions.get("judge", self.options.conditions.get("judge", "n/a"))
        is_judged = names_a_judge(judge) or bool(_SAYS_JUDGED.search(entry.metric))
        # Whoever passed the items, 45 of 50 is a count of them.
        is_judged = is_judged and not (entry.cell.out_of and entry.cell.out_of == entry.n)
        return self.known or (KnownMetric(MetricKind.GRADED, None) if is_judged else None)

    def _declared_share(self, entry: Entry) -> bool:
        known = self._known(entry)
        bounds = self._bounds(entry) or (known.bounds if known else None)
        return bounds in (UNIT, (-1.0, 1.0)) or entry.meaning.kind is MetricKind.PROPORTION

    def _may_be_share(self, entry: Entry) -> bool:
        return self._declared_share(entry) or not (self._bounds(entry) or self._known(entry) or entry.meaning.kind)

    def choose_scale(self, percent_decimals: int | None, has_percentages: bool) -> None:
        """Find the scale of numbers with no unit, given the most decimals that the table's percentages have."""
        small = [entry for entry in self.bare if 0 < entry.cell.number <= 1]
        unmarked = [each for each in self.entries if not (each.cell.percent or each.cell.out_of or each.meaning.scale)]
        headed = [each for each in unmarked if each.meaning.headed_percent or (self.says_percent and self.bare)]
        if any(entry.cell.number for entry in headed) and not (self.exceeds_one or has_percentages):
            raise self._question(headed)
        if not self.bare or not self.fits:
            self._find_odd_one()
        elif self.says_percent and (self.highest > 1 or max(map(_decimals, self.bare)) < 3):
            self.bare_scale = 100
            is_low = not (self.is_share or self.highest <= 1 or self.looks_like_percent)
            self.notice = LOW_PERCENT(highest=HIGHEST_RATING) if is_low else None
        elif self.highest <= 1:
            beside_percent = any(entry.cell.percent for entry in self.entries)
            as_coarse = percent_decimals is not None and max(map(_decimals, self.bare)) <= percent_decimals
            if small and (beside_percent or as_coarse):
                raise self._question(small)
            self.bare_scale = 1
        elif self.looks_like_percent:
            # Beside 2.4 and 5.6, a 0.8 is one more low percentage.
            is_bridged = sum(1 < entry.cell.number <= HIGHEST_RATING for entry in self.bare) > 1
            if small and not (is_bridged and self.highest > 2):
                raise self._question(small, [entry for entry in self.bare if entry.cell.number > 1])
            self.bare_scale = 100
            self.notice = None if self.is_share else READ_AS_PERCENT()
        if self.bare and self.fits and self.bare_scale is None:
            self.notice = READ_AS_RATING(highest=HIGHEST_RATING)
        # Where lower is better, the score is more often a loss or a time.
        is_lower = False in (self.options.higher_is_better, self.entries[0].meaning.higher_is_better)
        if not (self.is_share or self.says_percent or is_lower):
            self._doubt_counted([entry for entry in self.bare if entry.n])

    def _find_odd_one(self) -> None:
        """In 61.4, 630, 71.8 the slip is 630, and not the percentages beside it."""
        usual = [entry for entry in self.bare if 1 < entry.cell.number <= 100]
        if 2 * len(usual) <= len(self.bare):
            return
        odd = max(self.bare, key=lambda entry: entry.cell.number)
        if self.is_share:
            self.bare_scale = 100
        elif odd.metric == UNNAMED_METRIC and len(usual) == len(self.bare) - 1 and 200 < odd.cell.number <= 1000:
            raise stray_question(odd, self.benchmark)

    @property
    def is_open(self) -> bool:
        """Whether they are ratings only for want of a unit."""
        return self.notice is not None and self.notice.code == READ_AS_RATING.code

    def follow(self, in_percent: list["_Group"]) -> None:
        """Low scores with no unit are written as the table's percentages are, or else they may be ratings."""
        if not (self.is_open and in_percent and self.entries[0].metric == UNNAMED_METRIC):
            return
        decimals = max(map(_decimals, self.bare))
        alike = [each for each in in_percent if each.bare and max(map(_decimals, each.bare)) == decimals]
        # Whole numbers may as well be counts.
        if len(alike) < 2 or decimals <= 0:
            raise percent_or_rating(self.bare[0], self.benchmark)
        self.bare_scale, self.notice = 100, LOW_PERCENT(highest=HIGHEST_RATING)

    def doubt_percentages(self, counting: str | None) -> None:
        """Whole numbers under `wins` or `correct`, none above n, may as well be counts. `counting` is such a header."""
        metric = self.entries[0].metric
        name = counting if metric == UNNAMED_METRIC else None if _SAYS_SHARE.search(metric) else metric
        if not name or self.bare_scale != 100 or self.is_share or self.says_percent:
            return
        sizes = [entry.n or self.options.n or 100 for entry in self.bare]
        if all(
            n != 100 and _decimals(each) <= 0 and each.cell.number <= n
            for each, n in zip(self.bare, sizes, strict=True)
        ):
            raise count_or_percentage(self.bare[0], name, sizes[0], self.benchmark)

    def _doubt_counted(self, entries: list[Entry]) -> None:
        """A score beside an n is most often a proportion, so one that cannot be is more likely a slip than a rating."""
        if not entries:
            return
        is_unnamed = entries[0].metric == UNNAMED_METRIC
        if (is_unnamed or self.fits) and all(map(_may_be_count, entries)) and not all(map(_may_be_percentage, entries)):
            raise count_question(next(entry for entry in entries if not _may_be_percentage(entry)), self.benchmark)
        fractions = [entry for entry in entries if 0 <= entry.cell.number <= 1]
        top = 1 if self.highest < 2 or 2 * len(fractions) > len(entries) else 100
        strays = [entry for entry in entries if not 0 <= entry.cell.number <= top]
        is_near = all(-top <= entry.cell.number < 2 * top for entry in strays)
        if strays and is_unnamed and (is_near or len(strays) < len(entries)):
            raise stray_question(strays[0], self.benchmark)

    def _question(self, small: list[Entry], large: Sequence[Entry] = ()) -> AnswerNeeded:
        option = scoped("scale", self.benchmark)
        if 0 < len(large) < len(small):
            message = _(
                "{value} is above 1, where most scores are at most 1. Correct it or give it a % sign, or say that all "
                "of them are percentages.",
                value=large[0].cell.number,
            )
            return AnswerNeeded(message, field=option, line=large[0].line, options=spelled_out(option, 100))
        as_fraction = f"{small[-1].cell.number.scaleb(2):f}"
        message = _(
            "Scores of at most 1 (lines {lines}) have no unit in a table of percentages: {value} could be "
            "{as_fraction}% or {value}%. Write each with a % sign, or say how they are written.",
            lines=listed([entry.line for entry in small]),
            value=small[-1].cell.number,
            as_fraction=as_fraction,
        )
        return AnswerNeeded(message, field=option, options=spelled_out(option, 100, 1))

    def scale(self, entry: Entry) -> Scale:
        known, stated_bounds, written = self._known(entry), self._bounds(entry), self._written_scale(entry)
        kind = entry.meaning.kind or (known.kind if known else None)
        directions = (
            entry.meaning.higher_is_better,
            self.known.higher_is_better if self.known and not self.is_measure else self.options.higher_is_better,
        )
        higher = next((each for each in directions if each is not None), None)
        bounds = stated_bounds or (known.bounds if known else None)
        if entry.meaning.kind is MetricKind.PROPORTION or (entry.cell.out_of and not self.rated):
            bounds = UNIT
        if bounds not in (None, UNIT, (-1.0, 1.0)):
            # BLEU and the like are kept on 0 to 100.
            power = 2 if bounds == PERCENT and written == 1 and not stated_bounds else 0
            if stated_bounds and not known and self.options.bounds in (None, stated_bounds):
                self._check(entry, power, stated_bounds)
            return Scale(power, MetricKind.GRADED if kind in (None, MetricKind.PROPORTION) else kind, bounds, higher)
        is_bare = written is None and self._may_be_share(entry)
        scale = self.bare_scale if is_bare else written
        if known and (known.is_a_cost or self.is_measure) and not entry.cell.percent and not bounds:
            # The scale says how proportions were written, and a perplexity is none.
            scale = None
        if scale is None and bounds is None:
            return Scale(0, kind or MetricKind.GRADED, None, higher, self.notice if is_bare else None)
        power = -2 if scale == 100 else 0
        if kind is not MetricKind.CORPUS or bounds:
            bounds = bounds or UNIT
            self._check(entry, power, bounds)
        if kind in (None, MetricKind.PROPORTION):
            aggregation = entry.conditions.get("aggregation", self.options.conditions.get("aggregation"))
            named = entry.metric if entry.metric != UNNAMED_METRIC else entry.benchmark or ""
            is_graded = not entry.meaning.kind and (aggregation == SUBJECT_WEIGHTED or _SAYS_GRADED.search(named))
            kind = MetricKind.GRADED if is_graded else MetricKind.PROPORTION
            kind = MetricKind.CORPUS if not entry.meaning.kind and NOT_A_SHARE.search(named) else kind
        return Scale(power, kind, bounds, higher, self.notice if is_bare else None)

    def _check(self, entry: Entry, power: int, bounds: Bounds) -> None:
        if entry.cell.out_of is None and not bounds[0] <= entry.cell.number.scaleb(power) <= bounds[1]:
            raise outside_range(entry.line, entry.cell.number, (bounds[0] * 10**-power, bounds[1] * 10**-power))


def _may_be_count(entry: Entry) -> bool:
    return _decimals(entry) <= 0 <= entry.cell.number <= (entry.n or 0)


def _may_be_percentage(entry: Entry) -> bool:
    """Whether some count of its items rounds to this whole percentage."""
    number, n = entry.cell.number, entry.n or 1
    return number <= 1 or (number <= 100 and abs(Decimal(round(number * n / 100) * 100) / n - number) < 1)
