"""Release 1.0 stored only the effective run. This finds the reading and the statements in one, and in its history.

A pooled run has no files of its own to read, and gets its record in the same way.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

from ...domain.conditions import Conditions, ConditionValue, kind_of, normalise_value
from ...domain.items import ItemScores
from ...domain.metrics import UNIT, Aggregate, CountBasis, Metric, MetricKind
from ...domain.notices import Notice
from ...domain.notices.correcting import CONDITION_CLEARED, SAME_WAY_STATED
from ...domain.notices.importing import RANGE_UNKNOWN, SAME_SCORES, SET_CONTRADICTS_FILE
from ...domain.notices.tables import PLUS_MINUS_UNSTATED, READ_AS_PERCENT
from ...domain.options import parse_range
from ...domain.readings import MetricReading, RunReading
from ...domain.runs import Edit, Run
from ...domain.spelled import direction_text, range_text
from ...domain.statements import RunRecord, Statement, Topic, Via
from ...importers.known_metrics import known_metric
from ...importers.parsed import UNNAMED_METRIC, ParsedMetric
from .effective_metric import Z_95
from .options import Delivery
from .readings import metric_reading

_DERIVED = {CONDITION_CLEARED.code, SAME_WAY_STATED.code, RANGE_UNKNOWN.code, SAME_SCORES.code}


def record_of(run: Run, newest_first: Sequence[Edit], scores: Mapping[str, ItemScores]) -> RunRecord:
    return _Separation(run, newest_first).record(scores)


class _Separation:
    def __init__(self, run: Run, newest_first: Sequence[Edit]) -> None:
        self.run, self.imported = run, Delivery(run.created_by, run.import_id, run.created_at)
        self.statements: list[Statement] = []
        # Each metric's name in the reading, by its name now.
        self.read_as = {metric.name: metric.name for metric in run.metrics}
        # By field and by the metric's name now, the newest first.
        self.edits: dict[tuple[str, str | None], list[Edit]] = {}
        then, has_scores = dict(self.read_as), True
        for edit in newest_first:
            name = edit.after if edit.field == "metric" else edit.metric
            now = next((now for now, its in then.items() if its == name), None)
            self.edits.setdefault((edit.field, now), []).append(edit)
            # Scores that came after a renaming are stored under the new name alone.
            has_scores = has_scores and edit.field != "items"
            if edit.field == "metric" and now:
                then[now] = str(edit.before)
                self.read_as[now] = then[now] if has_scores else self.read_as[now]

    def record(self, scores: Mapping[str, ItemScores]) -> RunRecord:
        run = self.run
        fields = {key: self._before_edits(key, getattr(run, key)) for key in ("reported_by", "cluster")}
        fields |= {key: self._name(key) for key in ("model", "benchmark")}
        fields |= run.model_dump(
            include={"recorded", "unclassified", "item_set", "has_texts", "cost", "tokens", "latency", "harness_run_id"}
        )
        metrics = [self._metric(metric, scores.get(metric.name)) for metric in run.metrics]
        self._before_edits("headline", metrics[0].name)
        own = {"conditions": self._conditions(run.conditions, None), "notices": _as_read(run.notices)}
        reading = RunReading.model_validate(
            {**fields, **own, "metrics": metrics, "files": run.files, "started_at": run.started_at}
            | {"series": run.series, "step": run.step}
        )
        self.statements += [self.imported.statement(key, value, Topic.TAG) for key, value in run.tags.items()]
        self.statements += [self.imported.statement("pipeline", run.pipeline)] if run.pipeline else []
        return RunRecord(
            reading=reading,
            statements=sorted(self.statements, key=lambda each: each.via is Via.EDIT),
            notices=[notice for notice in run.notices if notice.code == SAME_SCORES.code],
            upload=run.upload_id,
            **{key: getattr(run, key) for key in ("id", "archived", "same_as", "pooled_from", "import_id")},
            created_at=run.created_at,
            created_by=run.created_by,
        )

    def _edited(self, edit: Edit, key: str, value: ConditionValue | None, metric: str | None, topic: Topic) -> None:
        said = Delivery(edit.by, at=edit.at).statement(key, value, topic, metric and self.read_as[metric], via=Via.EDIT)
        self.statements.append(said)

    def _before_edits(self, key: str, now: ConditionValue | None, metric: str | None = None) -> ConditionValue | None:
        """The value that the import gave. Where a person has changed it, the present one becomes a statement."""
        edits = self.edits.get((key, metric))
        if not edits:
            return now
        self._edited(edits[0], key, now, metric, Topic.FIELD)
        return edits[-1].before

    def _name(self, key: str) -> ConditionValue | None:
        imported = self._before_edits(key, getattr(self.run, key))
        in_file = _overruled(self.run.notices, key) or (self.run.imported_benchmark if key == "benchmark" else None)
        if in_file in (None, imported):
            return imported
        self.statements.append(self.imported.statement(key, imported))
        return in_file

    def _conditions(self, effective: Conditions, metric: Metric | None) -> Conditions:
        """Those of the run, or of one metric, as they were read."""
        name, read = metric.name if metric else None, dict(effective)
        edited = {each.key: each.in_file for each in self.run.statements if each.metric == name}
        by_option = [key for key in self.run.stated if key in read and kind_of(key).of_metric == (metric is not None)]
        for key in dict.fromkeys([*edited, *by_option]):
            in_file = edited[key] if key in edited else normalise_value(key, _overruled(self.run.notices, key))
            if key in edited and (edits := self.edits.get((key, name))):
                self._edited(edits[0], key, effective.get(key), name, Topic.CONDITION)
            else:
                scope, overrules = name and self.read_as[name], in_file is not None
                self.statements.append(self.imported.statement(key, read.get(key), Topic.CONDITION, scope, overrules))
            read.pop(key, None)
            read |= {} if in_file is None else {key: in_file}
        return read

    def _metric(self, metric: Metric, scores: ItemScores | None) -> MetricReading:
        name = metric.name
        if self.read_as[name] != name:
            self._edited(self.edits["metric", name][0], "metric_name", name, name, Topic.FIELD)
        bounds = self._before_edits("range", range_text(metric.bounds), name)
        parsed = ParsedMetric(
            self.read_as[name],
            scores,
            self._reported(metric),
            MetricKind(str(self._before_edits("kind", metric.kind.value, name))),
            parse_range(str(bounds)) if bounds else None,
            self._before_edits("direction", direction_text(metric.higher_is_better), name) == "higher",
            dict(self._conditions(metric.conditions, metric)),
            _as_read(metric.notices),
            classes=metric.classes,
        )
        # It was not kept which numbers were percentages, but for those that were only guessed to be.
        parsed.scale = 100 if any(notice.code == READ_AS_PERCENT.code for notice in metric.notices) else None
        read = metric_reading(parsed, None)
        assert read is not None
        # The importer's ± notice is derived again, so a ± that a person called unknown must say so itself.
        has_notice = any(notice.code == PLUS_MINUS_UNSTATED.code for notice in metric.notices)
        return read[0].model_copy(update={"plus_minus": None if has_notice else "unknown"})

    def _reported(self, metric: Metric) -> Aggregate | None:
        reported, name = metric.reported, metric.name
        if reported is None:
            return None
        changed: dict[str, object] = {"n": self._before_edits("n", reported.n, name)}
        if edits := self.edits.get(("n_basis", name)) or self.edits.get(("n", name)):
            self._edited(edits[0], "n_basis", reported.n_basis.value, name, Topic.FIELD)
            changed["n_basis"] = CountBasis(str(edits[-1].before)) if edits[-1].field == "n_basis" else reported.n_basis
        if spread := self.run.spreads.get(name):
            self._before_edits("plus_minus", spread.meaning, name)
            changed |= {"stderr": None, "plus_minus": spread.value}
        return reported.model_copy(update=changed)


def _overruled(notices: Sequence[Notice], key: str) -> ConditionValue | None:
    """Where an import overruled the file, only its notice remembers, and of a long value only the start."""
    found = (each.params for each in notices if each.code == SET_CONTRADICTS_FILE.code and each.params["key"] == key)
    return next((value for params in found if isinstance(value := params["in_file"], bool | int | float | str)), None)


def _as_read(notices: Sequence[Notice]) -> list[Notice]:
    """Without those that are derived from statements. A metric's first name is kept only in its notice."""
    return [
        notice
        for notice in notices
        if notice.code not in _DERIVED
        and (notice.code != SET_CONTRADICTS_FILE.code or notice.params["key"] == "metric")
    ]


