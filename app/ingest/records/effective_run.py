"""The run that pages show, derived from its record. Every origin and every contradiction notice comes from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...domain import limits
from ...domain.conditions import QUOTED_LENGTH, Conditions, ConditionValue, kind_of, quoted
from ...domain.errors import AnswerNeeded, InputError
from ...domain.language import _
from ...domain.metrics import Metric, MetricKind
from ...domain.notices import Notice
from ...domain.notices.correcting import CONDITION_CLEARED, SAME_WAY_STATED
from ...domain.notices.importing import SAMPLES_MISSING, SET_CONTRADICTS_FILE, SET_IGNORED
from ...domain.options import NOTE
from ...domain.readings import MetricReading, RunReading
from ...domain.runs import Run, StatedCondition, StatedSpread
from ...domain.statements import RunRecord, Statement, Statements, Topic, Via
from ...domain.tags import MOST_TAGS
from ...domain.text import digest
from .effective_metric import EffectiveMetric
from .points import effective_point


def effective_run(record: RunRecord) -> Run:
    reading, said = record.reading, Statements(record.statements)
    notices = [*reading.notices, *record.notices]
    model, benchmark = (_name(key, reading, said.on(key), notices) for key in ("model", "benchmark"))

    own = _Conditions(dict(reading.conditions), notices)
    of_metrics = [key for key in said.keys(Topic.CONDITION) if kind_of(key).of_metric]
    for key in said.keys(Topic.CONDITION):
        if key not in of_metrics:
            own.apply(said.on(key, topic=Topic.CONDITION), None)
    # A file may give one scorer for the whole run. Each metric needs its own before one of them can lose it.
    cleared = {each.key for each in record.statements if each.key in of_metrics and each.value is None}
    handed_down = {key: own.values.pop(key) for key in cleared if key in own.values}

    options = Statements(each for each in record.statements if each.via is Via.OPTION)
    metrics, spreads = [], dict[str, StatedSpread]()
    for read in _headline_first(reading, said.on("headline"), notices):
        its = _Conditions(handed_down | read.conditions, [], own.stated, own.values)
        name = _text(said.on("metric_name", read.name), read.name)
        for key in of_metrics:
            its.apply(said.on(key, read.name, Topic.CONDITION), name)
        imported_name = _text(options.on("metric_name", read.name), read.name) or read.name
        found = EffectiveMetric(read, said, imported_name, benchmark, own.values | its.values)
        metrics.append(_with_conditions(found.metric, its))
        spreads |= {found.metric.name: found.spread} if found.spread else {}
    if metrics[0].kind is MetricKind.CORPUS:
        notices = [notice for notice in notices if notice.code != SAMPLES_MISSING.code]
    if record.same_as:
        notices.append(SAME_WAY_STATED(model=model, other=record.same_as.run_id))

    point = effective_point(model, reading, said)
    checksums = [(metric.name, metric.checksum) for metric in reading.metrics if metric.checksum]
    return Run(
        id=record.id,
        model=model,
        benchmark=benchmark,
        imported_benchmark=reading.benchmark or benchmark,
        conditions=own.values,
        stated=sorted(each.key for each in own.stated if each.metric is None and each.key in own.values),
        statements=own.stated,
        recorded=_labels(reading.recorded, said, Topic.RECORDED),
        unclassified=reading.unclassified,
        metrics=metrics,
        spreads=spreads,
        item_set=reading.item_set,
        scores_digest=digest(checksums)[:16] if checksums else None,
        rescored_at=record.rescored_at,
        cluster=_text(said.on("cluster"), reading.cluster) if reading.item_set else None,
        has_texts=reading.has_texts,
        cost=reading.cost,
        tokens=reading.tokens,
        latency=reading.latency,
        reported_by=_text(said.on("reported_by"), reading.reported_by),
        pipeline=_text(said.on("pipeline"), None),
        series=point.series,
        step=point.step,
        tags=_tags(reading, said),
        note=_text(said.on(NOTE), None) or "",
        files=reading.files,
        harness_run_id=reading.harness_run_id,
        started_at=point.date or reading.started_at,
        notices=notices,
        upload=record.upload,
        import_id=record.import_id,
        created_at=record.created_at,
        created_by=record.created_by,
        archived=record.archived,
        same_as=record.same_as,
        pooled_from=record.pooled_from,
    )


@dataclass
class _Conditions:
    """A run's or a metric's, while the statements on them are applied."""

    values: Conditions
    notices: list[Notice]
    stated: list[StatedCondition] = field(default_factory=list)
    inherited: Mapping[str, ConditionValue] = field(default_factory=dict)

    def apply(self, statement: Statement | None, metric: str | None) -> None:
        if statement is None:
            return
        key, value = statement.key, statement.value
        in_file = self.values.get(key, self.inherited.get(key))
        if value == in_file:
            return
        both = {"key": key, "in_file": quoted(in_file)}
        if in_file is not None and not statement.overrules:
            self.notices.append(SET_IGNORED(**both, stated=quoted(value)))
            return
        self.stated.append(StatedCondition(key=key, metric=metric, in_file=in_file))
        if value is None:
            del self.values[key]
            self.notices.append(CONDITION_CLEARED(**both))
        else:
            self.values[key] = value
            self.notices += [] if in_file is None else [SET_CONTRADICTS_FILE(**both, stated=quoted(value))]


def _with_conditions(metric: Metric, conditions: _Conditions) -> Metric:
    return metric.model_copy(update={"conditions": conditions.values, "notices": metric.notices + conditions.notices})


def _text(statement: Statement | None, in_file: str | None) -> str | None:
    if statement is None or (in_file and not statement.overrules):
        return in_file
    return str(statement.value) if statement.value else None


def _name(key: str, reading: RunReading, statement: Statement | None, notices: list[Notice]) -> str:
    in_file: str | None = getattr(reading, key)
    name = _text(statement, in_file)
    if not name:
        missing = {
            "model": _("It does not name its model."),
            "benchmark": _("It does not name its benchmark."),
        }
        raise AnswerNeeded(missing[key], field=key, options=[f"{key}=NAME"])
    if len(name) > limits.NAME_LENGTH:
        message = _(
            "The name “{start}…” has more than {limit} characters. Give a shorter one.",
            start=name[:QUOTED_LENGTH],
            limit=limits.NAME_LENGTH,
        )
        raise AnswerNeeded(message, field=key, options=[f"{key}=NAME"])
    # An option may have been meant for other files. The other ways of naming are deliberate.
    if statement and statement.via is Via.OPTION and in_file not in (None, name) and key not in reading.guessed:
        notices.append(SET_CONTRADICTS_FILE(key=key, in_file=str(in_file)[: limits.NAME_LENGTH], stated=name))
    return name


def _headline_first(reading: RunReading, stated: Statement | None, notices: list[Notice]) -> list[MetricReading]:
    if stated is None:
        return reading.metrics
    if reading.metric(str(stated.value)) is None:
        notices.append(SET_IGNORED(key="metric", stated=stated.value, in_file=[each.name for each in reading.metrics]))
    return sorted(reading.metrics, key=lambda metric: metric.name != stated.value)


def _labels(in_file: Mapping[str, str], said: Statements, topic: Topic) -> dict[str, str]:
    stated = {key: _text(said.on(key, topic=topic), None) for key in said.keys(topic)}
    return {key: value for key, value in {**in_file, **stated}.items() if value}


def _tags(reading: RunReading, said: Statements) -> dict[str, str]:
    tags = _labels(reading.tags, said, Topic.TAG)
    if len(tags) > MOST_TAGS:
        raise InputError(_("A run can have at most {limit} tags.", limit=MOST_TAGS), field="tags")
    return dict(sorted(tags.items()))
