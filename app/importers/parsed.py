"""What an importer hands over: what the files say, with None wherever they say nothing."""

from dataclasses import dataclass, field
from datetime import datetime

from ..domain.items import ItemScores, ItemSet
from ..domain.metrics import UNIT, Aggregate, Bounds, MetricKind
from ..domain.notices import Notice
from ..domain.series import Step
from ..domain.texts import TextChunk
from ..domain.votes import Votes
from .files import InputFile

UNNAMED_METRIC = "score"
# Reports round to four decimals at the coarsest.
ROUNDING = 5.1e-5


def guessed_range(lowest: float, highest: float) -> Bounds | None:
    """A cost can lie in 0 to 1 by chance, but then it hardly ever ends exactly there."""
    return UNIT if lowest >= 0 and highest in (0, 1) else None


@dataclass
class ParsedMetric:
    """Give `scores`, `reported` or both: they are checked against each other later, in one place."""

    name: str
    scores: ItemScores | None = None
    reported: Aggregate | None = None
    kind: MetricKind | None = None
    bounds: Bounds | None = None
    higher_is_better: bool | None = None
    # Scorer, judge and aggregation.
    conditions: dict[str, object] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    # How far `reported` may lie from the mean of `scores`.
    rounding: float = ROUNDING
    # 100 where percentages were written, and are divided already. None where the format leaves no choice.
    scale: int | None = None
    # What `reported.plus_minus` stands for: stderr, sd, ci95 or unknown.
    plus_minus: str | None = None
    # Whether the benchmark's name is all that heads the scores, as in a wide table.
    headed_by_benchmark: bool = False
    # Where one class of targets dominates, each class's recall, the largest class first.
    classes: dict[str, Aggregate] = field(default_factory=dict)
    # People's grades, by rater and item id.
    grades: dict[str, dict[str, float]] = field(default_factory=dict)


@dataclass
class ParsedVotes:
    """One file's votes on one benchmark, under one set of conditions."""

    votes: Votes
    file: InputFile
    # None where the file's content does not name it.
    benchmark: str | None
    conditions: dict[str, object]
    # Whether the first model is the one whose answer the voter saw first.
    ordered: bool = True
    notices: list[Notice] = field(default_factory=list)


@dataclass
class ParsedRun:
    model: str | None
    benchmark: str | None
    # The first is the headline.
    metrics: list[ParsedMetric]
    files: list[InputFile]
    # Normalised later. A missing key or None is unknown.
    conditions: dict[str, object] = field(default_factory=dict)
    recorded: dict[str, object] = field(default_factory=dict)
    # From `unclassified.py`. None for a format that has no settings to sort.
    unclassified: dict[str, str] | None = None
    tags: dict[str, str] = field(default_factory=dict)
    series: str | None = None
    step: Step | None = None
    # A date that a person wrote down, which makes the run a point of a series as `started_at` does not.
    date: datetime | None = None
    # "model" or "benchmark", where that name is an option's or a guess from a path, and not in the file's content.
    unnamed: list[str] = field(default_factory=list)
    # "model" or "benchmark", where its file has several such names, which one stated for the file must not merge.
    own_names: list[str] = field(default_factory=list)
    items: ItemSet | None = None
    cluster: str | None = None
    texts: list[TextChunk] = field(default_factory=list)
    cost: float | None = None
    tokens: int | None = None
    # The mean seconds of one attempt.
    latency: float | None = None
    reported_by: str | None = None
    # The harness's own id or start time: later per-item files find their run by it.
    harness_run_id: str | None = None
    started_at: datetime | None = None
    # Per-item scores that came without their results file. `benchmark` is then the task, which may be one subject of
    # the stored run, and item ids and metric names are as they would be had the files come together.
    samples_only: bool = False
    # The name of the `Format` that read it.
    importer: str = ""
    notices: list[Notice] = field(default_factory=list)
