"""What a run's files said. Only uploading them again changes it."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from .conditions import Conditions
from .metrics import Aggregate, Bounds, MetricKind
from .notices import Notice
from .runs import SourceFile
from .series import Step
from .tags import Tags


class MetricReading(BaseModel):
    """None wherever the files say nothing."""

    model_config = ConfigDict(frozen=True)

    name: str
    kind: MetricKind | None = None
    bounds: Bounds | None = None
    higher_is_better: bool | None = None
    # Whether the benchmark's name is all that heads the scores, as in a wide table.
    headed_by_benchmark: bool = False
    # 100 where the numbers were taken for percentages, and so divided. None for counts, and a harness's own numbers.
    scale: int | None = None
    conditions: Conditions = Field(default_factory=dict)
    reported: Aggregate | None = None
    classes: dict[str, Aggregate] = Field(default_factory=dict)
    # What `reported.plus_minus` stands for.
    plus_minus: str | None = None
    # The rest sums up the scores, so that a statement can be checked without loading them.
    attempted: int = 0
    lowest: float
    highest: float
    # Whether every item scored 0 or `highest`.
    all_or_nothing: bool = False
    checksum: str | None = None
    notices: list[Notice] = Field(default_factory=list)

    @property
    def per_item(self) -> bool:
        return self.attempted > 0

    @property
    def result(self) -> str | float:
        """Equal for equal scores."""
        return self.checksum or self.lowest


class RunReading(BaseModel):
    model_config = ConfigDict(frozen=True)

    # The format, and the release that read it. Release 1.0 kept neither, and did not tell options from files.
    importer: str | None = None
    version: str | None = None

    model: str | None = None
    benchmark: str | None = None
    # Which of those two come from the name of a file or sheet, and not from its content.
    guessed: list[str] = Field(default_factory=list)
    reported_by: str | None = None
    conditions: Conditions = Field(default_factory=dict)
    recorded: dict[str, str] = Field(default_factory=dict)
    unclassified: dict[str, str] | None = None
    tags: Tags = Field(default_factory=dict)
    # From a table's columns. `started_at` is a harness's own time.
    series: str | None = None
    step: Step | None = None
    date: datetime | None = None
    # The first is the headline.
    metrics: list[MetricReading]
    item_set: str | None = None
    cluster: str | None = None
    has_texts: bool = False
    cost: float | None = None
    tokens: int | None = None
    # The mean seconds of one attempt.
    latency: float | None = None

    files: list[SourceFile] = Field(default_factory=list)
    # The one sheet of a workbook that was asked for.
    sheet: str | None = None
    harness_run_id: str | None = None
    started_at: datetime | None = None
    notices: list[Notice] = Field(default_factory=list)

    def metric(self, name: str) -> MetricReading | None:
        return next((metric for metric in self.metrics if metric.name == name), None)

    @property
    def hashes(self) -> frozenset[str]:
        return frozenset(file.sha256 for file in self.files)

    @property
    def results(self) -> frozenset[tuple[str, str | float]]:
        return frozenset((metric.name, metric.result) for metric in self.metrics)

    @property
    def all_conditions(self) -> dict[tuple[str | None, str], object]:
        """By metric and key. The run's own are under None."""
        holders = [(None, self.conditions), *((metric.name, metric.conditions) for metric in self.metrics)]
        return {(name, key): value for name, conditions in holders for key, value in conditions.items()}
