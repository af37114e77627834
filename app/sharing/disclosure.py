"""Reduce a page's inputs to what it shows and what its numbers rest on. A share is computed from those alone."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from ..analysis.choosing import oldest_first
from ..analysis.comparability import Group
from ..analysis.measurements import Measurement
from ..analysis.queries import AnalysisQuery
from ..analysis.unclassified import differing_settings
from ..domain.items import SUBJECT, ItemSet, fingerprint_parts, with_answer
from ..domain.metrics import Aggregate, Metric
from ..domain.runs import Run, SameAs
from ..domain.waivers import Waiver
from ..views.inputs import HIDDEN, Inputs
from ..views.leaderboard.query import GroupQuery
from ..views.view import View
from .notices import discreet_notices, with_discreet_notices
from .trees import as_json, leaves_of

# Anonymous runs keep the order of their dates, and nothing else of them.
LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)

T = TypeVar("T", bound=Hashable)


def disclosed(inputs: Inputs[Any], query: AnalysisQuery, view: View) -> tuple[Inputs[Any], AnalysisQuery]:
    """`view` is the live page, which tells what is shown."""
    disclosure = _Disclosure(inputs, view)
    context = inputs.context.naming_only(disclosure.named)
    context = with_discreet_notices(context, disclosure.shown_runs, disclosure.item_ids)
    if isinstance(query, GroupQuery) and query.group and query.group not in disclosure.named:
        # Any run of a group can name it, even one that a slice leaves out.
        query = query.model_copy(update={"group": view.run_ids[0]})
    return Inputs([disclosure.group(each) for each in inputs.groups], context), query


class _Masks:
    """Equal values get equal masks, so that groups and clusters stay as they were."""

    def __init__(self, prefix: str = HIDDEN) -> None:
        self._prefix, self._masks = prefix, dict[Hashable, str]()

    def of(self, value: Hashable) -> str:
        return self._masks.setdefault(value, f"{self._prefix} {len(self._masks) + 1}")


class _Disclosure:
    def __init__(self, inputs: Inputs[Any], view: View) -> None:
        self._measurements = list(inputs.measurements)
        runs = {each.run.id: each.run for each in self._measurements}
        self.named = set(view.named_run_ids)
        self.shown_runs = [run for run in runs.values() if run.id in self.named]
        self._view, self._with_classes = view, set(view.runs_with_classes)
        self._on_page = leaves_of({key: value for key, value in as_json(view).items() if key not in inputs.live})
        self._masks, self._models = _Masks(), _Masks("anonymous")
        self._settings = set(differing_settings(list(runs.values())).open)
        self._answers: dict[str, _Masks] = {}
        self._labels = self._needed_labels()
        self._item_sets = {
            items: self._items(items) for items in dict.fromkeys(each.items for each in self._measurements) if items
        }
        self.item_ids = {item_id for items in self._item_sets for item_id in items.ids}
        self._sources = {run.source: self._kept(run).source for run in self.shown_runs if not run.same_as}
        self._waivers: dict[str, list[Waiver]] = {}

        metrics: dict[str, dict[str, Metric]] = {run_id: {} for run_id in runs}
        for each in self._measurements:
            # A group may have taken the range away. The evidence says so of the group.
            if each.metric.bounds or each.metric.name not in metrics[each.run.id]:
                metrics[each.run.id][each.metric.name] = each.metric
        places = {run.id: place for place, run in enumerate(oldest_first(runs.values()))}
        self._runs = {run.id: self._run(run, list(metrics[run.id].values()), places[run.id]) for run in runs.values()}
        for each in self._measurements:
            if each.items:
                self._runs[each.run.id] = self._runs[each.run.id].model_copy(
                    update={"item_set": self._item_sets[each.items].digest}
                )

    def group(self, group: Group) -> Group:
        benchmark = group.members[0].run.benchmark
        if benchmark not in self._waivers:
            self._waivers[benchmark] = self._needed_waivers(benchmark, group.offered_waivers)
        return Group(list(map(self._measurement, group.members)), self._waivers[benchmark], group.least_expected)

    def _measurement(self, measurement: Measurement) -> Measurement:
        run = self._runs[measurement.run.id]
        metric = run.metric(measurement.metric.name)
        assert metric is not None
        items = measurement.items and self._item_sets[measurement.items]
        return replace(measurement, run=run, metric=metric, items=items).with_bounds(measurement.metric.bounds)

    def _shown(self, value: T) -> T | str:
        return value if value in self._on_page else self._masks.of(value)

    def _fingerprint(self, item_id: str, fingerprint: str) -> str:
        """A hash of “B” hides nothing, and the answer key is not on the page."""
        question, kind, answer = fingerprint_parts(fingerprint)
        return with_answer(question, kind, answer and self._answers.setdefault(item_id, _Masks("")).of(answer).strip())

    def _needed_labels(self) -> set[str]:
        clusters = {each.run.cluster for each in self._measurements if each.run.cluster}
        weights = {SUBJECT} if any(each.by_subject for each in self._measurements) else set()
        return {*self._view.labels_used, *clusters, *weights}

    def _label_value(self, label: str, value: str) -> str:
        is_shown = not value or (label in self._view.labels_used and value in self._on_page)
        return value if is_shown else self._masks.of((label, value))

    def _items(self, items: ItemSet) -> ItemSet:
        labels = {}
        for label in sorted(self._labels & items.labels.keys()):
            values = {value: self._label_value(label, value) for value in dict.fromkeys(items.labels[label])}
            labels[label] = [values[value] for value in items.labels[label]]
        fingerprints = items.fingerprints and list(map(self._fingerprint, items.ids, items.fingerprints))
        return ItemSet(items.ids, labels, fingerprints, items.fingerprint_kind)

    def _kept(self, run: Run) -> Run:
        """Field by field, so that one which is added later stays out until it is named here."""
        fields = {"id", "model", "benchmark", "conditions", "stated", "cluster", "reported_by", "import_id", "files"}
        fields |= {
            "started_at",
            "created_at",
            "step",
            "archived",
            *(("cost", "tokens") if self._view.shows_costs else ()),
        }
        return Run(
            **{name: getattr(run, name) for name in fields},
            metrics=[],
            harness_run_id=run.harness_run_id and HIDDEN,
            unclassified=run.unclassified
            and {
                name: self._masks.of((name, each)) for name, each in run.unclassified.items() if name in self._settings
            },
            pipeline=run.pipeline and self._shown(run.pipeline),
            series=run.series and self._shown(run.series),
            # A seed may be what tells two runs of one model apart.
            recorded={key: value for key, value in run.recorded.items() if f"{key}={value}" in self._on_page},
        )

    def _run(self, run: Run, metrics: Sequence[Metric], place: int) -> Run:
        is_named = run.id in self.named
        source = self._sources.get(run.source) or self._masks.of(("source", run.source))
        other = run.same_as.run_id if run.same_as and run.same_as.run_id in self.named else HIDDEN
        changed: dict[str, object] = {"metrics": [self._metric(metric, run.id) for metric in metrics]}
        if is_named:
            changed["same_as"] = run.same_as and SameAs(run_id=other, source=source)
            changed["notices"] = discreet_notices(run.notices, self.shown_runs, self.item_ids)
        else:
            changed |= {
                "id": self._masks.of(run.id).replace(" ", "-"),
                "model": self._models.of(run.model),
                "files": [],
            }
            changed |= {
                "started_at": None,
                "series": None,
                "step": None,
                "created_at": LONG_AGO + timedelta(days=place),
                "recorded": {},
                "stated": [],
            }
            changed |= {"same_as": SameAs(run_id=HIDDEN, source=source), "import_id": HIDDEN}
            changed["reported_by"] = (
                run.reported_by if any(each.reported_by == run.reported_by for each in self.shown_runs) else None
            )
        return self._kept(run).model_copy(update=changed)

    def _metric(self, metric: Metric, run_id: str) -> Metric:
        is_named, classes = run_id in self.named, metric.classes if run_id in self._with_classes else {}
        return Metric(
            **{
                name: getattr(metric, name)
                for name in ("name", "kind", "bounds", "guessed_bounds", "higher_is_better", "conditions", "attempted")
            },
            pass_at_k=metric.pass_at_k,
            classes={self._shown(name): recall for name, recall in classes.items()},
            reported=self._reported(metric.reported) if metric.reported and not metric.per_item else None,
            notices=discreet_notices(metric.notices, self.shown_runs, self.item_ids) if is_named else [],
        )

    def _reported(self, reported: Aggregate) -> Aggregate:
        subjects = {self._label_value(SUBJECT, name): subject for name, subject in reported.subjects.items()}
        return reported.model_copy(update={"subjects": subjects})

    def _needed_waivers(self, benchmark: str, offered: Sequence[Waiver]) -> list[Waiver]:
        """One that the page does not show can still decide how two of its groups differ."""
        conditions = [each.conditions for each in self._measurements if each.run.benchmark == benchmark]
        needed = []
        for waiver in offered:
            held = {each.get(waiver.key) for each in conditions}
            if waiver.values is None or waiver.id in self._on_page:
                needed.append(waiver)
            elif len(held) > 1 or waiver.key in self._settings:
                values = [value if value in held else self._shown(value) for value in waiver.values]
                needed.append(Waiver(key=waiver.key, reason=HIDDEN, values=values, id=HIDDEN))
        return needed
