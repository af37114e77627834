"""A metric as its reading and the statements on it make it: its scale, range, kind, direction, n and ±."""

import math
from decimal import Decimal

from ...domain.conditions import NOT_APPLICABLE, Conditions
from ...domain.errors import AnswerNeeded, InputError
from ...domain.items import scaled
from ...domain.language import _
from ...domain.limits import LARGEST_SCORE
from ...domain.metrics import UNIT, Aggregate, Bounds, CountBasis, Metric, MetricKind, majority_baseline
from ...domain.notices import Notice, NoticeKind
from ...domain.notices.comparing import MAJORITY_CLASS
from ...domain.notices.importing import (
    DIRECTION_ASSUMED,
    OUT_OF_RANGE,
    RANGE_UNKNOWN,
    SET_CONTRADICTS_FILE,
    SET_IGNORED,
)
from ...domain.notices.tables import LOW_PERCENT, PLUS_MINUS_UNSTATED, READ_AS_PERCENT, READ_AS_RATING
from ...domain.options import parse_range
from ...domain.readings import MetricReading
from ...domain.runs import StatedSpread
from ...domain.spelled import direction_text, range_text
from ...domain.statements import Statement, Statements, Via
from ...importers.directions import direction_of, direction_of_benchmark
from ...importers.known_metrics import known_metric
from ...importers.parsed import UNNAMED_METRIC, guessed_range

# The two-sided 95% point of the normal distribution.
Z_95 = 1.959963984540054
# No share of items has a larger standard error.
LARGEST_SHARE_ERROR = 0.5


