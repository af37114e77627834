"""An import's options, as statements on one of its runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from secrets import token_hex

from ...domain.conditions import ConditionValue
from ...domain.metrics import UNIT
from ...domain.options import NOTE, RECORDED_PREFIX, TAG_PREFIX, ImportOptions
from ...domain.readings import MetricReading, RunReading
from ...domain.series import DATE, SERIES, STEP, date_text, parse_date, parse_step
from ...domain.spelled import range_text
from ...domain.statements import Statement, Topic, Via
from ...importers.known_metrics import known_metric
from ...importers.recorded import without_secrets


@dataclass(frozen=True)
class Delivery:
    """One import: who made it, and when."""

    by: str | None = None
    id: str = field(default_factory=lambda: token_hex(6))
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    # The id of an earlier delivery that came from the same source.
    source: str | None = None
    # An import says the same of thousands of runs.
    _statements: dict[object, Statement] = field(default_factory=dict, init=False, compare=False, repr=False)

    def statement(
        self,
        key: str,
        value: ConditionValue | None,
        topic: Topic = Topic.FIELD,
        metric: str | None = None,
        overrules: bool = True,
        via: Via = Via.OPTION,
    ) -> Statement:
        said = topic, key, repr(value), metric, overrules, via
        if said not in self._statements:
            self._statements[said] = Statement(
                topic=topic, key=key, value=value, metric=metric, overrules=overrules, via=via, by=self.by, at=self.at
            )
        return self._statements[said]


@dataclass(frozen=True)
class RunOptions:
    """`overrides` holds what was said of this one run or metric: only that overrules the file."""

    general: ImportOptions
    overrides: ImportOptions

    def of_metric(self, name: str) -> "RunOptions":
        return RunOptions(self.general.within(name), self.overrides.within(name))


def option_statements(reading: RunReading, options: RunOptions, delivery: Delivery) -> Iterator[Statement]:
    general, overrides = options.general, options.overrides
    for key in ("model", "benchmark", "reported_by", "pipeline", NOTE, *["cluster"] * bool(reading.item_set)):
        if value := general.get(key):
            yield delivery.statement(key, value)
    yield from _on_the_point(options, delivery)
    for key, text in general.under(TAG_PREFIX).items():
        yield delivery.statement(key, text, Topic.TAG)
    for key, text in without_secrets(general.under(RECORDED_PREFIX)).items():
        yield delivery.statement(key, text, Topic.RECORDED)
    overriding = overrides.conditions
    for key, setting in general.conditions.items():
        yield delivery.statement(key, setting, Topic.CONDITION, overrules=key in overriding)
    yield from _on_metrics(reading, options, delivery)


def _on_the_point(options: RunOptions, delivery: Delivery) -> Iterator[Statement]:
    """One step or date for a whole upload must not take the place of a table's column of them."""
    general, overrides = options.general, options.overrides
    if series := general.get(SERIES):
        yield delivery.statement(SERIES, series)
    if step := general.get(STEP):
        yield delivery.statement(STEP, parse_step(step), overrules=bool(overrides.get(STEP)))
    if date := general.get(DATE):
        yield delivery.statement(DATE, date_text(parse_date(date)), overrules=bool(overrides.get(DATE)))


def _on_metrics(reading: RunReading, options: RunOptions, delivery: Delivery) -> Iterator[Statement]:
    """`metric=` picks the headline among several metrics, and names a lone one."""
    chosen, [first, *others] = options.general.get("metric"), reading.metrics
    names_it = bool(chosen and chosen != first.name and not others)
    if names_it:
        yield delivery.statement("metric_name", chosen, metric=first.name)
    elif chosen and others:
        yield delivery.statement("headline", chosen)
    for_all = _meaning(options)
    yield from (delivery.statement(key, value, overrules=overrules) for key, (value, overrules) in for_all.items())
    for metric in reading.metrics:
        its = options.of_metric(chosen if chosen and names_it else metric.name)
        own = {key: said for key, said in _meaning(its).items() if said != for_all.get(key)}
        # Where an importer has followed an answer, it must also hold for a later reading that is not given it.
        own |= {key: (value, True) for key, value in _followed(metric, its.general)}
        for key, (value, overrules) in own.items():
            yield delivery.statement(key, value, metric=metric.name, overrules=overrules)


def _meaning(options: RunOptions) -> dict[str, tuple[ConditionValue, bool]]:
    """Each value, and whether it overrules the file."""
    general = options.general
    values: dict[str, ConditionValue | None] = {"n": general.n, "range": range_text(general.bounds)}
    values |= {key: general.get(key) for key in ("n_basis", "direction", "kind", "plus_minus")}
    always = ("kind", "plus_minus")
    return {key: (value, key in always or bool(options.overrides.get(key))) for key, value in values.items() if value}


def _followed(metric: MetricReading, options: ImportOptions) -> Iterator[tuple[str, ConditionValue]]:
    known = known_metric(metric.name)
    bounds = metric.bounds or (known.bounds if known else UNIT if metric.per_item else None)
    if (
        metric.scale
        and options.get("scale") == str(metric.scale)
        and bounds == UNIT
        and 0 <= metric.lowest <= metric.highest <= 1
    ):
        yield "scale", metric.scale
    if metric.reported and metric.reported.n and options.get("n_basis") == metric.reported.n_basis:
        yield "n_basis", metric.reported.n_basis.value
