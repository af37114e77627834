"""One model measured on one benchmark under one set of conditions, as its reading and its statements make it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from .conditions import NOT_APPLICABLE, Conditions, ConditionValue
from .items import ItemScores, ItemSet
from .metrics import Metric
from .notices import Notice
from .series import Step
from .tags import Tags
from .texts import TextChunk


class SourceFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    size: int
    sha256: str


class StatedCondition(BaseModel):
    """A condition whose value is a person's word, for the whole run or for one metric."""

    model_config = ConfigDict(frozen=True)

    key: str
    metric: str | None = None
    # What the file gave, if anything, so that the difference stays in view.
    in_file: ConditionValue | None = None


class StatedSpread(BaseModel):
    """A reported "±" and what a person said it is: stderr, sd or ci95."""

    model_config = ConfigDict(frozen=True)

    value: float
    meaning: str


class SameAs(BaseModel):
    """A person's word that a run was measured like another, where no stated protocol can show it."""

    model_config = ConfigDict(frozen=True)

    run_id: str
    source: str


class Run(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    model: str
    benchmark: str
    # The benchmark as the file named it.
    imported_benchmark: str | None = None
    conditions: Conditions = Field(default_factory=dict)
    # The condition keys that a person stated; the others were read from the file.
    stated: list[str] = Field(default_factory=list)
    # Shown but never blocking: backend, seeds, batch size, hardware.
    recorded: dict[str, str] = Field(default_factory=dict)
    # The harness's settings that are neither conditions nor known to be harmless. A value may be a secret, so each
    # has only a digest, which must reach no page, export or share. None where no settings were sorted.
    unclassified: dict[str, str] | None = None
    # The first is the headline.
    metrics: list[Metric]
    # The digest of its `ItemSet`, where any metric has per-item scores.
    item_set: str | None = None
    # Per-item scores change only when the files are read again, and then so do these.
    scores_digest: str | None = None
    rescored_at: datetime | None = None
    # The item label that a file or a person declared to be the sampled unit.
    cluster: str | None = None
    has_texts: bool = False
    # Totals over the whole run, in US dollars and tokens.
    cost: float | None = None
    tokens: int | None = None
    # The mean seconds of one attempt.
    latency: float | None = None
    reported_by: str | None = None
    import_id: str
    files: list[SourceFile] = Field(default_factory=list)
    harness_run_id: str | None = None
    started_at: datetime | None = None
    notices: list[Notice] = Field(default_factory=list)
    created_at: datetime
    created_by: str | None = None
    archived: bool = False
    statements: list[StatedCondition] = Field(default_factory=list)
    # By metric.
    spreads: dict[str, StatedSpread] = Field(default_factory=dict)
    same_as: SameAs | None = None
    # The imported runs whose attempts are this run's repeats.
    pooled_from: list[str] = Field(default_factory=list)
    # A person's word that the runs with this name came from one unchanged set-up.
    pipeline: str | None = None
    # The training run or nightly build that it is a point of. Without a step, a point goes by `measured_at`.
    series: str | None = None
    step: Step | None = None

    tags: Tags = Field(default_factory=dict)
    note: str = ""
    upload: str | None = None

    @property
    def headline(self) -> Metric:
        return self.metrics[0]

    @property
    def source(self) -> str:
        if self.same_as:
            return self.same_as.source
        if self.pipeline:
            return f"pipeline {self.pipeline}"
        return f"by {self.reported_by.casefold()}" if self.reported_by else f"import {self.import_id}"

    @property
    def upload_id(self) -> str | None:
        """Release 1.0 kept only the import. A pooled run came in no upload."""
        return self.upload or (None if self.pooled_from else self.import_id)

    @property
    def protocol_stated(self) -> bool:
        return any(self.conditions.get(key, NOT_APPLICABLE) != NOT_APPLICABLE for key in ("harness", "prompt_template"))

    @property
    def measured_at(self) -> datetime:
        return self.started_at or self.created_at

    def metric(self, name: str) -> Metric | None:
        return next((metric for metric in self.metrics if metric.name == name), None)

    def conditions_of(self, metric: Metric) -> Conditions:
        return self.conditions | metric.conditions

    def statement(self, key: str, metric: Metric) -> StatedCondition | None:
        return next((each for each in self.statements if each.key == key and each.metric in (None, metric.name)), None)

    def is_stated(self, key: str, metric: Metric) -> bool:
        return key in self.stated or self.statement(key, metric) is not None


@dataclass(frozen=True)
class RunData:
    """A run with its per-item scores, by metric name. Texts travel with it only on the way into the store."""

    run: Run
    items: ItemSet | None = None
    scores: Mapping[str, ItemScores] = field(default_factory=dict)
    texts: Sequence[TextChunk] = ()

    def as_stated(self) -> "RunData":
        """From scores under the reading's names and scales to scores under the run's."""
        per_item = (metric for metric in self.run.metrics if metric.per_item)
        scores = {each.name: self.scores[each.stored_as or each.name].scaled(each.power_of_ten) for each in per_item}
        return RunData(self.run, self.items, scores, self.texts)


class Edit(BaseModel):
    """One line of a run's history."""

    model_config = ConfigDict(frozen=True)

    at: datetime
    by: str | None
    field: str
    before: bool | int | float | str | None
    after: bool | int | float | str | None
    # Where the field belongs to one metric.
    metric: str | None = None


@dataclass(frozen=True)
class RunIdentity:
    # The run as it first arrived, options and all. Its id is the start of this.
    whole: str
    # Names, conditions and scores as read: the same results in other bytes. None for a run that release 1.0 stored.
    results: str | None
    # Files and scores, without names: the same file under another name.
    content: str
