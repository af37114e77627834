"""One run with everything that is stored for it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...analysis.measurements import Measurement, measure
from ...domain.items import ItemSet
from ...domain.notices.importing import SAMPLES_MISSING
from ...domain.readings import RunReading
from ...domain.runs import Run
from ...domain.texts import ItemText, TextChunk
from ...importers.exported import RUN_ID, ExportDetails, MetricDetails
from ...ingest.records.loading import records_of
from ...store.database import Database
from ...store.runs import get_runs
from ...store.texts import text_chunks


@dataclass(frozen=True)
class Attempt:
    position: int
    item_id: str
    # Counted from 1.
    repeat: int
    # None where it errored.
    score: float | None
    text: ItemText

    @property
    def response(self) -> str:
        return self.text.responses[self.repeat - 1] if self.repeat <= len(self.text.responses) else ""


@dataclass(frozen=True)
class RunContents:
    run: Run
    measurements: list[Measurement]
    chunks: list[TextChunk]
    details: ExportDetails

    @property
    def reported_by(self) -> str | None:
        """Runs with no protocol compare only within their source, and must not become one source by sharing a file."""
        own = f"pipeline {self.run.pipeline}" if self.run.pipeline else f"import {self.run.import_id}"
        return self.run.reported_by or (None if self.run.protocol_stated else own)

    @property
    def recorded(self) -> dict[str, str]:
        return recorded_with_labels(self.run)

    @property
    def details_text(self) -> str:
        """A notice is written as its code and values, from which its sentences are made again."""
        return json.dumps(self.details.model_dump(exclude_defaults=True, round_trip=True), ensure_ascii=False)

    @cached_property
    def items(self) -> ItemSet:
        return next((each.items for each in self.measurements if each.items is not None), ItemSet([]))

    def attempts(self, measurement: Measurement, with_texts: bool = True) -> Iterator[Attempt]:
        """In the order of the stored texts, so that one chunk is unpacked at a time."""
        if measurement.stored is None:
            return
        for position, text in self._texts(self.chunks if with_texts else []):
            for repeat, score in enumerate(measurement.stored.row(position), start=1):
                yield Attempt(position, self.items.ids[position], repeat, score, text)

    def _texts(self, chunks: Sequence[TextChunk]) -> Iterator[tuple[int, ItemText]]:
        left = dict(self.items.positions)
        for chunk in chunks:
            yield from ((left.pop(item_id), text) for item_id, text in chunk.unpack().items() if item_id in left)
        yield from ((position, ItemText()) for position in left.values())


def recorded_with_labels(run: Run) -> dict[str, str]:
    """A file cannot vouch for a pipeline, so that travels as a remark, as the note does."""
    # An export has a `run_id` of its own.
    recorded = {f"source_{key}" if key == RUN_ID else key: text for key, text in run.recorded.items()}
    return recorded | {key: text for key, text in (("note", run.note), ("pipeline", run.pipeline)) if text}


def contents_of(database: Database, runs: Sequence[Run]) -> Iterator[RunContents]:
    """No transaction stays open while a slow download waits, so each run is as it stands when its turn comes."""
    # A digest could be guessed from, so a value is marked by the first run that has it.
    first_with: dict[tuple[str, str], str] = {}
    for listed in runs:
        with database.read() as tx:
            if (run := get_runs(tx, [listed.id]).get(listed.id)) is None:
                continue
            measurements = [measure(tx, [run], metric.name)[0] for metric in run.metrics]
            chunks = list(text_chunks(tx, run.id)) if run.has_texts else []
            [record] = records_of(tx, [run])
        marks = run.unclassified and {each[0]: first_with.setdefault(each, run.id) for each in run.unclassified.items()}
        yield RunContents(run, measurements, chunks, _details(run, record.reading, measurements, marks))


def _details(
    run: Run, reading: RunReading, measurements: Sequence[Measurement], marks: dict[str, str] | None
) -> ExportDetails:
    """Of the notices, those on the run's files. The others are derived again wherever it is imported."""
    on_files = [*reading.notices, *(notice for metric in reading.metrics for notice in metric.notices)]
    on_files = [notice for notice in on_files if notice.code != SAMPLES_MISSING.code]
    metrics = {
        each.metric.name: MetricDetails(
            reported=each.reported, notices=[notice for notice in each.metric.notices if notice in on_files]
        )
        for each in measurements
    }
    return ExportDetails(
        metrics=metrics,
        harness_run_id=run.harness_run_id,
        unclassified=marks,
        series=run.series,
        step=run.step,
        cluster=run.cluster,
        latency=run.latency,
        cost=run.cost,
        tokens=run.tokens,
        knows_repeats="repeats" in run.conditions,
        notices=[notice for notice in run.notices if notice in on_files],
    )
