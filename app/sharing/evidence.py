"""The evidence file: a shared view beside its inputs. docs/sharing.md gives its layout, which must stay readable."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import to_json

from ..analysis.comparability import Group
from ..analysis.measurements import Measurement, measure_unstored
from ..analysis.queries import AnalysisQuery
from ..domain import limits
from ..domain.errors import InputError
from ..domain.items import ItemScores, ItemSet
from ..domain.language import _
from ..domain.runs import Run, RunData
from ..domain.shares import FORMAT_VERSION
from ..domain.waivers import Waiver
from ..views.inputs import Inputs
from ..views.kinds import ViewKind

# One item's score, null if it errored. A list holds one for each attempt, and none if it was not attempted.
Attempts = float | None | list[float | None]


class ItemSetEntry(BaseModel):
    ids: list[str]
    labels: dict[str, list[str]]
    fingerprints: list[str] | None
    fingerprint_kind: str | None

    @model_validator(mode="after")
    def _one_value_for_each_item(self) -> Self:
        if any(len(values) != len(self.ids) for values in (*self.labels.values(), self.fingerprints or self.ids)):
            raise ValueError("labels and fingerprints need one value for each id")
        return self


class StandIn(BaseModel):
    """In format 1, a run that the page depended on but did not show: its size, and which runs it is like."""

    stand_in: Run

    def data(self) -> RunData:
        """With the lowest score on as many nameless items as the run attempted."""
        run = self.stand_in
        size = max(metric.attempted for metric in run.metrics)
        if not size:
            return RunData(run)
        items = ItemSet([f"hidden-{number:07d}" for number in range(size)])
        scores = {
            metric.name: ItemScores(
                np.full(metric.attempted, metric.bounds[0] if metric.bounds else 0.0),
                (np.arange(size) < metric.attempted).astype(np.int64),
            )
            for metric in run.metrics
            if metric.per_item
        }
        return RunData(run.model_copy(update={"item_set": items.digest}), items, scores)


class RunEntry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    run: Run
    # By metric, in the order of the ids of the run's item set.
    scores: dict[str, list[Annotated[Attempts, Field(union_mode="left_to_right")]]]
    scores_sha256: dict[str, str]
    # By metric, where its score is corrected: the mean human grade of each item in the random sample, by its id.
    grades: dict[str, dict[str, float]] = {}

    def data(self, item_sets: dict[str, ItemSet]) -> RunData:
        items = item_sets.get(self.run.item_set or "")
        for metric in self.run.metrics:
            if metric.per_item and (items is None or len(self.scores.get(metric.name, ())) != len(items)):
                raise InputError(
                    _(
                        "Run {id} does not have one “{metric}” score for each of its items.",
                        id=self.run.id,
                        metric=metric.name,
                    )
                )
        return RunData(self.run, items, {name: _read(written) for name, written in self.scores.items()})


class GroupEntry(BaseModel):
    """Runs that share a ranking, or one that stands alone."""

    metric: str
    runs: list[str] = Field(min_length=1)
    # A run is partial by this many items, if no member has more.
    expected_items: int = 0
    # Whether its scores count as having no range, because another run of the group has none.
    unbounded: bool = False


class Evidence(BaseModel):
    """What every format has."""

    evalmargin_evidence: Literal[1, 2]
    share: dict[str, Any]
    query: dict[str, Any]
    view: dict[str, Any]
    waivers: dict[str, list[Waiver]]
    item_sets: dict[str, ItemSetEntry]
    runs: list[RunEntry | StandIn] = Field(max_length=limits.PAGE_RUNS)
    # Since format 2.
    groups: list[GroupEntry] = []
    context: dict[str, Any] = {}

    @cached_property
    def held(self) -> list[RunData]:
        """One for each entry of `runs`."""
        item_sets = {digest: ItemSet(**dict(entry)) for digest, entry in self.item_sets.items()}
        return [each.data() if isinstance(each, StandIn) else each.data(item_sets) for each in self.runs]

    def inputs(self, kind: ViewKind, query: AnalysisQuery) -> Inputs[Any]:
        by_id = {data.run.id: data for data in self.held}
        grades = {each.run.id: each.grades for each in self.runs if isinstance(each, RunEntry)}

        def member(run_id: str, entry: GroupEntry) -> Measurement:
            metric = by_id[run_id].run.metric(entry.metric)
            assert metric is not None
            measurement = measure_unstored(by_id[run_id], metric, query.errors_fail)
            if (its := grades[run_id].get(entry.metric)) is not None and measurement.items:
                placed = [its.get(item_id, np.nan) for item_id in measurement.items.ids]
                return replace(measurement, grades=np.array(placed))
            return measurement.with_bounds(None) if entry.unbounded else measurement

        groups = []
        for entry in self.groups:
            members = [member(run_id, entry) for run_id in entry.runs]
            groups.append(
                Group(members, query.waivers + self.waivers.get(members[0].run.benchmark, []), entry.expected_items)
            )
        return Inputs(groups, kind.context.model_validate(self.context))


def write_evidence(share: dict[str, Any], query: dict[str, Any], view: dict[str, Any], inputs: Inputs[Any]) -> bytes:
    """Indented, except that the context and each item set, run and group have one line. Runs are written in turn."""
    saved = {each.members[0].run.benchmark: [its for its in each.offered_waivers if its.id] for each in inputs.groups}
    head = {
        "evalmargin_evidence": FORMAT_VERSION,
        "share": share,
        "query": query,
        "view": view,
        "waivers": saved,
    }
    item_sets = {each.items.digest: each.items for each in inputs.measurements if each.items}
    item_lines = (
        to_json(digest) + b": " + to_json(ItemSetEntry.model_validate(items, from_attributes=True))
        for digest, items in item_sets.items()
    )
    return b'%s,\n "context": %s,\n "groups": [\n  %s\n ],\n "item_sets": {\n  %s\n },\n "runs": [\n  %s\n ]\n}\n' % (
        to_json(head, indent=1).removesuffix(b"\n}"),
        inputs.context.model_dump_json(exclude_computed_fields=True).encode(),
        b",\n  ".join(to_json(_group_entry(each)) for each in inputs.groups),
        b",\n  ".join(item_lines),
        b",\n  ".join(_run_lines(inputs)),
    )


def _group_entry(group: Group) -> GroupEntry:
    return GroupEntry(
        metric=group.members[0].metric.name,
        runs=[member.run.id for member in group.members],
        expected_items=group.least_expected,
        unbounded=group.members[0].metric.bounds is None,
    )


def _run_lines(inputs: Inputs[Any]) -> Iterator[bytes]:
    runs = {each.run.id: each.run for each in inputs.measurements}
    scores: dict[str, dict[str, ItemScores]] = {run_id: {} for run_id in runs}
    grades: dict[str, dict[str, dict[str, float]]] = {}
    for each in inputs.measurements:
        scores[each.run.id] |= {} if each.stored is None else {each.metric.name: each.stored}
        if each.grades is not None and each.items:
            graded = np.flatnonzero(~np.isnan(each.grades)).tolist()
            its = {each.items.ids[place]: float(each.grades[place]) for place in graded}
            grades.setdefault(each.run.id, {})[each.metric.name] = its
    for run_id, run in runs.items():
        entry = {
            "run": run.model_dump(mode="json", exclude_computed_fields=True),
            "scores": {name: _written(its) for name, its in scores[run_id].items()},
            "scores_sha256": {name: its.checksum for name, its in scores[run_id].items()},
        }
        yield to_json(entry | ({"grades": grades[run_id]} if run_id in grades else {}), inf_nan_mode="null")


def _written(scores: ItemScores) -> list[Any]:
    values: list[float] = scores.values.tolist()
    if (scores.attempts == 1).all():
        return values
    spans = zip(np.cumsum(scores.attempts).tolist(), scores.attempts.tolist(), strict=True)
    return [values[end - 1] if count == 1 else values[end - count : end] for end, count in spans]


def _read(written: list[Attempts]) -> ItemScores:
    attempts = [len(each) if isinstance(each, list) else 1 for each in written]
    values = [score for each in written for score in (each if isinstance(each, list) else (each,))]
    # NumPy reads None as NaN.
    return ItemScores(np.array(values, dtype=np.float64), np.array(attempts, dtype=np.int64))