class EffectiveMetric:
    """A statement that the scores cannot bear raises an `InputError` whose field is the statement's key."""

    def __init__(
        self, read: MetricReading, said: Statements, imported_name: str, benchmark: str, conditions: Conditions
    ) -> None:
        """`imported_name` is the name that an import gave it: a later edit of the name does not change its meaning."""
        self._read, self._said, self._conditions = read, said, conditions
        self._known = known_metric(imported_name)
        self._notices = list(read.notices)
        self.spread: StatedSpread | None = None

        name = self._name()
        self._power = self._power_of_ten()
        self._lowest, self._highest = scaled(read.lowest, self._power), scaled(read.highest, self._power)
        self._guessed_bounds: Bounds | None = None
        bounds = self._bounds(name)
        kind = self._kind(bounds)
        if read.classes:
            self._notice(
                MAJORITY_CLASS(name=next(iter(read.classes)), baseline=f"{majority_baseline(read.classes):.1%}")
            )
        self.metric = Metric(
            name=name,
            kind=kind,
            bounds=bounds,
            guessed_bounds=self._guessed_bounds,
            higher_is_better=self._higher_is_better(name, imported_name, benchmark),
            attempted=read.attempted,
            reported=self._with_spread(self._with_count(read.reported and _rescaled(read.reported, self._power)), kind),
            classes=read.classes,
            notices=self._notices,
            stored_as=None if name == read.name else read.name,
            power_of_ten=self._power,
        )

    def _on(self, key: str) -> Statement | None:
        return self._said.on(key, self._read.name)

    def _notice(self, notice: Notice) -> None:
        if notice not in self._notices:
            self._notices.append(notice)

    def _drop_notices(self, *kinds: NoticeKind) -> None:
        self._notices = [notice for notice in self._notices if all(notice.code != kind.code for kind in kinds)]

    def _name(self) -> str:
        stated = self._on("metric_name")
        if stated and stated.via is Via.OPTION and self._read.name not in (UNNAMED_METRIC, stated.value):
            self._notice(SET_CONTRADICTS_FILE(key="metric", in_file=self._read.name, stated=stated.value))
        return str(stated.value) if stated else self._read.name

    def _power_of_ten(self) -> int:
        stated, read = self._on("scale"), self._read
        if stated is None:
            return 0
        if self._known and self._known.bounds != UNIT:
            raise InputError(
                _("{metric} is no proportion, so it has no scale to state.", metric=read.name), field="scale"
            )
        written = read.scale or 1
        power = 0 if stated.value == written else 2 if written == 100 else -2
        if power and read.scale is None and read.highest <= 1:
            message = _(
                "The scores of {metric} are fractions already. If its table holds percentages below 1, "
                "upload it again and say that they are percentages.",
                metric=read.name,
            )
            raise InputError(message, field="scale")
        if read.lowest < 0 or scaled(read.highest, power) > 1:
            message = _(
                "The scores of {metric} run from {lowest:g} to {highest:g}, so they are not on a scale of {scale}.",
                metric=read.name,
                lowest=read.lowest * written,
                highest=read.highest * written,
                scale=stated.value,
            )
            raise InputError(message, field="scale")
        self._drop_notices(LOW_PERCENT, READ_AS_PERCENT, READ_AS_RATING, OUT_OF_RANGE)
        if power and (read.bounds == UNIT or self._known):
            self._notice(SET_CONTRADICTS_FILE(key="scale", in_file=written, stated=stated.value))
        return power

    def _holds(self, bounds: Bounds) -> bool:
        return -LARGEST_SCORE <= bounds[0] <= self._lowest and self._highest <= bounds[1] <= LARGEST_SCORE

    def _bounds(self, name: str) -> Bounds | None:
        read, known, statement = self._read, self._known, self._on("range")
        is_share = read.kind is MetricKind.PROPORTION
        declared = UNIT if self._on("scale") else read.bounds or (UNIT if is_share else known and known.bounds)
        stated = parse_range(str(statement.value)) if statement and statement.value else None
        overrules = bool(statement and statement.overrules)
        if declared and self._holds(declared) and not overrules:
            if stated and stated != declared:
                self._notice(SET_IGNORED(key="range", stated=range_text(stated), in_file=range_text(declared)))
            return declared
        if statement and (stated is None or self._holds(stated)):
            self._drop_notices(READ_AS_RATING, OUT_OF_RANGE)
            if stated is None:
                self._notice(RANGE_UNKNOWN(metric=name))
            return stated
        # A range stated for a whole upload is meant for its ratings, and not for a perplexity beside them.
        if stated and known and not declared and not overrules:
            in_file = f"{self._highest if self._highest > stated[1] else self._lowest:g}"
            self._notice(SET_IGNORED(key="range", stated=range_text(stated), in_file=in_file))
        elif stated:
            message = _(
                "The scores of {metric} run from {lowest:g} to {highest:g}, outside the stated range {range}. "
                "Correct the range.",
                metric=name,
                lowest=self._lowest,
                highest=self._highest,
                range=range_text(stated),
            )
            raise InputError(message, field="range")
        elif declared or any(notice.code == OUT_OF_RANGE.code for notice in self._notices):
            if declared:
                self._notice(OUT_OF_RANGE(metric=name, low=declared[0], high=declared[1]))
        elif read.per_item and known is None and self._holds(UNIT):
            if guessed_range(self._lowest, self._highest):
                return UNIT
            self._guessed_bounds = UNIT
            self._notice(RANGE_UNKNOWN(metric=name))
        # A corpus score's interval comes from its standard error, which a range would not improve.
        elif known is None and read.kind is not MetricKind.CORPUS:
            self._notice(RANGE_UNKNOWN(metric=name))
        return None

    def _kind(self, bounds: Bounds | None) -> MetricKind:
        read, stated = self._read, self._on("kind")
        kind = read.kind or (self._known.kind if self._known else MetricKind.GRADED)
        is_judged = self._conditions.get("judge", NOT_APPLICABLE) != NOT_APPLICABLE
        if stated:
            kind = MetricKind(str(stated.value))
        elif self._on("scale") and read.bounds != UNIT and kind is MetricKind.GRADED:
            # It was taken for a rating only because its numbers are small.
            kind = kind if read.per_item or self._known or is_judged else MetricKind.PROPORTION
        if read.per_item:
            pass_fail = read.all_or_nothing and self._highest in (0, 1)
            kind = MetricKind.PROPORTION if pass_fail or kind is MetricKind.PROPORTION else MetricKind.GRADED
        return MetricKind.GRADED if kind is MetricKind.PROPORTION and bounds != UNIT else kind

    def _higher_is_better(self, name: str, imported_name: str, benchmark: str) -> bool:
        statement = self._on("direction")
        stated = statement and statement.value == "higher"
        override = stated if statement and statement.overrules else None
        given = (override, self._read.higher_is_better, self._known and self._known.higher_is_better, stated)
        higher = next((bool(each) for each in given if each is not None), None)
        self._drop_notices(DIRECTION_ASSUMED)
        if higher is None:
            is_unnamed = imported_name == UNNAMED_METRIC
            higher, assumed = (
                direction_of_benchmark(benchmark, self._read.headed_by_benchmark)
                if is_unnamed
                else direction_of(imported_name)
            )
            if assumed and not (higher and self._read.kind is MetricKind.PROPORTION and self._read.per_item):
                self._notice(DIRECTION_ASSUMED(benchmark=benchmark, metric=name, direction=direction_text(higher)))
        if statement and stated != higher:
            self._notice(SET_IGNORED(key="direction", stated=statement.value, in_file=direction_text(higher)))
        return higher

    def _with_count(self, reported: Aggregate | None) -> Aggregate | None:
        stated, basis = self._on("n"), self._on("n_basis")
        in_file = self._read.attempted or (reported and reported.n)
        can_take = reported is not None and not self._read.per_item
        changed: dict[str, object] = {}
        if stated and stated.value != in_file:
            if can_take and (in_file is None or stated.overrules):
                changed = {"n": stated.value, "n_basis": CountBasis.STATED}
            elif stated.value is not None:
                self._notice(SET_IGNORED(key="n", stated=stated.value, in_file=in_file))
        if basis and can_take and (changed or basis.overrules):
            changed["n_basis"] = CountBasis(str(basis.value))
        return reported.model_copy(update=changed) if reported and changed else reported

    def _with_spread(self, reported: Aggregate | None, kind: MetricKind) -> Aggregate | None:
        if reported is None or reported.plus_minus is None:
            return reported
        stated = self._on("plus_minus")
        meaning = stated.value if stated else self._read.plus_minus
        self._drop_notices(PLUS_MINUS_UNSTATED)
        if meaning is None or (stated and stated.via is Via.EDIT and meaning == "unknown"):
            self._notice(PLUS_MINUS_UNSTATED())
        if meaning == "sd" and reported.n is None:
            raise AnswerNeeded(_("A standard deviation gives an interval only with the number of items."), field="n")
        divisor = {"stderr": 1.0, "ci95": Z_95, "sd": math.sqrt(reported.n or 1)}.get(str(meaning))
        if divisor is None:
            return reported
        if kind is MetricKind.PROPORTION and reported.plus_minus / divisor > LARGEST_SHARE_ERROR:
            raise InputError(_("That would give a standard error too large for this score."), field="plus_minus")
        self.spread = StatedSpread(value=reported.plus_minus, meaning=str(meaning))
        return reported.model_copy(update={"stderr": reported.plus_minus / divisor, "plus_minus": None})


def _rescaled(reported: Aggregate, power: int) -> Aggregate:
    """In decimal, so that 61.4 becomes the 0.614 that the file would have given."""
    if not power:
        return reported
    numbers = reported.model_dump(include={"value", "stderr", "plus_minus"}, exclude_none=True)
    changed = {name: float(Decimal(repr(number)).scaleb(power)) for name, number in numbers.items()}
    typed = reported.typed and f"{Decimal(reported.typed).scaleb(power):f}"
    subjects = {name: _rescaled(subject, power) for name, subject in reported.subjects.items()}
    return reported.model_copy(update={**changed, "typed": typed, "subjects": subjects})
