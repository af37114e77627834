"""One run as a JSON body, from a training loop or a script."""

import json
import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, StringConstraints

from ..domain import limits
from ..domain.conditions import ConditionValue, describe
from ..domain.errors import InputError
from ..domain.language import _
from ..domain.options import COLUMN_PREFIX, CONDITION_PREFIX, NOTE, TAG_PREFIX, ImportOptions
from ..domain.series import LARGEST_STEP
from ..domain.spelled import condition_text
from ..domain.tags import MOST_TAGS, NOTE_LENGTH, tag_key
from ..domain.text import clean_name, shortened
from ..importers.collector import check_item_count, check_repeat_count
from ..importers.reading import Reading
from ..importers.recorded import without_secrets
from ..importers.tables.logged import Row, read_logged
from ..store.database import Database
from .corrections.changes import LARGEST_COUNT, Name
from .corrections.conditions import checked_conditions
from .importing import Import
from .saving.writing import Saved

_Attempt = float | bool | None
Scores = dict[str, _Attempt | list[_Attempt]] | list[dict[str, Any]]
Number = Annotated[float, Field(strict=True, ge=-limits.LARGEST_SCORE, le=limits.LARGEST_SCORE)]
Required = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_LENGTH)]

_OPTIONS = ("model", "benchmark", "metric", "series", "step", "date", "pipeline", "reported_by", NOTE)
_ON_THE_SCORE = ("range", "direction", "kind", "scale", "cluster")


class LoggedRun(BaseModel):
    """Give `scores`, or else `score`. The other names are those of an import's `set`."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    model: Required
    benchmark: Required
    # Checked by `rows`: a union's own errors would name every shape that a score is not.
    scores: SkipValidation[Scores | None] = Field(
        None,
        description="By item id, a score or a list of its repeats' scores. Null is an attempt that errored. "
        "Or a list of rows, read as a table's are.",
    )
    score: Number | None = Field(None, description="The whole run's, where there are no per-item scores.")
    n: Annotated[int, Field(strict=True, ge=1, le=LARGEST_COUNT)] | None = None
    stderr: Annotated[Number, Field(ge=0)] | None = None
    metric: Name | None = None
    conditions: dict[str, Any] = {}
    series: Name | None = None
    step: Annotated[Number, Field(ge=0, le=LARGEST_STEP)] | None = None
    date: Name | None = Field(None, description="Such as `2026-01-31`. By default, now.")
    tags: dict[str, Any] = Field({}, max_length=MOST_TAGS)
    note: Annotated[str, Field(max_length=NOTE_LENGTH)] | None = None
    pipeline: Name | None = None
    reported_by: Name | None = None
    range: Name | None = Field(None, description="Such as `1..10`.")
    direction: Literal["higher", "lower"] | None = None
    kind: Literal["proportion", "graded", "corpus"] | None = None
    scale: Literal[1, 100] | None = None
    cluster: Name | None = Field(None, description="The key of a row that names the sampled unit.")
    cost: Annotated[Number, Field(ge=0)] | None = Field(None, description="Of the whole run, in US dollars.")
    tokens: Annotated[int, Field(strict=True, ge=0, lt=2**53)] | None = None
    latency: Annotated[Number, Field(ge=0)] | None = Field(None, description="The mean seconds of one attempt.")

    def _check_one_kind_of_score(self) -> None:
        if (self.scores is None) == (self.score is None):
            raise InputError(_("Give either scores, by item, or one score with its n."), field="scores")
        for name in ("n", "stderr") if self.scores is not None else ():
            if getattr(self, name) is not None:
                raise InputError(_("This goes with score. Per-item scores need none."), field=name)

    @property
    def options(self) -> ImportOptions:
        given = {key: getattr(self, key) for key in (*_OPTIONS, *_ON_THE_SCORE)}
        given |= {TAG_PREFIX + tag_key(key): _scalar(value) for key, value in self.tags.items()}
        given |= {COLUMN_PREFIX + self.cluster: "label"} if self.cluster and self.cluster != "cluster" else {}
        pairs = (f"{key}={condition_text(value)}" for key, value in given.items() if value is not None)
        answers = ImportOptions.parse(pairs).answers
        try:
            conditions = checked_conditions(
                {key: _scalar(its) for key, its in without_secrets(self.conditions).items()}
            )
        except InputError as error:
            raise InputError(str(error), field=f"conditions.{error.field or ''}".rstrip(".")) from error
        stated = {
            CONDITION_PREFIX + key: condition_text(value) for key, value in conditions.items() if value is not None
        }
        return ImportOptions({**answers, **stated})

    def rows(self) -> list[Row]:
        self._check_one_kind_of_score()
        if self.scores is None:
            return [self.model_dump(include={"score", "n", "stderr"}, exclude_none=True) | self._metric_cell]
        if not isinstance(self.scores, dict | list) or not self.scores:
            raise InputError(_("Give a score for each item id, or a list of rows."), field="scores")
        if isinstance(self.scores, dict):
            check_item_count(len(self.scores))
            return [row | self._metric_cell for item in self.scores.items() for row in _attempts(*item)]
        for place, row in enumerate(self.scores):
            if not isinstance(row, dict):
                raise InputError(_("Each row needs an item_id and a score."), field=f"scores.{place}")
        return list(self.scores)

    @property
    def _metric_cell(self) -> dict[str, str]:
        return {"metric": self.metric} if self.metric else {}


def _scalar(value: Any) -> ConditionValue | None:
    if isinstance(value, dict):
        return describe(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value


def _attempts(item_id: str, given: object) -> Iterator[dict[str, object]]:
    field, attempts = f"scores.{shortened(item_id, 60)}", given if isinstance(given, list) else [given]
    check_repeat_count(len(attempts))
    if not attempts or not clean_name(item_id):
        raise InputError(_("Each item needs an id and at least one score."), field=field)
    for repeat, score in enumerate(attempts, start=1):
        if score is not None and not (isinstance(score, int | float) and abs(score) <= limits.LARGEST_SCORE):
            raise InputError(_("A score is a number, true or false, or null where it errored."), field=field)
        yield {"score": score, "item_id": item_id, "repeat": repeat}


def log_run(database: Database, logged: LoggedRun, by: str | None) -> Saved:
    importing = Import.begin(database, logged.options, by)
    reading = Reading(importing.options)
    field = "score" if logged.scores is None else "scores"
    reading.runs = read_logged(logged.rows(), field, not isinstance(logged.scores, list), reading)
    for run in reading.runs:
        run.cost, run.tokens, run.latency = logged.cost or run.cost, logged.tokens or run.tokens, logged.latency
    prepared = importing.apply_options(reading)
    if not prepared.incoming:
        asked = [question.message for question in prepared.questions]
        reasons = [str(each.params.get("reason") or each.message) for each in prepared.notices]
        raise InputError("\n".join(asked or reasons), field=field)
    with database.write() as tx:
        return importing.save(tx, prepared)
