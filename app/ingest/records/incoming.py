"""A run that has been read, and is not saved yet."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ...domain.errors import AnswerNeeded
from ...domain.items import scaled
from ...domain.language import _
from ...domain.metrics import Metric
from ...domain.runs import Run, RunData, RunIdentity
from ...domain.statements import RunRecord, Statement, Topic, Via
from .effective_run import effective_run
from .identity import RUN_ID_LENGTH, identify
from .points import Point, uploaded_point
from .readings import ReadItems


@dataclass(frozen=True, eq=False)
class Incoming:
    record: RunRecord
    run: Run
    items: ReadItems | None
    identity: RunIdentity
    # Its place in the import: `KEY@#3=VALUE` speaks of that run alone.
    number: int | None

    @classmethod
    def of(cls, record: RunRecord, items: ReadItems | None, number: int | None = None) -> Self:
        """A record with no id gets one. Only the first arrival of a run decides it: afterwards it is just a name."""
        run = effective_run(record)
        identity = identify(record, run_data(run, items))
        run_id = record.id or identity.whole[:RUN_ID_LENGTH]
        return cls(record.changed(id=run_id), run.model_copy(update={"id": run_id}), items, identity, number)

    @cached_property
    def data(self) -> RunData:
        return run_data(self.run, self.items)

    @cached_property
    def point(self) -> Point:
        return uploaded_point(self.record)

    @property
    def report(self) -> Hashable:
        """Equal for a harness's run with and without its samples files. None for any other run."""
        run = self.run
        figures = frozenset((metric.name, metric.reported.value) for metric in run.metrics if metric.reported)
        return (run.harness_run_id, run.model, run.benchmark, figures) if run.harness_run_id and figures else None

    def grades_for(self, run: Run) -> Iterator[tuple[Metric, dict[str, dict[str, float]]]]:
        """Its table's human grades by rater and item id, under the names and scales that this run has."""
        for metric in run.metrics:
            if self.items and (by_rater := self.items.grades.get(metric.stored_as or metric.name)):
                power = metric.power_of_ten
                yield (
                    metric,
                    {rater: {key: scaled(each, power) for key, each in its.items()} for rater, its in by_rater.items()},
                )

    def stated_name(self, key: str) -> str | None:
        """The model or the benchmark that an option or a folder gives, before any remembered rename."""
        said = self.name_statement(key)
        return str(said.value) if said else None

    def name_statement(self, key: str) -> Statement | None:
        given = (each for each in reversed(self.record.statements) if each.via in (Via.OPTION, Via.FOLDER))
        return next((each for each in given if (each.topic, each.key) == (Topic.FIELD, key)), None)


def run_data(run: Run, items: ReadItems | None) -> RunData:
    return RunData(run, items.items, items.scores, items.texts).as_stated() if items else RunData(run)


def check_cluster(label: str | None, labels: Collection[str]) -> None:
    if label and label not in labels:
        message = _(
            "Its items have no label “{name}” to cluster by. Their labels are: {labels}.",
            name=label,
            labels=", ".join(labels) or "–",
        )
        raise AnswerNeeded(message, field="cluster")
