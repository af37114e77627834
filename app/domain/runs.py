"""One model measured on one benchmark under one set of conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel, ConfigDict

from .conditions import NOT_APPLICABLE, Conditions, ConditionValue
from .items import ItemScores, ItemSet
from .metrics import Metric
from .notices import Notice
from .texts import TextChunk


class SourceFile(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    size: int
    sha256: str


class Statement(BaseModel):
    """A condition that a person set after the import, for the whole run or for one metric."""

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
    # The benchmark as the file named it: later per-item files carry that name, even after a renaming.
    imported_benchmark: str | None = None
    conditions: Conditions = {}
    # The condition keys that a person stated; the others were read from the file.
    stated: list[str] = []
    # Shown but never blocking: backend, seeds, batch size, hardware.
    recorded: dict[str, str] = {}
    # The first is the headline.
    metrics: list[Metric]
    # The digest of its `ItemSet`, where any metric has per-item scores.
    item_set: str | None = None
    # The item label that a file or a person declared to be the sampled unit.
    cluster: str | None = None
    has_texts: bool = False
    # Totals over the whole run, in US dollars and tokens.
    cost: float | None = None
    tokens: int | None = None
    reported_by: str | None = None
    import_id: str
    files: list[SourceFile] = []
    harness_run_id: str | None = None
    started_at: datetime | None = None
    notices: list[Notice] = []
    created_at: datetime
    created_by: str | None = None
    archived: bool = False
    statements: list[Statement] = []
    # By metric.
    spreads: dict[str, StatedSpread] = {}
    same_as: SameAs | None = None
    # The imported runs whose attempts are this run's repeats.
    pooled_from: list[str] = []

    @property
    def headline(self) -> Metric:
        return self.metrics[0]

    @property
    def source(self) -> str:
        if self.same_as:
            return self.same_as.source
        return f"by {self.reported_by.casefold()}" if self.reported_by else f"import {self.import_id}"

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

    def statement(self, key: str, metric: Metric) -> Statement | None:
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


class Edit(BaseModel):
    """One correction to a run. Scores are never edited."""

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
    # Names, conditions and every score: importing it again stores nothing new.
    whole: str
    # The harness's id and reported figures, without per-item scores: the same with and without samples files.
    report: str | None
    # Files and scores, without names: the same file under another name.
    content: str
