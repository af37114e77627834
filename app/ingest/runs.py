"""Settle a parsed run: apply what a person stated, and normalise names and conditions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from secrets import token_hex

from ..domain import limits
from ..domain.conditions import Conditions, ConditionValue, kind_of, normalise
from ..domain.errors import AnswerNeeded, InputError
from ..domain.language import _
from ..domain.metrics import Metric, MetricKind
from ..domain.notices import Notice
from ..domain.notices.importing import METRICS_EMPTY, SAMPLES_MISSING, SET_CONTRADICTS_FILE, SET_IGNORED
from ..domain.options import ImportOptions
from ..domain.runs import Run, RunData
from ..domain.text import clean_name, shortened, storable
from ..importers.parsed import UNNAMED_METRIC, ParsedMetric, ParsedRun
from ..importers.recorded import without_secrets
from .identity import with_id
from .metrics import Answers, settle_metric

QUOTED_LENGTH = 60
RECORDED_LENGTH = 2000


@dataclass(frozen=True)
class Delivery:
    """One import: who made it, and when."""

    by: str | None = None
    id: str = field(default_factory=lambda: token_hex(6))
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


def settle_run(parsed: ParsedRun, number: int, options: ImportOptions, delivery: Delivery) -> RunData:
    """`number` is the run's place in the import, which scopes an answer to it alone."""
    this_run = f"#{number}"
    for file in parsed.files:
        options = options.for_file(file.name)
    options = options.within(parsed.benchmark, this_run)
    insisted = ImportOptions(scoped=options.scoped).within(this_run)
    notices = list(parsed.notices)
    model = _name("model", parsed.model, options, notices)
    benchmark = _name("benchmark", parsed.benchmark, options, notices)

    named = _headline_first(parsed.metrics, options.get("metric"), notices)
    settled = [
        settle_metric(metric, parsed.items, Answers(options.within(metric.name), insisted.within(metric.name)))
        for metric in named
    ]
    if empty := [metric.name[:QUOTED_LENGTH] for metric, each in zip(named, settled, strict=True) if not each]:
        notices.append(METRICS_EMPTY(metrics=empty))
    metrics = [each[0] for each in settled if each]
    scores = {each[0].name: each[1] for each in settled if each and each[1] is not None}
    if not metrics:
        raise InputError(_("{model} has no score on {benchmark}.", model=model, benchmark=benchmark))
    had_samples = any(metric.scores is not None for metric in parsed.metrics)
    if parsed.harness_run_id and not had_samples and metrics[0].kind is not MetricKind.CORPUS:
        notices.append(SAMPLES_MISSING())

    conditions = normalise(parsed.conditions)
    stated = _state_conditions(conditions, metrics, Answers(options, insisted), notices)
    items = parsed.items if scores else None
    reported_by = options.get("reported_by") or parsed.reported_by
    run = Run(
        id="",
        model=model,
        benchmark=benchmark,
        imported_benchmark=clean_name(parsed.benchmark or benchmark),
        conditions=conditions,
        stated=stated,
        recorded={
            clean_name(key): storable(str(value))[:RECORDED_LENGTH]
            for key, value in without_secrets(parsed.recorded).items()
            if value not in (None, "")
        },
        metrics=metrics,
        item_set=items.digest if items else None,
        cluster=_cluster(parsed, options) if items else None,
        has_texts=bool(items and parsed.texts),
        cost=parsed.cost if parsed.cost is not None and 0 <= parsed.cost < float("inf") else None,
        tokens=parsed.tokens,
        reported_by=clean_name(reported_by)[: limits.NAME_LENGTH] if reported_by else None,
        import_id=delivery.id,
        files=[file.source.model_copy(update={"name": clean_name(file.source.name)}) for file in parsed.files],
        harness_run_id=clean_name(parsed.harness_run_id)[: limits.NAME_LENGTH] if parsed.harness_run_id else None,
        started_at=_in_utc(parsed.started_at),
        notices=notices,
        created_at=delivery.at,
        created_by=delivery.by,
    )
    return with_id(RunData(run, items, scores, parsed.texts if items else ()))


def _name(key: str, in_file: str | None, options: ImportOptions, notices: list[Notice]) -> str:
    in_file = clean_name(in_file or "")
    name = options.get(key) or in_file
    if not name:
        missing = {
            "model": _("It does not name its model. State it with model=NAME."),
            "benchmark": _("It does not name its benchmark. State it with benchmark=NAME."),
        }
        raise AnswerNeeded(missing[key], field=key)
    if len(name) > limits.NAME_LENGTH:
        message = _(
            "The name “{start}…” has more than {limit} characters. State a shorter one with {key}=NAME.",
            start=name[:QUOTED_LENGTH],
            limit=limits.NAME_LENGTH,
            key=key,
        )
        raise AnswerNeeded(message, field=key)
    if in_file and name != in_file:
        notices.append(SET_CONTRADICTS_FILE(key=key, in_file=in_file[: limits.NAME_LENGTH], stated=name))
    return name


def _headline_first(metrics: list[ParsedMetric], stated: str | None, notices: list[Notice]) -> Sequence[ParsedMetric]:
    """`metric=` picks the headline among several metrics, and names a lone one."""
    names = [metric.name for metric in metrics]
    if stated is None or not metrics:
        return metrics
    if stated in names:
        return sorted(metrics, key=lambda metric: metric.name != stated)
    if len(metrics) > 1:
        notices.append(SET_IGNORED(key="metric", stated=stated, in_file=names))
        return metrics
    if names != [UNNAMED_METRIC]:
        notices.append(SET_CONTRADICTS_FILE(key="metric", in_file=names[0], stated=stated))
    return [replace(metrics[0], name=stated)]


def _state_conditions(
    conditions: Conditions, metrics: list[Metric], answers: Answers, notices: list[Notice]
) -> list[str]:
    """Fill in what the file leaves unknown, and say which keys that were.

    A value stated for a whole folder never overwrites a recorded one: that would hide the one run with the wrong shots.
    """
    stated = []
    insisted = answers.insisted.conditions
    for key, value in answers.general.conditions.items():
        holders = [metric.conditions for metric in metrics] if kind_of(key).of_metric else [conditions]
        for holder in holders:
            in_file = holder.get(key, conditions.get(key))
            if in_file is None or (in_file != value and key in insisted):
                holder[key] = value
                stated.append(key)
            if in_file is not None and in_file != value:
                kind = SET_CONTRADICTS_FILE if key in insisted else SET_IGNORED
                notices.append(kind(key=key, in_file=quoted(in_file), stated=quoted(value)))
    return sorted(set(stated))


def _cluster(parsed: ParsedRun, options: ImportOptions) -> str | None:
    stated = options.get("cluster")
    labels = parsed.items.labels if parsed.items else {}
    if stated and stated not in labels:
        raise AnswerNeeded(no_such_label(stated, labels), field="cluster")
    return stated or (parsed.cluster if parsed.cluster in labels else None)


def no_such_label(name: str, labels: Iterable[str]) -> str:
    return _(
        "Its items have no label “{name}” to cluster by. Their labels are: {labels}.",
        name=name,
        labels=", ".join(labels) or "–",
    )


def quoted(value: ConditionValue | None) -> ConditionValue | None:
    """Short enough for a notice."""
    return shortened(value, QUOTED_LENGTH) if isinstance(value, str) else value


def _in_utc(moment: datetime | None) -> datetime | None:
    """Harnesses write local times with no zone. Those are kept as they read."""
    if moment is None:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