def hidden_statements(record: RunRecord, new: RunReading) -> list[Statement]:
    """What the old reading holds and the files do not say, and so an option must have said."""
    old, said = record.reading, Delivery(record.created_by, record.import_id, record.created_at).statement
    found = [
        said(key, getattr(old, key))
        for key in ("model", "benchmark", "reported_by", "cluster")
        if getattr(old, key) not in (None, getattr(new, key)) and (getattr(new, key) is None or key in new.guessed)
    ]
    first = old.metrics[0].name
    was_named = new.metrics[0].name == UNNAMED_METRIC or _overruled(old.notices, "metric")
    if len(old.metrics) == len(new.metrics) == 1 and first != new.metrics[0].name:
        found += [said("metric_name", first, metric=new.metrics[0].name)] if was_named else []
        pairs = [(old.metrics[0], new.metrics[0])]
    else:
        # A headline that the old reading did not have is the importer's improvement, and no option's.
        was_chosen = new.metric(first) and old.metric(new.metrics[0].name) and first != new.metrics[0].name
        found += [said("headline", first)] if was_chosen else []
        pairs = [(metric, its) for metric in old.metrics if (its := new.metric(metric.name))]
    for before, now in pairs:
        found += [said(key, value, metric=now.name, overrules=False) for key, value in _unexplained(before, now)]
    return found


def _unexplained(old: MetricReading, new: MetricReading) -> Iterator[tuple[str, ConditionValue | None]]:
    known = known_metric(new.name)
    is_guess = old.per_item and old.bounds == UNIT
    if new.highest and old.scale is None and old.bounds == UNIT and math.isclose(100 * old.highest, new.highest):
        yield "scale", 100
    elif old.bounds and not (new.bounds or (known and known.bounds == old.bounds) or is_guess):
        yield "range", range_text(old.bounds)
    if old.higher_is_better is False and new.higher_is_better is None and not known:
        yield "direction", "lower"
    if old.kind and old.kind is not MetricKind.GRADED and not (new.kind or known or old.per_item):
        yield "kind", old.kind.value
    if old.reported is None or new.reported is None:
        return
    if old.reported.n and not new.reported.n:
        yield from (("n", old.reported.n), ("n_basis", old.reported.n_basis.value))
    if old.reported.stderr and new.reported.plus_minus and not new.plus_minus:
        ratio = new.reported.plus_minus / old.reported.stderr
        yield "plus_minus", "stderr" if math.isclose(ratio, 1) else "ci95" if math.isclose(ratio, Z_95) else "sd"
